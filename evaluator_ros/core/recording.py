"""A whole recording through the pipeline."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.framing import Framer, Frames
from evaluator_ros.core.model import ModelSpec
from evaluator_ros.core.motion import Motion
from evaluator_ros.errors import InputError

LENGTH_SLACK_SECONDS = 2.0
LENGTH_SLACK_SHARE = 0.1


@dataclass(frozen=True)
class Recording:
    """Speech and motion that start together. `audio` gives mono samples in blocks of any size, and is read once."""

    audio: Iterable[FloatArray]
    rate: int  # Hz
    audio_seconds: float
    motion: Motion

    def check_lengths(self) -> None:
        """Lengths far apart mean a wrong frame rate or the wrong file, and a score of that would mislead."""
        lengths = self.audio_seconds, self.motion.seconds
        if max(lengths) - min(lengths) > max(LENGTH_SLACK_SECONDS, LENGTH_SLACK_SHARE * max(lengths)):
            fitting_fps = len(self.motion.times) / self.audio_seconds
            raise InputError(
                f"the audio lasts {lengths[0]:.1f} s but the motion {lengths[1]:.1f} s. If they belong together, "
                f"give the motion's true frame rate with --fps ({fitting_fps:.1f} would fit)"
            )

    def frames(self, spec: ModelSpec) -> Iterator[Frames]:
        """The part that speech and motion have in common, with the features that a model needs."""
        return Framer(spec.speech_features, spec.motion_features).read_recording(self.audio, self.rate, self.motion)
