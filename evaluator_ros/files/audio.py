"""Audio files, read as mono in blocks so that their length costs no memory."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.signals.speech_stream import MOST_CHANNELS, check_rate
from evaluator_ros.errors import InputError, naming

AUDIO_SUFFIXES = (".wav", ".flac", ".ogg", ".opus", ".mp3", ".aif", ".aiff")
BLOCK_SECONDS = 30
LARGEST_BLOCK = 2**22  # samples, counting every channel


@dataclass(frozen=True)
class Audio:
    path: Path
    rate: int  # Hz
    channels: int
    seconds: float

    def blocks(self, start: float = 0.0, seconds: float = math.inf) -> Iterator[FloatArray]:
        """Mono float32 samples for `seconds` from `start` on."""
        frames = min(BLOCK_SECONDS * self.rate, LARGEST_BLOCK // self.channels)
        mix = np.full(self.channels, 1 / self.channels, np.float32)
        try:
            with soundfile.SoundFile(self.path) as file:
                if start:
                    file.seek(round(start * self.rate))
                wanted = seconds * self.rate
                while len(block := file.read(round(min(frames, wanted)), "float32")):
                    wanted = max(wanted - len(block), 0)
                    yield block @ mix if block.ndim == 2 else block
        except soundfile.LibsndfileError as error:
            raise InputError(f"{self.path} is damaged: {error.error_string}") from error

    def read(self) -> FloatArray:
        return np.concatenate(list(self.blocks()))


def open_audio(path: str | Path) -> Audio:
    path = Path(path)
    if not path.is_file():
        raise InputError(f"no audio file {path}")
    try:
        info = soundfile.info(path)
    except (soundfile.LibsndfileError, TypeError) as error:  # a TypeError for headerless .raw
        raise InputError(f"{path} is not audio that can be read: use one of {', '.join(AUDIO_SUFFIXES)}") from error
    with naming(path):
        check_rate(info.samplerate)
    if info.channels > MOST_CHANNELS:
        raise InputError(f"{path} has {info.channels} channels; the limit is {MOST_CHANNELS}")
    if not info.frames:
        raise InputError(f"{path} holds no audio")
    return Audio(path, info.samplerate, info.channels, info.duration)
