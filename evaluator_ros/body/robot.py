"""A robot's tracked points in its body's frame, from its joint positions.

The body is the link from which the arms branch, or the mount of a single arm or of the head. Its axes are those of
the root link with the robot at rest, so that z is up whichever way the chest's own frame points.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.body.chain import Chain, Joint, placement, rest_transform
from evaluator_ros.body.names import OPTION, SIDES, find_pair, find_part, listing, look_up, side_of
from evaluator_ros.core.motion import BodyPart
from evaluator_ros.errors import InputError

HANDS = (
    *("wrist", "hand", "arm 7", "wrist yaw", "palm", "hand palm", "gripper palm", "tool 0", "tool", "arm tool"),
    *("ee", "end effector", "tcp", "wrist roll", "wrist pitch"),
)
LONE_HANDS = (*HANDS, "gripper")  # a left and a right gripper may be the two jaws of one
TRUNK = re.compile(r"torso|chest|trunk|^body|^base_link$", re.IGNORECASE)
FINGER = re.compile(r"finger|thumb|index|middle|grip|hand|jaw|claw|knuckle|eye", re.IGNORECASE)
HEAD = re.compile(r"head", re.IGNORECASE)
NOSE = (0.1, 0.0, 0.05)  # metres from the head's joint: off both the nodding and the turning axis
MAX_DEPTH = 256  # joints from the root to a tracked link


@dataclass(frozen=True)
class Attachment:
    """How a link hangs from its parent. `source` names the joint whose position moves it; none if it is fixed."""

    parent: str
    joint: Joint
    source: str = ""


@dataclass(frozen=True)
class Drive:
    """A joint that is given positions: radians if `angular`, else metres."""

    angular: bool
    lower: float = -inf
    upper: float = inf


@dataclass(frozen=True)
class Robot:
    """`joints` are those that move a tracked point; `drives` describes every joint that has a position of its own."""

    links: tuple[str, ...]
    joints: tuple[str, ...]
    wraps: BoolArray
    drives: Mapping[str, Drive]
    chain: Chain

    def points(self, positions: FloatArray) -> FloatArray:
        """Points shaped (samples, links, 3) in metres, from positions shaped (samples, joints)."""
        return self.chain.points(np.asarray(positions))


Tree = Mapping[str, Attachment]  # by child link; the root has no entry


def build_robot(tree: Tree, drives: Mapping[str, Drive], part: BodyPart, links: Sequence[str] = ()) -> Robot:
    """Track `links`, or if none are given the hands or the head as found by their usual names."""
    names = list(dict.fromkeys([*(attachment.parent for attachment in tree.values()), *tree]))
    tracked = look_up(links, names, "link") or (_find_hands(tree) if part == "hands" else _find_head(tree))
    if len(tracked) > (2 if part == "hands" else 1):
        raise InputError(f"{OPTION} takes one or two hands, or one head, but got {listing(tracked)}.")
    if [side_of(link) for link in tracked] == ["right", "left"]:
        tracked = tracked[::-1]

    lineages = [_lineage(tree, link) for link in tracked]
    body = _mount(tree, lineages[0]) if len(tracked) == 1 else _fork(*lineages)
    trunk = [tree[link].joint for link in lineages[0][1 : lineages[0].index(body) + 1]]
    limbs = [[tree[link] for link in lineage[lineage.index(body) + 1 :]] for lineage in lineages]

    upright = rest_transform(trunk)
    upright[:3, 3] = 0
    ends = [upright @ rest_transform([attachment.joint for attachment in limb]) for limb in limbs]
    if tuple(map(side_of, tracked)) == SIDES:
        upright = _facing(ends[0][:3, 3] - ends[1][:3, 3]) @ upright
    if part == "head":
        limbs[0].append(Attachment(tracked[0], Joint(origin=placement(ends[0][:3, :3].T @ NOSE))))
    limbs = [[Attachment(body, Joint(origin=upright)), *limb] for limb in limbs]

    joints = _needed_joints(limbs)
    if not joints:
        raise InputError(f"no joint moves {listing(tracked)} relative to {body}. Set {OPTION} to links that move.")
    wraps = np.array([drives[joint].angular for joint in joints])
    return Robot(tracked, joints, wraps, drives, _chain(limbs, joints))


def _find_hands(tree: Tree) -> tuple[str, ...]:
    # Both hands under one spelling first: a robot's `left_hand` does not pair with its `right_wrist`.
    pairs = (pair for spelling in HANDS if len(pair := find_pair(tree, [spelling])) == 2)
    hands = next(pairs, ()) or find_pair(tree, HANDS) or tuple(filter(None, [find_part(tree, LONE_HANDS)]))
    if not hands:
        inner = {link for tip, attachment in tree.items() if attachment.source for link in _lineage(tree, tip)[:-1]}
        tips = [link for link, attachment in tree.items() if attachment.source and link not in inner]
        raise InputError(
            f"no hand links in this URDF: tried l_wrist, left_hand, arm_left_7_link, tool0 and the like; "
            f"its limbs end in {listing(tips)}. Set {OPTION}."
        )
    return hands


def _find_head(tree: Tree) -> tuple[str, ...]:
    heads = [link for link in tree if HEAD.search(link) and not FINGER.search(link)]
    driven = [link for link in heads if tree[link].source]
    if not heads:
        raise InputError(f"no head link in this URDF. Its links are {listing(tree)}. Set {OPTION}.")
    if driven:
        return (max(driven, key=lambda link: len(_lineage(tree, link))),)
    return (min(heads, key=len),)


def _lineage(tree: Tree, link: str) -> list[str]:
    """The links from the root down to this one."""
    lineage = [link]
    while lineage[-1] in tree:
        if len(lineage) > MAX_DEPTH:
            raise InputError(f"the joints above {link} form a loop, or are nested more than {MAX_DEPTH} deep.")
        lineage.append(tree[lineage[-1]].parent)
    return lineage[::-1]


def _fork(left: list[str], right: list[str]) -> str:
    if left[0] != right[0]:
        raise InputError(f"no joints connect {left[-1]} with {right[-1]}.")
    return [link for link, other in zip(left, right, strict=False) if link == other][-1]


def _mount(tree: Tree, lineage: list[str]) -> str:
    """The link that carries a single limb: the first, going inwards, that is a trunk or carries another limb."""
    own = set(lineage)
    sources = {tree[link].source for link in lineage[1:]}
    carriers = {
        next((above for above in reversed(_lineage(tree, link)) if above in own), "")
        for link, attachment in tree.items()
        if attachment.source and attachment.source not in sources and not FINGER.search(link)
    }
    moved = False
    for child, link in zip(lineage[:0:-1], lineage[-2::-1], strict=True):
        moved = moved or bool(tree[child].source)
        if TRUNK.search(link) or (moved and link in carriers):
            return link
    return lineage[0]


def _facing(right_to_left: FloatArray) -> FloatArray:
    """The quarter turns about z that put the left hand on the left. iCub's root, for one, faces backwards."""
    if np.hypot(*right_to_left[:2]) < 0.01:
        return np.eye(4)
    quarters = round(np.arctan2(right_to_left[0], right_to_left[1]) / (np.pi / 2))
    return placement((0, 0, 0), (0, 0, quarters * np.pi / 2))


def _needed_joints(limbs: list[list[Attachment]]) -> tuple[str, ...]:
    """Try each joint from a pose with nothing special about it: a wrist that only spins in place is not needed."""
    sources = tuple(dict.fromkeys(attachment.source for limb in limbs for attachment in limb if attachment.source))
    pose = np.sin(1.0 + np.arange(len(sources)))
    points = _chain(limbs, sources).points(np.vstack([pose, pose + np.eye(len(sources))]))
    moves = np.abs(points[1:] - points[0]).max(axis=(1, 2)) > 1e-7
    return tuple(source for source, needed in zip(sources, moves, strict=True) if needed)


def _chain(limbs: list[list[Attachment]], sources: Sequence[str]) -> Chain:
    """The chain that takes the positions of `sources`, in order, with every other joint at rest."""

    def wired(attachment: Attachment) -> Joint:
        if attachment.source in sources:
            return replace(attachment.joint, column=sources.index(attachment.source))
        return Joint(origin=attachment.joint.at_rest())

    return Chain([[wired(attachment) for attachment in limb] for limb in limbs])
