"""Speech whose stressed vowels are known. Times are in seconds from its first sample."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evaluator_ros.arrays import FloatArray

RATE = 16_000  # Hz
VOWELS = frozenset("aeiouyæøœɐɑɒɔɘəɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻ")  # noqa: RUF001 (IPA)
STRESS, LONG = "\N{MODIFIER LETTER VERTICAL LINE}", "\N{MODIFIER LETTER TRIANGULAR COLON}"


@dataclass(frozen=True)
class Speech:
    samples: FloatArray  # mono, at RATE
    stresses: FloatArray  # the middle of each vowel with a primary stress
    utterances: FloatArray  # the start and end of each, shaped (utterances, 2)

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


def sentence(samples: FloatArray, rate: int, stresses: Sequence[float]) -> Speech:
    """One utterance, from a synthesiser's samples at its own rate."""
    from scipy.signal import resample_poly

    sound = resample_poly(samples, RATE, rate).astype(np.float32)
    audible = np.flatnonzero(np.abs(sound) >= 0.02 * np.abs(sound).max())
    return Speech(sound, np.array(stresses), audible[None, [0, -1]] / RATE)


def join(parts: Sequence[Speech], pauses: Sequence[float] | FloatArray) -> Speech:
    """Each part after its pause, which is exact silence, as a synthesiser leaves it."""
    padded = [np.pad(part.samples, (round(pause * RATE), 0)) for part, pause in zip(parts, pauses, strict=True)]
    starts = np.cumsum([len(samples) for samples in padded]) / RATE - [part.seconds for part in parts]
    return Speech(
        np.concatenate(padded),
        np.concatenate([part.stresses + start for part, start in zip(parts, starts, strict=True)]),
        np.concatenate([part.utterances + start for part, start in zip(parts, starts, strict=True)]),
    )
