"""Monologues in many voices: a synthesiser's sentences, changed in pitch, tempo and timbre, with pauses between."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from scipy.signal import fftconvolve, firwin2, resample_poly

from evaluator_ros.offline.simulator import espeak, piper
from evaluator_ros.offline.simulator.speech import RATE, Speech, join
from evaluator_ros.offline.simulator.texts import draw_text

VOICES = (*piper.VOICES, "espeak")
SENTENCE_SECONDS = 3.5  # about, with the pause after it
PAUSES = (0.1, 1.8)  # seconds
FILTER_TAPS = 129

Synthesiser = Callable[[Sequence[str], np.random.Generator], list[Speech]]


def synthesiser(voice: str) -> Synthesiser:
    return espeak.speak if voice == "espeak" else partial(piper.speak, piper.fetch_voice(voice))


def monologues(speak: Synthesiser, seconds: float, random: np.random.Generator) -> Iterator[Speech]:
    """Speech that lasts at least this long: first as synthesised, then for ever in other orders and other voices."""
    sentences: list[Speech] = []
    while (lacking := seconds - sum(one.seconds + PAUSES[0] for one in sentences)) > 0:
        sentences += speak([draw_text(random) for _ in range(1 + int(lacking / SENTENCE_SECONDS))], random)

    def monologue() -> Speech:
        pauses = random.uniform(PAUSES[0], random.uniform(0.5, PAUSES[1]), len(sentences))
        return join([sentences[index] for index in random.permutation(len(sentences))], pauses)

    yield monologue()
    while True:
        yield other_voice(monologue(), random)


def other_voice(speech: Speech, random: np.random.Generator) -> Speech:
    """Played faster or slower, which moves pitch and formants too, through another loudspeaker and perhaps a room."""
    length = int(random.integers(16, 29))  # twentieths of the original
    gains = 10 ** (random.normal(0, 5, 6) / 20)
    response = firwin2(FILTER_TAPS, [0, 250, 600, 1400, 3200, RATE / 2], gains, fs=RATE)
    if random.random() < 0.3:
        times = np.arange(RATE // 3) / RATE
        echoes = random.normal(0, random.uniform(0.003, 0.02), len(times)) * np.exp(-times / random.uniform(0.02, 0.06))
        response = np.convolve(response, echoes + (times == 0))
    samples = resample_poly(speech.samples, length, 20)
    samples = fftconvolve(samples, response)[FILTER_TAPS // 2 :][: len(samples)]
    samples += random.normal(0, samples.std() * 10 ** random.uniform(-3.5, -1), len(samples))
    samples *= random.uniform(0.2, 0.9) / np.abs(samples).max()
    return Speech(samples.astype(np.float32), speech.stresses * length / 20, speech.utterances * length / 20)
