"""What all motion files share: gathering samples block by block, and giving them times in seconds."""

import math
from array import array

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.errors import InputError

MAX_SAMPLES = 20_000_000
MAX_SECONDS = 48 * 3600
RATES = (1.0, 10_000.0)  # samples a second
SECONDS_PER_UNIT = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
USUAL_STEPS = (0.0009, 0.6)  # seconds; narrower than a factor of 1000, so that a step fits one unit at most
LONGEST_STEP_BACK = 1.0  # seconds; shorter ones are rows slightly out of order


class Samples:
    """An array that grows in place, where joining blocks at the end would need twice the memory."""

    def __init__(self, shape: tuple[int, ...] = (), precision: str = "f") -> None:
        self._shape = shape
        self._numbers = array(precision)

    def __len__(self) -> int:
        return len(self._numbers) // math.prod(self._shape)

    def add(self, block: FloatArray) -> None:
        check_count(len(self) + len(block))
        with np.errstate(over="ignore"):
            self._numbers.frombytes(block.astype(self._numbers.typecode, copy=False).tobytes())

    def array(self) -> FloatArray:
        return np.frombuffer(self._numbers, self._numbers.typecode).reshape(-1, *self._shape)


def check_count(samples: int) -> None:
    if samples > MAX_SAMPLES:
        raise InputError(f"the motion has {samples:,} frames or more; the limit is {MAX_SAMPLES:,}.")


def even_times(samples: int, fps: float) -> FloatArray:
    """The times of frames at a steady rate."""
    if not RATES[0] <= fps <= RATES[1]:
        raise InputError(
            f"{fps:g} frames a second is outside {RATES[0]:g} to {RATES[1]:g}. Give the true rate with --fps."
        )
    _check_length(samples, samples / fps)
    return np.arange(samples) / fps


def stamped(stamps: FloatArray, unit: str, values: FloatArray) -> tuple[float, FloatArray, FloatArray]:
    """The start in seconds, rising times from then, and their values, from a time column. `stamps` is overwritten."""
    _check_length(len(stamps), 0)
    if stamps[0] > stamps[-1] and (stamps[1:] <= stamps[:-1]).all():
        stamps, values = stamps[::-1], values[::-1]
    steps = np.diff(stamps[:10_000])
    if (steps > 0).mean() < 0.25:
        raise InputError("the times hardly ever rise from row to row. To go by the rows instead, give --fps.")
    scale = _seconds_per_unit(float(np.median(steps[steps > 0])), unit)
    start = float(stamps.min())
    stamps -= start
    stamps *= scale
    if (stamps[1:] <= stamps[:-1]).any():
        row = int(np.diff(stamps).argmin())
        if stamps[row] - stamps[row + 1] > LONGEST_STEP_BACK:
            raise InputError(
                f"time jumps back from {stamps[row]:g} s to {stamps[row + 1]:g} s after {row + 1} rows. "
                "Sort the rows by time, or give each take a file of its own."
            )
        stamps, firsts = np.unique(stamps, return_index=True)
        values = values[firsts]
    _check_length(len(stamps), float(stamps[-1]))
    return start * scale, stamps, values


def _seconds_per_unit(step: float, unit: str) -> float:
    if unit in SECONDS_PER_UNIT:
        return SECONDS_PER_UNIT[unit]
    low, high = USUAL_STEPS
    fitting = [scale for scale in SECONDS_PER_UNIT.values() if low <= step * scale <= high]
    if step < low:
        return 1.0
    if step == 1 or not fitting:
        raise InputError(
            f"the time rises by {step:g} a row, which could be frames, seconds or milliseconds. "
            "Give --fps, or name the column time_s or time_ms."
        )
    return fitting[0]


def _check_length(samples: int, seconds: float) -> None:
    if samples < 2:
        raise InputError("there are fewer than two frames of motion.")
    if not seconds <= MAX_SECONDS:
        raise InputError(f"the motion lasts {seconds / 3600:.4g} hours; the limit is {MAX_SECONDS // 3600}.")
