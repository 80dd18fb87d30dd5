"""A robot's tracked points in its body's frame, from its joint positions.

The hands are measured from the link at which the arms branch, or from the mount of a single arm, and the head from its
own mount. The axes are those of the root link with the robot at rest, so that z is up whichever way the chest's own
frame points.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.body.chain import Chain, Joint, placement
from evaluator_ros.body.limbs import find_limbs, mount, struts, way_onwards
from evaluator_ros.body.names import OPTION, SIDES, side_of
from evaluator_ros.body.parts import ON_HEAD, find_parts
from evaluator_ros.body.tree import Attachment, Tree
from evaluator_ros.core.pipeline.kinematics import Kinematics
from evaluator_ros.core.timing.degrees import PAST_A_TURN
from evaluator_ros.errors import InputError, listing

BENDING = 0.5  # the sine of the angle between a limb and the axis of a joint that bends it, and does not spin it


@dataclass(frozen=True)
class Drive:
    """A joint that is given positions: radians if `angular`, else metres."""

    angular: bool
    lower: float = -inf
    upper: float = inf

    @property
    def is_bounded_angle(self) -> bool:
        return self.angular and max(-self.lower, self.upper) < PAST_A_TURN


@dataclass(frozen=True)
class Robot(Kinematics):
    """`joints` are those that move a tracked point; `drives` describes every joint that has a position of its own."""

    tracked: Mapping[str, str]
    joints: tuple[str, ...]
    wraps: BoolArray
    bounded: BoolArray
    arms: tuple[int, ...]
    drives: Mapping[str, Drive]
    chain: Chain
    struts: tuple[str, ...]  # joints that move a point through a closed linkage, which `chain` knows nothing of

    @property
    def links(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.tracked.values()))

    @property
    def head_joints(self) -> int:
        """How many of the last joints move only a head beside the arms."""
        return len(self.joints) - sum(self.arms) if self.arms else 0

    def linkage_fault(self, unreported: Sequence[str]) -> str:
        """Why its points cannot be known without these joints, if they lie in a closed linkage."""
        return (
            f"nothing reports {listing(unreported)}, in the closed linkage that {listing(self.struts)} also moves. "
            f"A URDF cannot describe that, so give the pose of {listing(self.links)} in place of the joints"
        ) * bool(self.struts and unreported)

    def points(self, positions: FloatArray) -> FloatArray:
        return self.chain.points(np.asarray(positions))


def build_robot(tree: Tree, drives: Mapping[str, Drive], points: Sequence[str], links: Sequence[str] = ()) -> Robot:
    """The robot with those of `points` that it has. `links` names the hands, or the head if only that is wanted."""
    limbs = find_limbs(tree)
    hands, head, body = find_parts(tree, limbs, points, links)
    tips, frame = list(hands.values()), placement(-tree.place(body))
    if len(tips) == 2 and (not links or tuple(map(side_of, tips)) == SIDES):
        frame = _facing(tree.place(tips[0]) - tree.place(tips[1])) @ frame

    ways: dict[str, tuple[str, list[Attachment]]] = {}  # each point's link, and the way out to it
    for point, hand in hands.items():
        for name, link in zip(("shoulder", "elbow"), _arm(tree, body, hand), strict=True):
            ways[point.replace("hand", name)] = link, _way(tree, frame, body, link)
        way = _way(tree, frame, body, hand)
        # A link that the user names in the middle of an arm is meant to leave out the joints from there on.
        ways[point] = hand, way if links and tree.children[hand] else _past_the_bends(tree, way, hand)
    if head:
        neck, axes = _way(tree, frame, mount(tree, limbs, head), head), (frame @ tree.rest[head])[:3, :3]
        if not hands or any(attachment.source for attachment in neck):
            for point, offset in ON_HEAD.items():
                ways[point] = head, [*neck, Attachment(head, Joint(origin=placement(axes.T @ offset)))]

    tracked = {point: ways[point][0] for point in points if point in ways}
    wanted = [ways[point][1] for point in tracked]
    by_arm = [_needed_joints([ways[hand][1]]) for hand in hands]
    of_arms = tuple(dict.fromkeys(joint for arm in by_arm for joint in arm))
    joints = tuple(dict.fromkeys(of_arms + _needed_joints(wanted)))
    arms = tuple(filter(None, [len(by_arm[0]), len(of_arms) - len(by_arm[0])])) if hands else ()
    if not joints or (hands and not of_arms and links):
        raise InputError(
            f"no joint moves {listing(tracked.values())} relative to {body}. Set {OPTION} to links that move."
        )
    wraps, bounded = np.array([(drives[joint].angular, drives[joint].is_bounded_angle) for joint in joints]).T
    linkage = tuple(joint for tip in {*tracked.values()} for joint in struts(tree, limbs, tip) if joint not in joints)
    return Robot(tracked, joints, wraps, bounded, arms, drives, _chain(wanted, joints), linkage)


def _past_the_bends(tree: Tree, way: list[Attachment], hand: str) -> list[Attachment]:
    """The way out to a hand, made longer if it ends right at a joint that bends the limb, as at an elbow."""
    onwards = way_onwards(tree, hand) if len(way) > 1 else np.zeros(3)
    longer = [*way, Attachment(hand, Joint(origin=placement(onwards)))]
    levers, new_levers = _levers([way]), _levers([longer])
    bends = any(new_levers[joint] > BENDING * np.linalg.norm(onwards) > 10 * levers[joint] for joint in levers)
    return longer if bends else way


def _way(tree: Tree, frame: FloatArray, base: str, tip: str) -> list[Attachment]:
    """From `base`, which stays where it rests in `frame`, out to `tip`."""
    return [Attachment(base, Joint(origin=frame @ tree.rest[base])), *(tree[link] for link in tree.path(base, tip))]


def _arm(tree: Tree, body: str, hand: str) -> tuple[str, str]:
    """The shoulder, at the first joint that moves, and the elbow, at the one nearest to half way."""
    links = [*(link for link in tree.path(body, hand) if tree[link].source), hand]
    places = np.array(list(map(tree.place, links)))
    along = np.linalg.norm(np.diff(places, axis=0, prepend=places[:1]), axis=1).cumsum()
    return links[0], links[np.abs(along - along[-1] / 2).argmin()]


def _facing(right_to_left: FloatArray) -> FloatArray:
    """The quarter turns about z that put the left hand on the left. iCub's root, for one, faces backwards."""
    if np.hypot(*right_to_left[:2]) < 0.01:
        return np.eye(4)
    quarters = round(np.arctan2(right_to_left[0], right_to_left[1]) / (np.pi / 2))
    return placement((0, 0, 0), (0, 0, quarters * np.pi / 2))


def _needed_joints(ways: list[list[Attachment]]) -> tuple[str, ...]:
    """A wrist that only spins in place is not needed."""
    return tuple(joint for joint, lever in _levers(ways).items() if lever > 1e-7)


def _levers(ways: list[list[Attachment]]) -> dict[str, float]:
    """How far a radian or a metre of each joint moves an end, from a pose with nothing special about it."""
    sources = tuple(dict.fromkeys(attachment.source for way in ways for attachment in way if attachment.source))
    pose = np.sin(1.0 + np.arange(len(sources)))
    points = _chain(ways, sources).points(np.vstack([pose, pose + np.eye(len(sources))]))
    return dict(
        zip(sources, np.linalg.norm(points[1:] - points[0], axis=2).max(axis=1, initial=0).tolist(), strict=True)
    )


def _chain(ways: list[list[Attachment]], sources: Sequence[str]) -> Chain:
    """The chain that takes the positions of `sources`, in order, with every other joint at rest."""

    def wired(attachment: Attachment) -> Joint:
        if attachment.source in sources:
            return replace(attachment.joint, column=sources.index(attachment.source))
        return Joint(origin=attachment.joint.at_rest())

    return Chain([[wired(attachment) for attachment in way] for way in ways])
