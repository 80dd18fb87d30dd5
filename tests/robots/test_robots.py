"""What the shipped models say of simulated robots. The voice is the demo's, so this proves no accuracy."""

import re
from functools import cache

import numpy as np
import pytest

from evaluator_ros.api import Motion, State, load_model, score_files, score_motions
from evaluator_ros.core.pipeline.live import LivePipeline
from evaluator_ros.core.signals.motion import BODY, HANDS, HEAD, POINTS
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.demo.acts import demo_speech
from evaluator_ros.files.motion import read_urdf
from evaluator_ros.offline.simulator.actor import TALKER, perform, plain_roles
from evaluator_ros.offline.simulator.speech import RATE
from evaluator_ros.offline.simulator.vocoder import vocoded

ROBOT = read_urdf(TALKER, POINTS)
SPEECH = demo_speech()
WAYS = [(0, 0, -1), (0, 0, 1), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)]
both_models = pytest.mark.parametrize("model", ["default", "open"])


@cache
def joints(hands="beats", head="still", way=WAYS[0], lag=0.0):
    return perform(ROBOT, SPEECH, *plain_roles(hands, head, way, way[::-1]), np.random.default_rng(0), lag, rate=50)


def motion(*cast, **options):
    table = joints(*cast, **options)
    return Motion(table.times, ROBOT.points(table.positions), ROBOT.tracked)


def score(moved, model="default"):
    return score_motions(SPEECH.samples, RATE, [moved], model=model)[0]


@both_models
@pytest.mark.parametrize("cast", [("beats", "still"), ("still", "beats")], ids=["hands", "head"])
@pytest.mark.parametrize("way", WAYS)
def test_the_lag_is_right_whichever_way_the_strokes_go(model, cast, way):
    for lag in (-0.6, 0.0, 0.9):
        assert score(motion(*cast, way=way, lag=lag), model).verdict.lag == pytest.approx(lag, abs=0.1)


@pytest.mark.parametrize(
    ("points", "parts"), [(BODY, ["hands", "head"]), (HANDS, ["hands"]), (HANDS[:1], ["hands"]), (HEAD, ["head"])]
)
def test_whichever_parts_a_body_has_are_used_and_named(points, parts):
    result = score(motion("beats", "beats").keep(points))
    assert (tuple(result.tracked), list(result.verdict.parts)) == (points, parts)
    assert result.verdict.verdict == "in_time"
    assert all(part.synchrony > 0.1 and abs(part.lag) < 0.1 for part in result.verdict.parts.values())


@both_models
@pytest.mark.parametrize("other", ["still", "gaze", "random_beats", "canned"])
@pytest.mark.parametrize("part", ["hands", "head"])
def test_a_part_that_does_something_else_does_not_drown_the_one_that_gestures(model, other, part):
    moved = motion(*(("beats", other) if part == "hands" else (other, "beats")))
    alone, beside = score(moved.keep(HANDS if part == "hands" else HEAD), model).verdict, score(moved, model).verdict
    assert (beside.verdict, beside.lag) == ("in_time", pytest.approx(alone.lag, abs=0.03))
    assert beside.synchrony > 0.6 * alone.synchrony


@both_models
def test_a_voice_an_octave_up_scores_the_same(model):
    pytest.importorskip("pyworld")
    voices = vocoded(SPEECH.samples, RATE, [np.copy, lambda f0: 2 * f0])
    same, higher = (score_motions(voice, RATE, [motion()], model=model)[0].verdict for voice in voices)
    assert (higher.score, higher.lag) == pytest.approx((same.score, same.lag), abs=0.02)


def test_a_head_that_tracks_a_face_is_not_heeded():
    moved = motion("beats", "gaze")
    assert score(moved).verdict.score == pytest.approx(score(moved.keep(HANDS)).verdict.score, abs=0.01)


def test_parts_that_disagree_are_told_apart():
    late = Motion(motion().times, motion(lag=0.6).keep(HANDS).paths | motion("still", "beats").keep(HEAD).paths)
    verdict = score(late).verdict
    assert [part.lag for part in verdict.parts.values()] == pytest.approx([0.6, 0], abs=0.1)
    assert verdict.verdict == "late"
    assert re.search(r"s late and the head is in time: start the hands 0\.\d\d s sooner", verdict.sentence)


@pytest.mark.parametrize("lost", [HANDS[:1], HANDS, HEAD])
def test_a_lost_part_leaves_the_others_to_be_scored(lost):
    moved = motion("beats", "beats")
    whole = score(moved).verdict
    for point in lost:
        moved.paths[point][250:-250] = np.nan
    verdict = score(moved).verdict
    assert (verdict.windows, verdict.lag) == (pytest.approx(whole.windows, rel=0.02), pytest.approx(0, abs=0.1))


def test_a_body_whose_hands_are_lost_is_not_called_still():
    moved = motion()
    for hand in HANDS:
        moved.paths[hand][250:] = np.nan
    windows = score(moved).windows
    assert set(windows["state"][windows["time"] > 7]) == {State.NO_MOTION}


def test_the_head_model_sees_the_head_alone():
    assert score(motion("beats", "still"), "head").verdict.still_fraction == 1
    result = score(motion("random_beats", "beats"), "head")
    assert (result.tracked, result.verdict.lag) == ({"head": "head"}, pytest.approx(0, abs=0.1))


@pytest.mark.parametrize("head", ["unpublished", "not a number", "stops", "flickers"])
def test_live_a_head_that_is_not_to_be_had_costs_the_arms_nothing(head):
    table, arms, start = joints(), len(ROBOT.joints) - ROBOT.head_joints, 1000.0
    live, delays = LivePipeline(Session(load_model())), []
    live.set_body(read_urdf(TALKER, BODY))
    live.add_audio(SPEECH.samples[: 15 * RATE], RATE, start, start)
    for number, (time, pose) in enumerate(zip(start + table.times[:750], table.positions.tolist(), strict=False)):
        neck = {"not a number": [np.nan] * 3, "stops": [0.1] * 3 * (number < 100), "flickers": [number % 2] * 3}
        positions = pose[:arms] + neck.get(head, [])
        live.add_joints(table.names[: len(positions)], positions, time, time)
        delays += (time - live.advance(time).windows["time"]).tolist()
    tracked, missing = tuple(live.tracked()), live.missing_joints()
    live.finish()
    clean = score_motions(SPEECH.samples[: 15 * RATE], RATE, [motion().keep(HANDS).cut(0, 15)])[0].verdict
    assert (live.session.summary().score, live.session.summary().windows) == pytest.approx(
        (clean.score, clean.windows), abs=0.02
    )
    assert np.median(delays) < 1.6
    assert "skipped joint states" not in live.counts
    assert tracked == (BODY if head in ("stops", "flickers") else HANDS)
    assert missing == (list(table.names[arms:]) if head == "stops" else [])


@both_models
@pytest.mark.parametrize(
    ("name", "lag"),
    [
        ("outward_on_time", 0),
        ("outward_early", -0.6),
        ("down_on_time", 0),
        ("down_slightly_late", 0.15),
        ("nods_on_time", 0),
        ("forward_right_handed", 0),
    ],
)
def test_another_authors_engine_gets_its_right_lag(shared, model, name, lag):
    folder, urdf = shared / "faults/robot", shared / "samples/robots/pepper.urdf"
    verdict = score_files(folder / "voice.flac", folder / f"{name}.csv", urdf=urdf, model=model).verdict
    assert (verdict.verdict, verdict.lag) == ("early" if lag < 0 else "in_time", pytest.approx(lag, abs=0.1))
