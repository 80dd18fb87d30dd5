"""Forward kinematics, for robots and skeletons alike.

A path is the joints from a base out to a tracked point, which is the origin of the last joint's frame. Angles are in
radians and turn by the right-hand rule; lengths keep the unit that they came in.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from evaluator_ros.arrays import FloatArray

Vector = tuple[float, float, float]
AXES: dict[str, Vector] = {"x": (1.0, 0.0, 0.0), "y": (0.0, 1.0, 0.0), "z": (0.0, 0.0, 1.0)}
POSES_AT_ONCE = 2048  # few enough for the intermediate arrays to stay in the cache


@dataclass(frozen=True, eq=False)
class Joint:
    """A fixed 4 by 4 transform, then a turn about or a slide along the unit vector `axis`.

    It moves by `gain * pose[column] + bias`.
    """

    kind: Literal["fixed", "turn", "slide"] = "fixed"
    origin: FloatArray = field(default_factory=lambda: np.eye(4))
    axis: Vector = AXES["x"]
    column: int = 0
    gain: float = 1.0
    bias: float = 0.0

    def terms(self) -> FloatArray:
        """Matrices A, B, C such that a turn by q is A + B sin q + C cos q, and a slide by q is A + B q."""
        terms = np.zeros((3, 4, 4))
        terms[0] = np.eye(4)
        if self.kind == "slide":
            terms[1, :3, 3] = self.axis
        elif self.kind == "turn":  # Rodrigues' formula
            x, y, z = self.axis
            terms[0, :3, :3] = np.outer(self.axis, self.axis)
            terms[1, :3, :3] = [[0, -z, y], [z, 0, -x], [-y, x, 0]]
            terms[2] = np.eye(4) - terms[0]
        return self.origin @ terms

    def at_rest(self) -> FloatArray:
        """The transform when the pose is all zeros."""
        constant, sine, cosine = self.terms()
        moved = self.bias if self.kind == "slide" else np.sin(self.bias)
        return np.asarray(constant + sine * moved + cosine * np.cos(self.bias))


def placement(xyz: Sequence[float] | FloatArray, rpy: Sequence[float] = (0.0, 0.0, 0.0)) -> FloatArray:
    """The transform of a frame at `xyz`, rolled, pitched and yawed about its parent's x, y and z axes in that order."""
    transform: FloatArray = np.eye(4)
    for axis, angle in zip(AXES.values(), rpy, strict=True):
        if angle:
            transform = Joint("turn", axis=axis, bias=angle).at_rest() @ transform
    transform[:3, 3] = xyz
    return transform


def rotation(quaternion: Sequence[float]) -> FloatArray:
    """The transform of a turn given as x, y, z and w, of any length."""
    sine = math.hypot(*quaternion[:3])
    x, y, z = (value / (sine or 1) for value in quaternion[:3])
    return Joint("turn", axis=(x, y, z), bias=2 * math.atan2(sine, quaternion[3])).at_rest()


class Chain:
    """Turns poses into the positions of the ends of some paths that share a base."""

    def __init__(self, paths: Sequence[Sequence[Joint]]) -> None:
        moving = list(dict.fromkeys(joint for path in paths for joint in path if joint.kind != "fixed"))
        self._columns = np.array([joint.column for joint in moving], dtype=np.intp)
        self._gains = np.array([joint.gain for joint in moving])[:, None]
        self._biases = np.array([joint.bias for joint in moving])[:, None]
        self._slides = np.flatnonzero([joint.kind == "slide" for joint in moving])
        rows = {joint: row for row, joint in enumerate(moving)}
        self._paths = [_fold(path, rows) for path in paths]

    def points(self, poses: FloatArray) -> FloatArray:
        """Positions shaped (poses, paths, 3), from poses shaped (poses, columns). Single precision stays single."""
        points = np.empty((len(poses), len(self._paths), 3), np.result_type(poses, np.float32))
        with np.errstate(invalid="ignore", over="ignore"):  # a lost angle gives a lost point
            for start in range(0, len(poses), POSES_AT_ONCE):
                self._fill(points[start : start + POSES_AT_ONCE], poses[start : start + POSES_AT_ONCE])
        return points

    def _fill(self, points: FloatArray, poses: FloatArray) -> None:
        amounts = (poses.T[self._columns] * self._gains + self._biases).astype(points.dtype, copy=False)
        weights = np.stack([np.ones_like(amounts), np.sin(amounts), np.cos(amounts)], axis=1)
        weights[self._slides, 1] = amounts[self._slides]
        for index, (tip, steps) in enumerate(self._paths):
            # Carrying a point inwards takes far fewer products than composing rotations outwards.
            point = np.ones((4, len(poses)), points.dtype)
            point[:3] = tip
            for row, terms in steps:
                products = (terms.astype(points.dtype, copy=False) @ point).reshape(3, 3, -1)
                np.einsum("kn,kin->in", weights[row], products, out=point[:3])
            points[:, index] = point[:3].T


def _fold(path: Sequence[Joint], rows: dict[Joint, int]) -> tuple[FloatArray, list[tuple[int, FloatArray]]]:
    """The tip in the last moving joint's frame, and the moving joints inwards, with the fixed ones folded in."""
    steps: list[tuple[int, FloatArray]] = []
    fixed: FloatArray = np.eye(4)
    for joint in path:
        if joint.kind == "fixed":
            fixed = fixed @ joint.origin
        else:
            steps.append((rows[joint], (fixed @ joint.terms())[:, :3].reshape(9, 4)))
            fixed = np.eye(4)
    return fixed[:3, 3:], steps[::-1]
