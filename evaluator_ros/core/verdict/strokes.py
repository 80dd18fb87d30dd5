"""Single strokes beside the stresses that they answer, for an engineer to look up. The verdict does not rest on them.

Times are in seconds, on the clock of the windows.
"""

from math import nan
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from evaluator_ros.arrays import BoolArray, FloatArray, IntArray, RecordArray
from evaluator_ros.core.model.windows import STILL_SPEED
from evaluator_ros.core.signals.features import HEAD_SCALE
from evaluator_ros.core.timing.grid import FPS, vertex_offset
from evaluator_ros.core.verdict.results import Verdict

SPEEDS = {"hands": "hand_speed", "head": "head_speed"}  # the field of a window that has each part's
SLOWEST = {"hands": 4 * STILL_SPEED, "head": 4 * STILL_SPEED / HEAD_SCALE}  # m/s at the height of a stroke
GESTURE_REACH, PHRASE_REACH = 7, 30  # frames on each side. A stroke is the fastest in the first, and fast in the second
FAST_SHARE, ENDED_SHARE = 0.6, 0.25  # of the highest speed
SYLLABLE_REACH, WORD_REACH, STRESS_DB = 3, 14, 4.0  # a stress is the loudest, and nearly so, within these
FARTHEST_STRESS = 1.0


class Stroke(NamedTuple):
    """A gesture's fastest phase ends at `time`. `offset` is how long after `stress` that is; NaN with none near."""

    time: float
    part: str
    stress: float
    offset: float
    speed: float  # m/s at its height


def find_strokes(windows: RecordArray, verdict: Verdict) -> list[Stroke]:
    """In order. Where a part has a lag, a stroke's nearest stress is sought that much earlier: the one it aims at."""
    jumps = 1 + np.flatnonzero(np.abs(np.diff(windows["time"]) * FPS - 1) > 0.5)
    return [stroke for run in np.split(windows, jumps) if len(run) for stroke in _strokes_of_run(run, verdict)]


def _strokes_of_run(windows: RecordArray, verdict: Verdict) -> list[Stroke]:
    times, stresses, strokes = windows["time"], find_stresses(windows), []
    for part, field in SPEEDS.items():
        if part not in verdict.parts:
            continue
        lag = next((lag for lag in (verdict.parts[part].lag, verdict.lag) if np.isfinite(lag)), 0.0)
        speed = np.nan_to_num(windows[field])
        fast = (speed > SLOWEST[part]) & (speed >= FAST_SHARE * _highest(speed, PHRASE_REACH))
        for peak in find_peaks(speed, GESTURE_REACH, fast):
            time = float(times[peak] + _frames_to_end(speed[peak : peak + FPS]) / FPS)
            stress = _nearest(stresses, time - lag)
            strokes.append(Stroke(time, part, stress, time - stress, float(speed[peak])))
    return sorted(strokes)


def find_stresses(windows: RecordArray) -> FloatArray:
    """The middles of the vowels that are about as loud as any near them."""
    power = 10 ** (windows["loudness"] / 10) * (np.isfinite(windows["f0"]) & windows["speaking"])
    level = 10 * np.log10(np.convolve(np.pad(np.nan_to_num(power), 1), [1, 2, 1], "valid") + 1e-12)
    peaks = find_peaks(level, SYLLABLE_REACH, (power > 0) & (level > _highest(level, WORD_REACH) - STRESS_DB))
    around = np.pad(level, 1, "edge")[peaks + np.arange(3)[:, None]]
    times: FloatArray = windows["time"][peaks] + vertex_offset(*around) / FPS
    return np.sort(times)


def _highest(values: FloatArray, reach: int) -> FloatArray:
    return np.asarray(sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1).max(axis=1))


def find_peaks(values: FloatArray, reach: int, allowed: BoolArray) -> IntArray:
    """Of equal neighbours, the last."""
    peaks = np.flatnonzero((values == _highest(values, reach)) & allowed)
    return peaks[np.diff(peaks, append=np.inf) > reach]


def _frames_to_end(speed: FloatArray) -> float:
    """From its height until it has nearly stopped, or speeds up again."""
    ended = ENDED_SHARE * speed[0]
    for frame in range(1, len(speed)):
        if speed[frame] <= ended:
            return float(frame - (ended - speed[frame]) / (speed[frame - 1] - speed[frame]))
        if speed[frame] > speed[frame - 1] and speed[frame - 1] < FAST_SHARE * speed[0]:
            return frame - 1
    return len(speed) - 1


def _nearest(times: FloatArray, time: float) -> float:
    after = int(times.searchsorted(time))
    nearest = min(times[max(after - 1, 0) : after + 1].tolist(), key=lambda other: abs(other - time), default=nan)
    return float(nearest) if abs(nearest - time) <= FARTHEST_STRESS else nan
