"""The transforms of TF and pose messages."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from evaluator_ros.messages.layouts import Layout, LayoutReader
from evaluator_ros.messages.stamps import NANOSECONDS

TRANSFORMS = "tf2_msgs/msg/TFMessage"
OLD_TRANSFORMS = "tf/msg/tfMessage"  # of ROS 1
POSE = "geometry_msgs/msg/PoseStamped"
POSE_TOPICS = "poses"  # then the point, as in poses/left_hand
WIDTH = 9  # numbers a transform: two of the stamp, and its pose

Links = Sequence[tuple[str, str]]  # each transform's parent and child


class Transforms(NamedTuple):
    """Those of one message. Most are of no interest, so their numbers are left in one row."""

    links: Links
    numbers: Sequence[float]

    def pose(self, index: int) -> tuple[float, ...]:
        """As a Frame's."""
        return tuple(self.numbers[WIDTH * index + 2 : WIDTH * (index + 1)])

    def stamp(self, index: int) -> float:
        return self.numbers[WIDTH * index] + self.numbers[WIDTH * index + 1] / NANOSECONDS


class TransformReader(LayoutReader[Links, Transforms]):
    def _split(self, message: Any) -> Transforms:
        each = [
            _single(one.header, one.child_frame_id, one.transform.translation, one.transform.rotation)
            for one in message.transforms
        ]
        return Transforms([one.links[0] for one in each], [number for one in each for number in one.numbers])

    def _walk(self, layout: Layout) -> None:
        for _ in range(layout.count()):
            layout.header()
            layout.string()
            layout.numbers("d" * (WIDTH - 2), 8)

    def _join(self, text: Links, numbers: Sequence[float]) -> Transforms:
        return Transforms(text, numbers)


def read_pose(message: Any, point: str) -> Transforms:
    """As a frame that is named after the point."""
    return _single(message.header, point, message.pose.position, message.pose.orientation)


def _single(header: Any, child: str, at: Any, turn: Any) -> Transforms:
    """ROS 1 put a slash before a frame's name."""
    numbers = header.stamp.sec, header.stamp.nanosec, at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w
    return Transforms([(header.frame_id.lstrip("/") or "world", child.lstrip("/"))], numbers)
