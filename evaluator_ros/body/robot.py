"""A robot's tracked points in its body's frame, from its joint positions.

The hands are measured from the link at which the arms branch, or from the mount of a single arm, and the head from its
own mount. The axes are those of the root link with the robot at rest, so that z is up whichever way the chest's own
frame points.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.body.chain import Chain, Joint, placement, rest_transform
from evaluator_ros.body.names import OPTION, SIDES, find_pair, find_part, look_up, name_hands, side_of
from evaluator_ros.core.pipeline.kinematics import Kinematics
from evaluator_ros.errors import InputError, listing

HAND_NAMES = (
    *("wrist", "hand", "arm 7", "wrist yaw", "palm", "hand palm", "gripper palm", "tool 0", "tool", "arm tool"),
    *("ee", "end effector", "tcp", "wrist roll", "wrist pitch"),
)
LONE_HANDS = (*HAND_NAMES, "gripper")  # a left and a right gripper may be the two jaws of one
TRUNK = re.compile(r"torso|chest|trunk|^body|^base_link$", re.IGNORECASE)
FINGER = re.compile(r"finger|thumb|index|middle|grip|hand|jaw|claw|knuckle|eye", re.IGNORECASE)
ARM = re.compile(r"arm|elbow|shoulder|wrist", re.IGNORECASE)
HEAD_NAME = re.compile(r"head", re.IGNORECASE)
# Metres from the head's joint. Its point is the nose, which lies off both the nodding and the turning axis.
ON_HEAD = {"head": (0.1, 0.0, 0.05), "left_ear": (0.0, 0.07, 0.05), "right_ear": (0.0, -0.07, 0.05)}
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
class Robot(Kinematics):
    """`joints` are those that move a tracked point; `drives` describes every joint that has a position of its own."""

    tracked: Mapping[str, str]
    joints: tuple[str, ...]
    wraps: BoolArray
    arms: tuple[int, ...]
    drives: Mapping[str, Drive]
    chain: Chain

    @property
    def links(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.tracked.values()))

    @property
    def head_joints(self) -> int:
        """How many of the last joints move only a head beside the arms."""
        return len(self.joints) - sum(self.arms) if self.arms else 0

    def points(self, positions: FloatArray) -> FloatArray:
        return self.chain.points(np.asarray(positions))


Tree = Mapping[str, Attachment]  # by child link; the root has no entry


def build_robot(tree: Tree, drives: Mapping[str, Drive], points: Sequence[str], links: Sequence[str] = ()) -> Robot:
    """The robot with those of `points` that it has. `links` names the hands, or the head if only that is wanted."""
    chosen = look_up(links, list(dict.fromkeys([*(attachment.parent for attachment in tree.values()), *tree])), "link")
    wants_arms, wants_head = bool(set(points) - ON_HEAD.keys()), bool(set(points) & ON_HEAD.keys())
    if len(chosen) > 1 + wants_arms:
        raise InputError(f"{OPTION} takes one or two hands, or one head, but got {listing(chosen)}.")
    hands = name_hands(chosen or _find_hands(tree)) if wants_arms else {}
    head = (_find_head(tree) if wants_arms or not chosen else chosen[0]) if wants_head else ""
    has_arms = wants_arms and any(ARM.search(link) for link, attachment in tree.items() if attachment.source)
    if not hands and (has_arms or not head):  # the head alone must not pass for a robot whose arms were missed
        raise _no_hands(tree) if wants_arms else InputError(f"no head link among {listing(tree)}. Set {OPTION}.")

    lineages = [_lineage(tree, link) for link in hands.values() or [head]]
    body = _mount(tree, lineages[0]) if len(lineages) == 1 else _fork(*lineages)
    frame = placement(-_at_rest(tree, body)[:3, 3])
    if tuple(map(side_of, hands.values())) == SIDES:
        frame = _facing(np.subtract(*(_at_rest(tree, link)[:3, 3] for link in hands.values()))) @ frame
    limbs: dict[str, tuple[str, list[Attachment]]] = {}  # each point's link, and the way out to it
    for point, hand in hands.items():
        for name, link in zip(("shoulder", "elbow", "hand"), _arm(tree, body, hand), strict=True):
            limbs[point.replace("hand", name)] = link, _limb(tree, frame, body, link)
    if head:
        neck, axes = (
            _limb(tree, frame, _mount(tree, _lineage(tree, head)), head),
            (frame @ _at_rest(tree, head))[:3, :3],
        )
        if not hands or any(attachment.source for attachment in neck):
            for point, offset in ON_HEAD.items():
                limbs[point] = head, [*neck, Attachment(head, Joint(origin=placement(axes.T @ offset)))]

    tracked = {point: limbs[point][0] for point in points if point in limbs}
    ways = [limbs[point][1] for point in tracked]
    by_arm = [_needed_joints([limbs[hand][1]]) for hand in hands]
    of_arms = tuple(dict.fromkeys(joint for arm in by_arm for joint in arm))
    joints = tuple(dict.fromkeys(of_arms + _needed_joints(ways)))
    arms = tuple(filter(None, [len(by_arm[0]), len(of_arms) - len(by_arm[0])])) if hands else ()
    if not joints or (hands and not of_arms and chosen):
        raise InputError(
            f"no joint moves {listing(tracked.values())} relative to {body}. Set {OPTION} to links that move."
        )
    wraps = np.array([drives[joint].angular for joint in joints])
    return Robot(tracked, joints, wraps, arms, drives, _chain(ways, joints))


def _at_rest(tree: Tree, link: str) -> FloatArray:
    return rest_transform([tree[below].joint for below in _lineage(tree, link)[1:]])


def _limb(tree: Tree, frame: FloatArray, base: str, tip: str) -> list[Attachment]:
    """The way from `base`, which stays where it rests in `frame`, out to `tip`."""
    outer = _lineage(tree, tip)[len(_lineage(tree, base)) :]
    return [Attachment(base, Joint(origin=frame @ _at_rest(tree, base))), *(tree[link] for link in outer)]


def _arm(tree: Tree, body: str, hand: str) -> tuple[str, str, str]:
    """The shoulder, at the first joint that moves; the elbow, at the one nearest to half way; and the hand."""
    links = [*(link for link in _lineage(tree, hand)[len(_lineage(tree, body)) :] if tree[link].source), hand]
    places = np.array([_at_rest(tree, link)[:3, 3] for link in links])
    along = np.linalg.norm(np.diff(places, axis=0, prepend=places[:1]), axis=1).cumsum()
    return links[0], links[np.abs(along - along[-1] / 2).argmin()], hand


def _find_hands(tree: Tree) -> tuple[str, ...]:
    # Both hands under one spelling first: a robot's `left_hand` does not pair with its `right_wrist`.
    pairs = (pair for spelling in HAND_NAMES if len(pair := find_pair(tree, [spelling])) == 2)
    return next(pairs, ()) or find_pair(tree, HAND_NAMES) or tuple(filter(None, [find_part(tree, LONE_HANDS)]))


def _no_hands(tree: Tree) -> InputError:
    inner = {link for tip, attachment in tree.items() if attachment.source for link in _lineage(tree, tip)[:-1]}
    tips = [link for link, attachment in tree.items() if attachment.source and link not in inner]
    return InputError(
        f"no hand links in this URDF: tried l_wrist, left_hand, arm_left_7_link, tool0 and the like; "
        f"its limbs end in {listing(tips)}. Set {OPTION}."
    )


def _find_head(tree: Tree) -> str:
    heads = [link for link in tree if HEAD_NAME.search(link) and not FINGER.search(link)]
    driven = [link for link in heads if tree[link].source]
    return max(driven, key=lambda link: len(_lineage(tree, link))) if driven else min(heads, key=len, default="")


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
    moves = np.abs(points[1:] - points[0]).max(axis=(1, 2), initial=0) > 1e-7
    return tuple(source for source, needed in zip(sources, moves, strict=True) if needed)


def _chain(limbs: list[list[Attachment]], sources: Sequence[str]) -> Chain:
    """The chain that takes the positions of `sources`, in order, with every other joint at rest."""

    def wired(attachment: Attachment) -> Joint:
        if attachment.source in sources:
            return replace(attachment.joint, column=sources.index(attachment.source))
        return Joint(origin=attachment.joint.at_rest())

    return Chain([[wired(attachment) for attachment in limb] for limb in limbs])
