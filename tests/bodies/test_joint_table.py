import numpy as np
import pytest
from numpy.testing import assert_allclose
from puppet import TWO_ARMS, arm, as_text, urdf

from evaluator_ros.body.urdf import parse_urdf
from evaluator_ros.errors import InputError
from evaluator_ros.files.joint_table import read_joint_table

TIMES = np.arange(50) / 25
ELBOW = -1 + 0.5 * np.sin(4 * TIMES)
LEFT_HAND = np.column_stack([-0.3 * np.sin(ELBOW), np.full(50, 0.2), -0.1 - 0.3 * np.cos(ELBOW)])


def table(columns):
    rows = np.column_stack([TIMES, *columns.values()])
    return as_text([["time", *columns], *([f"{value:.7f}" for value in row] for row in rows)])


@pytest.fixture
def hands(read, tmp_path):
    def hands(columns, robot=TWO_ARMS):
        (tmp_path / "robot.urdf").write_text(robot)
        return read("joints.csv", table(columns), urdf=tmp_path / "robot.urdf").points

    return hands


@pytest.mark.parametrize(
    "columns",
    [
        {"left_elbow": ELBOW},
        {"LEFT ELBOW": ELBOW},
        {"left_elbow_joint": ELBOW},
        {"left_elbow": ELBOW % (2 * np.pi)},
        {"left_elbow": np.degrees(ELBOW)},
        {"left_elbow (deg)": np.degrees(ELBOW)},
        {"/joint_states/left_elbow/position": ELBOW, "/joint_states/left_elbow/velocity": TIMES},
        {"left_elbow": ELBOW, "wheel": 100 * TIMES, "waist": TIMES, "base.x": TIMES, "base.y": TIMES, "base.z": TIMES},
    ],
    ids=range(8),
)
def test_listed_joints_move_and_the_others_rest(hands, columns):
    points = hands(columns)
    assert_allclose(points[:, 0], LEFT_HAND, atol=1e-5)
    assert_allclose(points[:, 1], np.tile([0, -0.2, -0.4], (50, 1)), atol=1e-6)


def test_a_geared_joint_follows_one_that_wraps(hands):
    mimic = '<mimic joint="left_shoulder" multiplier="0.5"/><parent link="left_upper"/>'
    robot = urdf(arm("left", 0.2, kind="continuous")).replace('<parent link="left_upper"/>', mimic)
    angles = 3 * TIMES
    wrapped = (angles + np.pi) % (2 * np.pi) - np.pi
    assert_allclose(hands({"left_shoulder": wrapped}, robot), hands({"left_shoulder": angles}, robot), atol=1e-5)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"waist": TIMES, "left_spin": TIMES}, "no column moves left_hand, right_hand.*left_elbow"),
        ({"left_elbow": ELBOW, "right_shouldr": ELBOW}, "Rename the column to right_shoulder"),
        ({"left_elbow": ELBOW, "Left_Elbow": ELBOW}, "two columns hold the joint left_elbow"),
        ({"left_elbow": 2048 * ELBOW}, "neither radians nor degrees"),
        ({"left_elbow": 3 * ELBOW}, r"State the unit"),
        ({"left_elbow": ELBOW * np.nan, "right_elbow": ELBOW * np.nan}, "column that is empty"),
    ],
    ids=range(6),
)
def test_what_could_be_misread_is_refused(hands, columns, message):
    with pytest.raises(InputError, match=message):
        hands(columns)


def test_slides_are_metres_unless_they_say_otherwise(hands):
    robot = urdf(arm("left", 0.2, kind="prismatic"))
    assert_allclose(hands({"left_elbow [mm]": 100 * TIMES}, robot)[:, 0, 1], 0.2 + TIMES / 10, atol=1e-6)
    with pytest.raises(InputError, match=r"left_elbow \(mm\)"):
        hands({"left_elbow": 100 * TIMES}, robot)


@pytest.mark.parametrize("scale", [1, 180 / np.pi])
def test_a_table_for_playing_is_in_radians_with_or_without_its_robot(tmp_path, scale):
    path = tmp_path / "joints.csv"
    path.write_text(table({"left_elbow": ELBOW * scale, "waist": ELBOW * scale, "wheel": 20 * TIMES * scale}))
    alone, on_robot = read_joint_table(path), read_joint_table(path, robot=parse_urdf(TWO_ARMS))
    assert alone.names == ("left_elbow", "waist", "wheel")
    assert_allclose(alone.positions, np.column_stack([ELBOW, ELBOW, 20 * TIMES]), atol=1e-5)
    assert on_robot.names == ("left_elbow", "waist", "left_shoulder", "right_shoulder", "right_elbow")
    assert_allclose(on_robot.positions, np.column_stack([ELBOW, ELBOW, np.zeros((50, 3))]), atol=1e-5)
