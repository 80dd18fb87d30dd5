"""Speech to plan for: a file, which is read a stretch at a time, or samples in memory."""

import math
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.pipeline.driver import frame_speech
from evaluator_ros.core.signals.activity import ACTIVITY_REACH, QUIETEST_DB, RANGE_DB, in_utterance
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.errors import InputError
from evaluator_ros.files.audio import Audio
from evaluator_ros.signs.annotations import WORDS_PER_MINUTE, Annotation, words_over

UNHEARD = "0x"  # stands for a word that nobody has recognised, and is in no vocabulary
LISTENING = ModelSpec("listening", "window", ("loudness",), ())


class Samples(NamedTuple):
    """Mono, with full scale at 1."""

    samples: FloatArray
    rate: int  # Hz

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate


Sound = Audio | Samples


def samples_between(sound: Sound, start: float, end: float) -> FloatArray:
    if isinstance(sound, Samples):
        return sound.samples[round(start * sound.rate) : round(end * sound.rate)]
    blocks = sound.blocks(start, end - start) if start < min(end, sound.seconds) else ()
    return np.concatenate([np.zeros(0, np.float32), *blocks])


def text_over(text: str, sound: Sound) -> list[Annotation]:
    """Its words, spread evenly over the time in which the voice is heard. With no text, they are UNHEARD."""
    blocks = [sound.samples] if isinstance(sound, Samples) else sound.blocks()
    loudness = frame_speech(LISTENING, blocks, sound.rate).loudness  # a creaky word may have no pitch at all
    is_loud = loudness > np.maximum(loudness.max() - RANGE_DB, QUIETEST_DB)
    spoken = np.flatnonzero(in_utterance(np.pad(is_loud, ACTIVITY_REACH)))
    if not len(spoken):
        raise InputError("no speech is heard in the audio.")

    def moment(place: float) -> float:
        return float(np.interp(place, np.arange(len(spoken) + 1), [*spoken, spoken[-1] + 1])) / FPS

    words = words_over(text or f"{UNHEARD} " * math.ceil(len(spoken) / FPS * WORDS_PER_MINUTE / 60), 0, len(spoken))
    return [Annotation(moment(start), moment(max(end - 1, start)) + 1 / FPS, word) for start, end, word in words]
