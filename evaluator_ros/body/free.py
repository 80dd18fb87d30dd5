"""Joints that turn about any axis or move any way, as a chain of joints that each have one fixed axis."""

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.chain import AXES, Joint

FREE_COLUMNS = 6


def ball_joint(first_column: int) -> list[Joint]:
    """Bring z onto the axis, turn about z, and bring it back. Its three columns come from `spherical`."""
    azimuth, polar, angle = range(first_column, first_column + 3)
    turns = [("z", azimuth, 1), ("y", polar, 1), ("z", angle, 1), ("y", polar, -1), ("z", azimuth, -1)]
    return [Joint("turn", axis=AXES[axis], column=column, gain=gain) for axis, column, gain in turns]


def free_joint(first_column: int) -> list[Joint]:
    """Its FREE_COLUMNS come from `free_columns`."""
    slides = [Joint("slide", axis=axis, column=first_column + number) for number, axis in enumerate(AXES.values())]
    return slides + ball_joint(first_column + 3)


def spherical(vectors: FloatArray) -> FloatArray:
    """The azimuth, polar angle and length of rotation vectors, which lie along the last axis."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    level = np.hypot(x, y)
    return np.stack([np.arctan2(y, x), np.arctan2(level, z), np.hypot(level, z)], axis=-1)


def free_columns(poses: FloatArray) -> FloatArray:
    """From a position and a quaternion of any length, w last, along the last axis."""
    columns = np.concatenate([poses[..., :3], spherical(poses[..., 3:6])], axis=-1)
    columns[..., 5] = 2 * np.arctan2(columns[..., 5], poses[..., 6])
    return columns
