"""What the same motion would score at wrong times.

Many robots play any animation while they speak and hold still while they do not. That must not count as synchrony, so
a frame of speech only trades its motion for that of a frame in a like place: as far from the start, or the end, of
another utterance, or well inside one. Still hands and lost tracking keep to themselves too. Within each such class the
frames are rotated, which keeps neighbours together, and with them the smoothness that real motion has.
"""

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray, IntArray, RecordArray
from evaluator_ros.core.results import State

EDGE_FRAMES = 15  # how far from an utterance's edge the mere starting or stopping of motion can be seen


def frame_classes(windows: RecordArray, speaking: BoolArray) -> IntArray:
    """A number for each frame, shared by the frames that may trade their motion."""
    frames = np.arange(len(speaking))
    changes = np.flatnonzero(speaking[1:] != speaking[:-1]) + 1
    edges = np.concatenate([[-2 * EDGE_FRAMES], changes, [len(frames) + 2 * EDGE_FRAMES]])
    before = np.searchsorted(edges, frames, side="right") - 1
    since, until = frames - edges[before] + 1, edges[before + 1] - frames
    place = np.where(since <= until, since, -until) * (np.minimum(since, until) <= EDGE_FRAMES)
    lost, still = ~np.isfinite(windows["hand_speed"]), windows["state"] == State.STILL
    classes: IntArray = np.where(lost, -1, ((place + EDGE_FRAMES) * 2 + speaking) * 2 + still)
    return classes


def wrong_pairings(classes: IntArray, turns: FloatArray) -> IntArray:
    """For each turn, from 0 to 1, the frame whose motion each frame gets. Shaped (turns, frames)."""
    order = np.argsort(classes, kind="stable")
    partners = np.empty((len(turns), len(classes)), np.intp)
    for members in np.split(order, np.flatnonzero(np.diff(classes[order])) + 1):
        rotations = np.lib.stride_tricks.sliding_window_view(np.tile(members, 2), len(members))
        partners[:, members] = rotations[(turns * len(members)).astype(int)]
    return partners
