"""Tells MP3 from PCM by its frame headers, and decodes it as it streams."""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.signals.mono import to_mono
from evaluator_ros.errors import InputError

HEADER = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb][\x10-\xef]")  # layer III, with a stated bit rate
HEADER_BYTES = 3
LONGEST_FRAME_BYTES = 1441
SEARCH_BYTES = 65536  # room for a tag before the first frame
FRAMES_AS_PROOF = 3
CODEC_DELAY_SAMPLES = 1105  # LAME's 576 and the decoder's 529

MPEG1_KILOBITS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
MPEG2_KILOBITS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
# By the header's version bits: samples in a frame, bit rates, sample rates.
VERSIONS = {
    3: (1152, MPEG1_KILOBITS, (44100, 48000, 32000, 0)),
    2: (576, MPEG2_KILOBITS, (22050, 24000, 16000, 0)),
    0: (576, MPEG2_KILOBITS, (11025, 12000, 8000, 0)),
}


def frame_at(data: bytes, start: int) -> tuple[int, int, int]:
    """The bytes, samples and sample rate of the frame that starts here; zeros if none does."""
    if HEADER.match(data, start):
        samples, kilobits, rates = VERSIONS[data[start + 1] >> 3 & 3]
        flags = data[start + 2]
        if rate := rates[flags >> 2 & 3]:
            return samples * 125 * kilobits[flags >> 4] // rate + (flags >> 1 & 1), samples, rate
    return 0, 0, 0


def find_frames(data: bytes) -> tuple[int | None, bool]:
    """Where a run of frames starts, if one does, and whether further bytes could still change that answer."""
    undecided = len(data) < LONGEST_FRAME_BYTES + HEADER_BYTES
    for header in HEADER.finditer(data, 0, SEARCH_BYTES):
        position, first_rate = header.start(), frame_at(data, header.start())[2]
        for _ in range(FRAMES_AS_PROOF):
            if position + HEADER_BYTES > len(data):
                undecided |= header.start() <= LONGEST_FRAME_BYTES
                break
            size, _, rate = frame_at(data, position)
            if not size or rate != first_rate:
                break
            position += size
        else:
            return header.start(), False
    return None, undecided


class Mp3Decoder:
    """Takes bytes that start at a frame. `rest` holds those not yet decoded."""

    def __init__(self, longest_seconds: float) -> None:
        try:
            import av
        except ImportError as error:
            raise InputError("the audio is MP3, which needs PyAV. Run `pip install av`, or publish PCM.") from error
        self._av = av
        self._codec: Any = av.CodecContext.create("mp3float", "r")
        self._longest_seconds = longest_seconds
        self.rest = b""
        self.rate = 0

    @property
    def lost(self) -> bool:
        """Whether what comes next is something other than a frame of this stream."""
        return len(self.rest) >= HEADER_BYTES and frame_at(self.rest, 0)[2] != self.rate

    def decode(self, data: bytes) -> tuple[FloatArray, float]:
        """Mono samples, and the seconds by which the first of them precedes the sound that `data` starts with."""
        carried, data, self.rest = len(self.rest), self.rest + data, b""
        size, length, rate = frame_at(data, 0)
        self.rate = self.rate or rate
        lead = (CODEC_DELAY_SAMPLES + length * carried / size) / rate if size else 0.0
        frames, start = [], 0
        while start + HEADER_BYTES <= len(data):
            size, next_length, rate = frame_at(data, start)
            if not size and (skip := find_frames(data[start : start + SEARCH_BYTES])[0]):
                start += skip  # a tag between two files, or damage
                continue
            if not size or rate != self.rate or start + size > len(data):
                break
            frames.append(data[start : start + size])
            start, length = start + size, next_length
            if len(frames) * length > self._longest_seconds * rate:
                raise InputError(f"one message holds more than {self._longest_seconds:g} s of audio")
        self.rest = data[start:]
        # A file's first frame may hold a table of contents in place of sound.
        blocks = [self._samples(frame, length) for frame in frames if not re.search(b"Xing|Info", frame[:42])]
        return np.concatenate([np.empty(0, np.float32), *blocks]), lead

    def _samples(self, frame: bytes, length: int) -> FloatArray:
        with suppress(self._av.FFmpegError):
            for decoded in self._codec.decode(self._av.Packet(frame)):
                return np.asarray(np.clip(to_mono(decoded.to_ndarray().T), -1, 1))
        return np.zeros(length, np.float32)  # a damaged frame keeps its place in time
