"""Reads FBX through ufbx, which works out each node's transform from its pivots, rotation order and curves."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.errors import InputError
from evaluator_ros.files.animation import Animation, animated_motion, longest_of


def read_fbx(path: Path, points: Sequence[str], fps: float | None, links: Sequence[str]) -> Motion:
    import ufbx

    try:
        scene = ufbx.load_memory(path.read_bytes(), ignore_geometry=True, ignore_embedded=True)
    except ufbx.UfbxError as error:
        raise InputError(f"this is no readable FBX file: {error}") from None
    # The bindings crash if an element is asked for again after its first wrapper was dropped, so all are kept.
    nodes, takes, settings = list(scene.nodes), list(scene.anim_stacks), scene.settings
    parents = [node.parent for node in nodes]
    chosen, note = longest_of([take.name for take in takes], [take.time_end - take.time_begin for take in takes])
    take, curves = takes[chosen], takes[chosen].anim

    def sample(node: int, times: FloatArray) -> FloatArray:
        transforms = (ufbx.evaluate_transform(curves, nodes[node], time) for time in times.tolist())
        return np.array([(*one.translation, *one.rotation, *one.scale) for one in transforms])

    tree = [node.name for node in nodes], [parent and parent.typed_id for parent in parents]
    animation = Animation(*tree, sample, take.time_begin, take.time_end, settings.frames_per_second, note)
    return animated_motion(animation, points, fps, links)
