"""The sound of audio and video files, decoded by FFmpeg, and read as mono in blocks so that length costs no memory."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.signals.mono import full_scale, to_mono
from evaluator_ros.core.signals.speech_stream import MOST_CHANNELS, check_rate
from evaluator_ros.errors import InputError, naming

VIDEO_SUFFIXES = (".mp4", ".mov", ".webm", ".mkv")
AUDIO_SUFFIXES = (".wav", ".flac", ".ogg", ".opus", ".mp3", ".aif", ".aiff", ".m4a", ".aac", *VIDEO_SUFFIXES)
CONTAINERS = "wav,w64,flac,ogg,mp3,aiff,aac,mov,matroska,caf,au"  # and no playlist, which would open other files
# Each packet costs as much as a second of PCM, so WAV is read in large ones, of which one is enough to tell the codec.
OPTIONS = {"format_whitelist": CONTAINERS, "max_size": str(2**16), "max_probe_packets": "1"}
BLOCK_SECONDS = 25  # with a last packet, still few enough frames for one read
LARGEST_BLOCK = 2**22  # samples, counting every channel
LONGEST_AUDIO = 48 * 3600  # seconds
WARM_UP = 0.5  # seconds that a codec needs, after a seek, before it gives the true sound
LEAST_GAP = 0.05  # seconds missing between two packets that are silence, and not a rounded time


@dataclass(frozen=True)
class Audio:
    """Times count from its first sample."""

    path: Path
    rate: int  # Hz
    channels: int
    seconds: float
    origin: float  # that sample's time in the container

    def blocks(self, start: float = 0.0, seconds: float = math.inf) -> Iterator[FloatArray]:
        """Mono float32 samples for `seconds` from `start` on."""
        size = min(BLOCK_SECONDS * self.rate, LARGEST_BLOCK // self.channels)
        first, wanted, held, count = round(start * self.rate), seconds * self.rate, [], 0
        for piece in self._pieces(first):
            held.append(piece[: round(min(len(piece), wanted))])
            count, wanted = count + len(held[-1]), wanted - len(held[-1])
            if wanted < 0.5:
                break
            if count >= size:
                yield _mono(held)
                held, count = [], 0
        if count:
            yield _mono(held)

    def read(self) -> FloatArray:
        return np.concatenate(list(self.blocks()))

    def _pieces(self, first: int) -> Iterator[FloatArray]:
        """From this sample on, each shaped (samples, channels)."""
        with _opened(self.path) as (container, stream):
            if (sought := first / self.rate - WARM_UP) > 0:
                container.seek(int((self.origin + sought) / stream.time_base), stream=stream)
            place = None if sought > 0 else 0  # of the next sample
            for frame in whole_frames(container, stream):
                if (frame.sample_rate, len(frame.layout.channels)) != (self.rate, self.channels):
                    raise InputError("its sample rate or its channels change part way. Convert it to WAV.")
                samples, due = _samples(frame, self.channels), round(((frame.time or 0) - self.origin) * self.rate)
                place = due if place is None else place
                gap = range(max(place, first), min(due, round(self.seconds * self.rate)))
                if due - place > LEAST_GAP * self.rate:
                    yield from (
                        np.zeros((len(gap[at : at + self.rate]), self.channels), samples.dtype)
                        for at in range(0, len(gap), self.rate)
                    )
                    place = due
                yield samples[max(first - place, 0) :]
                place += len(samples)


def open_audio(path: str | Path) -> Audio:
    path = Path(path)
    if not path.is_file():
        raise InputError(f"no audio file {path}")
    return _survey(path, path.stat().st_mtime_ns, path.stat().st_size)


@lru_cache(maxsize=64)  # a dataset reads many stretches of one file
def _survey(path: Path, *_version: int) -> Audio:
    """The length is that of the packets: a header that was written to a pipe, or never finished, states a wrong one."""
    with _opened(path) as (container, stream):
        first, end = None, 0
        for packet in container.demux(stream):
            first = first or next(iter(packet.decode()), None)
            end = max(end, (packet.pts or 0) + (packet.duration or 0))
        if not first:
            raise InputError("it holds no audio")
        check_rate(first.sample_rate)
        channels, origin = len(first.layout.channels), first.time or 0.0
        seconds = float(end * stream.time_base) - origin
        if channels > MOST_CHANNELS or seconds > LONGEST_AUDIO:
            raise InputError(f"the limits are {MOST_CHANNELS} channels and {LONGEST_AUDIO // 3600} hours")
        return Audio(path, first.sample_rate, channels, seconds, origin)


@contextmanager
def open_container(path: Path) -> Iterator[Any]:
    import av

    # Before version 19, a title that is not UTF-8 raises an error unless it is told not to.
    any_tags: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
    with path.open("rb") as file:
        try:
            container = av.open(file, "r", options=dict(OPTIONS), buffer_size=2**18, **any_tags)
        except av.FFmpegError:
            is_known = path.suffix.lower() in AUDIO_SUFFIXES
            advice = "it may be damaged or unfinished" if is_known else f"use one of {', '.join(AUDIO_SUFFIXES)}"
            raise InputError(f"this is not audio or video that can be read: {advice}") from None
        try:
            with container:
                yield container
        except av.FFmpegError as error:
            raise InputError(f"it is damaged: {error.strerror}") from None


def whole_frames(container: Any, stream: Any) -> Iterator[Any]:
    """Without those of the half packet that ends a file that was cut short."""
    for packet in container.demux(stream):
        try:
            yield from packet.decode()
        except ValueError:
            if not packet.is_corrupt:
                raise


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, Any]]:
    with naming(path), open_container(path) as container:
        if not container.streams.audio:
            raise InputError("it holds no audio")
        yield container, container.streams.audio[0]


def _samples(frame: Any, channels: int) -> FloatArray:
    samples: FloatArray = frame.to_ndarray()
    return samples.T if frame.format.is_planar else samples.reshape(-1, channels)


def _mono(pieces: list[FloatArray]) -> FloatArray:
    return to_mono(full_scale(np.concatenate(pieces)))
