"""The statistics as anyone can call them, and what the core promises of itself."""

import ast
import math
import re
from dataclasses import FrozenInstanceError
from pathlib import Path

import numpy as np
import pytest

from evaluator_ros import core
from evaluator_ros.core.model.kinds import combined
from evaluator_ros.core.verdict.belief import Belief
from evaluator_ros.core.verdict.conclusion import over_all, with_figures
from evaluator_ros.core.verdict.evidence import Evidence
from evaluator_ros.core.verdict.lags import LAGS, find_lag
from evaluator_ros.core.verdict.results import Event, Verdict
from evaluator_ros.core.verdict.statistics import p_value
from evaluator_ros.core.verdict.trials import Trial
from evaluator_ros.core.verdict.wording import worded

SOURCES = [ast.parse(path.read_text()) for path in Path(core.__file__).parent.rglob("*.py")]


def peak(lag, height):
    return height * np.exp(-0.5 * ((LAGS - lag) / 0.08) ** 2)


def trial(random, fit=0.0):
    """Of one part and two seconds, with chance fits that are independent from lag to lag."""
    return Trial(2 * fit + random.normal(0, 2**0.5, (1, len(LAGS))), np.full((1, len(LAGS)), 2.0), 2.0)


@pytest.mark.parametrize("lag", [-2.5, -0.62, 0, 0.37, 2.5])
def test_a_peak_gives_its_lag_and_an_interval_that_narrows_as_it_grows(lag):
    low, high = find_lag(peak(lag, 4)), find_lag(peak(lag, 20))
    assert low.seconds == pytest.approx(lag, abs=0.01)
    assert low.low < high.low < lag < high.high < low.high


@pytest.mark.parametrize(
    "curve",
    [peak(0, 20) + peak(0.7, 18), peak(0, 3.5) + peak(1, 2.8), peak(2.7, 9), peak(0.3, 6) - peak(0, 9)],
    ids=["a rival as high", "a rival as likely", "beyond the rim", "beside a trough"],
)
def test_no_lag_is_given_unless_one_peak_stands_clear(curve):
    assert find_lag(curve) is None


def test_the_p_value_is_safe_to_watch():
    random, smallest = np.random.default_rng(0), []
    for _ in range(150):
        belief, largest = Belief(1, steady=False), -np.inf
        for time in range(40):
            belief.add(trial(random), time, np.ones(1, bool))
            largest = max(largest, belief.of_body())
        smallest.append(p_value(largest))
    assert np.mean(np.less(smallest, 0.05)) <= 0.05
    assert 0.1 < np.mean(np.less(smallest, 0.5)) <= 0.5


@pytest.mark.parametrize("good_trials", [30, 1000])
def test_a_belief_lets_go_of_any_length_of_past_and_dates_the_change(good_trials):
    random, belief = np.random.default_rng(0), Belief(1, steady=False)
    for time in range(good_trials + 12):
        belief.add(trial(random, peak(0.6 * (time >= good_trials), 1.5)), time, np.ones(1, bool))
    assert find_lag(belief.curve(0)).seconds == pytest.approx(0.6, abs=0.05)
    assert belief.since(0) == pytest.approx(good_trials, abs=3)


@pytest.mark.parametrize(
    ("events", "whole"),
    [
        ([], "undecided"),
        ([("in_time", 0)], "in_time"),
        ([("unrelated", 0), ("in_time", 0)], "in_time"),
        ([("in_time", 0), ("undecided", 50), ("in_time", 60)], "in_time"),
        ([("in_time", 0), ("undecided", 50)], "mixed"),
        ([("in_time", 0), ("late", 50), ("in_time", 90)], "mixed"),
    ],
)
def test_a_recording_is_mixed_if_its_verdict_changed_and_was_not_merely_corrected(events, whole):
    events = [Event(100 + number, since, verdict, math.nan) for number, (verdict, since) in enumerate(events)]
    assert over_all([Verdict(), *(Verdict(verdict=event.verdict) for event in events)], events).verdict == whole


@pytest.mark.parametrize(
    ("verdict", "words"),
    [
        (Verdict(verdict="late", lag=0.4, p_value=0.001), "0.40 s late: start them 0.40 s sooner."),
        (Verdict(verdict="early", lag=-1.2), "start them 1.20 s later."),
        (Verdict(verdict="in_time", lag=0.26, synchrony=-0.1), "The gestures follow the speech, and are in time."),
        (Verdict(verdict="in_time", still_fraction=0.6), "still during 60% of the speech."),
        (Verdict(verdict="in_time", lost_fraction=0.3), "Tracking is lost during 30% of the speech."),
    ],
)
def test_the_sentence_says_what_to_do_and_what_was_not_seen(verdict, words):
    assert worded(verdict).sentence.endswith(words)


@pytest.mark.parametrize(
    ("parts", "body"), [([-3], -3), ([2, 1], 3), ([-2, -1], -3), ([-3, 0], -3), ([3, -2], 3), ([1, -4], -2)]
)
def test_parts_add_up_but_a_misfit_does_not_cancel_a_fit(parts, body):
    assert combined(np.array(parts, float)) == body


def test_evidence_adds_up_and_cannot_be_changed():
    block = Evidence(100, 100, 250, 50, 90.0, 70.0, 0, 0.0, np.array([[70.0, *[50] * 99]] * 2), np.full(2, 20.0))
    verdict = with_figures(Verdict(), block + block, ["hands"])
    assert (verdict.windows, verdict.synchrony, verdict.still_fraction, verdict.lost_fraction) == (200, 0.1, 0.5, 0.2)
    with pytest.raises(FrozenInstanceError):
        block.scored = 0
    with pytest.raises(ValueError, match="read-only"):
        block.timings[0] = 0


def test_the_core_names_no_option_topic_or_command():
    texts = [node.value for tree in SOURCES for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    assert not [text for text in texts if re.search(r"--[a-z]|robot_description|`evaluator ", str(text))]


def test_every_public_class_of_the_core_is_described():
    classes = [node for tree in SOURCES for node in tree.body if isinstance(node, ast.ClassDef)]
    assert not [node.name for node in classes if not node.name.startswith("_") and not ast.get_docstring(node)]
