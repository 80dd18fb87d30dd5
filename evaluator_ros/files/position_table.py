"""Reads tables of world positions: three columns a joint, as in `LeftHand.x` or `X_LEFT_WRIST`."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from evaluator_ros.body.skeleton import find_landmarks, survey_positions, unseen_shoulders
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.errors import InputError, listing
from evaluator_ros.files.number_table import open_number_table, split_unit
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
        columns = position_columns(table.names)
        landmarks = find_landmarks(list(columns), points, links)
        joints = list(dict.fromkeys(landmarks.needed + landmarks.surveyed))
        needed, surveyed = (list(map(joints.index, group)) for group in (landmarks.needed, landmarks.surveyed))
        axes = "xyz" if any("z" in columns[joint] for joint in joints) else "xy"  # poses from video may be flat
        if missing := [f"{joint}.{axis}" for joint in joints for axis in axes if axis not in columns[joint]]:
            raise InputError(f"there is no column for {listing(missing)}.")
        wanted = [columns[joint][axis] for joint in joints for axis in axes]
        if repeated := [first for first, *others in wanted if others]:
            raise InputError(f"two columns are named {table.names[repeated[0]]}.")
        rows = TimedRows(table, [column for (column,) in wanted], fps)
        places = Samples((len(landmarks.tracked), 3))
        frame = None
        for block in rows.blocks():
            positions = np.pad(block.reshape(len(block), -1, len(axes)), [(0, 0), (0, 0), (0, 3 - len(axes))])
            x, y, z = positions[:, 2:].T
            x[(x == 0) & (y == 0) & (z == 0)] = np.nan  # trackers write zeros for a joint that they have lost
            frame = frame or survey_positions(landmarks, positions[:, surveyed])
            if frame:
                rows.keep_columns(len(axes) * (max(needed) + 1))
                places.add(frame.points(positions[:, needed]))
            else:
                places.add(np.full((len(block), len(landmarks.tracked), 3), np.nan))
    motion = Motion(*rows.with_times(places.array()), landmarks.tracked)
    if frame is None:
        raise unseen_shoulders(landmarks)
    return motion.noting(rows.note)
