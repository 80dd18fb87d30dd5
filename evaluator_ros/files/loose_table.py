"""Tables of the wrists alone, or of a head's pose alone. With no shoulders, the world's frame stands for the body's."""

import re
from collections.abc import Sequence

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.chain import AXES, Chain, Joint, placement
from evaluator_ros.body.free import free_columns, free_joint
from evaluator_ros.body.parts import ON_HEAD
from evaluator_ros.core.signals.motion import HANDS
from evaluator_ros.files.number_table import Table, split_unit

NOTE = "the table has no shoulders, so of the body's own motion only steady travel was removed"
POSE_COLUMN = re.compile(
    r"(field|pose|head|hmd|[\W_])*"
    r"((pos(ition)?|translation)?[\W_]?(?P<position>[xyz])"
    r"|(q|quat(ernion)?|rot(ation)?|orientation)[\W_]?(?P<quaternion>[xyzw])|(?P<angle>roll|pitch|yaw))",
    re.IGNORECASE,
)
NO_DATA = re.compile(r"|.*(frame(_id)?|index|seq|stamp)", re.IGNORECASE)
MOST_OTHER_COLUMNS = 2  # more could be a hand or an arm, in a log where the pose is that of a base
QUATERNION, ANGLES = ("qx", "qy", "qz", "qw"), ("yaw", "pitch", "roll")  # the angles in the order in which they apply
Y_UP = np.array([[0, 0, 1], [1, 0, 0], [0, 1, 0]])  # forward, left and up, where a body faces z
HEIGHTS = (0.5, 2.2)  # metres at which hands and heads are
# Metres a unit: by how far apart two points are, or else by how large the numbers get.
UNITS_BY_GAP, UNITS_BY_SIZE = {4.0: 1.0, 130.0: 0.01, np.inf: 0.001}, {10.0: 1.0, 500.0: 0.01, np.inf: 0.001}
NEAR_ORIGIN = 0.7  # metres from which the hands are those of an avatar that stands there


def head_pose_columns(table: Table) -> dict[str, int]:
    """By x, y, z, and one of QUATERNION and ANGLES. Empty unless the table holds a head's turn, and little else."""
    columns, others = {}, 0
    for column, name in enumerate(table.names):
        if match := POSE_COLUMN.fullmatch(split_unit(name)[0][:100]):
            key = f"q{match['quaternion']}" if match["quaternion"] else match["position"] or match["angle"]
            columns[key.lower()] = column
        elif column != table.time_column and not NO_DATA.fullmatch(name[:100]):
            others += 1
    turn = next((keys for keys in (QUATERNION, ANGLES) if columns.keys() >= {*keys}), ())
    return (
        {key: columns[key] for key in (*AXES, *turn) if key in columns} if turn and others <= MOST_OTHER_COLUMNS else {}
    )


def nose_path(values: dict[str, FloatArray]) -> FloatArray:
    """From the columns of a head's pose, with its angles in radians."""
    turn = np.column_stack([values[key] for key in values if key not in AXES])
    place = np.column_stack([values.get(axis, np.zeros(len(turn))) for axis in AXES])
    axes, scale = _world(place[:, None])
    if "yaw" in values:  # these name the body's own axes, whichever is up
        joints = [Joint("turn", axis=AXES[axis], column=column) for column, axis in enumerate("zyx")]
        return np.asarray(
            scale * place @ axes.T + Chain([[*joints, Joint(origin=placement(ON_HEAD["head"]))]]).points(turn)[:, 0]
        )
    nose = Chain([[*free_joint(0), Joint(origin=placement(axes.T @ ON_HEAD["head"]))]])
    return np.asarray(nose.points(free_columns(np.hstack([scale * place, turn])))[:, 0] @ axes.T)


def loose_points(positions: FloatArray, points: Sequence[str]) -> FloatArray:
    """Positions shaped (samples, points, 3), in metres with x forward, y left and z up, as far as that can be told."""
    axes, scale = _world(positions)
    places = scale * positions @ axes.T
    if tuple(points[:2]) == HANDS and np.isfinite(across := places[:, 0] - places[:, 1]).all(axis=1).any():
        x, y, _ = np.nanmean(across, axis=0)
        places = places @ placement((0, 0, 0), (0, 0, np.arctan2(x, y)))[:3, :3].T
        ahead, aside, _ = np.nanmean(places[:, :2], axis=(0, 1))
        if ahead < 0 and np.hypot(ahead, aside) < NEAR_ORIGIN:  # behind its back: the axes are left-handed
            places[..., 0] *= -1
    return np.asarray(places)


def _world(positions: FloatArray) -> tuple[FloatArray, float]:
    """Its forward, left and up axes as rows, and its metres a unit."""
    known = positions[np.isfinite(positions).all(axis=2)]
    if not len(known):
        return np.eye(3), 1.0
    scale = _metres_a_unit(positions, known)
    is_y_high, is_z_high = _are_high(scale * known)
    gaps = np.nan_to_num(np.abs(positions[:, 0] - positions[:, -1])).mean(axis=0)  # two hands are about level
    is_flat = known[:, 1].any() and not known[:, 2].any()
    is_y_up = is_flat or (is_y_high if is_y_high != is_z_high else gaps[1] < gaps[2])
    return Y_UP if is_y_up else np.eye(3), scale


def _metres_a_unit(positions: FloatArray, known: FloatArray) -> float:
    """A body may be far from the origin, so the size of the numbers is the last thing to go by."""
    gaps = np.linalg.norm(positions[:, 0] - positions[:, -1], axis=1)
    if (gaps > 0).any():
        return next(scale for widest, scale in UNITS_BY_GAP.items() if np.nanmedian(gaps) <= widest)
    if len(fitting := [scale for scale in UNITS_BY_SIZE.values() if any(_are_high(scale * known))]) == 1:
        return fitting[0]
    return next(scale for largest, scale in UNITS_BY_SIZE.items() if np.percentile(np.abs(known), 95) <= largest)


def _are_high(places: FloatArray) -> list[bool]:
    """Whether y, and z, are at the height of a person."""
    return [HEIGHTS[0] < height < HEIGHTS[1] for height in np.median(places[:, 1:], axis=0)]
