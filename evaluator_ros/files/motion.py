"""Reads motion from a file of any format. To add a format, write a reader and list it in `SKELETON_READERS`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from evaluator_ros.body.names import listing
from evaluator_ros.core.motion import BodyPart, Motion
from evaluator_ros.errors import InputError
from evaluator_ros.files.bvh import read_bvh
from evaluator_ros.files.joint_table import read_robot_motion
from evaluator_ros.files.number_table import open_number_table
from evaluator_ros.files.position_table import position_columns, read_positions
from evaluator_ros.files.smplx import read_smplx
from evaluator_ros.files.text import naming
from evaluator_ros.files.urdf import read_urdf

SKELETON_READERS: dict[str, Callable[[Path, BodyPart, float | None, Sequence[str]], Motion]] = {
    ".bvh": read_bvh,
    ".npz": read_smplx,
}
TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
MOTION_SUFFIXES = (*SKELETON_READERS, *TABLE_SUFFIXES)
MAX_BYTES = 16 * 10**9


def read_motion(
    path: Path | str,
    *,
    part: BodyPart = "hands",
    urdf: Path | str | None = None,
    fps: float | None = None,
    links: Sequence[str] = (),
) -> Motion:
    """The tracked points in the body's frame, with times that start at 0.

    `urdf` is for tables of joint angles; other files ignore it. `fps` overrides the file's own rate. `links` names
    the tracked joints or links where their names are unusual.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    size = path.stat().st_size
    with naming(path):
        if size > MAX_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_BYTES // 10**9} GB.")
        if suffix not in MOTION_SUFFIXES:
            raise InputError(f"motion must be one of {', '.join(MOTION_SUFFIXES)}.")
        if suffix in SKELETON_READERS:
            motion = SKELETON_READERS[suffix](path, part, fps, links)
        else:
            motion = _read_table(path, part, urdf, fps, links)
        if np.isnan(motion.points[:, :, 0]).all():
            raise InputError(f"no frame has a position for the {part}.")
    return motion


def _read_table(path: Path, part: BodyPart, urdf: Path | str | None, fps: float | None, links: Sequence[str]) -> Motion:
    with open_number_table(path) as table:
        # A skeleton has two shoulders and a hand at least. A robot's log may well have its base's x, y and z.
        if len(position_columns(table.names)) >= (3 if urdf else 1):
            return read_positions(table, part, fps, links)
        if urdf is None:
            raise InputError(
                "no columns hold positions, such as LeftHand.x, LeftHand.y and LeftHand.z. "
                f"If these are joint angles, give the robot with --urdf. The columns are {listing(table.names)}."
            )
        return read_robot_motion(table, read_urdf(urdf, part, links), fps)
