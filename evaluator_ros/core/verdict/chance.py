"""What the same motion would score at wrong times, which `synchrony` is measured against.

Many robots play any animation while they speak and hold still while they do not. That must not count as synchrony, so
a frame of speech only trades its motion for that of a frame in a like place: as far from the start, or the end, of
another utterance, or well inside one, and as far from where the body stops for a pause. Still hands and lost tracking
keep to themselves too. Within each such class the frames are rotated, which keeps neighbours together, and with them
the smoothness that real motion has.
"""

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray, IntArray
from evaluator_ros.core.model.windows import STILL_SPEED, State, Windows
from evaluator_ros.core.timing.grid import runs

EDGE_FRAMES = 15  # how far from an utterance's edge the mere starting or stopping of motion can be seen
SHORTEST_REST = 5  # frames
RARELY = 0.05  # hands that move in a smaller share of the frames leave the gestures to the head


def frame_classes(block: Windows) -> IntArray:
    """A number for each frame, shared by the frames that may trade their motion."""
    kinds, windows = 2 * (2 * EDGE_FRAMES + 1), block.records
    places = _places(block.speaking) * kinds + _places(_rests_in_pauses(block))
    classes = 4 * places + 2 * np.isnan(windows["hand_speed"]) + (windows["state"] == State.STILL)
    return np.where(np.isnan(block.activity), -1, classes)


def edge_distances(flags: BoolArray) -> IntArray:
    """Each frame's distance from the nearest change of its flag: from 1 up after one, and from -1 down before one."""
    frames = np.arange(len(flags))
    edges = np.concatenate([[0], (flags[1:] != flags[:-1]).nonzero()[0] + 1, [len(flags)]])
    lengths = edges[1:] - edges[:-1]
    edges[0], edges[-1] = -2 * EDGE_FRAMES, len(flags) + 2 * EDGE_FRAMES  # the ends are no changes
    since, until = frames + 1 - edges[:-1].repeat(lengths), edges[1:].repeat(lengths) - frames
    return np.asarray(np.where(since <= until, since, -until))


def _places(flags: BoolArray) -> IntArray:
    """A number for each frame's flag together with its distance from the nearest change, if that is in sight."""
    distances = edge_distances(flags)
    return np.asarray(2 * (distances * (np.abs(distances) <= EDGE_FRAMES) + EDGE_FRAMES) + flags)


def _rests_in_pauses(block: Windows) -> BoolArray:
    """Where the body stops while the voice does, however briefly. A rest between strokes, amid words, is timing."""
    windows = block.records
    hands_rest = windows["hand_speed"] < STILL_SPEED
    resting = hands_rest if (windows["hand_speed"] >= STILL_SPEED).mean() > RARELY else block.activity < STILL_SPEED
    for start, stop in runs(resting):
        if resting[start] and (stop - start < SHORTEST_REST or np.isfinite(windows["f0"][start:stop]).mean() > 0.25):
            resting[start:stop] = False
    return resting


def wrong_pairings(classes: IntArray, turns: FloatArray) -> IntArray:
    """For each turn, from 0 to 1, the frame whose motion each frame gets. Shaped (turns, frames)."""
    order = np.argsort(classes, kind="stable")
    _, member_of, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    firsts = (np.cumsum(sizes) - sizes).repeat(sizes)
    # Each class's members, listed twice over so that a turn wraps around by itself.
    places = firsts + np.arange(len(order))
    twice = np.empty(2 * len(order), np.intp)
    twice[places] = twice[places + sizes.repeat(sizes)] = order
    shifts = (sizes[:, None] * turns).astype(np.intp)
    partners: IntArray = shifts.take(member_of, axis=0)
    partners += places[np.argsort(order), None]
    return twice.take(partners).T
