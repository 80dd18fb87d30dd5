"""Speech and motion on one clock, as frames."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.core.signals.motion_stream import MotionFrames
from evaluator_ros.core.signals.speech_stream import SpeechFrames
from evaluator_ros.core.timing.grid import FPS

LONGEST_READ = 30 * FPS  # frames worked on at once, which bounds memory


class Frames(NamedTuple):
    """SpeechFrames beside MotionFrames, in their units, FPS rows a second. Padding is NaN throughout, and unvoiced."""

    speech: FloatArray
    f0: FloatArray
    voiced: BoolArray
    loudness: FloatArray
    motion: FloatArray
    speed: FloatArray
    activity: FloatArray
    head_speed: FloatArray

    def padding(self, frames: int) -> "Frames":
        """Frames like these, from beyond the edge of a recording."""
        blank = Frames._make(np.full((frames, *values.shape[1:]), np.nan, np.float32) for values in self)
        return blank._replace(voiced=np.zeros(frames, bool))

    def cut(self, start: int, stop: int) -> "Frames":
        return Frames._make(values[start:stop] for values in self)

    def sides(self) -> tuple[SpeechFrames, MotionFrames]:
        split = len(SpeechFrames._fields)
        return SpeechFrames._make(self[:split]), MotionFrames._make(self[split:])

    def with_motion_of(self, other: "Frames") -> "Frames":
        return Frames.pair(self.sides()[0], other.sides()[1])

    def blocks(self) -> Iterator["Frames"]:
        return (self.cut(start, start + LONGEST_READ) for start in range(0, len(self.f0), LONGEST_READ))

    @staticmethod
    def pair(speech: SpeechFrames, motion: MotionFrames, speech_start: int = 0, motion_start: int = 0) -> "Frames":
        """As many frames as both sides have from these on."""
        count = max(min(len(speech.f0) - speech_start, len(motion.speed) - motion_start), 0)
        sides = [values[speech_start:] for values in speech] + [values[motion_start:] for values in motion]
        return Frames._make(sides).cut(0, count)

    @staticmethod
    def join(parts: Iterable["Frames"]) -> "Frames":
        first, *others = parts
        return Frames._make(map(np.concatenate, zip(first, *others, strict=True))) if others else first
