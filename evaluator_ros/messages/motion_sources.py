"""Which of the topics that can describe a body is followed, and what is wrong with it. Times are in seconds."""

import math
from collections.abc import Sequence
from typing import Any

from evaluator_ros.body.frames import FrameBody
from evaluator_ros.body.robot import Robot
from evaluator_ros.body.urdf import parse_urdf
from evaluator_ros.core.pipeline.kinematics import Kinematics
from evaluator_ros.core.pipeline.live import LivePipeline
from evaluator_ros.errors import InputError
from evaluator_ros.messages.frames import FrameWatch
from evaluator_ros.messages.joints import Joints
from evaluator_ros.messages.transforms import Transforms, read_pose

JOINTS, POSES, TF, LINKAGE_JOINTS = range(4)  # best first. The joints of a closed linkage are seldom all reported
PATIENCE = 2.0  # for which a better source may be silent before another takes over
FLICKER = "the joints flicker between two poses: a second publisher is sending the same joints. Stop it"
NO_BODY = "no robot description: publish robot_description, set the urdf parameter, or publish the body on tf"


class MotionSources:
    """Each `on_` method takes a message's type name, the message, and its arrival."""

    def __init__(self, live: LivePipeline, robot: Robot | None, links: Sequence[str]) -> None:
        self.robot: Robot | None = None
        self.description_fault = ""  # why the latest description was of no use
        self._live, self._links, self._description = live, links, ""
        self._watches = {POSES: FrameWatch(live.model.spec.points, ()), TF: FrameWatch(live.model.spec.points, links)}
        self._source, self._heard = LINKAGE_JOINTS, -math.inf
        if robot:
            self._set_robot(robot)

    @property
    def has_frames(self) -> bool:
        """Whether TF or poses have come, of use or not."""
        return any(watch.body or watch.fault for watch in self._watches.values())

    def needs_frames(self, now: float) -> bool:
        return self._source != JOINTS or abs(now - self._heard) > PATIENCE

    def on_joints(self, _type_name: str, joints: Joints, arrival: float) -> None:
        if self.robot and self._follows(LINKAGE_JOINTS if self.robot.struts else JOINTS, self.robot, arrival):
            self._live.add_joints(*joints, arrival)

    def on_description(self, _type_name: str, message: Any, _arrival: float) -> None:
        """A description that cannot be used leaves the robot as it was."""
        try:
            if message.data != self._description or not self.robot:
                self._set_robot(parse_urdf(message.data, self._live.model.spec.points, self._links))
            self._description, self.description_fault = message.data, ""
        except InputError as error:
            self.description_fault = f"the robot description cannot be used: {error}"

    def on_transforms(self, _type_name: str, transforms: Transforms, arrival: float) -> None:
        self._add_frames(TF, transforms, arrival)

    def on_static_transforms(self, _type_name: str, transforms: Transforms, _arrival: float) -> None:
        self._watches[TF].add_static(transforms)

    def on_pose(self, point: str, _type_name: str, message: Any, arrival: float) -> None:
        self._add_frames(POSES, read_pose(message, point), arrival)

    def fault(self) -> str:
        """What keeps the pose from being known just now."""
        body, missing = self._live.body, self._live.missing_joints()
        if body is None:
            faults = (f"the frames cannot be used: {one.fault}" for one in self._watches.values() if one.fault)
            return next(faults, NO_BODY)
        if not missing:
            return FLICKER * self._live.flickers()
        if isinstance(body, FrameBody):
            frames = dict.fromkeys(name.rpartition("/")[0] for name in missing)
            return f"no transforms for {', '.join(frames)}: publish them at 10 Hz or more, at rest too"
        if isinstance(body, Robot) and body.struts and len(missing) < len(body.joints):
            return body.linkage_fault(missing)
        return f"no joint states for {', '.join(missing)}: publish them under these names, or set hand_links"

    def note(self) -> str:
        """What one who reads the result should know, though nothing is wrong."""
        world = self._live.body.world if self._live.body else ""
        return f"the points are given in {world}, so of the body's own motion only steady travel was removed" * bool(
            world
        )

    def _set_robot(self, robot: Robot) -> None:
        self.robot = robot
        if not isinstance(self._live.body, FrameBody):
            self._live.set_body(robot)

    def _add_frames(self, source: int, transforms: Transforms, arrival: float) -> None:
        watch = self._watches[source]
        for joints in watch.add(transforms, arrival):
            if watch.body and self._follows(source, watch.body, arrival):
                self._live.add_joints(*joints, arrival)

    def _follows(self, source: int, body: Kinematics, arrival: float) -> bool:
        if source > self._source and abs(arrival - self._heard) < PATIENCE:
            return False
        self._source, self._heard = source, arrival
        if body is not self._live.body:
            self._live.set_body(body)
        return True
