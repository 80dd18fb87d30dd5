"""Intervals and tests for means over clips, by a studentised bootstrap that draws the same clips for every column.

With few clips a bootstrap can be too sure of itself, so no interval is narrower than Student's. Its far tails, which
corrected tests need, are mere accident then. So p-values come from Student's t, widened as much as the interval is.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from evaluator_ros.arrays import FloatArray

DRAWS = 10_000
CONFIDENCE = 0.95
NUMBERS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Estimates:
    """For each column: its mean, the mean's interval, and the two-sided p-value of the mean being 0."""

    mean: FloatArray
    low: FloatArray
    high: FloatArray
    p_value: FloatArray


def estimate(values: FloatArray) -> Estimates:
    """From values shaped (clips, columns). One clip gives a mean, and NaN for the rest."""
    clips, columns = values.shape
    mean = values.mean(axis=0)
    if clips < 2 or not columns:
        unknown = np.full(columns, np.nan)
        return Estimates(mean, unknown, unknown, unknown)
    student = stdtrit(clips - 1, (1 + CONFIDENCE) / 2)
    draws = (drawn[np.isfinite(drawn)] for drawn in _drawn_statistics(values - mean).T)
    critical = np.array([max(student, np.quantile(drawn, CONFIDENCE)) if len(drawn) else student for drawn in draws])
    margin = critical * values.std(axis=0, ddof=1) / np.sqrt(clips)
    p_value = 2 * stdtr(clips - 1, -student * np.abs(mean) / np.maximum(margin, 1e-12))
    return Estimates(mean, mean - margin, mean + margin, p_value)


def holm(p_values: FloatArray) -> FloatArray:
    """P-values corrected so that the chance of any false finding among them all is at most the level used."""
    order = np.argsort(p_values)
    corrected = np.empty_like(p_values)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1.0)


def _drawn_statistics(centred: FloatArray) -> FloatArray:
    """The size of Student's t in each draw, shaped (draws, columns). NaN where the drawn values are all alike."""
    clips, columns = centred.shape
    random = np.random.default_rng(0)
    squares = centred**2
    statistics = np.empty((DRAWS, columns), np.float32)
    for part in np.array_split(statistics, min(DRAWS, 1 + DRAWS * max(clips, columns) // NUMBERS_AT_ONCE)):
        shares = random.multinomial(clips, np.full(clips, 1 / clips), len(part)) / clips
        means = shares @ centred
        variances = shares @ squares - means**2
        part[:] = np.abs(means) * np.sqrt((clips - 1) / np.where(variances > 1e-9 * squares.mean(0), variances, np.nan))
    return statistics
