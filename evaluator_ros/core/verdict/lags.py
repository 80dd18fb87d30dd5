"""Reads a lag off the fit at every lag. A lag is in seconds, and positive when the gestures come late."""

from math import hypot, log, sqrt
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.timing.grid import FPS, vertex_offset

FARTHEST = 2.5
LAG_REACH = round(FARTHEST * FPS) + 3  # frames; a peak needs its flanks
LAGS = np.arange(-LAG_REACH, LAG_REACH + 1) / FPS
CHANCE_PEAK = 3.2  # standard deviations that the best of all lags seldom reaches by chance
RIVAL_SHARE, RIVAL_ODDS = 0.85, 20.0  # another peak is a rival if it is this high, or less unlikely than this
# How far a speaker's or an engine's own timing lies from the model's, however long it is watched, in widths of the
# peak. Six people spread by 0.35, and for a seventh Student's t adds a third to that.
HABIT = 0.46


class Lag(NamedTuple):
    """With its 95 % interval. `noise` is the margin that more speech would shrink, and `height` that of its peak."""

    seconds: float
    low: float
    high: float
    noise: float
    height: float  # standard deviations


def in_deviations(sums: FloatArray) -> FloatArray:
    """The fits in standard deviations, from their sums and those of their variances."""
    return np.asarray(sums[0] / np.sqrt(sums[1] + 1e-9))


def find_lag(curve: FloatArray) -> Lag | None:
    """From the fit at each of LAGS, in standard deviations. None unless one peak stands clear of the rest."""
    best = int(curve.argmax())
    height = float(curve[best])
    if best in (0, len(curve) - 1) or height < -curve.min():  # it may lie beyond the rim, or be the rim of a trough
        return None
    is_low = (curve < height / 2).tobytes()
    start, stop = is_low.rfind(True, 0, best) + 1, (is_low + b"\1").find(True, best)
    rival = float(np.concatenate([[0], curve[:start], curve[stop:]]).max())
    if rival > RIVAL_SHARE * height or height**2 - rival**2 < 2 * log(RIVAL_ODDS):
        return None
    left, peak, right = curve[best - 1 : best + 2]
    seconds = float(LAGS[best] + vertex_offset(left, peak, right) / FPS)
    width = (stop - start) / FPS / sqrt(8 * log(2))  # as that of a bell curve
    noise = 1.96 * width / height
    margin = hypot(noise, 1.96 * HABIT * width)
    return Lag(seconds, seconds - margin, seconds + margin, noise, height)
