"""Programs that follow the manual of a release keep working."""

import numpy as np
import pytest
from performances import MOTION_FPS, RATE, SHOULDERS, Performance

from evaluator_ros import api
from evaluator_ros.body.skeleton import skeleton_motion

PLAYED = Performance(seconds=15)
TIMES = np.arange(len(PLAYED.hands())) / MOTION_FPS


def test_every_call_gives_the_same_result(tmp_path):
    audio, hands, model = PLAYED.audio(), PLAYED.hands(), api.load_model("default")
    files = PLAYED.write(tmp_path / "a.wav", tmp_path / "a.csv")
    results = [
        api.score_files(*files, urdf=None, fps=None, links=(), model="default"),
        api.score_arrays(audio, RATE, hands, MOTION_FPS, model=model),
        *api.score_batch(audio, RATE, np.stack([hands, hands]), fps=MOTION_FPS),
        *api.score_motions(audio, RATE, [api.Motion(TIMES, hands), api.Motion(times=TIMES + 5, points=hands)]),
    ]
    for result in results:
        assert isinstance(result, api.Result)
        assert isinstance(result.verdict, api.Verdict)
        assert isinstance(result.utterances[0], api.Utterance)
        assert result.verdict.synchrony == pytest.approx(results[0].verdict.synchrony, abs=0.002)
        assert (result.model, result.verdict.cause) == (model.label, "")
        assert result.windows.dtype.names == ("time", "state", "score", "correlation", "f0", "hand_speed")
        assert result.verdict.windows == np.sum(result.windows["state"] == api.State.OK)
    assert issubclass(api.InputError, ValueError)


def test_a_skeletons_motion_goes_into_either_call():
    left, right = PLAYED.hands().swapaxes(0, 1)
    fixed = dict(zip(("LeftArm", "RightArm", "Head"), [*SHOULDERS, [0, 0, 0.25]], strict=True))
    joints = {name: np.tile(place, (len(TIMES), 1)) for name, place in fixed.items()}
    motion = skeleton_motion(TIMES, joints | {"LeftHand": left, "RightHand": right})
    assert "head" in motion.paths
    np.testing.assert_allclose(motion.points, PLAYED.hands(), atol=1e-6)
    (whole,) = api.score_motions(PLAYED.audio(), RATE, [motion])
    by_points = api.score_arrays(PLAYED.audio(), RATE, motion.points, MOTION_FPS)
    assert whole.verdict.score == pytest.approx(by_points.verdict.score, abs=0.002)


def test_one_point_is_the_head_to_the_head_model():
    assert api.score_arrays(PLAYED.audio(), RATE, PLAYED.hands()[:, :1] / 5, MOTION_FPS, model="head").verdict.windows
