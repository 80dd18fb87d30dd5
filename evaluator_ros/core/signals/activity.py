"""When somebody speaks, whatever the gain and whatever hums or hisses in between."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.core.signals.spectrum import SILENCE_DB
from evaluator_ros.core.timing.grid import FPS, sliding_sums

QUIETEST_DB = -85.0  # of full scale
RANGE_DB = 30.0  # a voice stays within this of its recent peak
PEAK_DECAY_DB = 1.0 / FPS  # a frame
ROOM_FRAMES = 4 * FPS  # in which the room's own sound is looked for
PLATEAU_RANKS, PLATEAU_DB = [2, 10], 3.0  # it is steady if the quietest frames of these ranks lie this close
HUM_DB = 1.0
ABOVE_ROOM_DB = 6.0  # a voice is at least this much louder
CONSONANT_FRAMES = 2  # an utterance reaches this far beyond its voiced frames
PAUSE_FRAMES = 10  # a shorter pause, consonants apart, does not end an utterance

_GROWTH = CONSONANT_FRAMES + PAUSE_FRAMES // 2
ACTIVITY_REACH = _GROWTH + PAUSE_FRAMES // 2 + 1  # frames that `in_utterance` needs on each side


class NoiseFloor:
    """The level of hum, fans and motors, in dB: where the quietest recent frames form a plateau, as speech never does.

    It holds while somebody speaks without a pause, and falls as soon as the room is quieter.
    """

    def __init__(self) -> None:
        self._recent = np.full(ROOM_FRAMES - 1, -SILENCE_DB, np.float32)  # so loud as never to be the quietest
        self._held = SILENCE_DB

    def follow(self, loudness: FloatArray) -> FloatArray:
        levels = np.concatenate([self._recent, loudness])
        self._recent = levels[len(loudness) :]
        ranked = np.sort(sliding_window_view(levels, ROOM_FRAMES))
        low, high = ranked[:, PLATEAU_RANKS].T
        # Among the first few frames, the quietest may all be one vowel. Only a hum is steadier than that.
        heard = np.count_nonzero(ranked < -SILENCE_DB, axis=1) / ROOM_FRAMES
        steady = (high - low < np.maximum(heard * PLATEAU_DB, HUM_DB)) & (high < -SILENCE_DB)
        held = np.append(self._held, high)[np.maximum.accumulate(steady * np.arange(1, len(high) + 1))]
        self._held = float(held[-1])
        return np.asarray(np.minimum(held, high))


class VoiceDetector:
    """Marks the frames that have an F0, in Hz, stand above the room, and are not far below the speech before them."""

    def __init__(self) -> None:
        self._peak = SILENCE_DB
        self._floor = NoiseFloor()

    def voiced(self, loudness: FloatArray, f0: FloatArray) -> BoolArray:
        decay = PEAK_DECAY_DB * np.arange(1, len(f0) + 1)
        levels = np.where((f0 > 0) & (loudness > self._floor.follow(loudness) + ABOVE_ROOM_DB), loudness, SILENCE_DB)
        peaks = np.maximum(np.maximum.accumulate(levels + decay), self._peak) - decay
        self._peak = float(peaks[-1])
        return np.asarray(levels > np.maximum(peaks - RANGE_DB, QUIETEST_DB))


def in_utterance(voiced: BoolArray) -> BoolArray:
    """Which frames lie in an utterance. The result lacks ACTIVITY_REACH frames at each end."""
    sustained = voiced[1:-1] & (voiced[:-2] | voiced[2:])  # one frame alone is a click
    grown = sliding_sums(sustained, 2 * _GROWTH + 1) > 0
    return sliding_sums(~grown, PAUSE_FRAMES + 1) < 1
