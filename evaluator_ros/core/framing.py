"""Speech and motion on one clock, as frames. Topics, bags, files and training all pass through here."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.core import features
from evaluator_ros.core.activity import VoiceDetector
from evaluator_ros.core.frames import FPS
from evaluator_ros.core.motion import Motion
from evaluator_ros.core.motion_stream import MotionStream
from evaluator_ros.core.speech_stream import SpeechStream

LONGEST_READ = 30 * FPS  # frames worked on at once, which bounds memory


class Frames(NamedTuple):
    """Consecutive frames. Padding is NaN throughout, and so are `motion` and `speed` where the motion is unknown."""

    speech: FloatArray  # the model's speech features
    motion: FloatArray  # the model's motion features
    f0: FloatArray  # Hz; 0 where unvoiced
    speed: FloatArray  # m/s
    voiced: BoolArray  # by a voice, not by a hum in the background

    def padding(self, frames: int) -> "Frames":
        """Frames like these, from beyond the edge of a recording."""
        unknown = (np.full((frames, *values.shape[1:]), np.nan, np.float32) for values in self[:-1])
        return Frames(*unknown, np.zeros(frames, bool))  # type: ignore[call-arg, arg-type]

    def cut(self, start: int, stop: int) -> "Frames":
        return Frames._make(values[start:stop] for values in self)

    def with_motion_of(self, other: "Frames") -> "Frames":
        return self._replace(motion=other.motion, speed=other.speed)

    @staticmethod
    def join(parts: Iterable["Frames"]) -> "Frames":
        return Frames._make(map(np.concatenate, zip(*parts, strict=True)))


class Framer:
    """Write to `speech` and `motion`, then read the frames that both cover."""

    def __init__(self, speech_features: Sequence[str], motion_features: Sequence[str]) -> None:
        self.speech = SpeechStream(("loudness", "f0", *speech_features))
        self.motion = MotionStream()
        self._motion_features = ("speed", *motion_features)
        self._voice = VoiceDetector()

    @property
    def frames_read(self) -> int:
        return self.motion.frames_read

    def ready(self, speech_until: float, motion_until: float) -> int:
        """How many frames to read next, when nothing more will be written before these times."""
        covered = min(self.motion.frames_before(motion_until), self.frames_read + LONGEST_READ)
        frames = min(self.speech.frames_before(speech_until), self.speech.whole_blocks(covered))
        return max(frames - self.frames_read, 0)

    def read(self, frames: int) -> Frames:
        speech = self.speech.read(frames)
        motion, speed = self.read_motion(frames)
        loudness, f0 = speech[:, 0], speech[:, 1]
        return Frames(speech[:, 2:], motion, f0, speed, self._voice.voiced(loudness, f0))

    def read_motion(self, frames: int) -> tuple[FloatArray, FloatArray]:
        """The model's motion features and the speed, for a caller that already has the speech."""
        motion = features.motion_features(self._motion_features, self.motion.read(frames))
        return motion[:, 1:], motion[:, 0]

    def read_recording(self, audio: Iterable[FloatArray], rate: int, motion: Motion) -> Iterator[Frames]:
        """The frames of the part that audio, in blocks of any size, and motion have in common. Both start at 0."""
        times = motion.times - motion.times[0]
        written = 0

        def read_with_motion(frames: int) -> Frames:
            nonlocal written
            needed = int(np.searchsorted(times, (self.frames_read + frames + FPS) / FPS)) + 1
            self.motion.write(times[written:needed], motion.points[written:needed])
            written = needed
            return self.read(frames)

        for samples in audio:
            self.speech.write(samples, rate, max(self.speech.end, 0.0))
            while frames := self.ready(self.speech.end, motion.seconds):
                yield read_with_motion(frames)
            if self.speech.end > motion.seconds + 1:
                break
        last_frames = self.motion.frames_before(min(self.speech.end, motion.seconds)) - self.frames_read
        if last_frames > 0:
            yield read_with_motion(last_frames)
