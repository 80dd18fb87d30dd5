"""A block's motion, tried against the speech at every lag.

Many robots play any animation while they speak and rest while they do not, and that must not count. So the motion
meets only what is particular to this speech: its codes less those that all recent speech has at a like distance from a
pause, and faded out next to pauses, where the voice tells a sentence's end from a comma as such a robot does too.
Whatever knows no more than when the voice starts and stops then fits by about 0, at any lag. The same motion against
the recent speech, at every shift, tells how far chance strays from that.

A view is one part of the body, or all parts together. Arrays have a row a view, and the whole body comes last.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from evaluator_ros.arrays import FloatArray, RecordArray
from evaluator_ros.core.model.windows import State
from evaluator_ros.core.timing.grid import FPS, sliding_sums
from evaluator_ros.core.verdict.chance import EDGE_FRAMES, edge_distances
from evaluator_ros.core.verdict.lags import LAG_REACH
from evaluator_ros.core.verdict.tape import Block, Tape

HISTORY_FRAMES = 50 * FPS
SHORTEST_PAUSE = 7  # frames without voice that a robot could stop for; odd
FADE_FRAMES = 7


class Trial(NamedTuple):
    """The fit at each of LAGS in the model's log-odds, and its variance by chance, each shaped (views, lags)."""

    fits: FloatArray
    variances: FloatArray
    seconds: float  # of speech with motion, less the share that its pauses alone explain


def try_block(tape: Tape, block: Block) -> Trial:
    history = tape[block.due - HISTORY_FRAMES : block.due]
    place = slice(len(history) - (block.due - block.start), len(history) - (block.due - block.stop))
    speech = np.zeros((place.stop + LAG_REACH, *history["speech"].shape[1:]), np.float32)
    speech[np.flatnonzero(history["speaking"])] = _particular(history)
    heard, seen = speech.swapaxes(0, 1), history["motion"][place].swapaxes(0, 1)

    fits = _diagonal_sums(seen @ heard.swapaxes(1, 2))
    powers = _power(heard)
    variances = _scaled_to(fits, np.array(list(map(np.correlate, powers, _power(seen)))))
    if len(fits) > 1:
        fits = np.vstack([fits, fits.sum(axis=0)])
        variances = np.vstack([variances, _scaled_to(fits[-1], variances.sum(axis=0))])

    scored = history["state"][place] == State.OK
    share = powers[:, place][:, scored].sum() / (_power(history["speech"][place][scored]).sum() + 1e-9)
    lags = slice(None, -2 * LAG_REACH - 2, -1)  # the last shift meets the latest speech: it is the earliest lag
    return Trial(fits[:, lags], variances[:, lags], min(float(share), 1.0) * scored.sum() / FPS)


def _particular(history: RecordArray) -> FloatArray:
    """The codes of the spoken frames, each less the mean of those in a like place."""
    near_voice = sliding_sums(np.pad(history["voiced"], SHORTEST_PAUSE - 1), SHORTEST_PAUSE) > 0
    talking = sliding_sums(near_voice, SHORTEST_PAUSE) == SHORTEST_PAUSE
    distances, codes = (edge_distances(talking) * talking)[history["speaking"]], history["speech"][history["speaking"]]
    inside = np.minimum(np.abs(distances), EDGE_FRAMES + 1)
    members = np.arange(-EDGE_FRAMES, EDGE_FRAMES + 2)[:, None] == np.where(inside > EDGE_FRAMES, inside, distances)
    sums = members.astype(np.float32) @ codes.reshape(len(codes), -1)
    means = (sums / (members.sum(axis=1, keepdims=True).clip(1)))[members.argmax(axis=0)]
    return np.asarray((codes - means.reshape(codes.shape)) * (inside[:, None, None] / FADE_FRAMES).clip(max=1) ** 2)


def _diagonal_sums(products: FloatArray) -> FloatArray:
    """From each part's products of motion frames and speech frames, its fit at each shift along the speech."""
    (parts, rows, columns), (part_step, row_step, column_step) = products.shape, products.strides
    diagonals = as_strided(
        products, (parts, rows, columns - rows + 1), (part_step, row_step + column_step, column_step)
    )
    return np.asarray(diagonals.sum(axis=1), float)


def _power(codes: FloatArray) -> FloatArray:
    return np.asarray(np.einsum("...c,...c->...", codes, codes))


def _scaled_to(fits: FloatArray, shape: FloatArray) -> FloatArray:
    """Variances of this shape over the shifts, and as large in all as the fits show."""
    return np.asarray(shape * (fits**2).sum(axis=-1, keepdims=True) / (shape.sum(axis=-1, keepdims=True) + 1e-12))
