"""The scores that ours is measured against. None has anything fitted."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.signals.motion import Motion

BEAT_FPS = 30
BEAT_SIGMA = 0.3  # seconds
BEAT_ORDER = 7  # frames on each side that a minimum of speed must undercut
BEAT_SHARE = 0.3  # of a joint's mean speed, below which it rests
# Over BEAT2, in m/s, as EMAGE (Liu et al. 2024) measured them.
MEAN_SPEEDS = {
    **{"spine1": 0.0850, "spine2": 0.0874, "spine3": 0.0883, "neck": 0.0961, "head": 0.1033},
    **{"left_collar": 0.0920, "left_shoulder": 0.1050, "left_elbow": 0.1571, "left_wrist": 0.2509},
    **{"right_collar": 0.0924, "right_shoulder": 0.1037, "right_elbow": 0.1603, "right_wrist": 0.2696},
}
EMAGE_MARGIN = 2 * BEAT_FPS  # frames that it leaves out at each end
FAR_APART = 2.0**18  # seconds, which no recording lasts
TIED_DIGITS = 7  # times that far out are rounded, and that must not break a tie
LEADS = range(2, 8)  # frames by which hand speed comes before loudness: 0.1 to 0.35 s


class Beats(NamedTuple):
    """In seconds: the audio's onsets, and the beats of each point."""

    heard: FloatArray
    seen: Sequence[FloatArray]


def motion_beats(times: FloatArray, paths: Mapping[str, FloatArray], margin: int = 0) -> list[FloatArray]:
    """For each joint or point, the seconds at which its speed has a local minimum while it is not at rest.

    `margin` frames are cut off each end. EMAGE then tests for rest that many frames before each minimum. So do we, or
    our figures could not stand beside those that it has given.
    """
    grid, beats = np.arange(max(round(Motion(times, {}).seconds * BEAT_FPS), 2)) / BEAT_FPS, list[FloatArray]()
    for name, path in paths.items():
        resampled = [np.interp(grid, times - times[0], axis) for axis in path.T]
        speed = np.linalg.norm(np.gradient(resampled, axis=1), axis=0) * BEAT_FPS
        kept = speed[margin : len(speed) - margin]
        near = sliding_window_view(np.pad(kept, BEAT_ORDER, "edge"), 2 * BEAT_ORDER + 1)
        is_minimum = kept < np.delete(near, BEAT_ORDER, axis=1).min(axis=1)
        is_moving = speed[: len(kept)] > BEAT_SHARE * MEAN_SPEEDS[name.replace("_hand", "_wrist")]
        beats.append(np.flatnonzero(is_minimum & is_moving) / BEAT_FPS)
    return beats


def beat_alignment(heard: FloatArray, seen: Sequence[FloatArray]) -> float:
    """Beat Consistency as EMAGE defines it, from `onsets` and `motion_beats`. A point with no beats scores 0."""
    return float(beat_alignments(heard, [seen])[0])


def beat_alignments(heard: FloatArray, motions: Sequence[Sequence[FloatArray]]) -> FloatArray:
    """Of several motions. Their points' beats are laid far apart on one line, so that one search serves them all."""
    if not len(heard):
        return np.full(len(motions), np.nan)
    points, counts = [beats for seen in motions for beats in seen], [len(seen) for seen in motions]
    origins = FAR_APART * np.arange(len(points))
    fenced = np.concatenate([[-math.inf], np.concatenate(points) + origins.repeat([*map(len, points)]), [math.inf]])
    after = fenced.searchsorted(times := origins[:, None] + heard)
    distances = np.minimum(fenced[after] - times, times - fenced[after - 1])
    scores = np.exp(-(distances**2) / (2 * BEAT_SIGMA**2)).mean(axis=1)
    return np.asarray(np.bincount(np.arange(len(motions)).repeat(counts), scores) / counts).round(TIED_DIGITS)


def lagged_loudness(loudness: FloatArray, speeds: FloatArray) -> FloatArray:
    """For each row of hand speeds, the mean r of loudness in dB and its logarithm a little earlier."""
    audible = np.append(np.maximum(loudness, loudness.max() - 40), np.full(max(LEADS), np.nan, loudness.dtype))
    later = np.array([audible[lead : lead + len(loudness)] for lead in LEADS])
    return np.asarray(pearson(later[:, None], np.log(speeds + 0.01)).mean(axis=0))


def pearson(x: FloatArray, y: FloatArray) -> FloatArray:
    """Along the last axis, over the frames where both are known; NaN if either does not vary."""
    known = np.isfinite(x + y)
    count = known.sum(axis=-1, keepdims=True)
    both = np.array([np.where(known, x, 0), np.where(known, y, 0)], float)
    x, y = (both - both.sum(axis=-1, keepdims=True) / np.maximum(count, 1)) * known
    spread = np.sqrt((x * x).sum(axis=-1) * (y * y).sum(axis=-1))
    return np.asarray((x * y).sum(axis=-1) / np.where((spread > 1e-9) & (count[..., 0] >= 3), spread, np.nan))
