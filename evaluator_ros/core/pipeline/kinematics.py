"""What the pipeline needs of a body's kinematics."""

from collections.abc import Mapping
from typing import Protocol

from evaluator_ros.arrays import BoolArray, FloatArray


class Kinematics(Protocol):
    """From positions of `joints`, in radians (where it `wraps`) or metres, to points in metres in the body's frame."""

    joints: tuple[str, ...]
    wraps: BoolArray
    bounded: BoolArray  # the angles that have limits, within a turn or so
    tracked: Mapping[str, str]  # the link behind each point, in the points' order
    arms: tuple[int, ...]  # how many of the first joints each arm has. Any after those move only the head
    world: str = ""  # the frame that the points are measured from, if that is no part of the body

    def points(self, positions: FloatArray) -> FloatArray:
        """Shaped (samples, points, 3), from (samples, joints). An unknown joint loses only the points that it moves."""
