"""The same motion, as other programs lay it out."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from puppet import TWO_ARMS, Puppet

from evaluator_ros.errors import InputError
from evaluator_ros.files.motion import read_motion

PUPPET = Puppet()
PLACES = PUPPET.positions()
JOINTS = ("left_shoulder", "left_elbow", "right_shoulder", "right_elbow")
WRISTS = ",".join(["time", *(f"{side}_wrist.{axis}" for side in ("left", "right") for axis in "xyz")])
ANGLES = np.sin(np.arange(30)[:, None] / 5 + np.arange(4)).round(4)


def rows(*columns):
    return "".join(",".join(map(str, row)) + "\n" for row in np.column_stack(columns))


def table(places, spelling="{joint}.{axis}", axes="xyz", start=0.0):
    names = [spelling.format(joint=joint, axis=axis) for joint in places for axis in axes]
    return ",".join(["time", *names]) + "\n" + rows(PUPPET.times + start, *places.values())


def motive():
    """Each bone has a rotation before its position."""
    above = [
        [f"Skeleton:{joint}" for joint in PLACES for _ in range(7)],
        (["Rotation"] * 4 + ["Position"] * 3) * len(PLACES),
    ]
    header = "".join(f",,{','.join(row)}\n" for row in above) + "Frame,Time (Seconds)" + ",X,Y,Z,W,X,Y,Z" * len(PLACES)
    bones = [np.column_stack([np.ones((45, 4)), place]) for place in PLACES.values()]
    return f"Format Version,1.23,Take Name,a\n\n{header}\n{rows(np.arange(45), PUPPET.times, *bones)}"


def vicon():
    """Each name stands once, above its X."""
    header = "".join(f",Anna:{joint},," for joint in PLACES) + "\ntime" + ",X,Y,Z" * len(PLACES)
    return f"Trajectories\n{header}\ns{',m' * 3 * len(PLACES)}\n{rows(PUPPET.times, *PLACES.values())}"


LAYOUTS = {
    "axis first": table(PLACES, "{axis}_{joint}").upper(),
    "a rig called X Bot": table(PLACES, "X_Bot:{joint}.{axis}"),
    "Motive": motive(),
    "Vicon": vicon(),
    "a repeated column that is not used": table(PLACES | {"Eye": PLACES["Head"], "eye": PLACES["Head"]}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_positions(read, layout):
    assert_allclose(read("a.csv", LAYOUTS[layout]).points, PUPPET.expected, atol=1e-4)


@pytest.mark.parametrize("rename", [("Arm", "Arm01"), ("Hand", "Hand.001")])
def test_numbered_bones(read, rename):
    text = PUPPET.bvh().replace("Shoulder", "Collar").replace(*rename)
    assert_allclose(read("a.bvh", text).points, PUPPET.expected, atol=1e-4)


@pytest.mark.parametrize("up", [1, -1])
def test_a_flat_table_without_elbows_knows_which_way_is_up(read, up):
    flat = {name: PLACES[name][:, :2] * [1, up] for name in ("LeftArm", "RightArm", "LeftHand", "RightHand")}
    assert_allclose(read("a.csv", table(flat, axes="xy")).points[..., 2], PUPPET.expected[..., 2], atol=1e-4)


def test_angles_in_columns_named_like_positions_are_refused(read):
    random = np.random.default_rng(0)
    angles = {
        name: 20 * np.sin(np.outer(PUPPET.times, random.uniform(2, 6, 3)) + random.normal(size=3)) for name in PLACES
    }
    with pytest.raises(InputError, match="bones change length"):
        read("a.csv", table(angles))


@pytest.mark.parametrize(("start", "noted"), [(0, False), (0.04, False), (1, True), (1.7e9, False)])
def test_a_time_that_starts_late_gets_a_note(read, start, noted):
    assert ["--audio-delay -1." in note for note in read("a.csv", table(PLACES, start=start)).notes] == [True] * noted


@pytest.mark.parametrize(
    "axes", [[[-1, 0, 0], [0, 1, 0], [0, 0, 1]], [[0, 0, 100], [-100, 0, 0], [0, 100, 0]]], ids=["Unity", "Unreal"]
)
def test_left_handed_axes(read, axes):
    mirrored = {name: place @ np.transpose(axes) for name, place in PLACES.items()}
    assert_allclose(read("a.csv", table(mirrored)).points, PUPPET.expected, atol=1e-4)


@pytest.mark.parametrize(
    "axes",
    [
        np.eye(3),
        [[0, 100, 0], [0, 0, 100], [100, 0, 0]],
        [[0, -1, 0], [0, 0, 1], [1, 0, 0]],
        [[0, 1, 0], [-1, 0, 0], [0, 0, 1]],
    ],
    ids=["ROS", "y up, in centimetres", "Unity", "turned"],
)
def test_wrists_alone(read, axes):
    hands = np.array([[0.3, 0.2, 1.1], [0.3, -0.2, 1.1]]) + 0.1 * np.sin(5 * PUPPET.times)[:, None, None] * [1, 0, 0.5]
    wrists = dict(zip(("LeftWrist", "RightWrist"), (hands @ np.transpose(axes)).swapaxes(0, 1), strict=True))
    motion = read("a.csv", table(wrists))
    assert_allclose(motion.points, hands, atol=1e-4)
    assert "only steady travel was removed" in motion.notes[0]


def test_walking_is_gone_from_the_points_that_play_and_compare_get(read):
    times = np.arange(0, 300, 1 / 30)  # more than one block
    hands = np.array([[0.3, 0.2, 1.1], [0.3, -0.2, 1.1]]) + np.outer(times, [0.5, 0.4, 0])[:, None]
    hands[..., 2] += 0.1 * np.sin(5 * times)[:, None]
    points = read("a.csv", f"{WRISTS}\n{rows(times, hands.reshape(-1, 6))}").points
    assert np.ptp(points[times > 2, :, :2], axis=0).max() < 0.02
    assert_allclose(points[..., 2], hands[..., 2], atol=1e-4)


@pytest.mark.parametrize("units_a_metre", [1, 100, 1000])
def test_wrists_far_from_the_origin_keep_their_size(read, units_a_metre):
    times = np.arange(90) / 30
    hands = np.array([[40.3, 0.2, 1.1], [40.3, -0.2, 1.1]]) + 0.1 * np.sin(5 * times)[:, None, None] * [0, 0, 1]
    points = read("a.csv", f"{WRISTS}\n{rows(times, units_a_metre * hands.reshape(-1, 6))}").points
    assert_allclose(points - points[0], hands - hands[0], atol=1e-4)


@pytest.mark.filterwarnings("error")
def test_an_infinite_wrist_is_a_lost_one(read):
    hands = np.tile([0.3, 0.2, 1.1, 0.3, -0.2, 1.1], (30, 1))
    hands[10, [0, 3]] = np.inf
    points = read("a.csv", f"{WRISTS}\n{rows(np.arange(30) / 30, hands)}").points
    assert np.flatnonzero(np.isnan(points).any(axis=(1, 2))).tolist() == [10]


@pytest.mark.filterwarnings("error")
def test_so_is_an_infinite_angle_of_the_head(read):
    angles = np.zeros((30, 3)) + 0.1 * np.sin(np.arange(30))[:, None]
    angles[10, 1] = np.inf
    nose = read("a.csv", f"time,roll,pitch,yaw\n{rows(np.arange(30) / 30, angles)}", points=["head"]).paths["head"]
    assert np.flatnonzero(np.isnan(nose).any(axis=1)).tolist() == [10]
    assert np.ptp(nose[:10, 2]) > 0.01  # it was not taken for degrees


NOD = 0.4 * np.sin(5 * PUPPET.times)
FLAT, HALF = 0 * NOD, NOD / 2
HEAD_POSES = {
    "x,y,z,qx,qy,qz,qw": (FLAT, FLAT, FLAT, FLAT, np.sin(HALF), FLAT, np.cos(HALF)),
    "Head.pos.x,Head.pos.y,Head.pos.z,Head.rot.w,Head.rot.x,Head.rot.y,Head.rot.z": (
        FLAT,
        FLAT + 1.6,
        FLAT,
        np.cos(HALF),
        np.sin(HALF),
        FLAT,
        FLAT,
    ),
    "roll,pitch,yaw": (FLAT, NOD, FLAT),
    "head_yaw,head_pitch,head_roll": (FLAT, np.degrees(NOD), FLAT),
}


@pytest.mark.parametrize("header", HEAD_POSES)
def test_a_heads_pose_alone(read, header):
    nose = read("a.csv", f"time,{header}\n{rows(PUPPET.times, *HEAD_POSES[header])}", points=["head"]).paths["head"]
    expected = np.column_stack([0.1 * np.cos(NOD) + 0.05 * np.sin(NOD), FLAT, 0.05 * np.cos(NOD) - 0.1 * np.sin(NOD)])
    assert_allclose(nose - nose[0], expected - expected[0], atol=1e-5)


def test_a_heads_pose_may_have_another_column_but_is_not_picked_out_of_a_robots_log(read):
    table = "time,roll,pitch,yaw,{}\n{}".format
    assert read("a.csv", table("confidence", rows(PUPPET.times, *[NOD] * 4)), points=["head"]).paths.keys() == {"head"}
    with pytest.raises(InputError, match="a table of its own"):
        read("b.csv", table("shoulder,elbow,wrist", rows(PUPPET.times, *[NOD] * 6)), points=["head"])


def messages(lead):
    """The arms' publisher takes turns with a gripper's."""
    for step, angles in enumerate(ANGLES):
        yield ",".join(map(str, [*lead(step * 40_000_000), *JOINTS, *angles, *[0.0] * 4]))
        yield ",".join(map(str, [*lead(step * 40_000_000 + 5), "gripper", 0.5]))


ROS1_HEADER = "%time,field.header.seq,field.header.frame_id,field.name0,field.position0"
ECHOES = {
    "rostopic": [ROS1_HEADER, *messages(lambda time: (1_700_000_000 * 10**9 + time, 7, ""))],
    "ros2 topic": list(messages(lambda time: (1_700_000_000 + time // 10**9, time % 10**9, "base"))),
}


@pytest.mark.parametrize("echo", ECHOES)
def test_an_echoed_topic(tmp_path, echo):
    (tmp_path / "a.urdf").write_text(TWO_ARMS)
    (tmp_path / "echo.csv").write_text("\n".join(ECHOES[echo]))
    (tmp_path / "plain.csv").write_text(f"time,{','.join(JOINTS)}\n{rows(np.arange(30) * 0.04, ANGLES)}")
    echoed, plain = (read_motion(tmp_path / name, urdf=tmp_path / "a.urdf") for name in ("echo.csv", "plain.csv"))
    assert_allclose(echoed.times, plain.times, atol=1e-5)
    assert_allclose(echoed.points, plain.points, atol=1e-6)
