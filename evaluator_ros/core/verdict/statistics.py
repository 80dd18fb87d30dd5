"""The figures of a verdict, as pure functions on arrays.

`timings` holds the summed scores of some windows: first with the motion at its true time, then at each wrong one.
Whatever cannot be measured is NaN, never 0.
"""

import math

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.timing.grid import FPS, vertex_offset
from evaluator_ros.core.verdict.results import LagCurve

LAG_REACH = 24  # frames searched each way: 1 s, and some room for a speaker's own habit
LAGS = np.arange(-LAG_REACH, LAG_REACH + 1)
FEWEST_FRAMES = 6 * FPS
SCRAMBLES, SEARCHES = 32, 16  # curves made by chance, and searches in each
FALSE_ALARMS = 0.06  # share of searches at wrong times that may pass
_PHASES = np.exp(2j * np.pi * np.arange(16) / 16)
TIE = 1e-3  # sums that differ by less are equal but for rounding


def synchrony(timings: FloatArray, spoken_windows: int) -> float:
    """By how much the true timing beats the wrong ones, for each window of speech, still ones included."""
    return ratio(timings[0] - timings[1:].mean(), spoken_windows)


def p_value(timings: FloatArray) -> float:
    """The share of all timings, the true one among them, that fit at least as well as the true one."""
    return float(np.mean(timings >= timings[0] - TIE))


def ratio(total: float, count: float) -> float:
    return float(total / count) if count else math.nan


def lag_fits(speech: FloatArray, motion: FloatArray, random: np.random.Generator) -> FloatArray:
    """The fit of the codes at each of LAGS: row 0 around zero, then the searches at wrong times. Blocks add up."""
    frames = len(speech)
    if frames < FEWEST_FRAMES:
        return np.zeros((1 + SCRAMBLES * SEARCHES, len(LAGS)))
    spectrum = (np.fft.rfft(speech, axis=0).conj() * np.fft.rfft(motion, axis=0)).sum(axis=1)
    spectrum[0] = 0  # what every shift has in common
    # Half a minute holds only a dozen searches that do not overlap: too few to tell what chance can reach. Scrambling
    # the phases gives any number of curves that are as large and as smooth, but owe their peaks to chance alone.
    scrambled = np.fft.irfft(spectrum * random.choice(_PHASES, (SCRAMBLES, len(spectrum))), frames)
    searches = (np.arange(SEARCHES)[:, None] * frames // SEARCHES + LAGS) % frames
    return np.vstack([np.fft.irfft(spectrum, frames)[LAGS], scrambled[:, searches].reshape(-1, len(LAGS))])


def find_lag(fits: FloatArray) -> tuple[float, LagCurve | None]:
    """The lag in seconds, or NaN unless its fit beats nearly all equally wide searches at wrong times."""
    spread = fits[1:].std() if fits[0].any() else 0.0
    if not spread > 1e-6:
        return math.nan, None
    fit, wrong = fits[0] / spread, fits[1:] / spread
    curve = LagCurve(LAGS / FPS, fit, float(np.quantile(wrong.max(axis=1), 1 - FALSE_ALARMS)))
    best = int(fit.argmax())
    if fit[best] <= curve.threshold or best in (0, len(LAGS) - 1):  # a peak at the rim may lie beyond it
        return math.nan, curve
    return float(LAGS[best] + vertex_offset(*fit[best - 1 : best + 2])) / FPS, curve
