"""The scores that ours is measured against. None has anything fitted."""

import math
from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.signals.motion import Motion

BEAT_RATE = 16_000  # Hz
BEAT_FPS = 30
BEAT_SIGMA = 0.3  # seconds
BEAT_ORDER = 7  # frames on each side that a minimum of speed must undercut
HAS_LIBROSA = bool(find_spec("librosa"))  # rosdep cannot install it
NO_LIBROSA = "Beat Consistency is left out: it needs librosa, which is not installed."
LEADS = range(2, 8)  # frames by which hand speed comes before loudness: 0.1 to 0.35 s


def audio_beats(samples: FloatArray, rate: int) -> FloatArray:
    """The seconds at which librosa finds an onset."""
    import librosa

    samples = librosa.resample(np.nan_to_num(samples), orig_sr=rate, target_sr=BEAT_RATE)
    samples = np.pad(samples, (0, max(2048 - len(samples), 0)))
    return librosa.onset.onset_detect(y=samples, sr=BEAT_RATE, hop_length=512, units="time")


def motion_beats(motion: Motion) -> list[FloatArray]:
    """For each point, the seconds at which its speed has a local minimum while it is not at rest."""
    from scipy.signal import argrelmin

    times = np.arange(max(round(motion.seconds * BEAT_FPS), 2)) / BEAT_FPS
    beats = []
    for path in motion.points.swapaxes(0, 1):
        resampled = [np.interp(times, motion.times - motion.times[0], axis) for axis in path.T]
        speed = np.linalg.norm(np.gradient(resampled, axis=1), axis=0)
        (minima,) = argrelmin(speed, order=BEAT_ORDER)
        beats.append(times[minima[speed[minima] > 0.1 * np.nanmean(speed)]] if len(minima) else times[:0])
    return beats


def beat_alignment(heard: FloatArray, seen: Sequence[FloatArray]) -> float:
    """Beat Consistency as EMAGE defines it, from `audio_beats` and `motion_beats`. A point with no beats scores 0."""
    if not len(heard):
        return math.nan
    scores = []
    for beats in seen:
        fenced = np.concatenate([[-math.inf], beats, [math.inf]])
        after = np.searchsorted(fenced, heard)
        distances = np.minimum(fenced[after] - heard, heard - fenced[after - 1])
        scores.append(np.exp(-(distances**2) / (2 * BEAT_SIGMA**2)).mean())
    return float(np.mean(scores))


def beat_consistencies(samples: FloatArray, rate: int, motions: Sequence[Motion]) -> list[float]:
    heard = audio_beats(samples, rate) if HAS_LIBROSA else np.empty(0)
    return [beat_alignment(heard, motion_beats(motion)) for motion in motions]


def lagged_loudness(loudness: FloatArray, speed: FloatArray) -> float:
    """The mean r of loudness in dB and log hand speed a little earlier."""
    audible, log_speed = np.maximum(loudness, loudness.max() - 40), np.log(speed + 0.01)
    return float(np.mean([pearson(audible[lead:], log_speed[:-lead]) for lead in LEADS]))


def pearson(x: FloatArray, y: FloatArray) -> float:
    """Over the frames where both are known; NaN if either does not vary."""
    known = np.isfinite(x + y)
    if known.sum() < 3:
        return math.nan
    x, y = x[known] - x[known].mean(), y[known] - y[known].mean()
    spread = math.sqrt(float(x @ x) * float(y @ y))
    return float(x @ y) / spread if spread > 1e-9 else math.nan
