"""A body that is known only by its coordinate frames, as on TF. Each number of a moving frame stands for a joint."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.chain import Chain, Joint, placement, rotation
from evaluator_ros.body.free import FREE_COLUMNS, free_columns, free_joint
from evaluator_ros.body.limbs import TRUNK, find_limbs, mount, named_hand, way_onwards
from evaluator_ros.body.names import OPTION
from evaluator_ros.body.parts import ON_HEAD, find_parts
from evaluator_ros.body.tree import Attachment, Tree
from evaluator_ros.core.pipeline.kinematics import Kinematics
from evaluator_ros.errors import InputError, listing

NUMBERS = ("x", "y", "z", "qx", "qy", "qz", "qw")
# REP 105's frames move as a robot drives, and would pass for the joints of one long arm.
DRIVEN = re.compile(r"(^|[/_])(map|odom|base(_link|_footprint)?)$")


class Frame(NamedTuple):
    parent: str
    pose: tuple[float, ...]  # NUMBERS, with the position in metres
    moves: bool


class _Way(NamedTuple):
    """Out to a point: from `base`, through these frames, and on by `tip` metres in the last of them."""

    base: str
    frames: list[str]
    tip: FloatArray


class FrameBody(Kinematics):
    """Found by the same rules as a robot's links, in the pose that `frames` have now. Their roots have z up."""

    def __init__(self, frames: Mapping[str, Frame], points: Sequence[str], links: Sequence[str]) -> None:
        tree = Tree({name: _attachment(name, frame) for name, frame in frames.items()})
        limbs = find_limbs(tree)
        hands, head, body = find_parts(tree, limbs, points, links)
        ways = {
            point: _Way(body, tree.path(body, link), _beyond(tree, link, bool(links))) for point, link in hands.items()
        }
        left = _leftwards(tree, body, [way.frames[0] for way in ways.values() if way.frames])
        if head:
            neck = mount(tree, limbs, head)
            ways["head"] = _Way(neck, tree.path(neck, head), _upright(tree, head, left).T @ ON_HEAD["head"])
        moving = {
            point: [name for name in ways[point].frames if frames[name].moves] for point in points if point in ways
        }
        self.paths = {point: ways[point].frames for point in moving if moving[point]}
        self.tracked = {point: path[-1] for point, path in self.paths.items()}
        if not self.paths:
            raise InputError(f"no frame moves {listing([*hands.values()] or [head])} relative to {body}. Set {OPTION}.")
        self.frames = tuple(dict.fromkeys(name for names in moving.values() for name in names))
        self.joints = tuple(chain.from_iterable(map(joint_names, self.frames)))
        self.wraps = self.bounded = np.zeros(len(self.joints), bool)
        self.arms = tuple(len(NUMBERS) * len(moving[point]) for point in self.paths if point in hands)
        self.world = body * (body in tree.roots and not TRUNK.search(body) and len(self.frames) == len(self.paths))
        self._chain = Chain([self._joints(tree, ways[point], left) for point in self.paths])

    def _joints(self, tree: Tree, way: _Way, left: FloatArray) -> list[Joint]:
        start = np.eye(4)
        start[:3, :3] = _upright(tree, way.base, left)
        steps = (
            free_joint(FREE_COLUMNS * self.frames.index(name)) if name in self.frames else [tree[name].joint]
            for name in way.frames
        )
        return [Joint(origin=start), *chain.from_iterable(steps), Joint(origin=placement(way.tip))]

    def points(self, positions: FloatArray) -> FloatArray:
        columns = free_columns(positions.reshape(len(positions), len(self.frames), len(NUMBERS)))
        return self._chain.points(columns.reshape(len(positions), -1))


def joint_names(frame: str) -> list[str]:
    return [f"{frame}/{number}" for number in NUMBERS]


def _attachment(name: str, frame: Frame) -> Attachment:
    joint = Joint(origin=placement(frame.pose[:3]) @ rotation(frame.pose[3:]))
    return Attachment(frame.parent, joint, name if frame.moves and not DRIVEN.search(name) else "")


def _beyond(tree: Tree, hand: str, is_chosen: bool) -> FloatArray:
    """Frames do not say how they turn. An arm's last one that is not named as a hand is taken for an elbow."""
    is_elbow = (
        hand in tree.attachments
        and tree[hand].source
        and not named_hand([hand])
        and not (is_chosen and tree.children[hand])
    )
    return way_onwards(tree, hand) if is_elbow else np.zeros(3)


def _leftwards(tree: Tree, body: str, shoulders: Sequence[str]) -> FloatArray:
    """From the right shoulder to the left, or else along the body's own y."""
    across = tree.place(shoulders[0]) - tree.place(shoulders[1]) if len(shoulders) == 2 else 0
    return np.asarray(across + tree.rest[body][:3, :3] @ (1e-4, 1e-3, 1e-4))


def _upright(tree: Tree, frame: str, left: FloatArray) -> FloatArray:
    """Those of a frame's own axes that now point most nearly forward, `left` and up, as rows."""
    to_own = tree.rest[frame][:3, :3].T
    up = _nearest_axis(to_own[:, 2])
    side = _nearest_axis(to_own @ left * (up == 0))
    return np.array([np.cross(side, up), side, up])


def _nearest_axis(way: FloatArray) -> FloatArray:
    return np.asarray(np.sign(way) * (np.arange(3) == np.abs(way).argmax()))
