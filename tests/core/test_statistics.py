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
from evaluator_ros.core.verdict import statistics
from evaluator_ros.core.verdict.conclusion import weigh
from evaluator_ros.core.verdict.evidence import Evidence

CODES = np.random.default_rng(0).normal(size=(600, 4))
SOURCES = [ast.parse(path.read_text()) for path in Path(core.__file__).parent.rglob("*.py")]


def lag_fits(motion):
    return statistics.lag_fits(CODES[None], motion[None], np.random.default_rng(0))


def test_synchrony_and_p_value_of_known_timings():
    timings = np.array([70.0, 40, 50, 60, 70])
    assert statistics.synchrony(timings, 100) == pytest.approx(0.15)
    assert statistics.p_value(timings) == pytest.approx(0.4)
    assert math.isnan(statistics.synchrony(timings, 0))


@pytest.mark.parametrize("frames", [-20, 0, 7])
def test_the_lag_of_a_shifted_copy(frames):
    assert statistics.find_lag(lag_fits(np.roll(CODES, frames, 0)))[0] == pytest.approx(frames / 20, abs=0.01)


def test_a_view_that_is_noise_hides_neither_the_fit_nor_the_lag_of_another():
    random = np.random.default_rng(1)
    timings = random.normal(50, [[1], [100]], (2, 200))
    timings[0, 0] += 8
    assert statistics.p_value(timings) == 1 / 200
    motion = np.stack([np.roll(CODES, 7, 0), 100 * random.normal(size=CODES.shape)])
    assert statistics.find_lag(statistics.lag_fits(np.stack([CODES] * 2), motion, random))[0] == pytest.approx(
        0.35, abs=0.01
    )


def test_choosing_the_best_view_does_not_flatter_chance():
    p_values = [statistics.p_value(timings) for timings in np.random.default_rng(0).normal(50, 1, (1000, 3, 200))]
    assert np.mean(np.less(p_values, 0.05)) < 0.06


@pytest.mark.parametrize(
    ("parts", "body"), [([-3], -3), ([2, 1], 3), ([-2, -1], -3), ([-3, 0], -3), ([3, -2], 3), ([1, -4], -2)]
)
def test_parts_add_up_but_a_misfit_does_not_cancel_a_fit(parts, body):
    assert combined(np.array(parts, float)) == body


def test_evidence_adds_up_and_cannot_be_changed():
    block = Evidence(100, 100, 90.0, 70.0, 0, 0.0, np.array([[70.0, *[50] * 99]] * 2), lag_fits(np.roll(CODES, 10, 0)))
    verdict = weigh(block + block, ["hands"])
    assert (verdict.windows, verdict.synchrony, verdict.still_fraction, block.scored) == (200, 0.1, 0.5, 100)
    assert "0.50 s late" in verdict.sentence
    assert "still during 50%" in verdict.sentence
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
