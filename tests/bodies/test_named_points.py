"""Every kind of body gives the same named points."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from puppet import TWO_ARMS, Puppet, arm, as_text, joint, urdf

from evaluator_ros.body.urdf import parse_urdf
from evaluator_ros.core.signals.motion import BODY, EARS, HANDS, POINTS
from evaluator_ros.errors import InputError
from evaluator_ros.files.motion import read_urdf

NECK = joint("yaw", "chest", "neck", xyz="0 0 0.3", axis="0 0 1") + joint("pitch", "neck", "head")
ROBOT = parse_urdf(urdf(arm("left", 0.2), arm("right", -0.2), NECK), POINTS)


def at(robot, **positions):
    places = robot.points(np.array([[positions.get(name, 0.0) for name in robot.joints]]))[0]
    return dict(zip(robot.tracked, places, strict=True))


def head_axes(points):
    """Forward and left."""
    left, right = (points[ear] for ear in EARS)
    axes = np.stack([points["head"] - (left + right) / 2, left - right], axis=-2)
    return axes / np.linalg.norm(axes, axis=-1, keepdims=True)


def test_a_robot_has_every_point_in_one_frame():
    points = at(ROBOT, left_shoulder=-np.pi / 2, yaw=np.pi / 2)
    assert tuple(points) == POINTS
    left_arm = [points[f"left_{name}"] for name in ("shoulder", "elbow", "hand")]
    assert_allclose(left_arm, [[0, 0.2, 0.2], [0.3, 0.2, 0.2], [0.6, 0.2, 0.2]], atol=1e-12)
    assert_allclose(points["head"], [0, 0.1, 0.35], atol=1e-12)
    assert_allclose(head_axes(points), [[0, 1, 0], [-1, 0, 0]], atol=1e-12)


def test_an_unknown_joint_loses_only_what_it_moves():
    points = at(ROBOT, left_elbow=np.nan, pitch=np.nan)
    assert {name for name, place in points.items() if np.isnan(place).any()} >= {"left_hand", "head"}
    assert np.isfinite([points[name] for name in ("right_hand", "right_elbow", "left_shoulder")]).all()


def test_a_part_that_a_robot_lacks_is_left_out():
    assert "head" not in parse_urdf(TWO_ARMS, POINTS).tracked
    assert tuple(parse_urdf(urdf(NECK), POINTS).tracked) == ("head", *EARS)
    assert parse_urdf(urdf(arm("left", 0.2)), HANDS).tracked == {"left_hand": "left_hand"}


def test_the_head_alone_never_passes_for_a_body_whose_hands_were_missed(read):
    assert parse_urdf(urdf(arm("left", 0.2, "left_paw"), NECK), BODY).links == ("left_paw", "head")
    with pytest.raises(InputError, match="cannot tell the hands"):
        read("a.bvh", Puppet().bvh().replace("Hand", "Paw"), points=BODY)


@pytest.mark.parametrize(("column", "points"), [("left_elbow", HANDS), ("pitch", ("head",))])
def test_a_part_with_no_joint_in_the_table_is_absent(read, tmp_path, column, points):
    (tmp_path / "a.urdf").write_text(urdf(arm("left", 0.2), arm("right", -0.2), NECK))
    motion = read("a.csv", f"time,{column}\n0,0\n0.1,0.2\n0.2,0.3\n", urdf=tmp_path / "a.urdf", points=BODY)
    assert tuple(motion.tracked) == points


def test_peppers_points(shared):
    tracked = read_urdf(shared / "samples/robots/pepper.urdf", POINTS).tracked
    assert [tracked[name] for name in ("left_shoulder", "left_elbow", "left_hand", "head")] == [
        *("LShoulder", "LElbow", "l_wrist", "Head")
    ]


def test_a_rig_and_its_table_agree_but_only_the_rig_has_a_rotation(read):
    puppet = Puppet()
    rig, table = read("a.bvh", puppet.bvh(), points=POINTS), read("a.csv", as_text(puppet.rows()), points=POINTS)
    assert set(rig.paths) - set(table.paths) == set(EARS)
    assert (table.tracked["left_elbow"], table.tracked["head"]) == ("LeftForeArm", "Head")
    for name in set(table.paths) - {"head"}:
        assert_allclose(rig.paths[name], table.paths[name], atol=1e-4)
    assert_allclose(head_axes(rig.paths).mean(axis=0), np.eye(3)[:2], atol=0.05)


@pytest.mark.parametrize("lost", ["LeftHand", "Head"])
def test_an_empty_column_loses_its_own_point(read, lost):
    header, *rows = Puppet().rows()
    rows = [
        ["" if name.startswith(f"{lost}.") else cell for name, cell in zip(header, row, strict=True)] for row in rows
    ]
    motion = read("a.csv", as_text([header, *rows]), points=POINTS)
    assert lost not in motion.tracked.values()
    assert_allclose(motion.paths["right_hand"], Puppet().expected[:, 1], atol=1e-4)
