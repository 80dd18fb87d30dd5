"""Reads motion from a file of any format. To add a format, write a reader and list it in `SKELETON_READERS`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from evaluator_ros.body.robot import Robot
from evaluator_ros.core.signals.motion import HANDS, Motion
from evaluator_ros.errors import InputError, listing, naming
from evaluator_ros.files.audio import VIDEO_SUFFIXES
from evaluator_ros.files.bvh import read_bvh
from evaluator_ros.files.fbx import read_fbx
from evaluator_ros.files.gltf import read_gltf
from evaluator_ros.files.joint_table import read_robot_motion
from evaluator_ros.files.loose_table import head_pose_columns
from evaluator_ros.files.number_table import open_number_table
from evaluator_ros.files.pose_arrays import read_pose_array
from evaluator_ros.files.position_table import position_columns, read_positions

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
SKELETON_READERS: dict[str, Callable[[Path, Sequence[str], float | None, Sequence[str]], Motion]] = {
    ".bvh": read_bvh,
    ".npz": read_pose_array,
    ".fbx": read_fbx,
    **dict.fromkeys((".glb", ".gltf", ".vrma"), read_gltf),
    **dict.fromkeys(TABLE_SUFFIXES, read_positions),
    ".npy": read_pose_array,
}
MOTION_SUFFIXES = (*SKELETON_READERS, *VIDEO_SUFFIXES)
MAX_BYTES = 16 * 10**9


def read_motion(
    path: Path | str,
    *,
    points: Sequence[str] = HANDS,
    urdf: Path | str | None = None,
    fps: float | None = None,
    links: Sequence[str] = (),
    person: int = 0,
) -> Motion:
    """Those of `points` that the body has, in its frame, with times that start at 0.

    `urdf` is for tables of joint angles; other files ignore it. `fps` overrides the file's own rate. `links` names
    the tracked joints or links where their names are unusual. `person` says whom to follow in a video.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    size = path.stat().st_size
    with naming(path):
        if size > MAX_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_BYTES // 10**9} GB.")
        if suffix not in MOTION_SUFFIXES:
            raise InputError(f"motion must be one of {', '.join(MOTION_SUFFIXES)}.")
    angles = holds_joint_angles(path, urdf)
    robot = read_urdf(urdf, points, links) if angles and urdf else None
    with naming(path):
        if robot:
            motion = read_robot_motion(path, robot, fps)
        elif suffix in VIDEO_SUFFIXES:
            from evaluator_ros.files.video.reader import read_video

            motion = read_video(path, points, person)
        elif not angles:
            motion = SKELETON_READERS[suffix](path, points, fps, links)
        else:
            raise InputError(
                "no columns hold positions, such as LeftHand.x, LeftHand.y and LeftHand.z. "
                "If these are joint angles, give the robot with --urdf. A head's pose needs a table of its own."
            )
        seen = [point for point, path in motion.paths.items() if not np.isnan(path[:, 0]).all()]
        if not seen:
            raise InputError(f"every frame lacks {listing(motion.tracked.values())}. Look for a column that is empty.")
    return motion.keep(seen)


def read_urdf(path: Path | str, points: Sequence[str] = HANDS, links: Sequence[str] = ()) -> Robot:
    from evaluator_ros.body.urdf import MAX_CHARACTERS, parse_urdf  # Python's XML parser brings all of urllib along

    with naming(path), Path(path).open(encoding="utf-8-sig", errors="replace") as file:
        return parse_urdf(file.read(MAX_CHARACTERS + 1), points, links)


def holds_joint_angles(path: Path, urdf: Path | str | None) -> bool:
    """Whether a motion file is a table of a robot's joints, rather than a skeleton."""
    if path.suffix.lower() not in TABLE_SUFFIXES:
        return False
    with naming(path), open_number_table(path) as table:
        # A skeleton has two shoulders and a hand at least. A robot's log may well have its base's x, y and z.
        return len(position_columns(table.names)) < (3 if urdf else 1) and (bool(urdf) or not head_pose_columns(table))
