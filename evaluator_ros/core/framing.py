"""Speech and motion on one clock, as frames. Topics, bags, files and training all pass through here."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.core.frames import FPS
from evaluator_ros.core.motion_stream import MotionFrames, MotionStream
from evaluator_ros.core.speech_stream import SpeechFrames, SpeechStream

LONGEST_READ = 30 * FPS  # frames worked on at once, which bounds memory


class Frames(NamedTuple):
    """SpeechFrames beside MotionFrames. Padding is NaN throughout, and unvoiced."""

    speech: FloatArray
    f0: FloatArray
    voiced: BoolArray
    motion: FloatArray
    speed: FloatArray

    def padding(self, frames: int) -> "Frames":
        """Frames like these, from beyond the edge of a recording."""
        blank = Frames._make(np.full((frames, *values.shape[1:]), np.nan, np.float32) for values in self)
        return blank._replace(voiced=np.zeros(frames, bool))

    def cut(self, start: int, stop: int) -> "Frames":
        return Frames._make(values[start:stop] for values in self)

    @staticmethod
    def pair(speech: SpeechFrames, motion: MotionFrames, speech_start: int = 0, motion_start: int = 0) -> "Frames":
        """As many frames as both sides have from these on."""
        count = max(min(len(speech.f0) - speech_start, len(motion.speed) - motion_start), 0)
        sides = [values[speech_start:] for values in speech] + [values[motion_start:] for values in motion]
        return Frames._make(sides).cut(0, count)

    @staticmethod
    def join(parts: Iterable["Frames"]) -> "Frames":
        return Frames._make(map(np.concatenate, zip(*parts, strict=True)))


class Framer:
    """Write to `speech` and `motion` as they come, then read the frames that both cover."""

    def __init__(self, speech_features: Sequence[str], motion_features: Sequence[str]) -> None:
        self.speech = SpeechStream(speech_features)
        self.motion = MotionStream(motion_features)

    @property
    def frames_read(self) -> int:
        return self.motion.frames_read

    def ready(self, speech_until: float, motion_until: float) -> int:
        """How many frames to read next, when nothing more will be written before these times."""
        covered = min(self.motion.frames_before(motion_until), self.frames_read + LONGEST_READ)
        frames = min(self.speech.frames_before(speech_until), self.speech.whole_blocks(covered))
        return max(frames - self.frames_read, 0)

    def read(self, frames: int) -> Frames:
        return Frames(*self.speech.read(frames), *self.motion.read(frames))
