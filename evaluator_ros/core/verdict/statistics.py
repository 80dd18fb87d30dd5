"""The figures of a verdict, as pure functions on arrays.

`timings` holds the summed scores of some windows: first with the motion at its true time, then at each wrong one.
Where a function takes several views of a body, such as the whole and each part, it goes by the one that fits best, and
gives wrong timings the same choice. So a part that has nothing to do with the speech cannot drown one that has.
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
    """The share of all timings, the true one among them, that fit at least as well as it. Takes a row a view."""
    views = np.atleast_2d(timings)
    spreads = views.std(axis=1)
    views, spreads = views[spreads > TIE], spreads[spreads > TIE, None]
    fits = (views - views.mean(axis=1, keepdims=True)) / spreads
    return float(np.mean(fits.max(axis=0) >= (fits - TIE / spreads)[:, 0].max())) if len(views) else 1.0


def ratio(total: float, count: float) -> float:
    return float(total / count) if count else math.nan


def lag_fits(speech: FloatArray, motion: FloatArray, random: np.random.Generator) -> FloatArray:
    """The fit of codes shaped (parts, frames, code) at each of LAGS, shaped (parts, searches, lags). Blocks add up.

    The first search lies around zero, and the others at wrong times.
    """
    parts, frames, _ = speech.shape
    if frames < FEWEST_FRAMES:
        return np.zeros((parts, 1 + SCRAMBLES * SEARCHES, len(LAGS)))
    spectra = (np.fft.rfft(speech, axis=1).conj() * np.fft.rfft(motion, axis=1)).sum(axis=2)
    spectra[:, 0] = 0  # what every shift has in common
    # Half a minute holds only a dozen searches that do not overlap: too few to tell what chance can reach. Scrambling
    # the phases gives any number of curves that are as large and as smooth, but owe their peaks to chance alone.
    scrambled = np.fft.irfft(spectra[:, None] * random.choice(_PHASES, (SCRAMBLES, spectra.shape[1])), frames)
    searches = (np.arange(SEARCHES)[:, None] * frames // SEARCHES + LAGS) % frames
    wrong = scrambled[..., searches].reshape(parts, -1, len(LAGS))
    return np.concatenate([np.fft.irfft(spectra, frames)[:, None, LAGS], wrong], axis=1)


def find_lag(fits: FloatArray) -> tuple[float, LagCurve | None]:
    """The lag in seconds, or NaN unless its fit beats nearly all equally wide searches at wrong times."""
    moving = [part for part in fits if part[0].any() and part[1:].std() > 1e-6]
    if not moving:
        return math.nan, None
    views = np.array([view / view[1:].std() for view in moving + [sum(moving)] * (len(moving) > 1)])
    fit = views[views[:, 0].max(axis=1).argmax(), 0]
    curve = LagCurve(LAGS / FPS, fit, float(np.quantile(views[:, 1:].max(axis=(0, 2)), 1 - FALSE_ALARMS)))
    best = int(fit.argmax())
    if fit[best] <= curve.threshold or best in (0, len(LAGS) - 1):  # a peak at the rim may lie beyond it
        return math.nan, curve
    return float(LAGS[best] + vertex_offset(*fit[best - 1 : best + 2])) / FPS, curve
