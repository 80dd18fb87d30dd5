"""Reading goes on beyond damage, and nothing is lost without a note."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcap.writer import CompressionType, Writer
from scenes import URDF, assert_same, from_file, scripted
from traffic import description, in_order, joints, store_of, voice, write_ros1, write_ros2

from evaluator_ros.api import load_model
from evaluator_ros.bags.bag import open_bag
from evaluator_ros.bags.scoring import score_bag
from evaluator_ros.errors import InputError

SCENE = scripted()


@cache
def whole():
    return in_order(description(URDF) + voice(SCENE, 1024) + joints(SCENE))


def write_mcap(path, traffic, foreign=False, **options):
    with path.open("wb") as file:
        writer, channels = Writer(file, chunk_size=50_000, **options), {}
        writer.start()
        if foreign:
            channel = writer.register_channel(
                "/camera", "protobuf", writer.register_schema("a.B", "protobuf", b"\xff\n")
            )
            writer.add_message(channel, 1, b"\x08", 1)
        for one in traffic:
            if one.topic not in channels:
                text = store_of(one.type_name).generate_msgdef(one.type_name, ros_version=2)[0].encode()
                schema = writer.register_schema(one.type_name, "ros2msg", text)
                channels[one.topic] = writer.register_channel(one.topic, "cdr", schema)
            writer.add_message(channels[one.topic], round(one.arrival * 1e9), one.serialized(), 0)
        writer.finish()
    return path


KINDS = {
    "plain.mcap": lambda path: write_mcap(path, whole(), compression=CompressionType.NONE, enable_crcs=False),
    "zstd.mcap": lambda path: write_mcap(path, whole()),
    "unchunked.mcap": lambda path: write_mcap(path, whole(), use_chunking=False),
    "plain.bag": lambda path: write_ros1(path, whole()),
    "lz4.bag": lambda path: write_ros1(path, whole(), "LZ4"),
    "a.db3": lambda path: next(write_ros2(path.with_suffix(""), whole(), "SQLITE3").glob("*.db3")),
}


@pytest.fixture(scope="module", params=KINDS)
def bag(request, tmp_path_factory):
    path = KINDS[request.param](tmp_path_factory.mktemp("bags") / request.param)
    return path, path.read_bytes()


def read(path):
    with open_bag(path) as opened:
        return [time for _, _, time in opened.messages(opened.topics)], opened.notes()


@settings(max_examples=12)
@given(share=st.floats(0.1, 0.8), junk=st.sampled_from([bytes(4096), b"\xff" * 9000, b"\x7f"]))
def test_all_beyond_the_damage_is_read_and_any_loss_is_noted(bag, share, junk):
    path, data = bag
    at = int(share * len(data))
    path.write_bytes(data[:at] + junk + data[at + len(junk) :])
    times, notes = read(path)
    assert times[-1] == pytest.approx(whole()[-1].arrival)
    assert len(times) > 0.8 * len(whole())
    assert notes or len(times) == len(whole())


@settings(max_examples=12)
@given(back=st.integers(1, 6000), junk=st.binary(min_size=1, max_size=4) | st.just(bytes(4096)))
def test_a_damaged_index_loses_nothing_silently(bag, back, junk):
    path, data = bag
    path.write_bytes((data[:-back] + junk + data[len(data) - back + len(junk) :])[: len(data)])
    try:
        times, notes = read(path)
    except InputError as error:
        assert str(error)
    else:
        assert notes or len(times) == len(whole())


def test_the_note_says_what_was_lost_and_when(tmp_path):
    data = KINDS["plain.bag"](path := tmp_path / "a.bag").read_bytes()
    path.write_bytes(data[: len(data) // 2] + bytes(5000) + data[len(data) // 2 + 5000 :])
    result, (note, *_) = score_bag(path, load_model())
    assert_same(result, from_file(SCENE))
    assert f"of {len(voice(SCENE, 1024))} messages on /audio" in note
    assert float(note.split("first after ")[1].split()[0]) == pytest.approx(SCENE.seconds / 2, abs=1)


@pytest.mark.parametrize(
    "options",
    [{"foreign": True}, {"repeat_schemas": False}, {"repeat_channels": False}, {"use_statistics": False}],
    ids=str,
)
def test_a_foreign_channel_or_a_partial_summary_changes_nothing(options, tmp_path):
    result, notes = score_bag(write_mcap(tmp_path / "a.mcap", whole(), **options), load_model())
    assert_same(result, from_file(SCENE))
    assert notes == []


def test_a_ros1_bag_from_when_the_header_lay_in_roslib(tmp_path):
    data = KINDS["plain.bag"](path := tmp_path / "a.bag").read_bytes()
    path.write_bytes(
        data.replace(b"std_msgs/Header\n", b"roslib/Header  \n").replace(b"std_msgs/Header ", b"Header".ljust(16))
    )
    assert_same(score_bag(path, load_model())[0], from_file(SCENE))
