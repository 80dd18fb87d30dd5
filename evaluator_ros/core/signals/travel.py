"""Takes walking and driving out of points that are measured in the world, for want of a body to measure them from.

Gestures go to and fro, so over a few seconds their median velocity is about 0. What is left of it is the body's.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.signals.motion import Motion, resample
from evaluator_ros.core.timing.grid import FPS, WINDOW_FRAMES

SLOWEST = 0.15  # m/s; the slow sweeps of someone who stands stay below this
BLOCK_FRAMES = 4096


class Travel:
    """It looks only back, so for half a window after the body starts or stops, that counts as motion."""

    def __init__(self) -> None:
        self._steps: FloatArray = np.zeros((WINDOW_FRAMES - 1, 2))  # the latest, level, in metres a frame
        self._covered: FloatArray = np.zeros(2)

    def follow(self, places: FloatArray) -> FloatArray:
        """The way covered by each frame, from places (frames, points, 3) that start with the latest frame so far."""
        moves = np.diff(places[..., :2], axis=0)
        known = np.isfinite(moves)
        steps = np.concatenate([self._steps, moves.sum(axis=1, where=known) / known.sum(axis=1).clip(1)])
        usual = np.median(sliding_window_view(steps, WINDOW_FRAMES, axis=0), axis=2)
        usual[np.hypot(*usual.T) * FPS < SLOWEST] = 0
        covered = np.cumsum([self._covered, *usual], axis=0)
        self._steps, self._covered = steps[len(usual) :], covered[-1]
        return np.column_stack([covered, np.zeros(len(covered))])


def without_travel(motion: Motion) -> Motion:
    """A whole recording's points, as if the body stayed where it began."""
    travel, frames = Travel(), np.arange(motion.times[0], motion.times[-1] + 1 / FPS, 1 / FPS)
    places = np.stack([resample(path, motion.times, frames) for path in motion.paths.values()], axis=1)
    blocks = (places[first : first + BLOCK_FRAMES + 1] for first in range(0, len(frames) - 1, BLOCK_FRAMES))
    covered = np.concatenate([np.zeros((1, 3)), *(travel.follow(block)[1:] for block in blocks)])
    shifts = resample(covered, frames, motion.times)
    paths = {name: path - shifts for name, path in motion.paths.items()}
    return Motion(motion.times, paths, motion.tracked, motion.notes)
