"""What FBX and glTF share: a tree of nodes, each with a place, a turn and a scale at any time."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.free import FREE_COLUMNS, free_columns, free_joint
from evaluator_ros.body.rig import Bone, Rig
from evaluator_ros.body.skeleton import unseen_shoulders
from evaluator_ros.body.tree import MAX_DEPTH
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.errors import InputError, listing
from evaluator_ros.files.samples import Samples, check_count, even_times

MAX_NODES = 20_000
LEAST_RATE = 30.0  # samples a second, however few keys there are
FRAMES_AT_ONCE = 8192


class Animation(NamedTuple):
    """`sample` gives a node's position, quaternion (w last) and scale at some times, shaped (times, 10)."""

    names: Sequence[str]
    parents: Sequence[int | None]
    sample: Callable[[int, FloatArray], FloatArray]
    start: float  # seconds
    end: float
    rate: float  # of its keys
    note: str = ""


def animated_motion(animation: Animation, points: Sequence[str], fps: float | None, links: Sequence[str]) -> Motion:
    """With `fps`, its keys are played at that rate."""
    if len(animation.names) > MAX_NODES:
        raise InputError(f"it has more than the limit of {MAX_NODES:,} nodes.")
    if not animation.end > animation.start:
        raise InputError("it holds no animation.")
    rate = max(animation.rate, LEAST_RATE)
    check_count(frames := round(min((animation.end - animation.start) * rate, 1e12)) + 1)
    times = even_times(frames, rate * (fps / animation.rate if fps else 1))
    lineages = [_lineage(animation.parents, node) for node in range(len(animation.names))]
    rig = Rig(_bones(animation), points, links)
    nodes = sorted({column // FREE_COLUMNS for column in rig.columns})
    scales = {node: np.abs(animation.sample(node, np.array([animation.start]))[0, 7:]).mean() for node in nodes}
    stretches = [[np.prod([scales[above] for above in lineages[node][1:]])] * 3 + [1] * 4 for node in nodes]
    places = Samples((len(rig.landmarks.tracked), 3))
    for block in np.array_split(animation.start + np.arange(frames) / rate, 1 + frames // FRAMES_AT_ONCE):
        poses = np.stack([animation.sample(node, block)[:, :7] for node in nodes], axis=1) * stretches
        places.add(rig.points(free_columns(poses).reshape(len(block), -1)))
    if rig.frame is None:
        raise unseen_shoulders(rig.landmarks)
    return Motion(times, places.array(), rig.landmarks.tracked).noting(animation.note)


def longest_of(names: Sequence[str], seconds: Sequence[float]) -> tuple[int, str]:
    """Which of a file's animations is read, and the note on that."""
    if not names:
        raise InputError("it holds no animation.")
    longest = int(np.argmax(seconds))
    return longest, f"of its {len(names)} animations, the longest was read: {listing([names[longest]])}" * (
        len(names) > 1
    )


def _lineage(parents: Sequence[int | None], node: int) -> list[int]:
    """The node, and those above it."""
    lineage = [node]
    while (parent := parents[lineage[-1]]) is not None:
        lineage.append(parent)
        if len(lineage) > MAX_DEPTH:
            raise InputError(f"its nodes form a loop, or are nested more than {MAX_DEPTH} deep.")
    return lineage


def _bones(animation: Animation) -> dict[str, Bone]:
    firsts = {name: node for node, name in reversed(list(enumerate(animation.names)))}
    names = [name if firsts[name] == node else f"{name} #{node}" for node, name in enumerate(animation.names)]
    return {
        names[node]: Bone(None if parent is None else names[parent], free_joint(FREE_COLUMNS * node))
        for node, parent in enumerate(animation.parents)
    }
