"""Reads tables of a robot's joint positions: a time column, and a column a joint, named as in the URDF."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.parts import ON_HEAD
from evaluator_ros.body.robot import Drive, Robot
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.core.timing.degrees import DEGREE, MOST_DEGREES, PAST_A_TURN
from evaluator_ros.errors import InputError, listing, naming
from evaluator_ros.files.number_table import Table, open_number_table, split_unit
from evaluator_ros.files.samples import Samples
from evaluator_ros.files.timed_rows import TimedRows

SI_PER_UNIT = {"rad": 1.0, "deg": DEGREE, "m": 1.0, "cm": 0.01, "mm": 0.001}
LIMIT_MARGIN = 0.5  # radians or metres by which real joints, and retargeted motion, may pass a URDF's limits
FULL_TURN = 2 * math.pi
MISSPELT = 0.9  # how like a missing joint an unknown column may be
ROWS_AT_ONCE = 50_000
NOT_JOINTS = ("", "frame", "index", "seq")


@dataclass(frozen=True)
class JointTable:
    """`positions` is shaped (times, names), in radians or metres, and NaN where a cell was empty."""

    times: FloatArray
    names: tuple[str, ...]
    positions: FloatArray
    note: str = ""  # on its times


def read_joint_table(path: Path | str, fps: float | None = None, robot: Robot | None = None) -> JointTable:
    """Every joint in a table. Given the robot: only its joints, spelled its way, and any needed others at rest."""
    with naming(path):
        table = _read(Path(path), fps, robot, needed_only=False)
    resting = [joint for joint in robot.joints if joint not in table.names] if robot else []
    return JointTable(table.times, (*table.names, *resting), np.pad(table.positions, [(0, 0), (0, len(resting))]))


def read_robot_motion(path: Path, robot: Robot, fps: float | None) -> Motion:
    """The robot's points. Joints that the table lacks are at rest, and a part with none is absent."""
    table = _read(path, fps, robot, needed_only=True)
    listed = [robot.joints.index(joint) for joint in table.names]
    points = Samples((len(robot.tracked), 3))
    for block in np.array_split(table.positions, 1 + len(table.times) // ROWS_AT_ONCE):
        poses = np.zeros((len(block), len(robot.joints)), np.float32)
        poses[:, listed] = block
        points.add(robot.points(poses))
    motion, first_of_head = Motion(table.times, points.array(), robot.tracked), len(robot.joints) - robot.head_joints
    has_arms, has_head = min(listed) < first_of_head, max(listed) >= first_of_head or not robot.head_joints
    listed_parts = robot.joints[0 if has_arms else first_of_head : None if has_head else first_of_head]
    resting = [joint for joint in listed_parts if joint not in table.names]
    motion = motion.keep([point for point in robot.tracked if (has_head if point in ON_HEAD else has_arms)])
    return motion.noting(table.note, f"no column holds {listing(resting)}, taken to rest at 0" * bool(resting))


def _read(path: Path, fps: float | None, robot: Robot | None, needed_only: bool) -> JointTable:
    with open_number_table(path) as table:
        columns = _joint_columns(table, robot)
        if robot and needed_only:
            columns = {joint: column for joint, column in columns.items() if joint in robot.joints}
        rows = TimedRows(table, list(columns.values()), fps)
        samples = Samples((len(columns),))
        for block in rows.blocks():
            samples.add(block)
    times, positions = rows.with_times(samples.array())
    positions *= _scales(table, columns, positions, robot)
    for joint, values in zip(columns, positions.T, strict=True):
        # Where a geared joint mimics one that wraps, a whole turn of the one is no whole turn of the other.
        if robot and robot.drives[joint] == Drive(angular=True):
            known = np.isfinite(values)
            values[known] = np.unwrap(values[known])
    return JointTable(times, tuple(columns), positions, rows.note)


def _joint_columns(table: Table, robot: Robot | None) -> dict[str, int]:
    known = {_squashed(joint): joint for joint in robot.drives} if robot else {}
    columns: dict[str, int] = {}
    strangers = {}
    for index, name in enumerate(table.names):
        # PlotJuggler writes /joint_states/HeadYaw/position.
        joint = re.sub(r"^/.*/(?=[^/]+/position$)|[/._ ]pos(ition)?$", "", split_unit(name)[0][:200])
        if index == table.time_column or joint.casefold() in NOT_JOINTS:
            continue
        if robot:
            joint = name if name in robot.drives else known.get(_squashed(name)) or known.get(_squashed(joint), "")
        if not joint:
            strangers[_squashed(name)] = name
        elif columns.setdefault(joint, index) != index:
            raise InputError(f"two columns hold the joint {joint}.")
    for joint in robot.joints if robot else ():
        # A misspelt joint would silently stay at rest.
        if joint not in columns and (near := get_close_matches(_squashed(joint), strangers, 1, MISSPELT)):
            raise InputError(f"the URDF has no joint {strangers[near[0]]}. Rename the column to {joint}, or remove it.")
    if robot and columns.keys() & robot.struts and (unreported := [one for one in robot.joints if one not in columns]):
        raise InputError(f"{robot.linkage_fault(unreported)}.")
    if robot and not columns.keys() & set(robot.joints):
        raise InputError(
            f"no column moves {listing(robot.links)}. The URDF needs some of {listing(robot.joints)}, "
            f"but the columns are {listing(table.names)}."
        )
    if not columns:
        raise InputError("the table has no columns of joints.")
    return columns


def _squashed(name: str) -> str:
    return re.sub(r"[\W_]", "", name[:200].casefold()).removesuffix("joint")


def _scales(table: Table, columns: dict[str, int], positions: FloatArray, robot: Robot | None) -> FloatArray:
    """What turns each column into radians or metres: the unit in its name, else the one that its numbers fit."""
    drives = [robot.drives[joint] if robot else Drive(angular=True) for joint in columns]
    units = [split_unit(table.names[column])[1] for column in columns.values()]
    sample = positions[:: 1 + len(positions) // 20_000].T
    values = [column[np.isfinite(column)] for column in sample]
    unstated = [index for index, unit in enumerate(units) if unit not in SI_PER_UNIT and values[index].any()]
    angles = [(values[index], drives[index]) for index in unstated if drives[index].angular]
    angle_unit = "deg" if _in_degrees(angles) else "rad"
    for index in unstated:
        drive = drives[index]
        if not drive.angular and _share_outside(values[index], drive) > 0.2:
            joint = list(columns)[index]
            raise InputError(f"{joint} slides far past its limits in metres. Name the column '{joint} (mm)' or (cm).")
    fallbacks = [angle_unit if drive.angular else "m" for drive in drives]
    return np.array([SI_PER_UNIT.get(unit, SI_PER_UNIT[other]) for unit, other in zip(units, fallbacks, strict=True)])


def _in_degrees(angles: Sequence[tuple[FloatArray, Drive]]) -> bool:
    limited = [(values, drive) for values, drive in angles if drive.upper - drive.lower <= 2 * FULL_TURN + 1e-3]
    reaches = [float(np.percentile(np.abs(values), 98)) for values, _ in limited or angles]
    past_a_turn = [reach > PAST_A_TURN for reach in reaches]
    if not limited:  # a few wheels may turn on for ever, but not most of a robot's joints
        return sum(past_a_turn) > len(past_a_turn) / 2
    advice = "State the unit in the columns' names, as in 'elbow (rad)' or 'elbow (deg)'."
    if max(reaches) > MOST_DEGREES:
        raise InputError(f"angles of up to {max(reaches):g} are neither radians nor degrees. {advice}")
    if any(past_a_turn):
        return True
    strays = [_share_outside(_nearest_turn(values, drive), drive) > 0.2 for values, drive in limited]
    if sum(strays) > len(strays) / 2:
        raise InputError(f"as radians, the angles lie far past the URDF's limits; as degrees, they are tiny. {advice}")
    return False


def _nearest_turn(angles: FloatArray, drive: Drive) -> FloatArray:
    return np.asarray(angles - FULL_TURN * np.round((angles - (drive.lower + drive.upper) / 2) / FULL_TURN))


def _share_outside(values: FloatArray, drive: Drive) -> float:
    return float(np.mean((values < drive.lower - LIMIT_MARGIN) | (values > drive.upper + LIMIT_MARGIN)))
