"""Bags of every kind, whole or cut short, in and out."""

import shutil
import sqlite3
from contextlib import closing
from functools import cache

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scenes import RATE, T0, URDF, assert_same, from_file, scripted
from traffic import (
    ENCODINGS,
    audio_info,
    description,
    in_order,
    joints,
    score_as_node,
    sent,
    voice,
    write_ros1,
    write_ros2,
)

from evaluator_ros.bags.options import BagOptions
from evaluator_ros.bags.scoring import score_bag, score_bag_in
from evaluator_ros.bags.writer import write_bag, write_scores
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.errors import InputError
from evaluator_ros.files.model_file import load_model
from evaluator_ros.messages.scores import AUDIO_KEY, DIAGNOSTICS, GESTURE_SCORE, STATUS_NAME
from evaluator_ros.records import flat_record

SCENE = scripted()


@cache
def whole():
    return in_order(description(URDF) + voice(SCENE, 1536, 48_000) + joints(SCENE))


def score(path, urdf=None, **options):
    return score_bag(path, load_model(), urdf=urdf, options=BagOptions(**options))


def data_file(bag):
    return bag if bag.is_file() else next(file for file in bag.iterdir() if file.name != "metadata.yaml")


KINDS = {
    "mcap": write_ros2,
    "mcap, compressed chunks": lambda path, traffic: write_ros2(path, traffic, "MCAP", "STORAGE"),
    "mcap, compressed file": lambda path, traffic: write_ros2(path, traffic, "MCAP", "FILE"),
    "bare mcap": lambda path, traffic: data_file(write_ros2(path, traffic)),
    "sqlite3": lambda path, traffic: write_ros2(path, traffic, "SQLITE3"),
    "sqlite3, compressed messages": lambda path, traffic: write_ros2(path, traffic, "SQLITE3", "MESSAGE"),
    "ROS 1": lambda path, traffic: write_ros1(path.with_suffix(".BAG"), traffic),
    "ROS 1, lz4": lambda path, traffic: write_ros1(path.with_suffix(".bag"), traffic, "LZ4"),
    "ROS 1, bz2": lambda path, traffic: write_ros1(path.with_suffix(".bag"), traffic, "BZ2"),
}


@pytest.fixture(scope="module")
def live():
    return score_as_node(whole())[0]


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_scores_as_the_node_does_and_as_far_as_it_goes(kind, live, tmp_path):
    bag = KINDS[kind](tmp_path / "bag", whole())
    result, notes = score(bag)
    assert notes == []
    assert result.verdict.score == pytest.approx(live.verdict.score, abs=1e-3)
    assert result.verdict.synchrony == pytest.approx(live.verdict.synchrony, abs=0.005)
    assert result.verdict.windows == live.verdict.windows

    file = data_file(bag)
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 6 // 10])
    (file.parent / "metadata.yaml").unlink(missing_ok=True)
    partial, notes = score(bag)
    assert "cut short" in notes[0]
    assert 0.4 < len(partial.windows) / len(result.windows) < 0.7
    np.testing.assert_allclose(partial.windows["score"][:100], result.windows["score"][:100], atol=1e-3)


@pytest.mark.parametrize("kind", ["mcap", "sqlite3", "ROS 1"])
def test_a_bag_written_topic_by_topic(kind, tmp_path):
    bag = KINDS[kind](tmp_path / "bag", voice(SCENE) + joints(SCENE) + description(URDF, T0 + 5))
    assert_same(score(bag)[0], from_file(SCENE))


@pytest.mark.parametrize("kind", ["mcap", "sqlite3", "ROS 1"])
def test_log_times_that_jump_back_with_a_simulator(kind, live, tmp_path):
    mirrored = in_order(description(URDF) + voice(SCENE, span=(0, 0.4)) + joints(SCENE, change=np.negative))
    result, notes = score(KINDS[kind](tmp_path / "bag", mirrored + whole()))
    assert notes == ["time jumps: 1"]
    assert result.verdict.score == pytest.approx(live.verdict.score, abs=0.005)


@pytest.mark.parametrize("kind", ["mcap", "sqlite3", "ROS 1"])
def test_a_split_bag(kind, tmp_path):
    (tmp_path / "bag").mkdir()
    for number in range(11):
        part = [one for one in whole() if (one.arrival - T0) * 11 // SCENE.seconds == number]
        file = data_file(KINDS[kind](tmp_path / f"part{number}", part))
        file.rename(tmp_path / f"bag/bag_{number}{file.suffix}")
    assert_same(score(tmp_path / "bag")[0], from_file(SCENE))


@pytest.mark.parametrize("name", ["AudioStamped, float32", "AudioData, PCM with AudioInfo", "RawAudio"])
def test_a_humble_bag_without_definitions(name, tmp_path):
    bag = write_ros2(tmp_path / "bag", description(URDF) + ENCODINGS[name].traffic(SCENE) + joints(SCENE), "SQLITE3")
    with closing(sqlite3.connect(data_file(bag))) as database:
        database.execute("DROP TABLE message_definitions")
    assert_same(score(bag)[0], from_file(SCENE))


def test_messages_left_in_the_write_ahead_log(tmp_path):
    bag = write_ros2(tmp_path / "bag", whole(), "SQLITE3")
    with closing(sqlite3.connect(data_file(bag))) as database:
        rows = database.execute("SELECT * FROM messages").fetchall()
        database.executescript("DELETE FROM messages; PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0")
        database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", rows)
        database.commit()
        crashed = shutil.copytree(bag, tmp_path / "crashed", ignore=shutil.ignore_patterns("*.yaml", "*-shm"))
    result, notes = score(crashed)
    assert_same(result, from_file(SCENE))
    assert "cut short" in notes[0]


def test_a_ros1_recorder_killed_inside_its_first_chunk(tmp_path):
    data = write_ros1(tmp_path / "whole.bag", whole()[:100]).read_bytes()
    index, size = data.index(b"index_pos=") + 10, data.index(b"size=", 4096) + 9
    unfinished = data[:index] + bytes(8) + data[index + 8 : size] + bytes(4) + data[size + 4 : 90_000]
    (tmp_path / "robot.bag.active").write_bytes(unfinished)
    result, notes = score(tmp_path / "robot.bag.active")
    assert len(result.windows) > 5
    assert "cut short" in notes[0]


def renamed(traffic, topic):
    return [one._replace(topic=topic) for one in traffic]


def test_topics_are_found_by_type(tmp_path):
    pcm = ENCODINGS["AudioData, PCM with AudioInfo"].traffic(SCENE)[1:]
    traffic = (
        renamed(description(URDF), "/pepper/model")
        + renamed(description("hello"), "/chatter")
        + renamed(pcm, "/mic/audio")
        + renamed(audio_info(22_050, "wave", 2, arrival=T0 + 5), "/mic/audio_info")
        + renamed(joints(SCENE), "/pepper/joints")
        + [sent(T0, "/wheel_commands", "std_msgs/msg/Float32MultiArray", data=[1, 2])]
        + [sent(T0, "/bumper", "std_msgs/msg/Bool", data=False)]
    )
    assert_same(score(write_ros2(tmp_path / "bag", traffic))[0], from_file(SCENE))


def test_several_topics_are_listed_and_one_can_be_chosen(tmp_path):
    bag = write_ros2(tmp_path / "bag", whole() + renamed(voice(SCENE, span=(0, 1)), "/partner"))
    with pytest.raises(InputError, match=r"/audio, /partner.*--audio-topic"):
        score(bag)
    with pytest.raises(InputError, match="Choose from /audio, /partner"):
        score(bag, audio_topic="voice")
    assert_same(score(bag, audio_topic="audio")[0], from_file(SCENE))


def test_what_a_bag_lacks_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no joint states, TF or poses, only /audio"):
        score(write_ros2(tmp_path / "deaf", voice(SCENE, span=(0, 1))))
    bag = write_ros2(tmp_path / "bag", ENCODINGS["Int16MultiArray"].traffic(SCENE) + joints(SCENE))
    with pytest.raises(InputError, match="--urdf"):
        score(bag)
    (tmp_path / "robot.urdf").write_text(URDF)
    with pytest.raises(InputError, match="--sample-rate"):
        score(bag, tmp_path / "robot.urdf")
    assert_same(score(bag, tmp_path / "robot.urdf", sample_rate=RATE)[0], from_file(SCENE))


@pytest.mark.parametrize("name", ["a.mcap", "a.db3", "a.bag", "a.mcap.zstd", "a.txt"])
@pytest.mark.parametrize("content", [b"", b"not a bag" * 100], ids=["empty", "text"])
def test_what_is_not_a_bag_is_refused(name, content, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="not a bag"):
        score(tmp_path / name)


@pytest.mark.parametrize("kind", ["bare mcap", "sqlite3", "ROS 1"])
@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(damage=st.lists(st.tuples(st.floats(0, 1), st.binary(min_size=1, max_size=9)), max_size=5))
def test_a_damaged_bag_gives_a_result_or_a_message(kind, tmp_path_factory, damage):
    file = data_file(KINDS[kind](tmp_path_factory.mktemp("damaged") / "bag", whole()[:120]))
    data = bytearray(file.read_bytes())
    for share, junk in damage:
        data[int(share * len(data)) : int(share * len(data)) + len(junk)] = junk
    file.write_bytes(data)
    try:
        windows = score(file)[0].windows
    except InputError as error:
        assert str(error)
    else:
        assert np.isfinite(windows["score"][windows["state"] == 0]).all()


def test_written_scores_are_reported_as_logged(tmp_path):
    session = Session(load_model(), keeps=True)
    result = score_bag_in(session, write_ros2(tmp_path / "inputs", whole()), None, (), BagOptions())
    write_scores(tmp_path / "scores", result, session)
    logged, notes = score(tmp_path / "scores")
    assert "logged" in notes[0]
    assert logged.model == result.model
    assert flat_record(logged) | {"cause": "", "sentence": ""} == pytest.approx(
        flat_record(result) | {"cause": "", "sentence": ""}, abs=1e-5, nan_ok=True
    )
    for name in result.windows.dtype.names:
        np.testing.assert_allclose(logged.windows[name], result.windows[name], atol=1e-6, rtol=0)
    assert [one.duration for one in logged.utterances] == pytest.approx([one.duration for one in result.utterances])
    with pytest.raises(InputError, match="never overwritten"):
        write_scores(tmp_path / "inputs", result, session)


def test_a_failed_write_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), write_bag(tmp_path / "bag") as bag:
        bag.description(URDF, T0)
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


def test_the_words_in_a_bag_keep_their_moment(tmp_path):
    write_ros2(tmp_path / "bag", [*whole(), sent(T0 + 4, "/text", "std_msgs/msg/String", data="Hello")])
    assert score(tmp_path / "bag")[0].words == ((pytest.approx(4, abs=0.1), "Hello"),)


def test_a_bag_is_scored_with_the_parameters_that_its_node_had(tmp_path):
    def status(topic, **values):
        pairs = [{"key": key, "value": value} for key, value in {AUDIO_KEY: topic, **values}.items()]
        return sent(T0 + 1, "/diagnostics", DIAGNOSTICS, status=[{"name": f"evaluator{STATUS_NAME}", "values": pairs}])

    logged = [status("/other/audio", audio_delay="2"), status("/audio", audio_delay="0.4", hand_links="")]
    logged.append(sent(T0 + 1, "/evaluator/score", GESTURE_SCORE))
    plain, run = write_ros2(tmp_path / "plain", whole()), write_ros2(tmp_path / "run", in_order(whole() + logged))
    assert score(run)[0].verdict.score == score(plain, audio_delay=0.4)[0].verdict.score
    assert score(run, audio_delay=0)[0].verdict.score == score(plain)[0].verdict.score != score(run)[0].verdict.score
