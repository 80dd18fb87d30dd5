"""TF and pose messages, made into a body and the joint states that move it. Times are in seconds."""

import math
from collections.abc import Iterator, Sequence
from operator import mul

from evaluator_ros.body.frames import Frame, FrameBody, joint_names
from evaluator_ros.core.timing.joint_stream import FARTHEST_POSITION
from evaluator_ros.errors import InputError
from evaluator_ros.messages.joints import Joints
from evaluator_ros.messages.transforms import Transforms

MOST_FRAMES = 4096
GONE = 2.0  # without an update, after which a moving frame is forgotten
SEARCH_PAUSE = 0.1  # between searches for the body, while new frames keep coming


class FrameWatch:
    """Keeps the latest of every frame. It stays with the body that it found until that is gone, whoever else comes."""

    def __init__(self, points: Sequence[str], links: Sequence[str]) -> None:
        self.body: FrameBody | None = None
        self.fault = ""  # why there is none
        self._points, self._links = points, links
        self._frames: dict[str, Frame] = {}
        self._heard: dict[str, float] = {}  # when each moving frame last came
        self._names: dict[str, list[str]] = {}  # of the joints that each of the body's frames stands for
        self._has_news, self._searched = False, -math.inf

    def add_static(self, transforms: Transforms) -> None:
        for index, (parent, child) in enumerate(transforms.links):
            if self._is_usable(child, frame := Frame(parent, transforms.pose(index), moves=False)):
                self._has_news |= self._frames.get(child) != frame
                self._frames[child] = frame

    def add(self, transforms: Transforms, arrival: float) -> Iterator[Joints]:
        """Gives the body's joint states in them. Other frames matter only to a search, and are read as seldom."""
        stamps: dict[str, float] = {}
        for index, (parent, child) in enumerate(transforms.links):
            is_due = child in self._names or abs(arrival - self._heard.get(child, math.inf)) > SEARCH_PAUSE
            if is_due and self._move(child, Frame(parent, transforms.pose(index), True), arrival):
                stamps[child] = transforms.stamp(index)
        if abs(arrival - self._searched) > (SEARCH_PAUSE if self._has_news else GONE):
            self._search(arrival)
        states: dict[float, tuple[list[str], list[float]]] = {}
        for child in filter(self._names.__contains__, stamps):
            names, numbers = states.setdefault(stamps[child], ([], []))
            names += self._names[child]
            numbers += self._frames[child].pose
        return (Joints(*state, stamp) for stamp, state in states.items())

    def _move(self, child: str, frame: Frame, arrival: float) -> bool:
        """Whether it was of use."""
        if not self._is_usable(child, frame):
            return False
        last, turn = self._frames.get(child), frame.pose[3:]
        if not last or last.parent != frame.parent or not last.moves:
            self._has_news = True
        elif sum(map(mul, turn, last.pose[3:])) < 0:  # the same turn, but a leap to whatever interpolates it
            frame = frame._replace(pose=(*frame.pose[:3], *(-number for number in turn)))
        self._frames[child], self._heard[child] = frame, arrival
        return True

    def _is_usable(self, child: str, frame: Frame) -> bool:
        has_room = child in self._frames or len(self._frames) < MOST_FRAMES
        return has_room and child != frame.parent and math.hypot(*frame.pose) < FARTHEST_POSITION

    def _search(self, now: float) -> None:
        gone = [name for name, heard in self._heard.items() if abs(now - heard) > GONE]
        for name in gone:
            del self._heard[name], self._frames[name]
        has_news, self._has_news, self._searched = self._has_news, False, now
        if not has_news and not gone:
            return
        try:
            found = FrameBody(self._frames, self._points, self._links)
        except InputError as error:
            self.fault = str(error)
            return
        present = self._names.keys() & self._heard.keys()
        is_more = self.body and found.paths != self.body.paths and len(found.paths) >= len(self.body.paths)
        if not present or (is_more and not present.isdisjoint(found.frames) and not gone):
            self.body, self._names = found, {name: joint_names(name) for name in found.frames}
