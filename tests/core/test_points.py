"""A body is named points, each known or unknown by itself."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from performances import RATE

from evaluator_ros.api import InputError, Motion, score_motions
from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.pipeline.driver import frame_motion
from evaluator_ros.core.signals.features import MOTION_FEATURES
from evaluator_ros.core.signals.motion import HANDS, HEAD, POINTS
from evaluator_ros.core.signals.motion_stream import MotionStream

TIMES = np.arange(150) / 30
PATHS = {name: np.sin(np.outer(TIMES, [1, 2, 3]) + number) for number, name in enumerate(POINTS)}
SPEC = ModelSpec("test", "towers", (), ("everything",), POINTS)


@pytest.fixture(scope="module", autouse=True)
def everything():
    """A feature with each point's position and velocity."""
    MOTION_FEATURES["everything"] = lambda block: np.dstack(
        [block.positions(POINTS), block.velocities(POINTS)]
    ).reshape(len(block.means) - 1, -1)
    yield
    del MOTION_FEATURES["everything"]


def by_point(frames):
    return frames.features.reshape(-1, len(POINTS), 6)


def test_features_see_positions_and_velocities():
    frames, times = by_point(frame_motion(SPEC, Motion(TIMES, PATHS)))[1:-1], np.arange(1, 99) / 20
    phases = np.outer(times, [1, 2, 3])[:, None] + np.arange(len(POINTS))[:, None]
    assert_allclose(frames[..., :3], np.sin(phases), atol=0.01)
    assert_allclose(frames[..., 3:], np.cos(phases) * [1, 2, 3], atol=0.02)


@given(st.sampled_from(POINTS), st.integers(0, 120), st.integers(15, 150))
def test_a_lost_point_leaves_the_others_as_they_were(lost, start, samples):
    path = PATHS[lost].copy()
    path[start : start + samples] = np.nan
    whole, found = (by_point(frame_motion(SPEC, Motion(TIMES, paths))) for paths in (PATHS, PATHS | {lost: path}))
    column = POINTS.index(lost)
    assert_allclose(np.delete(found, column, 1), np.delete(whole, column, 1))
    assert np.isnan(found[round((start + 7) / 1.5), column]).all()


def test_points_may_come_apart_and_at_rates_of_their_own():
    stream = MotionStream(["everything"], POINTS)
    for step, (name, path) in enumerate(PATHS.items()):
        stream.write(Motion(TIMES[:: 1 + step % 2], {name: path[:: 1 + step % 2]}))
    assert_allclose(stream.read(95).features, frame_motion(SPEC, Motion(TIMES, PATHS)).features[:95], atol=0.08)


def test_a_model_gets_only_its_own_points():
    spec = replace(SPEC, motion_features=("velocity",), points=HEAD)
    alone, among_others = (frame_motion(spec, Motion(TIMES, paths)) for paths in ({"head": PATHS["head"]}, PATHS))
    assert_allclose(among_others.features, alone.features)
    with pytest.raises(InputError, match="looks at head, but the motion has left_hand, right_hand"):
        score_motions(np.zeros(5 * RATE), RATE, [Motion(TIMES, {name: PATHS[name] for name in HANDS})], model="head")


@pytest.mark.parametrize("points", [{"tail": PATHS["head"]}, {"head": PATHS["head"][1:]}, np.zeros((150, 3, 3))])
def test_a_wrong_name_or_shape_is_refused(points):
    with pytest.raises(InputError, match="shaped"):
        Motion(TIMES, points)
