"""Which links of a tree are tracked, whether it came from a URDF or from TF."""

from collections.abc import Sequence
from typing import NamedTuple

from evaluator_ros.body.limbs import Limb, find_hands, find_head, mount
from evaluator_ros.body.names import OPTION, look_up, name_hands
from evaluator_ros.body.tree import Tree
from evaluator_ros.errors import InputError, listing

# Metres from the head's joint. Its point is the nose, which lies off both the nodding and the turning axis.
ON_HEAD = {"head": (0.1, 0.0, 0.05), "left_ear": (0.0, 0.07, 0.05), "right_ear": (0.0, -0.07, 0.05)}


class Parts(NamedTuple):
    hands: dict[str, str]  # the link behind each point
    head: str  # empty if there is none
    body: str  # the link that the hands, or a head alone, are measured from


def find_parts(tree: Tree, limbs: Sequence[Limb], points: Sequence[str], links: Sequence[str]) -> Parts:
    """Those that `points` need. `links` names the hands, or the head if only that is wanted."""
    chosen = look_up(links, list(tree.rest), "link")
    wants_arms, wants_head = bool(set(points) - ON_HEAD.keys()), bool(set(points) & ON_HEAD.keys())
    if len(chosen) > 1 + wants_arms:
        raise InputError(f"{OPTION} takes one or two hands, or one head, but got {listing(chosen)}.")
    hands = name_hands(chosen or find_hands(tree, limbs)) if wants_arms else {}
    fork = _fork(*map(tree.lineage, hands.values())) if len(hands) == 2 else ""
    # Where there are several bodies, the head is that of these arms.
    near = tree.beyond(fork) if fork else []
    head = (
        (find_head(tree, near) or find_head(tree, tree.rest) if wants_arms or not chosen else chosen[0])
        if wants_head
        else ""
    )
    if not hands and not head:
        lacking, ends = " and no ".join(["arm"] * wants_arms + ["head"] * wants_head), (one.links[-1] for one in limbs)
        raise InputError(f"no {lacking} was found; the limbs end in {listing(ends)}. Set {OPTION}.")
    return Parts(hands, head, fork or mount(tree, limbs, next(iter(hands.values()), head)))


def _fork(left: list[str], right: list[str]) -> str:
    if left[0] != right[0]:
        raise InputError(f"no joints connect {left[-1]} with {right[-1]}.")
    return [link for link, other in zip(left, right, strict=False) if link == other][-1]
