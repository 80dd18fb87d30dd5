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
        is_past = math.hypot(*values) > PAST_A_TURN and max(map(abs, values)) > PAST_A_TURN  # the first is quicker
        if not (is_past and self._cannot_be_radians(joints, values)):
            self._streaks[joints[0]] = 0
            return []
        streak = self._streaks[joints[0]] = self._streaks.get(joints[0], 0) + 1
        found = [joint for joint in joints if streak >= PROOF and self._wraps[joint] and joint not in self.joints]
        self.joints.update(found)
        return found

    def _cannot_be_radians(self, joints: list[int], values: list[float]) -> bool:
        """Where none has limits, a few may turn on for ever, but not most."""
        sizes = {joint: abs(value) for joint, value in zip(joints, values, strict=True) if self._wraps[joint]}
        past = [
            joint for joint, size in sizes.items() if PAST_A_TURN < size < MOST_DEGREES and joint not in self.joints
        ]
        return any(self._bounded[joint] for joint in past) if any(self._bounded) else len(past) > len(sizes) / 2

    def in_radians(self, joints: list[int], values: list[float]) -> list[float]:
        return [value * DEGREE if joint in self.joints else value for joint, value in zip(joints, values, strict=True)]
