"""Positions at any rate, read back as frames of motion features. Times are seconds from frame 0.

A frame's velocity is the mean position over the frame after its centre minus that over the frame before. Averaging
rather than sampling keeps fast, uneven or quantised joint states from aliasing into the result.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.features import motion_features
from evaluator_ros.core.frames import FPS

LONGEST_GAP = 0.35  # seconds without a sample that are bridged; in a longer gap the motion is unknown
FARTHEST_POINT = 1e3  # metres; anything beyond is not a position
_SLACK = 1e-4  # seconds; times in files are rounded


class MotionFrames(NamedTuple):
    """Both are NaN where the motion is unknown."""

    features: FloatArray  # (frames, columns), as a model asked for them
    speed: FloatArray  # m/s


class MotionStream:
    def __init__(self, features: Sequence[str]) -> None:
        self._features = ("speed", *features)
        self._times: FloatArray = np.empty(0)
        self._points: FloatArray = np.empty((0, 1, 3))
        self.frames_read = 0
        self.end = -math.inf  # the time of the latest sample, known or lost

    def write(self, times: FloatArray, points: FloatArray) -> None:
        """Add positions in metres, shaped (samples, points, 3), at rising times. NaN means lost."""
        if not len(times):
            return
        is_new = times > np.maximum.accumulate(np.concatenate([[self.end], times[:-1]]))
        usable = is_new & (np.abs(points) < FARTHEST_POINT).all(axis=(1, 2))
        if points.shape[1:] != self._points.shape[1:]:  # another body
            self._times, self._points = times[:0], points[:0]
        self._times = np.concatenate([self._times, times[usable]])
        self._points = np.concatenate([self._points, points[usable]])
        self.end = max(self.end, float(times[-1]))

    def frames_before(self, time: float) -> int:
        """How many frames, counted from frame 0, need no sample from after `time`."""
        return math.floor(max(time, 0.0) * FPS + 1e-6)

    def read(self, frames: int) -> MotionFrames:
        edges = np.arange(self.frames_read - 1, self.frames_read + frames + 1) / FPS
        self.frames_read += frames
        first, keep, last = np.searchsorted(self._times, edges[[0, -2, -1]])
        nearby = slice(max(first - 1, 0), last + 1)
        positions = _mean_positions(self._times[nearby], self._points[nearby], edges)
        self._times, self._points = self._times[max(keep - 1, 0) :], self._points[max(keep - 1, 0) :]
        columns = motion_features(self._features, (positions[1:] - positions[:-1]) * FPS)
        return MotionFrames(columns[:, 1:], columns[:, 0])


def _mean_positions(times: FloatArray, points: FloatArray, edges: FloatArray) -> FloatArray:
    """The mean, between each two neighbouring edges, of the path that joins the samples by straight lines."""
    if len(times) < 2:
        return np.full((len(edges) - 1, *points.shape[1:]), np.nan)
    path = points.reshape(len(times), -1).astype(float)
    steps, moves = times[1:] - times[:-1], path[1:] - path[:-1]
    areas = (path[:-1] + moves / 2) * steps[:, None]
    step = np.searchsorted(times[1:-1], edges)  # which step each edge falls in
    elapsed = (edges - times[step])[:, None]
    integral = (np.cumsum(areas, axis=0) - areas)[step]
    integral += (path[step] + moves[step] * elapsed / (2 * steps[step, None])) * elapsed
    means = (integral[1:] - integral[:-1]) * FPS

    gaps_so_far = np.concatenate([[0], np.cumsum(steps > LONGEST_GAP)])
    starts, ends = edges[:-1] + _SLACK, edges[1:] - _SLACK
    in_gap = gaps_so_far[np.searchsorted(times[1:-1], ends) + 1] > gaps_so_far[np.searchsorted(times[1:-1], starts)]
    means[in_gap | (starts < times[0]) | (ends > times[-1])] = np.nan
    positions: FloatArray = means.reshape(-1, *points.shape[1:])
    return positions
