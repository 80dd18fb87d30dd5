"""Video as motion. A drawn figure is no person to the pose model, so most of these need the real videos."""

from fractions import Fraction

import av
import numpy as np
import pytest
from performances import evaluator

from evaluator_ros.errors import InputError
from evaluator_ros.files.recording import Recording
from evaluator_ros.files.video.people import find_people, joint_positions
from evaluator_ros.files.video.pictures import read_pictures
from evaluator_ros.files.video.tracks import Tracks
from evaluator_ros.play.performance import open_performance

pytest.importorskip("ai_edge_litert")


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


def write_video(path, greys, sound_from=None):
    """`greys` has the shade of the picture at each time, in milliseconds."""
    with av.open(path, "w") as output:
        pictures = output.add_stream("mjpeg", width=64, height=48, pix_fmt="yuvj420p", time_base=Fraction(1, 1000))
        if sound_from is not None:
            sound = output.add_stream("pcm_s16le", rate=8000, layout="mono")
            frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), "i2"), "s16", "mono")
            frame.sample_rate, frame.pts = 8000, 8 * sound_from
            output.mux(sound.encode(frame))
        for time, grey in greys.items():
            frame = av.VideoFrame.from_ndarray(np.full((48, 64, 3), grey, "u1"))
            frame.pts, frame.time_base = time, Fraction(1, 1000)
            output.mux(pictures.encode(frame))
    return path


def test_pictures_keep_their_own_times_on_the_sounds_clock_and_cuts_are_found(tmp_path):
    video = write_video(tmp_path / "a.mkv", {0: 0, 200: 0, 240: 4, 700: 8, 750: 200, 1100: 200}, sound_from=200)
    times, _, cuts = zip(*read_pictures(video), strict=True)
    assert times == pytest.approx([0, 0.04, 0.5, 0.55, 0.9])
    assert cuts == (True, False, False, True, False)


def tracks(*runs):
    """Each run has its start, its end, its place across the picture and the grey of its clothes."""
    rows = [
        (time, number, x, grey)
        for number, (start, end, x, grey) in enumerate(runs)
        for time in np.arange(10 * start, 10 * end) / 10
    ]
    times, numbers, x, grey = np.transpose(sorted(rows))
    joints = x[:, None, None] + np.array([[0, 0], [0.1, 0], [-0.1, 0], *[[0, 0.3]] * 4])
    return Tracks(times, numbers.astype(int), joints, np.outer(grey, np.ones(3)), np.unique(times), False)


def test_a_person_is_followed_across_cuts_and_never_taken_for_another():
    found = tracks((0, 4, 0.8, 0.2), (0, 4, 0.2, 0.2), (4, 6, 0.5, 0.9), (6, 9, 0.6, 0.91), (9, 10, 0.5, 0.5))
    people = find_people(found)
    assert [len(person.tracks) for person in people] == [1, 1, 2, 1]
    times, joints = joint_positions(found, people[2])
    known = times[np.isfinite(joints["LeftHand"][:, 0])]
    assert (known[0], known[-1], np.diff(known).max()) == pytest.approx((4.4, 8.9, 0.5))


def test_a_video_with_no_person_says_what_the_model_can_find():
    with pytest.raises(InputError, match="not every robot"):
        find_people(tracks((0, 0.2, 0.5, 0.5)))


def test_weights_that_are_not_where_they_are_said_to_be(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("EVALUATOR_POSE_MODELS", str(tmp_path))
    assert "lacks the pose models" in evaluator(capsys, "score", write_video(tmp_path / "a.mkv", {0: 0}, 0))[2]


def test_a_video_with_no_sound_is_refused_before_the_work(tmp_path, capsys):
    assert "holds no audio" in evaluator(capsys, "score", write_video(tmp_path / "a.mkv", {0: 0, 100: 0}))[2]


def test_a_real_video_scores_near_its_table_and_as_its_saved_poses(shared, tmp_path, capsys):
    video, clip = shared / "samples/video/corden_1126.mp4", shared / "corpus/pats/corden_1126_1"
    assert evaluator(capsys, "poses", video, "--out", tmp_path / "a.csv")[0] == 0
    takes = [video], [video, tmp_path / "a.csv"], [clip.with_suffix(".flac"), clip.with_suffix(".csv")]
    own, saved, table = (evaluator(capsys, "score", *take, "--json")[1][0]["synchrony"] for take in takes)
    assert own == pytest.approx(saved, abs=0.005)
    assert own > 0.6 * table


@pytest.mark.parametrize(("name", "options"), [("a.mkv", {}), ("a.mp4", {"movflags": "faststart"})])
def test_a_video_that_was_cut_short_is_scored_with_a_note(shared, tmp_path, capsys, name, options):
    video = tmp_path / name
    with av.open(shared / "samples/video/corden_1126.mp4") as whole, av.open(video, "w", options=options) as copy:
        streams = {stream: copy.add_stream_from_template(stream) for stream in whole.streams}
        for packet in whole.demux():
            if packet.size:
                packet.stream = streams[packet.stream]
                copy.mux(packet)
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 4])
    (scored,) = evaluator(capsys, "score", video, "--json")[1]
    assert scored["windows"] > 20
    assert "the video is damaged after" in scored["notes"][0]


def test_several_people_are_told_of_and_one_can_be_chosen(shared, capsys):
    video = shared / "samples/video/two_people.mp4"
    (first,), (second,) = (evaluator(capsys, "score", video, "--json", "--person", number)[1] for number in (1, 2))
    assert "2 people are seen" in first["notes"][0]
    assert first["score"] != second["score"]
    assert "Say who speaks with --person" in evaluator(capsys, "score", video)[2]
    assert "there is no person 3" in evaluator(capsys, "score", video, "--person", 3)[2]


def test_compare_dataset_and_play_tell_of_several_people(shared, tmp_path, capsys):
    video = shared / "samples/video/two_people.mp4"
    (tmp_path / "talks").mkdir()
    (tmp_path / "talks/a.mp4").symlink_to(video)
    (tmp_path / "clips.csv").write_text(f"audio,motion,person\n{video},{video},1\n")
    comparing = "compare", "--audio", tmp_path / "talks", tmp_path / "talks", "--json", "--person", 2, "--jobs", 1
    _, (system,), said = evaluator(capsys, *comparing)
    assert "Person 2 was followed" in system["notes"][0]
    assert "talks/a: 2 people are seen" in said
    for _ in ("made", "from the cache"):
        said = evaluator(capsys, "dataset", tmp_path / "clips.csv", "--out", tmp_path / "set", "--json", "--jobs", 1)[2]
        assert "two_people.mp4: 2 people are seen" in said
    assert "2 people are seen" in open_performance(Recording(video, video, person=1)).notes[0]
