import io

import numpy as np
import pytest
import yourdfpy
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from puppet import TWO_ARMS, arm, joint, urdf

from evaluator_ros.body.urdf import parse_urdf
from evaluator_ros.core.signals.motion import HEAD
from evaluator_ros.errors import InputError

NECK = joint("yaw", "chest", "neck", xyz="0 0 0.3", axis="0 0 1") + joint("pitch", "neck", "head")


def at(robot, **positions):
    return robot.points(np.array([[positions.get(name, 0.0) for name in robot.joints]]))[0]


def words(numbers):
    return " ".join(map(str, numbers))


vectors = st.tuples(*[st.integers(-20, 20).map(lambda tenths: tenths / 10)] * 3)
kinds = st.sampled_from(["revolute", "continuous", "prismatic", "fixed", "mimic"])


@given(st.lists(st.tuples(kinds, vectors, vectors.filter(any), vectors), max_size=7))
def test_any_arm_agrees_with_yourdfpy(steps):
    parts = [joint("j0", "chest", "link0")]
    for index, (kind, xyz, axis, rpy) in enumerate(steps, 1):
        more = '<mimic joint="j0" multiplier="-0.5" offset="0.3"/>' * (kind == "mimic")
        kind, axis = kind.replace("mimic", "revolute"), axis / np.linalg.norm(axis)
        parts.append(joint(f"j{index}", f"link{index - 1}", f"link{index}", kind, *map(words, (xyz, axis, rpy)), more))
    text = urdf(*parts, joint("tip", f"link{len(steps)}", "tool0", "fixed", xyz="0.123 0.234 0.345"))
    robot, peer = parse_urdf(text), yourdfpy.URDF.load(io.StringIO(text), load_meshes=False)
    poses = np.random.default_rng(0).uniform(-4, 4, (3, len(peer.actuated_joint_names)))
    for pose in poses:
        positions = dict(zip(peer.actuated_joint_names, pose, strict=True))
        peer.update_cfg(positions)
        assert_allclose(at(robot, **positions)[0], peer.get_transform("tool0", "chest")[:3, 3], atol=1e-9)


@pytest.mark.parametrize("name", ["pepper.urdf", "naoV50.urdf"])
def test_real_robots_agree_with_yourdfpy(shared, name):
    path = shared / "samples/robots" / name
    robot, peer = parse_urdf(path.read_text()), yourdfpy.URDF.load(path, load_meshes=False)
    assert robot.links == ("l_wrist", "r_wrist")
    positions = {name: np.sin(index) for index, name in enumerate(peer.actuated_joint_names)}
    peer.update_cfg(positions)
    assert_allclose(
        at(robot, **positions), [peer.get_transform(link, "torso")[:3, 3] for link in robot.links], atol=1e-9
    )


def test_only_joints_that_move_a_hand_on_the_body_are_needed():
    robot = parse_urdf(urdf(arm("left", 0.2), arm("right", -0.2, kind="prismatic"), NECK))
    assert robot.joints == ("left_shoulder", "left_elbow", "right_shoulder", "right_elbow")
    assert robot.wraps.tolist() == [True, True, False, False]
    assert_allclose(at(robot, left_elbow=-np.pi / 2, right_elbow=0.1), [[0.3, 0.2, -0.1], [0, -0.1, -0.4]], atol=1e-12)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("l_wrist", "r_wrist"),  # Pepper, NAO
        ("l_hand", "r_hand"),  # iCub
        ("arm_left_7_link", "arm_right_7_link"),  # Talos, TIAGo++
        ("left_wrist_yaw_link", "right_wrist_yaw_link"),  # G1
        ("l_gripper_palm_link", "r_gripper_palm_link"),  # PR2
    ],
)
def test_hands_are_found_by_name_left_first(left, right):
    assert parse_urdf(urdf(arm("b", -0.2, right), arm("a", 0.2, left))).links == (left, right)


def test_named_hands_are_put_left_first():
    assert parse_urdf(TWO_ARMS, links=["right_lower", "LEFT_lower"]).links == ("left_lower", "right_lower")


def test_one_arm_is_measured_from_its_mount():
    jaws = [joint(side, "arm_7_link", f"gripper_{side}_link", "prismatic") for side in ("left", "right")]
    robot = parse_urdf(urdf(arm("the", 0.2, "arm_7_link"), NECK, *jaws).replace("chest", "torso_lift"))
    assert (robot.links, robot.joints) == (("arm_7_link",), ("the_shoulder", "the_elbow"))


def test_z_is_up_and_y_is_left_however_the_chest_and_the_root_are_turned():
    """As on iCub, whose root faces backwards and whose chest has y up."""
    chest = joint("waist", "root", "chest", rpy=f"{np.pi / 2} 0 0")
    arms = (
        joint(f"{side}_pitch", "chest", f"{side}_arm", xyz=f"0 0.2 {z}", axis="0 0 1")
        + joint(f"{side}_end", f"{side}_arm", f"{side}_hand", "fixed", xyz="-0.1 -0.5 0")
        for side, z in (("l", 0.2), ("r", -0.2))
    )
    robot = parse_urdf(f"<robot>{chest}{''.join(arms)}</robot>")
    assert_allclose(at(robot), [[0.1, 0.2, -0.3], [0.1, -0.2, -0.3]], atol=1e-12)


def test_the_head_point_moves_when_the_head_nods_or_turns():
    robot = parse_urdf(urdf(NECK), HEAD)
    assert robot.joints == ("yaw", "pitch")
    assert_allclose(at(robot, yaw=np.pi / 2), [[0, 0.1, 0.35]], atol=1e-12)
    assert_allclose(at(robot, pitch=np.pi / 2), [[0.05, 0, 0.2]], atol=1e-12)


def test_many_poses_at_once_equal_each_alone():
    robot, poses = parse_urdf(TWO_ARMS), np.random.default_rng(0).normal(size=(5000, 4))
    assert_allclose(robot.points(poses)[-3:], robot.points(poses[-3:]), atol=1e-12)
    assert robot.points(poses[:0]).shape == (0, 2, 3)


@pytest.mark.parametrize(
    ("text", "links", "message"),
    [
        (TWO_ARMS[:-30], (), "not valid XML"),
        ("<sdf/>", (), "no URDF"),
        ('<robot xmlns:xacro="http://www.ros.org/wiki/xacro"><xacro:arm/></robot>', (), "xacro FILE"),
        (urdf(joint("a", "chest", "wheel_a"), joint("b", "chest", "b")), (), "end in wheel_a, b. Set .*hand_links"),
        (TWO_ARMS, ["paw"], "no link is named paw. The links are .*left_hand"),
        (TWO_ARMS, ["left_hand", "left_hand"], "twice"),
        (TWO_ARMS, ["left_upper"], "no joint moves left_upper"),
        (TWO_ARMS.replace("0 0 -0.3", "0 0 ${length}"), (), "left_elbow has <origin xyz="),
        (TWO_ARMS.replace("0 0 -0.3", "0 0 nan"), (), "left_elbow has <origin xyz="),
        (TWO_ARMS.replace("prismatic", "ball"), (), "unknown type ball"),
        (TWO_ARMS.replace('"right_elbow"', '"left_elbow"'), (), "two joints are named left_elbow"),
        (TWO_ARMS.replace('<parent link="world"/>', ""), (), "names no parent"),
        (TWO_ARMS.replace('parent link="world"', 'parent link="left_hand"'), (), "loop"),
        (
            TWO_ARMS.replace('parent link="right_lower"', 'parent link="moon"'),
            ["left_hand", "right_hand"],
            "no joints connect",
        ),
        (urdf(joint("a", "chest", "hand", more='<mimic joint="a"/>')), (), "mimics itself"),
    ],
    ids=range(15),
)
def test_a_broken_urdf_gets_a_message_with_the_cause(text, links, message):
    with pytest.raises(InputError, match=message):
        parse_urdf(text, links=links)
