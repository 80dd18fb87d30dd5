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
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.core.verdict.chance import EDGE_FRAMES, edge_distances
from evaluator_ros.core.verdict.lags import LAG_REACH
from evaluator_ros.core.verdict.tape import Block, Tape, power

HISTORY_FRAMES = 50 * FPS
SHORTEST_PAUSE = 7  # frames without voice that a robot could stop for; odd
FADE_FRAMES = 7
_PAUSE = np.ones(SHORTEST_PAUSE, np.float32)
_DISTANCES = np.arange(-EDGE_FRAMES, EDGE_FRAMES + 2)  # from a pause; the last stands for all further off
_WEIGHTS = np.append((np.abs(_DISTANCES) / FADE_FRAMES).clip(max=1) ** 2, 0).astype(np.float32)  # the last: unspoken
_MEMBERS = np.eye(len(_WEIGHTS), dtype=np.float32)


class Trial(NamedTuple):
    """The fit at each of LAGS in the model's log-odds, and its variance by chance, each shaped (views, lags)."""

    fits: FloatArray
    variances: FloatArray
    seconds: float  # of speech with motion, less the share that its pauses alone explain


def try_block(tape: Tape, block: Block) -> Trial:
    history = tape[block.due - HISTORY_FRAMES : block.due]
    place = slice(len(history) - (block.due - block.start), len(history) - (block.due - block.stop))
    speech = np.zeros((place.stop + LAG_REACH, *history["speech"].shape[1:]), np.float32)
    _fill_in_particular(history, speech[: len(history)].reshape(len(history), -1))
    heard, seen = speech.swapaxes(0, 1), history["motion"][place].swapaxes(0, 1)

    fits = _diagonal_sums(seen @ heard.swapaxes(1, 2))
    powers = power(heard)
    variances = _scaled_to(fits, np.array(list(map(np.correlate, powers, power(seen)))))
    if len(fits) > 1:
        fits = np.concatenate([fits, fits.sum(axis=0, keepdims=True)])
        variances = np.concatenate([variances, _scaled_to(fits[-1:], variances.sum(axis=0))])

    scored = history["state"][place] == State.OK
    share = (powers[:, place] @ scored).sum() / ((scored @ power(history["speech"][place])).sum() + 1e-9)
    lags = slice(None, -2 * LAG_REACH - 2, -1)  # the last shift meets the latest speech: it is the earliest lag
    return Trial(fits[:, lags], variances[:, lags], min(float(share), 1.0) * np.count_nonzero(scored) / FPS)


def _fill_in_particular(history: RecordArray, particular: FloatArray) -> None:
    """With the codes of the spoken frames, each less the mean of those in a like place."""
    near_voice = np.convolve(history["voiced"], _PAUSE) > 0
    talking = np.convolve(near_voice, _PAUSE, "valid") == SHORTEST_PAUSE
    distances, codes = edge_distances(talking) * talking, history["speech"].reshape(particular.shape)
    places = np.where(np.abs(distances) > EDGE_FRAMES, _DISTANCES[-1], distances) - _DISTANCES[0]
    places[~history["speaking"]] = len(_DISTANCES)
    means = _MEMBERS.take(places, axis=0).T @ codes
    means /= np.maximum(np.bincount(places, minlength=len(means)), 1)[:, None]
    np.subtract(codes, means.take(places, axis=0), out=particular)
    particular *= _WEIGHTS[places, None]


def _diagonal_sums(products: FloatArray) -> FloatArray:
    """From each part's products of motion frames and speech frames, its fit at each shift along the speech."""
    (parts, rows, columns), (part_step, row_step, column_step) = products.shape, products.strides
    diagonals = as_strided(
        products, (parts, rows, columns - rows + 1), (part_step, row_step + column_step, column_step)
    )
    return np.asarray(diagonals.sum(axis=1), float)


def _scaled_to(fits: FloatArray, shape: FloatArray) -> FloatArray:
    """Variances of this shape over the shifts, and as large in all as the fits show."""
    return np.asarray(shape * (power(fits) / (shape.sum(axis=-1) + 1e-12))[:, None])
