"""Takes walking and driving out of points that are measured in the world, for want of a body to measure them from.

Gestures go to and fro, so over a few seconds their median velocity is about 0. What is left of it is the body's.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.timing.grid import FPS, WINDOW_FRAMES

SLOWEST = 0.15  # m/s; the slow sweeps of someone who stands stay below this


class Travel:
    """It looks only back, so for half a window after the body starts or stops, that counts as motion."""

    def __init__(self) -> None:
        self._steps: FloatArray = np.zeros((WINDOW_FRAMES - 1, 2))  # the latest, level, in metres a frame
        self._covered: FloatArray = np.zeros(2)

    def remove(self, places: FloatArray) -> None:
        """From places in metres, shaped (frames, points, 3). Their first frame is the last of the call before."""
        moves = np.diff(places[..., :2], axis=0)
        known = np.isfinite(moves)
        steps = np.concatenate([self._steps, moves.sum(axis=1, where=known) / known.sum(axis=1).clip(1)])
        usual = np.median(sliding_window_view(steps, WINDOW_FRAMES, axis=0), axis=2)
        usual[np.hypot(*usual.T) * FPS < SLOWEST] = 0
        covered = np.cumsum([self._covered, *usual], axis=0)
        places[..., :2] -= covered[:, None]
        self._steps, self._covered = steps[len(usual) :], covered[-1]
