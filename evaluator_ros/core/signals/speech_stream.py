"""Audio laid out on the clock, read back as frames of speech features. Times are seconds from frame 0."""

import math
from collections import deque
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.core.signals.activity import VoiceDetector
from evaluator_ros.core.signals.features import SPEECH_FEATURES, SpeechBlock, speech_features
from evaluator_ros.core.signals.mono import full_scale, to_mono
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.errors import InputError

LOWEST_RATE, HIGHEST_RATE = 8_000, 384_000  # Hz
MOST_CHANNELS = 64
LONGEST_OVERLAP = 1.5  # seconds by which a piece may start before the one written before it
LOUDEST_SAMPLE = 2.0**31  # float audio is sometimes left at the scale of its integers


class SpeechFrames(NamedTuple):
    """A row a frame."""

    features: FloatArray  # (frames, columns), as a model asked for them
    f0: FloatArray  # Hz; 0 where there is no pitch
    voiced: BoolArray  # by a voice, not by a hum in the background
    loudness: FloatArray  # dB of full scale


class _Piece(NamedTuple):
    first: int  # index of its first sample, counted from time 0 at its own rate
    rate: int
    samples: FloatArray
    start: float
    end: float


def _piece(first: int, rate: int, samples: FloatArray) -> _Piece:
    return _Piece(first, rate, samples, first / rate, (first + len(samples)) / rate)


def check_rate(rate: float) -> None:
    if not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise InputError(f"a sample rate of {rate} Hz is outside the supported {LOWEST_RATE} to {HIGHEST_RATE} Hz")


class SpeechStream:
    """Takes mono samples, with full scale at 1, at rates in Hz. Wherever nothing was written there is silence."""

    def __init__(self, features: Sequence[str]) -> None:
        self._features = ("loudness", "f0", *features)
        self._voice = VoiceDetector()
        self._margin = max(SPEECH_FEATURES[name].margin for name in self._features)
        self._block_frames = max(SPEECH_FEATURES[name].block_frames for name in self._features)
        self._pieces: deque[_Piece] = deque()
        self._muted: deque[list[float]] = deque()  # [start, end] of each stretch that counts as silence
        self.frames_read = 0
        self.end = -math.inf  # where the audio written so far ends

    def write(self, samples: FloatArray, rate: int, start: float) -> None:
        """Lay mono samples out from `start`. They replace whatever they overlap."""
        check_rate(rate)
        piece = _piece(round(start * rate), rate, samples)
        self._pieces.append(piece)
        self.end = piece.end

    def discard_after(self, time: float) -> None:
        """Forget the audio queued beyond `time`."""
        self._pieces = deque(
            _piece(piece.first, piece.rate, piece.samples[: round((time - piece.start) * piece.rate)])
            for piece in self._pieces
            if piece.start < time
        )
        self.end = min(self.end, time)

    def set_muted(self, muted: bool, time: float) -> None:
        """From `time` on, treat all audio as silence, or stop doing so."""
        is_muted = bool(self._muted) and self._muted[-1][1] == math.inf
        if muted and not is_muted:
            self._muted.append([time, math.inf])
        elif is_muted and not muted:
            self._muted[-1][1] = time

    def frames_before(self, time: float) -> int:
        """How many frames, counted from frame 0, need no audio from after `time`."""
        return self.whole_blocks(math.floor(max(time - self._margin, -1 / FPS) * FPS) + 1)

    def whole_blocks(self, frames: int) -> int:
        """A count of frames, rounded down to where a read may end."""
        return frames - frames % self._block_frames

    def read(self, frames: int) -> SpeechFrames:
        """The features of the next frames. Only the last read may end anywhere but after whole blocks."""
        first = self.frames_read
        self.frames_read += frames
        size = self._block_frames if self._block_frames > 1 else frames
        blocks = (self._block(start, size) for start in range(first, first + frames, size))
        heard = [speech_features(self._features, block) for block in blocks] if self._pieces else []
        columns = np.concatenate(heard)[:frames] if heard else _silence(self._features).repeat(frames, axis=0)
        self._forget_before(self.frames_read / FPS - self._margin - 1 / FPS)
        loudness, f0 = columns[:, 0], columns[:, 1]
        return SpeechFrames(columns[:, 2:], f0, self._voice.voiced(loudness, f0), loudness)

    def _block(self, first_frame: int, frames: int) -> SpeechBlock:
        start, end = first_frame / FPS - self._margin, (first_frame + frames - 1) / FPS + self._margin
        near = takewhile(lambda piece: piece.start < end + LONGEST_OVERLAP, self._pieces)
        pieces = [piece for piece in near if piece.start < end + 1 / FPS and piece.end > start - 1 / FPS]
        rate = max((piece.rate for piece in pieces), default=LOWEST_RATE)
        centres = (np.arange(first_frame, first_frame + frames) * rate + FPS // 2) // FPS
        margin = math.ceil(self._margin * rate) + 1
        first = int(centres[0]) - margin
        samples = np.zeros(centres[-1] + margin - first, np.float32)
        for piece in pieces:
            _paste(piece if piece.rate == rate else _at_rate(piece, rate, start, end), samples, first)
        for muted in self._muted:
            samples[slice(*(round(min(max(time * rate - first, 0), len(samples))) for time in muted))] = 0
        if not max(samples.max(), -samples.min()) <= LOUDEST_SAMPLE:
            samples[~(np.abs(samples) <= LOUDEST_SAMPLE)] = 0  # NaN and the like are not sound
        return SpeechBlock(samples, rate, centres - first)

    def _forget_before(self, time: float) -> None:
        while self._pieces and self._pieces[0].end < time:
            self._pieces.popleft()
        while self._muted and self._muted[0][1] < time:
            self._muted.popleft()


@cache
def _silence(features: tuple[str, ...]) -> FloatArray:
    return speech_features(features, SpeechBlock(np.zeros(LOWEST_RATE), LOWEST_RATE, np.array([LOWEST_RATE // 2])))


def _paste(piece: _Piece, samples: FloatArray, first: int) -> None:
    """Copy into `samples`, which begin at index `first`, the part of the piece that overlaps them."""
    at, new = piece.first - first, piece.samples
    if at < 0:
        at, new = 0, new[-at:]
    room = samples[at : at + len(new)]
    room[:] = new[: len(room)]


def _at_rate(piece: _Piece, rate: int, start: float, end: float) -> _Piece:
    """The part of a piece from `start` to `end` at a higher rate, for the one block in which a stream changes rate."""
    indices = np.arange(math.ceil(max(start, piece.start) * rate), math.floor(min(end, piece.end) * rate))
    nearest = (indices * piece.rate // rate - piece.first).clip(0, len(piece.samples) - 1)
    return _piece(int(indices[0]) if len(indices) else 0, rate, piece.samples[nearest])


def as_mono(audio: ArrayLike) -> FloatArray:
    """Samples as a Python caller may have them, with full scale at 1."""
    samples = np.asarray(audio)
    if samples.dtype.kind not in "fiu" or not samples.size or samples.ndim not in (1, 2):
        raise InputError(f"audio must be numbers shaped (samples,) or (samples, channels), not {samples.shape}")
    if samples.ndim == 2 and samples.shape[1] > MOST_CHANNELS:
        raise InputError(f"audio shaped {samples.shape} has over {MOST_CHANNELS} channels: put the samples first")
    if samples.dtype.kind != "f" and samples.itemsize == 8:  # a list of 16-bit values
        samples = samples / 2**15
    return to_mono(full_scale(samples.reshape(len(samples), -1)))
