"""Poses as a unit vector along each bone, as generators for the TED data sets write them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.skeleton import skeleton_motion
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.errors import InputError

# The joint that each one hangs from, and the metres between them that those generators draw with.
BONES = {
    "neck": ("hips", 0.26),
    "nose": ("neck", 0.18),
    **{f"{side}_shoulder": ("neck", 0.22) for side in ("left", "right")},
    **{f"{side}_elbow": (f"{side}_shoulder", 0.36) for side in ("left", "right")},
    **{f"{side}_wrist": (f"{side}_elbow", 0.33) for side in ("left", "right")},
}
LENGTHS = (0.6, 1.4)  # a network's vectors are only about 1 long


@dataclass(frozen=True)
class Directions:
    places: Sequence[int]  # of the vector that leads to each joint of BONES
    fps: float | None = 15.0

    def checked(self, values: FloatArray) -> FloatArray:
        lengths = np.linalg.norm(self._vectors(values), axis=2)
        if not LENGTHS[0] < (usual := np.median(np.nan_to_num(lengths, nan=1.0))) < LENGTHS[1]:
            raise InputError(
                f"this is no plausible pose: its direction vectors are {usual:.2g} long, not 1. "
                "If their mean was taken off, add mean_dir_vec back."
            )
        return values

    def motion(
        self, times: FloatArray, blocks: Iterable[FloatArray], points: Sequence[str], links: Sequence[str]
    ) -> Motion:
        joints, bones = {"hips": np.zeros((len(times), 3))}, np.concatenate(list(map(self._vectors, blocks)))
        for (name, (parent, length)), vectors in zip(BONES.items(), bones.swapaxes(0, 1), strict=True):
            joints[name] = joints[parent] + length * vectors
        return skeleton_motion(times, joints, points, links)

    def _vectors(self, values: FloatArray) -> FloatArray:
        return values.reshape(len(values), -1, 3)[:, list(self.places)].astype(float)
