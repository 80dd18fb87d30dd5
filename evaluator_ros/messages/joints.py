"""Joint states, read quickly: most of each message is the same list of names as in the one before."""

import struct
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from evaluator_ros.messages.stamps import NANOSECONDS, to_seconds

JOINT_STATE = "sensor_msgs/msg/JointState"
LITTLE_ENDIAN_CDR = b"\x00\x01"
STAMP = struct.Struct("<4xiI")  # after the four bytes that name the encoding
LAYOUTS_KEPT = 8  # one for each publisher


class Joints(NamedTuple):
    names: Sequence[str]
    positions: Sequence[float]
    stamp: float


class JointReader:
    """Lets `deserialize` read the first message of each layout, and takes only the numbers from those that follow."""

    def __init__(self, deserialize: Callable[[bytes], Any], is_cdr: bool = True) -> None:
        self._deserialize, self._is_cdr = deserialize, is_cdr
        self._layouts: deque[tuple[bytes, tuple[str, ...], struct.Struct]] = deque(maxlen=LAYOUTS_KEPT)

    def __call__(self, data: bytes) -> Joints:
        if plain := self._is_cdr and data.startswith(LITTLE_ENDIAN_CDR):
            for text, names, positions in self._layouts:
                if data.startswith(text, STAMP.size):
                    sec, nanosec = STAMP.unpack_from(data)
                    return Joints(names, positions.unpack_from(data), sec + nanosec / NANOSECONDS)
        message = self._deserialize(data)
        joints = Joints(tuple(message.name), message.position.tolist(), to_seconds(message.header.stamp))
        if plain and joints.positions:
            end = _end_of_text(data, len(joints.names))
            start = end + (4 - end) % 8  # doubles are aligned, counting from after the encoding
            layout = data[STAMP.size : end], tuple(joints.names), struct.Struct(f"<{start}x{len(joints.positions)}d")
            self._layouts.appendleft(layout)
        return joints


def _end_of_text(data: bytes, names: int) -> int:
    """Past the frame, the number of names, the names and the number of positions."""
    at = STAMP.size
    for is_string in (True, False, *[True] * names, False):
        at += -at % 4
        at += 4 + is_string * int.from_bytes(data[at : at + 4], "little")
    return at
