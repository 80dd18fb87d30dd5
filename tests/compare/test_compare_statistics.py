import math
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.errors import InputError
from evaluator_ros.offline.compare.bootstrap import estimate, holm
from evaluator_ros.offline.compare.clips import name_systems
from evaluator_ros.offline.compare.kinematics import hellinger_distance, kinematics, position_error
from evaluator_ros.offline.compare.ratings import read_ratings


@pytest.mark.parametrize("clips", [2, 5, 19])
def test_intervals_hold_the_true_mean_95_times_in_100(clips):
    found = estimate(np.random.default_rng(clips).normal(size=(clips, 600)))
    covered = (found.low < 0) & (found.high > 0)
    assert 0.93 < covered.mean() < 0.99
    assert (covered == (found.p_value > 0.05)).all()


def test_a_few_clips_show_a_large_difference_even_after_correction():
    assert (estimate(np.random.default_rng(0).normal(4, 1, (6, 300))).p_value < 0.05 / 6).mean() > 0.9


def test_one_clip_gives_no_interval_and_equal_systems_no_difference():
    assert np.isnan(estimate(np.ones((1, 1))).low).all()
    assert estimate(np.zeros((5, 1))).p_value == 1


def test_holm():
    assert_allclose(holm(np.array([0.04, 0.01, 0.03, 0.6])), [0.09, 0.04, 0.09, 0.6])


def circle(fps, radius=0.2, hands=2):
    times = np.arange(10 * fps) / fps
    points = radius * np.column_stack([np.cos(2 * times), np.sin(2 * times), 0 * times])
    return Motion(times, np.repeat(points[:, None], hands, axis=1))


@pytest.mark.parametrize("fps", [20, 60, 120])
def test_speed_acceleration_and_jerk_on_a_circle_at_any_rate_and_across_a_gap(fps):
    motion = circle(fps)
    motion.points[3 * fps : 5 * fps] = np.nan
    found = kinematics(motion, 10)
    assert (found.speed, found.acceleration, found.jerk) == pytest.approx((0.4, 0.8, 1.6), rel=0.01)


def test_position_error():
    assert position_error(circle(30), circle(60, radius=0.3), 10) == pytest.approx(0.1, abs=1e-3)
    assert math.isnan(position_error(circle(30), circle(30, hands=1), 10))


def test_hellinger_distance():
    others = ([2, 2, 0], [0, 0, 5], [1, 0, 0], [0, 0, 0])
    distances = [hellinger_distance(np.array([1, 1, 0]), np.array(other)) for other in others]
    assert_allclose(distances, [0, 1, math.sqrt(1 - math.sqrt(0.5)), math.nan])


def test_systems_in_folders_of_the_same_name_are_told_apart():
    assert list(name_systems([Path("a/out"), Path("b/out"), Path("b/full/"), Path("b/full")])) == [
        "a/out",
        "b/out",
        "full",
    ]


def ratings(folder, text):
    (folder / "ratings.csv").write_text(text)
    return read_ratings(folder / "ratings.csv", "ABC", ["one", "two"])


def test_ratings_are_averaged_over_raters_on_the_compared_clips(tmp_path):
    text = "rater_id,system,clip,fit\n1,A,one,1E1\n2,a,ONE.wav,2E1\n1,A,other,99\n1,B,two,3E1\n2,B,two,\n1,C,two,5\n"
    assert ratings(tmp_path, text) == ({"fit": {("A", "one"): 15, ("B", "two"): 30, ("C", "two"): 5}}, ["other"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("system,fit\nA,1\nB,2\nC,about 3\n", "fit of C: 'about 3' is not a number"),
        ("system,fit\nA,1\nB,2\nD,3\n", "these are of A, B"),
        ("system,fit\nA,1\n,2\nB,2\nC,3\n", "names no system"),
        ("system,comment\nA,good\n", "columns of ratings"),
    ],
)
def test_ratings_that_cannot_be_used_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        ratings(tmp_path, text)
