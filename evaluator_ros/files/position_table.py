"""Reads tables of world positions: three columns a joint, as in `LeftHand.x` or `X_LEFT_WRIST`."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.skeleton import find_landmarks, find_loose_points, survey_positions, unseen_shoulders
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.core.signals.travel import without_travel
from evaluator_ros.core.timing.degrees import DEGREE, PAST_A_TURN
from evaluator_ros.errors import InputError, listing
from evaluator_ros.files.loose_table import ANGLES, NOTE, head_pose_columns, loose_points, nose_path
from evaluator_ros.files.number_table import Table, open_number_table, split_unit
from evaluator_ros.files.samples import Samples
from evaluator_ros.files.timed_rows import TimedRows

COORDINATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<joint>.+?)[\W_]{0,3}(pos(ition)?[\W_]?)?(?P<axis>[xyz])([\W_]?pos(ition)?)?[\])]?",
        r"(pos(ition)?[\W_]?)?(?P<axis>[xyz])[\W_]{0,3}(?P<joint>.+)",
    )
]
Columns = dict[str, dict[str, list[int]]]  # by joint and axis; more than one where a name is repeated


def position_columns(names: Sequence[str]) -> Columns:
    """Of each joint that has two axes or three, in the spelling that finds the most."""
    return max((_columns(names, pattern) for pattern in COORDINATES), key=len)


def _columns(names: Sequence[str], pattern: re.Pattern[str]) -> Columns:
    spelt: dict[str, str] = {}
    joints: Columns = {}
    for index, name in enumerate(names):
        if match := pattern.fullmatch(split_unit(name)[0][:200]):
            axes = joints.setdefault(spelt.setdefault(match["joint"].casefold(), match["joint"]), {})
            axes.setdefault(match["axis"].lower(), []).append(index)
    return {joint: axes for joint, axes in joints.items() if len(axes) > 1}


def read_positions(path: Path, points: Sequence[str], fps: float | None, links: Sequence[str]) -> Motion:
    with open_number_table(path) as table:
        if pose := head_pose_columns(table):
            return _read_head_pose(table, pose, points, fps)
        columns = position_columns(table.names)
        if tracked := find_loose_points(list(columns), points, links):
            return _read_loose(table, columns, tracked, fps)
        landmarks = find_landmarks(list(columns), points, links)
        joints = list(dict.fromkeys(landmarks.needed + landmarks.surveyed))
        needed, surveyed = (list(map(joints.index, group)) for group in (landmarks.needed, landmarks.surveyed))
        rows, axes = _rows(table, columns, joints, fps)
        places = Samples((len(landmarks.tracked), 3))
        frame = None
        for block in rows.blocks():
            positions = _positions(block, axes, first_tracked=2)
            frame = frame or survey_positions(landmarks, positions[:, surveyed])
            if frame:
                rows.keep_columns(axes * (max(needed) + 1))
                places.add(frame.points(positions[:, needed]))
            else:
                places.add(np.full((len(block), len(landmarks.tracked), 3), np.nan))
    motion = Motion(*rows.with_times(places.array()), landmarks.tracked)
    if frame is None:
        raise unseen_shoulders(landmarks)
    return motion.noting(rows.note)


def _read_loose(table: Table, columns: Columns, tracked: dict[str, str], fps: float | None) -> Motion:
    rows, axes = _rows(table, columns, list(tracked.values()), fps)
    positions = Samples((len(tracked), 3))
    for block in rows.blocks():
        positions.add(_positions(block, axes, first_tracked=0))
    times, places = rows.with_times(positions.array())
    return without_travel(Motion(times, loose_points(places, list(tracked)), tracked)).noting(rows.note, NOTE)


def _read_head_pose(table: Table, columns: dict[str, int], points: Sequence[str], fps: float | None) -> Motion:
    if "head" not in points:
        raise InputError("it holds a head's pose, and this model looks only at the hands.")
    rows, samples = TimedRows(table, list(columns.values()), fps), Samples((len(columns),))
    for block in rows.blocks():
        samples.add(block)
    times, numbers = rows.with_times(samples.array())
    values = dict(zip(columns, numbers.T, strict=True))
    if angles := [key for key in ANGLES if key in values]:
        units = {split_unit(table.names[columns[key]])[1] for key in angles}
        if "deg" in units or ("rad" not in units and any((np.abs(values[key]) > PAST_A_TURN).any() for key in angles)):
            values |= {key: DEGREE * values[key] for key in angles}
    return without_travel(Motion(times, {"head": nose_path(values)})).noting(rows.note, NOTE)


def _rows(table: Table, columns: Columns, joints: Sequence[str], fps: float | None) -> tuple[TimedRows, int]:
    """Of these joints, and how many axes each has: poses from video may be flat."""
    axes = "xyz" if any("z" in columns[joint] for joint in joints) else "xy"
    if missing := [f"{joint}.{axis}" for joint in joints for axis in axes if axis not in columns[joint]]:
        raise InputError(f"there is no column for {listing(missing)}.")
    wanted = [columns[joint][axis] for joint in joints for axis in axes]
    if repeated := [first for first, *others in wanted if others]:
        raise InputError(f"two columns are named {table.names[repeated[0]]}.")
    return TimedRows(table, [column for (column,) in wanted], fps), len(axes)


def _positions(block: FloatArray, axes: int, first_tracked: int) -> FloatArray:
    positions = np.pad(block.reshape(len(block), -1, axes), [(0, 0), (0, 0), (0, 3 - axes)])
    x, y, z = positions[:, first_tracked:].T
    x[(x == 0) & (y == 0) & (z == 0)] = np.nan  # trackers write zeros for a joint that they have lost
    return positions
