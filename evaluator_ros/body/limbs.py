"""Finds a robot's arms and head by its build. Names only help: they settle what a limb is where they say so."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.names import SIDES, Side, find_part, side_of
from evaluator_ros.body.tree import Tree
from evaluator_ros.errors import InputError

HAND_NAMES = (
    *("tool 0", "wrist", "hand", "arm 7", "wrist yaw", "palm", "hand palm", "gripper palm", "tool", "arm tool"),
    *("ee", "end effector", "tcp", "wrist roll", "wrist pitch", "gripper"),
)
# A limb is of the first kind that any of its links is named for.
KINDS = {
    "arm": re.compile(r"arm|elbow|wrist|hand|palm|grip|tool", re.IGNORECASE),
    "head": re.compile(r"head|neck", re.IGNORECASE),
    "leg": re.compile(
        r"leg|hip|thigh|knee|shin|shank|ankle|foot|wheel|caster|tail|eye|antenna|(^|_)ear", re.IGNORECASE
    ),
}
HEAD = re.compile(r"head(?!.*(top|end|nub)$)", re.IGNORECASE)  # an avatar has a bone for its crown too
TRUNK = re.compile(r"torso|chest|trunk|^body|^base(_link|_footprint)?$", re.IGNORECASE)
FINGER = re.compile(r"finger|thumb|index|grip(?!per_palm)|jaw|claw|knuckle|eye", re.IGNORECASE)
FINGER_SHARE = 0.5  # of a limb's length, which whatever branches off it as a finger falls short of
LONGEST_FINGER = 0.35  # metres, even on a limb that starts at the origin of a map
ALIKE = 0.15  # the share by which the lengths of two limbs of a pair may differ
SHORTEST_LONE_ARM = 0.15  # metres; a shorter limb with no name and no twin may well hold a camera
NEXT_TO_NOTHING = 0.02  # metres
MOST_LIMBS = 256


@dataclass(frozen=True)
class Limb:
    """A run of moving links out from `base`, up to its end or its fingers. `length` is in metres."""

    base: str
    links: tuple[str, ...]
    length: float
    kind: str  # one of KINDS, or empty
    side: Side


def find_limbs(tree: Tree) -> list[Limb]:
    limbs = [limb for root in tree.roots for first in tree.next_moving(root) for limb in _limbs(tree, root, [first])]
    if len(limbs) > MOST_LIMBS:
        raise InputError(f"the robot has more than the limit of {MOST_LIMBS} limbs.")
    return limbs


def find_hands(tree: Tree, limbs: Sequence[Limb]) -> tuple[str, ...]:
    """The link of each hand, left first: of the highest pair of arms, or else of the longest single one."""
    arms = [limb for limb in limbs if limb.kind == "arm" or (not limb.kind and _is_built_as_arm(tree, limb, limbs))]
    pairs = [pair for pair in combinations(arms, 2) if _are_twins(*pair) or {arm.side for arm in pair} == {*SIDES}]
    if pairs:
        pair = max(
            pairs,
            key=lambda pair: (
                pair[0].kind,
                all(named_hand(arm.links[-1:]) for arm in pair),
                tree.place(pair[0].links[0])[2],
            ),
        )
        return tuple(_hand(tree, arm) for arm in sorted(pair, key=lambda arm: _rightness(tree, arm)))
    lone = [arm for arm in arms if arm.kind or arm.length >= SHORTEST_LONE_ARM]
    return (_hand(tree, max(lone, key=lambda arm: (arm.kind, arm.length))),) if lone else ()


def named_hand(links: Sequence[str]) -> str:
    """The one of these whose name is most like a hand's. Empty if none is."""
    for side in (*SIDES, ""):
        with suppress(InputError):  # two with as good a name
            if named := find_part(links, HAND_NAMES, side):
                return named
    return ""


def find_head(tree: Tree, among: Iterable[str]) -> str:
    """The outermost moving link of that name, or else a fixed one. Empty if there is none."""
    heads = [link for link in among if link in tree.attachments and HEAD.search(link) and not FINGER.search(link)]
    driven = [link for link in heads if tree[link].source]
    return max(driven, key=lambda link: len(tree.lineage(link))) if driven else min(heads, key=len, default="")


def mount(tree: Tree, limbs: Sequence[Limb], tip: str) -> str:
    """The link that carries a single arm or the head: going inwards, the first trunk or bearer of another limb.

    A head riding on an arm does not count, since the joints below it still swing the hand.
    """
    lineage = tree.lineage(tip)
    bearers = {limb.base for limb in limbs if limb.kind != "head" and limb.links[0] not in lineage}
    moved = False
    for child, link in pairwise(lineage[::-1]):
        moved = moved or bool(tree[child].source)
        if TRUNK.search(link) or (moved and link in bearers):
            return link
    return lineage[0]


def struts(tree: Tree, limbs: Sequence[Limb], tip: str) -> tuple[str, ...]:
    """The joints of nameless limbs that start as the one out to `tip` does, and lead nowhere.

    They are the other sides of a closed linkage, such as a Stewart platform, which a URDF has to cut open.
    """
    lineage = tree.lineage(tip)
    return tuple(
        tree[limb.links[0]].source
        for limb in limbs
        for own in tree.next_moving(limb.base)
        if own in lineage
        and not limb.kind
        and limb.links[0] not in lineage
        and _alike(tree.distance(limb.base, own), tree.distance(limb.base, limb.links[0]))
    )


def way_onwards(tree: Tree, link: str) -> FloatArray:
    """Where a limb goes on from this link's joint, in its frame: to what it carries, to its mass, or straight on."""
    carried = np.mean([tree.place(each) for each in tree.beyond(link)[1:] or [link]], axis=0) - tree.place(link)
    straight = (tree.place(link) - tree.place(above) for above in tree.lineage(link)[::-1])
    to_own = tree.rest[link][:3, :3].T
    ways = [to_own @ carried, np.array(tree[link].centre), *(to_own @ way for way in straight)]
    return next((way for way in ways if np.linalg.norm(way) > NEXT_TO_NOTHING), np.zeros(3))


def _limbs(tree: Tree, base: str, links: list[str]) -> Iterator[Limb]:
    """The limb that starts with these links or, if it forks as a trunk does, the limbs beyond it."""
    length = sum(tree.distance(*pair) for pair in pairwise(links))
    branches = tree.next_moving(links[-1])
    onward = [
        link for link in branches if not FINGER.search(link) and (len(branches) == 1 or _is_long(tree, link, length))
    ]
    if len(onward) == 1:
        yield from _limbs(tree, base, links + onward)
    elif onward:
        yield from (limb for first in onward for limb in _limbs(tree, links[-1], [first]))
    else:
        names = [*links, *tree.rigid_with(links[-1])]
        length += max(tree.distance(links[-1], link) for link in tree.rigid_with(links[-1]))
        kind = next((kind for kind, pattern in KINDS.items() if any(map(pattern.search, names))), "")
        yield Limb(base, tuple(links), length, kind, next(filter(None, map(side_of, names)), ""))


def _is_long(tree: Tree, link: str, limb_length: float) -> bool:
    """Whether a branch is more than a finger."""
    is_named = bool(re.search("head|neck|shoulder", link, re.IGNORECASE))
    return is_named or _reach(tree, link) >= min(FINGER_SHARE * limb_length, LONGEST_FINGER)


def _reach(tree: Tree, link: str) -> float:
    """Along the bones from its parent to its farthest end, which is the same in any pose."""
    onward = max((_reach(tree, child) for child in tree.children[link]), default=0.0)
    return tree.distance(tree[link].parent, link) + onward


def _is_built_as_arm(tree: Tree, limb: Limb, limbs: Sequence[Limb]) -> bool:
    """Not a wheel, not one of many struts or feet, and not a leg, which hangs from no higher than the root."""
    top, end = (tree.place(link)[2] for link in (limb.links[0], tree.rigid_with(limb.links[-1])[-1]))
    hangs = top < NEXT_TO_NOTHING and end < top - limb.length / 2
    return len(limb.links) > 1 and not hangs and sum(_are_twins(limb, other) for other in limbs) <= 2


def _are_twins(limb: Limb, other: Limb) -> bool:
    return limb.base == other.base and len(limb.links) == len(other.links) and _alike(limb.length, other.length)


def _alike(length: float, other: float) -> bool:
    return abs(length - other) <= ALIKE * max(length, other)


def _rightness(tree: Tree, arm: Limb) -> tuple[int, float]:
    """By its name, or else by its place: left is along y or, for a robot that is drawn facing -y, along x."""
    return ("left", "", "right").index(arm.side), -float(tree.place(arm.links[0])[:2].sum())


def _hand(tree: Tree, arm: Limb) -> str:
    """Of the links that the arm's last joint carries, the one named as a hand, or else the farthest."""
    links = tree.rigid_with(arm.links[-1])
    return named_hand(links) or max(links, key=lambda link: tree.distance(links[0], link))
