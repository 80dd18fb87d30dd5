"""The motion statistics that papers report, on the hands (or the head, if there are none) in the body's frame.

All are taken at the pipeline's frame rate, so that systems which write other rates stay comparable.
"""

import math
from dataclasses import dataclass

import numpy as np

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.pipeline.driver import frame_motion
from evaluator_ros.core.signals.motion import Motion, resample
from evaluator_ros.core.timing.grid import FPS

BINS = 60  # the last one is open-ended
SPEED_BIN = 0.05  # m/s
ACCELERATION_BIN = 0.5  # m/s^2


@dataclass(frozen=True)
class Kinematics:
    """Mean magnitudes in metres and seconds, and how many frames fall in each bin."""

    speed: float
    acceleration: float
    jerk: float
    speed_counts: IntArray
    acceleration_counts: IntArray


def kinematics(motion: Motion, seconds: float) -> Kinematics:
    """The statistics of the first `seconds` of a motion."""
    spec = ModelSpec("kinematics", "window", (), ("velocity",))
    velocities = (
        frame_motion(spec, Motion(motion.times, motion.points)).features[: math.ceil(seconds * FPS)].reshape(-1, 2, 3)
    )
    speeds, accelerations, jerks = (_lengths(np.diff(velocities, order, axis=0)) * FPS**order for order in range(3))
    counts = _histogram(speeds, SPEED_BIN), _histogram(accelerations, ACCELERATION_BIN)
    return Kinematics(_mean(speeds), _mean(accelerations), _mean(jerks), *counts)


def position_error(motion: Motion, reference: Motion, seconds: float) -> float:
    """The mean distance in metres between like points. NaN between bodies with different numbers of hands."""
    if motion.points.shape[1:] != reference.points.shape[1:]:
        return math.nan
    times = np.arange(0, min(seconds, motion.times[-1], reference.times[-1]), 1 / FPS)
    return _mean(_lengths(_positions(motion, times) - _positions(reference, times)))


def hellinger_distance(counts: IntArray, reference_counts: IntArray) -> float:
    """From 0 for histograms of the same shape to 1 for those that do not overlap."""
    if not (counts.any() and reference_counts.any()):
        return math.nan
    gaps = np.sqrt(counts / counts.sum()) - np.sqrt(reference_counts / reference_counts.sum())
    return float(np.linalg.norm(gaps) / math.sqrt(2))


def poses_of(motion: Motion, seconds: float) -> dict[str, FloatArray]:
    """Each point's places in the first `seconds`, shaped (frames, 3)."""
    times = np.arange(0, min(seconds, motion.times[-1]), 1 / FPS)
    return {name: resample(path, motion.times, times).astype(np.float32) for name, path in motion.paths.items()}


def _positions(motion: Motion, times: FloatArray) -> FloatArray:
    return np.stack([resample(path, motion.times, times) for path in motion.points.swapaxes(0, 1)], axis=1)


def _lengths(vectors: FloatArray) -> FloatArray:
    """The lengths of those that are known, of all points together."""
    lengths: FloatArray = np.linalg.norm(vectors, axis=2)
    return lengths[np.isfinite(lengths)]


def _mean(values: FloatArray) -> float:
    return float(values.mean()) if len(values) else math.nan


def _histogram(values: FloatArray, bin_width: float) -> IntArray:
    return np.bincount(np.minimum(values / bin_width, BINS - 1).astype(int), minlength=BINS)
