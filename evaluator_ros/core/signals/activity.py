"""When somebody speaks, whatever the gain and whatever hums or hisses in between."""

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.core.signals.spectrum import SILENCE_DB
from evaluator_ros.core.timing.grid import FPS, sliding_sums

QUIETEST_DB = -85.0  # of full scale
RANGE_DB = 30.0  # a voice stays within this of its recent peak
PEAK_DECAY_DB = 1.0 / FPS  # a frame
CONSONANT_FRAMES = 2  # an utterance reaches this far beyond its voiced frames
PAUSE_FRAMES = 10  # a shorter pause, consonants apart, does not end an utterance

_GROWTH = CONSONANT_FRAMES + PAUSE_FRAMES // 2
ACTIVITY_REACH = _GROWTH + PAUSE_FRAMES // 2 + 1  # frames that `in_utterance` needs on each side


class VoiceDetector:
    """Marks the frames that have an F0, in Hz, and are not far quieter, in dB, than the speech before them."""

    def __init__(self) -> None:
        self._peak = SILENCE_DB

    def voiced(self, loudness: FloatArray, f0: FloatArray) -> BoolArray:
        decay = PEAK_DECAY_DB * np.arange(1, len(f0) + 1)
        levels = np.where(f0 > 0, loudness, SILENCE_DB)
        peaks = np.maximum(np.maximum.accumulate(levels + decay), self._peak) - decay
        self._peak = float(peaks[-1])
        return np.asarray(levels > np.maximum(peaks - RANGE_DB, QUIETEST_DB))


def in_utterance(voiced: BoolArray) -> BoolArray:
    """Which frames lie in an utterance. The result lacks ACTIVITY_REACH frames at each end."""
    sustained = voiced[1:-1] & (voiced[:-2] | voiced[2:])  # one frame alone is a click
    grown = sliding_sums(sustained, 2 * _GROWTH + 1) > 0
    return sliding_sums(~grown, PAUSE_FRAMES + 1) < 1
