"""Arms are found by a robot's build, whatever their names."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from puppet import TWO_ARMS, arm, joint, urdf
from scipy.spatial.transform import Rotation

from evaluator_ros.body.urdf import parse_urdf
from evaluator_ros.core.signals.motion import BODY
from evaluator_ros.errors import InputError
from evaluator_ros.files.motion import read_motion, read_urdf


def limb(name, parent, start, bones, kind="revolute"):
    """Links name0, name1 and so on, each a bone beyond the last."""
    parents = [parent, *(f"{name}{number}" for number in range(len(bones)))]
    places = [start, *bones]
    return "".join(joint(f"j{name}{n}", parents[n], f"{name}{n}", kind, xyz) for n, xyz in enumerate(places))


def moved_by(robot, name):
    poses = np.outer([0, 0.3], [each == name for each in robot.joints])
    return np.linalg.norm(np.diff(robot.points(poses), axis=0)[0], axis=1)


@given(st.integers(1, 5), st.integers(0, 4), st.booleans(), st.permutations(range(4)))
def test_two_like_chains_are_the_arms_and_legs_and_fingers_are_not(bones, fingers, legs, order):
    parts = [limb(name, "chest", f"0 {y} 0.4", ["0 0 -0.25"] * bones) for name, y in (("p", -0.2), ("q", 0.2))]
    parts += [limb(name, "base", f"0 {y} -0.1", ["0 0 -0.4"] * 3) * legs for name, y in (("s", -0.1), ("t", 0.1))]
    digits = [
        limb(f"{name}x{n}_", f"{name}{bones}", "0 0 -0.03", ["0 0 -0.02"])
        for name in "pq"
        for n in range(fingers)
        if fingers > 1
    ]
    robot = parse_urdf(urdf(*(parts[at] for at in order), *digits))
    assert robot.tracked == {"left_hand": f"q{bones}", "right_hand": f"p{bones}"}
    assert robot.arms == (bones + 1, bones + 1)


@pytest.mark.parametrize("hand", ["{side}_padded_soft_hand", "{side}_gripper_link", "{side}_wrist_roll_rubber_hand"])
def test_no_name_loses_a_hand(hand):
    robot = parse_urdf(urdf(arm("left", 0.2, hand), arm("right", -0.2, hand)))
    assert_allclose(robot.points(np.zeros((1, 4))), parse_urdf(TWO_ARMS).points(np.zeros((1, 4))), atol=1e-12)


@pytest.mark.parametrize("links", [(), ("left1", "right1")])
@pytest.mark.parametrize(("mass", "tip"), [("", (0, 0.2, -0.2)), ("0.15 0 0", (0.15, 0.2, 0.1))])
def test_an_arm_that_ends_at_its_elbow_is_tracked_out_along_the_forearm(links, mass, tip):
    text = urdf(limb("left", "chest", "0 0.2 0.4", ["0 0 -0.3"]), limb("right", "chest", "0 -0.2 0.4", ["0 0 -0.3"]))
    inertia = f'<link name="left1"><inertial><origin xyz="{mass}"/></inertial></link>'
    robot = parse_urdf(text.replace('<link name="left1"/>', inertia), links=links)
    assert_allclose(robot.points(np.zeros((1, 4)))[0, 0], tip, atol=1e-12)
    assert moved_by(robot, "jleft1")[0] > 0.04


def test_a_joint_that_swings_the_hand_counts_though_it_carries_the_head():
    parts = (
        joint("swing", "chest", "turret", axis="0 0 1"),
        joint("look", "turret", "head", xyz="0 0 0.4", axis="0 0 1"),
    )
    robot = parse_urdf(urdf(*parts, limb("boom", "turret", "0.1 0 0.2", ["0.5 0 0"])), BODY)
    assert robot.links == ("boom1", "head")
    assert moved_by(robot, "swing").round(1).tolist() == [0.3, 0]


def test_a_head_on_a_closed_linkage_names_the_joint_that_nobody_reports(tmp_path):
    rods = [joint(f"motor_{name}", "chest", f"rod_{name}", xyz=f"0 {y} 0") for name, y in (("a", 0.05), ("b", -0.05))]
    (tmp_path / "a.urdf").write_text(urdf(*rods, joint("passive", "rod_b", "head", xyz="0 0.05 0.1")))
    (tmp_path / "a.csv").write_text("time,motor_a,motor_b\n0,0,0\n0.1,0.2,0\n")
    with pytest.raises(InputError, match=r"nothing reports passive.*give the pose of head"):
        read_motion(tmp_path / "a.csv", points=BODY, urdf=tmp_path / "a.urdf")


@pytest.mark.parametrize(
    "stray", ['<gazebo><plug:lens name="a"/></gazebo>', "<xacro:unused/>", '<xacro:include filename="paint.xacro"/>']
)
def test_leftovers_in_a_whole_urdf_do_no_harm(stray):
    assert parse_urdf(TWO_ARMS.replace("</robot>", f"{stray}</robot>")).links == ("left_hand", "right_hand")


def test_a_macro_that_may_hide_an_arm_is_refused():
    with pytest.raises(InputError, match="xacro FILE"):
        parse_urdf(urdf(arm("left", 0.2), f'<xacro:macro name="other">{arm("right", -0.2)}</xacro:macro>'))


@given(st.tuples(*[st.floats(-3, 3)] * 3))
def test_a_quaternion_turns_as_roll_pitch_and_yaw_do(rpy):
    turns = {"rpy": rpy, "quat_xyzw": Rotation.from_euler("xyz", rpy).as_quat()}
    text = urdf(arm("left", 0.2))
    robots = [
        parse_urdf(text.replace('0.2 0.2" rpy="0 0 0"', f'0.2 0.2" {key}="{" ".join(map(str, turn))}"'))
        for key, turn in turns.items()
    ]
    assert_allclose(*(robot.points(np.ones((1, 2))) for robot in robots), atol=1e-9)


@pytest.mark.parametrize(
    ("name", "links", "arms"),
    [
        ("g1_23", ("left_wrist_roll_rubber_hand", "right_wrist_roll_rubber_hand"), (4, 4)),
        ("h1", ("left_elbow_link", "right_elbow_link"), (4, 4)),
        ("poppy", ("l_forearm", "r_forearm", "head"), (4, 4)),
        ("qtrobot", ("LeftHand_link", "RightHand_link", "HeadPitch_link"), (3, 3)),
        ("sawyer", ("right_hand", "head"), (6,)),
        ("fetch", ("wrist_roll_link", "head_tilt_link"), (6,)),
        ("reachy_mini", ("head",), ()),
    ],
)
def test_real_robots(shared, name, links, arms):
    robot = read_urdf(shared / f"samples/robots/{name}.urdf", BODY)
    assert (robot.links, robot.arms, bool(robot.struts)) == (links, arms, name == "reachy_mini")
