"""The frame grid that speech and motion share. Frame k is centred k / FPS seconds after the start."""

from itertools import pairwise

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray

FPS = 20
WINDOW_REACH = 30  # frames on each side of a window's centre
WINDOW_FRAMES = 2 * WINDOW_REACH + 1
LONGEST_GAP = 0.35  # seconds without a sample that are bridged; in a longer gap a point is unknown


def whole_frames(seconds: float) -> int:
    """How many frames fit in this long."""
    return int(max(seconds, 0.0) * FPS + 1e-6)


def sliding_sums(values: FloatArray | BoolArray, width: int) -> FloatArray:
    """Sums over every run of `width` values along the last axis, which gets shorter by `width` - 1."""
    totals = np.zeros((*values.shape[:-1], values.shape[-1] + 1))
    totals[..., 1:] = values
    np.add.accumulate(totals, axis=-1, out=totals)
    return totals[..., width:] - totals[..., :-width]


def runs(flags: BoolArray) -> list[tuple[int, int]]:
    """The start and stop of each run of equal flags."""
    changes = (np.flatnonzero(flags[1:] != flags[:-1]) + 1).tolist()
    return list(pairwise([0, *changes, len(flags)])) if len(flags) else []


def vertex_offset(left: FloatArray, peak: FloatArray, right: FloatArray) -> FloatArray:
    """Where the parabola through three neighbouring values peaks, in steps from the middle one."""
    curvature = np.minimum(left - 2 * peak + right, -1e-9)
    return np.asarray(np.minimum(np.maximum((left - right) / (2 * curvature), -0.5), 0.5))
