"""Pearson's r of speech and motion features at each lag, and what chance makes of it."""

from collections.abc import Sequence

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.timing.grid import FPS

LAGS = np.arange(-30, 31)  # frames by which the motion comes after the speech
SHIFTS = 19  # of the motion against its speech. To beat them all is a chance of 1 in 20
LEAST_SHIFT = 2 * LAGS[-1]  # frames, so that no lag leads back to near the true timing
LEAST_OVERLAP = FPS  # frames
CONSTANT = 1e-6  # the spread below which a feature does not vary at all


def moments(speech: FloatArray, motion: FloatArray, rng: np.random.Generator) -> FloatArray:
    """A clip's centred sums of xy, xx and yy, which add up over clips, from features shaped (frames, features).

    They are shaped (3, 1 + SHIFTS, speech features, motion features, lags): first as it is, then with the motion
    shifted round in a circle.
    """
    frames, margin = len(speech), min(LEAST_SHIFT, len(speech) // 2)
    shifts = [0, *rng.integers(margin, frames - margin, SHIFTS, endpoint=True)]
    heard, seen = _powers(speech), _powers(motion)
    shifted = np.pad(np.hstack([np.roll(seen, shift, axis=0) for shift in shifts]), ((LAGS[-1],) * 2, (0, 0)))
    sums = np.stack([heard.T @ shifted[start : start + frames] for start in range(len(LAGS))], axis=-1)
    by_power = sums.reshape(3, speech.shape[1], len(shifts), 3, motion.shape[1], -1).transpose(0, 3, 2, 1, 4, 5)
    (count, y, yy), (x, xy, _), (xx, _, _) = by_power
    centred = np.array([xy, xx, yy]) - np.array([x * y, x * x, y * y]) / np.maximum(count, 1)
    return np.asarray(centred * ((count >= LEAST_OVERLAP) & (centred[1:] > CONSTANT).all(axis=0)))


def pearson(sums: FloatArray) -> FloatArray:
    """From `moments`. NaN where either feature never varies."""
    xy, xx, yy = sums
    return np.asarray(xy / np.sqrt(np.where(xx > 0, xx * yy, np.nan)))


def over_speakers(correlations: Sequence[FloatArray]) -> FloatArray:
    """Each counts alike, however long they speak."""
    return np.asarray(np.ma.masked_invalid(correlations).mean(axis=0).filled(np.nan))


def chance_level(correlations: FloatArray) -> float:
    """The strongest of these with the motion shifted."""
    return float(np.fmax.reduce(np.abs(correlations[1:]), axis=None))


def _powers(features: FloatArray) -> FloatArray:
    """Powers 0, 1 and 2, side by side and 0 where unknown. Standardised, so that voices and rigs play no part."""
    known = np.ma.masked_invalid(features)
    standard = (known - known.mean(axis=0)) / np.ma.masked_less(known.std(axis=0), CONSTANT)
    return np.hstack([~np.ma.getmaskarray(standard), standard.filled(0), standard.filled(0) ** 2])
