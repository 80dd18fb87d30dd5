"""Motion as the pipeline takes it, whatever it was read from."""

from dataclasses import dataclass
from typing import Literal

from evaluator_ros.arrays import FloatArray

BodyPart = Literal["hands", "head"]


@dataclass(frozen=True)
class Motion:
    """The tracked points of a body part: one or two hands (left first), or the head.

    `times` is in seconds and rises. `points` is shaped (samples, points, 3), in metres in the body's frame
    (x forward, y left, z up), and NaN where tracking was lost.
    """

    times: FloatArray
    points: FloatArray

    @property
    def seconds(self) -> float:
        """The length, counting the last sample as long as the mean one."""
        samples = len(self.times)
        return float(self.times[-1] - self.times[0]) * samples / (samples - 1) if samples > 1 else 0.0
