"""Some drivers, such as QTrobot's, send degrees where ROS asks for radians."""

import math

from evaluator_ros.arrays import BoolArray

PAST_A_TURN = math.tau + 0.5  # radians that no joint with limits reaches
MOST_DEGREES = 730.0
PROOF = 3  # messages in a row, as one may be a glitch
DEGREE = math.pi / 180


class Degrees:
    """Learns which joints come in degrees: all angles of a message, once a bounded one has passed a full turn."""

    def __init__(self, wraps: BoolArray, bounded: BoolArray) -> None:
        self._wraps, self._bounded = wraps.tolist(), bounded.tolist()
        self.joints: set[int] = set()
        self._streaks: dict[int, int] = {}  # by a message's first joint, which tells its publisher

    def learn(self, joints: list[int], values: list[float]) -> list[int]:
        """Those that this message shows to be in degrees, and that were not known to be."""
        is_past = max(max(values), -min(values)) > PAST_A_TURN and any(
            PAST_A_TURN < abs(value) < MOST_DEGREES and self._bounded[joint] and joint not in self.joints
            for joint, value in zip(joints, values, strict=True)
        )
        streak = self._streaks[joints[0]] = (self._streaks.get(joints[0], 0) + 1) * is_past
        found = (
            [joint for joint in joints if self._wraps[joint] and joint not in self.joints] if streak >= PROOF else []
        )
        self.joints.update(found)
        return found

    def in_radians(self, joints: list[int], values: list[float]) -> list[float]:
        return [value * DEGREE if joint in self.joints else value for joint, value in zip(joints, values, strict=True)]
