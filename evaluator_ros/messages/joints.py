"""Joint states, from serialized messages."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from evaluator_ros.messages.layouts import Layout, LayoutReader
from evaluator_ros.messages.stamps import NANOSECONDS

JOINT_STATE = "sensor_msgs/msg/JointState"


class Joints(NamedTuple):
    names: Sequence[str]
    positions: Sequence[float]
    stamp: float


class JointReader(LayoutReader[tuple[str, ...], Joints]):
    def _split(self, message: Any) -> tuple[tuple[str, ...], Sequence[float]]:
        return tuple(message.name), [message.header.stamp.sec, message.header.stamp.nanosec, *message.position.tolist()]

    def _walk(self, layout: Layout) -> None:
        layout.header()
        for _ in range(layout.count()):
            layout.string()
        layout.numbers("d" * layout.count(), 8)

    def _join(self, text: tuple[str, ...], numbers: Sequence[float]) -> Joints:
        return Joints(text, numbers[2:], numbers[0] + numbers[1] / NANOSECONDS)
