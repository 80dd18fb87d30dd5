"""Finds what a robot has said and done before. A script that is played again is no new evidence."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.core.timing.grid import FPS, sliding_sums
from evaluator_ros.core.verdict.tape import KEPT_FRAMES, Block, Tape, power

# Likenesses: 1 for the same codes, about 0 for unrelated ones.
LIKE_TONE, SAME_SPEECH, SAME_MOTION = 0.7, 0.75, 0.6
SLACK = 3  # frames by which the motion may start sooner or later from one time to the next
MOST_CANDIDATES = 24
SHORTEST = FPS  # frames that are compared
_STRIDE = 32


def last_seen(tape: Tape, block: Block) -> FloatArray:
    """For each part, the time at which it last moved like this to the same speech; -inf if it never did.

    A script whose motion drifts a little each time is like the last time for ever. So the drift since the time that
    counted is noted on the tape, and once it has added up the script is new again.
    """
    spoken = block.start + np.flatnonzero(tape[block.start : block.stop]["speaking"])
    frames = tape[spoken[0] : max(spoken[-1], spoken[0] + SHORTEST)]
    past, count = tape[block.due - KEPT_FRAMES : spoken[0] + SLACK], len(frames)
    never = np.full(frames["motion"].shape[1], -np.inf)
    if len(past) < count + 2 * SLACK:
        return never

    tones, tone = np.ascontiguousarray(past["tone"]), frames["tone"]
    alike = 2 * _correlate(tones, tone) / (sliding_sums(tones**2, count) + tone @ tone + 1e-9)
    inner = alike[SLACK:-SLACK]
    peaks = (inner > LIKE_TONE) & (inner >= alike[SLACK - 1 : -SLACK - 1]) & (inner > alike[SLACK + 1 : 1 - SLACK])
    starts = SLACK + np.flatnonzero(peaks)[-MOST_CANDIDATES:]
    if len(starts):
        starts = starts[_likeness(past["speech"], starts, frames["speech"]).mean(axis=(1, 2)) > SAME_SPEECH]
    if not len(starts):
        return never
    moved = _likeness(past["motion"], starts, frames["motion"], SLACK)
    same = moved.max(axis=2) > SAME_MOTION
    drifts = past["drift"][starts + count // 2] - (moved.argmax(axis=2) - SLACK)
    drift = drifts[same.argmax(axis=0), np.arange(len(never))]  # by the earliest, so that few roundings add up
    repeated = same.any(axis=0) & (np.abs(drift) <= SLACK)
    frames["drift"] = drift * repeated
    return np.asarray(np.where(same & repeated, past["time"][starts, None], never).max(axis=0))


def _correlate(values: FloatArray, kernel: FloatArray) -> FloatArray:
    """As `np.correlate`, but _STRIDE shifts at a time in one matrix product, which is four times as fast."""
    shifts, width = len(values) - len(kernel) + 1, len(kernel) + _STRIDE - 1
    gap = np.zeros(_STRIDE, np.float32)
    values, kernel = np.concatenate([values, gap]), np.concatenate([gap[1:], kernel, gap[1:]])
    rows = np.ndarray((1 + shifts // _STRIDE, width), np.float32, values, strides=(4 * _STRIDE, 4))
    shifted = np.ndarray((width, _STRIDE), np.float32, kernel, strides=(4, 4))[:, ::-1]
    return np.asarray((rows.copy() @ shifted.copy()).ravel()[:shifts])


def _likeness(past: FloatArray, starts: IntArray, codes: FloatArray, slack: int = 0) -> FloatArray:
    """To codes shaped (frames, parts, code), of the past ones at each start, give or take `slack` frames.

    It is shaped (starts, parts, shifts). Both are taken less their means, so stillness is like nothing.
    """
    count, parts, size = codes.shape
    frames, shifts = np.arange(count + 2 * slack), np.arange(2 * slack + 1)[:, None]
    mean = codes.mean(axis=0)
    own = np.ascontiguousarray((codes - mean).swapaxes(0, 1)).reshape(parts, -1)
    others = np.ascontiguousarray((past[starts[:, None] - slack + frames] - mean).swapaxes(1, 2))
    shifted = as_strided(others, (len(starts), parts, len(shifts), count * size), others.strides)
    inside = ((frames >= shifts) & (frames < shifts + count)).astype(np.float32)
    powers = power(others) @ inside.T - power(inside @ others) / count + power(own)[:, None]
    return np.asarray(2 * np.einsum("npsk,pk->nps", shifted, own) / (powers + 1e-9))
