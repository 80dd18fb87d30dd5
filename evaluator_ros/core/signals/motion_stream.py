"""Points at any rate, read back as frames of motion features. Times are seconds from frame 0.

A frame's velocity is the mean position over the frame after its centre minus that over the frame before. Averaging
rather than sampling keeps fast, uneven or quantised joint states from aliasing into the result.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.signals.features import MotionBlock, motion_features
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.core.signals.travel import Travel
from evaluator_ros.core.timing.grid import FPS, LONGEST_GAP

FARTHEST_POINT = 1e3  # metres; anything beyond is not a position
_SLACK = 1e-4  # seconds; times in files are rounded
_UNSEEN = np.empty(0), np.empty((0, 3))


class MotionFrames(NamedTuple):
    """A row a frame, NaN where the motion is unknown."""

    features: FloatArray  # (frames, columns), as a model asked for them
    speed: FloatArray  # m/s, of the hands, or of the head if there are none
    activity: FloatArray  # m/s, of whichever part moves most
    head_speed: FloatArray  # m/s


class MotionStream:
    """Keeps each of `points` on a path of its own, in metres in the body's frame, so that one may be lost alone."""

    def __init__(self, features: Sequence[str], points: Sequence[str], activity: str = "speed") -> None:
        self._features, self._points = ("speed", activity, "head_speed", *features), points
        self.paths: dict[str, tuple[FloatArray, FloatArray]] = {}  # the times and places at which each was known
        self.frames_read = 0
        self._travel: Travel | None = None

    def write(self, motion: Motion, in_world: bool = False) -> None:
        """The one entry for stamped points. They may come together or apart, each at rising times.

        Points `in_world` are not measured from the body, so its travel is taken out of them.
        """
        self._travel = (self._travel or Travel()) if in_world else None
        for name in filter(motion.paths.__contains__, self._points):
            (times, places), new = self.paths.get(name, _UNSEEN), motion.paths[name]
            latest = np.maximum.accumulate(np.concatenate([times[-1:] if len(times) else [-np.inf], motion.times]))
            usable = (motion.times > latest[:-1]) & (np.einsum("si,si->s", new, new) < FARTHEST_POINT**2)
            self.paths[name] = np.concatenate([times, motion.times[usable]]), np.concatenate([places, new[usable]])

    def read(self, frames: int) -> MotionFrames:
        edges = np.arange(self.frames_read - 1, self.frames_read + frames + 1) / FPS
        self.frames_read += frames
        names = [name for name in self._points if name in self.paths]
        means = np.full((frames + 1, len(names) + 1, 3), np.nan)
        for column, name in enumerate(names):
            times, places = self.paths[name]
            first, keep, last = times.searchsorted((edges[0], edges[-2], edges[-1])).tolist()
            nearby, kept = slice(max(first - 1, 0), last + 1), slice(max(keep - 1, 0), None)
            means[:, column] = mean_positions(times[nearby], places[nearby], edges)
            self.paths[name] = times[kept], places[kept]
        if self._travel:
            means -= self._travel.follow(means)[:, None]
        columns = motion_features(self._features, MotionBlock(names, means))
        return MotionFrames(columns[:, 3:], *columns.T[:3])


def mean_positions(times: FloatArray, path: FloatArray, edges: FloatArray) -> FloatArray:
    """The mean, between each two neighbouring edges, of the path that joins the samples by straight lines."""
    if len(times) < 2:
        return np.full((len(edges) - 1, 3), np.nan)
    steps, moves = times[1:] - times[:-1], path[1:] - path[:-1]
    areas = (path[:-1] + moves / 2) * steps[:, None]
    step = times[1:-1].searchsorted(edges)  # which step each edge falls in
    elapsed = (edges - times[step])[:, None]
    integral = (areas.cumsum(axis=0) - areas)[step]
    integral += (path[step] + moves[step] * elapsed / (2 * steps[step, None])) * elapsed
    means: FloatArray = (integral[1:] - integral[:-1]) * FPS
    if steps.max() > LONGEST_GAP or edges[0] < times[0] or edges[-1] > times[-1]:
        gaps_so_far = np.concatenate([[0], np.cumsum(steps > LONGEST_GAP)])
        starts, ends = edges[:-1] + _SLACK, edges[1:] - _SLACK
        in_gap = gaps_so_far[times[1:-1].searchsorted(ends) + 1] > gaps_so_far[times[1:-1].searchsorted(starts)]
        means[in_gap | (starts < times[0]) | (ends > times[-1])] = np.nan
    return means
