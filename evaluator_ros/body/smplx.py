"""SMPL-X poses, as rotation vectors. SMPL and SMPL-H share the joints that we use.

The body model is not free, so the poses drive a built-in skeleton of average build.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.chain import Chain, Joint, placement
from evaluator_ros.body.free import ball_joint, spherical
from evaluator_ros.body.rig import Bone, Rig, bone_path
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.errors import InputError

# Each joint's place in a pose, its parent, and its offset at rest in metres: x left, y up, z forward.
# The model's rest pose is not symmetric, and poses are relative to it.
SKELETON = {
    "pelvis": (0, None, (0.0, 0.0, 0.0)),
    "spine1": (3, "pelvis", (0.0, 0.12, -0.03)),
    "spine2": (6, "spine1", (0.0, 0.14, -0.01)),
    "spine3": (9, "spine2", (0.0, 0.06, 0.03)),
    "neck": (12, "spine3", (0.0, 0.18, -0.03)),
    "head": (15, "neck", (0.0, 0.17, 0.02)),
    "left_collar": (13, "spine3", (0.05, 0.09, -0.01)),
    "left_shoulder": (16, "left_collar", (0.13, 0.06, -0.02)),
    "left_elbow": (18, "left_shoulder", (0.25, -0.07, -0.05)),
    "left_wrist": (20, "left_elbow", (0.26, 0.025, 0.0)),
    "right_collar": (14, "spine3", (-0.05, 0.09, -0.01)),
    "right_shoulder": (17, "right_collar", (-0.115, 0.055, -0.015)),
    "right_elbow": (19, "right_shoulder", (-0.27, -0.035, -0.03)),
    "right_wrist": (21, "right_elbow", (-0.26, -0.005, -0.01)),
}
BONES = {
    name: Bone(parent, [Joint(origin=placement(offset)), *ball_joint(3 * index)])
    for name, (index, parent, offset) in SKELETON.items()
}
JOINTS, JAW = 55, 22
BODY_JOINTS, FACE_JOINTS, FINGERS = tuple(range(JAW)), (JAW, 23, 24), tuple(range(25, JOINTS))
UPPER_BODY = (3, 6, 9, *range(12, JAW))
# Radians that no one's joint is turned by for half of the time.
MOST_TURNED = {
    "spine": ((3, 6, 9), 1.2),
    "neck or a collarbone": ((12, 13, 14, 15), 1.3),
    "jaw or an eye": (FACE_JOINTS, 0.6),
    "arms": (tuple(range(16, JAW)), 2 * np.pi),
}
CHECKED_FRAMES = 200


@dataclass(frozen=True)
class Rotations:
    """An array whose first columns are the rotation vectors of these `joints`. Any others are at rest."""

    joints: tuple[int, ...]
    fps: float | None = None  # that its generator works at

    def checked(self, values: FloatArray) -> FloatArray:
        angles = np.linalg.norm(self.vectors(values[:: 1 + len(values) // CHECKED_FRAMES]), axis=2)
        for part, (joints, most) in MOST_TURNED.items():
            if (usual := np.median(np.nan_to_num(angles[:, joints]), axis=0).max()) > most:
                raise InputError(
                    f"this is no plausible pose: it keeps the {part} turned by {np.degrees(usual):.0f} degrees. "
                    "Are the joints in another order, in degrees, or still standardised?"
                )
        return values

    def vectors(self, values: FloatArray, joints: int = JOINTS) -> FloatArray:
        """Of the first so many of SMPL-X's joints, shaped (frames, joints, 3)."""
        places = [place for place, joint in enumerate(self.joints) if joint < joints]
        vectors = np.zeros((len(values), joints, 3), np.float32)
        with np.errstate(over="ignore"):
            triples = values[:, : 3 * len(self.joints)].reshape(len(values), -1, 3)
            vectors[:, np.take(self.joints, places)] = triples[:, places]
        return np.where(np.isfinite(vectors), vectors, np.float32(np.nan))

    def motion(
        self, times: FloatArray, blocks: Iterable[FloatArray], points: Sequence[str], links: Sequence[str]
    ) -> Motion:
        rig = Rig(BONES, points, links)
        places = [rig.points(self._angles(values)[:, rig.columns]) for values in blocks]
        return Motion(times, np.concatenate(places), rig.landmarks.tracked)

    def upper_body(self, values: FloatArray) -> dict[str, FloatArray]:
        """Each joint's path in metres from the pelvis, which turns with the pose."""
        names = [name for name, (index, _, _) in SKELETON.items() if index in UPPER_BODY]
        chain = Chain([bone_path(BONES, name) for name in names])
        paths = chain.points(self._angles(values))
        return dict(zip(names, paths.swapaxes(0, 1), strict=True))

    def _angles(self, values: FloatArray) -> FloatArray:
        return spherical(self.vectors(values, len(BODY_JOINTS))).reshape(len(values), -1)
