"""A scene as robot_state_publisher, or an avatar, would publish it."""

from collections import defaultdict
from io import StringIO

import numpy as np
import yourdfpy
from scenes import T0
from scipy.spatial.transform import Rotation
from traffic import header, sent

from evaluator_ros.messages.transforms import POSE, TRANSFORMS

TIMES_A_SECOND = 50


def numbers(matrices, place, turn):
    """Of many at once, since each call to scipy is slow."""
    matrices = np.reshape(matrices, (-1, 4, 4))
    quaternions = Rotation.from_matrix(matrices[:, :3, :3]).as_quat(canonical=True)
    return [
        {place: dict(zip("xyz", position, strict=True)), turn: dict(zip("xyzw", quaternion, strict=True))}
        for position, quaternion in zip(matrices[:, :3, 3], quaternions, strict=True)
    ]


def transforms(time, *edges, topic="/tf"):
    """Each edge is a parent, a child and the matrix between them."""
    placed = numbers([matrix for _, _, matrix in edges], "translation", "rotation")
    fields = (
        {"header": header(T0 + time) | {"frame_id": parent}, "child_frame_id": child, "transform": transform}
        for (parent, child, _), transform in zip(edges, placed, strict=True)
    )
    return sent(T0 + time, topic, TRANSFORMS, transforms=fields)


def posed(scene):
    """yourdfpy's robot at each time."""
    robot, times = (
        yourdfpy.URDF.load(StringIO(scene.urdf), load_meshes=False),
        np.arange(0, scene.seconds, 1 / TIMES_A_SECOND),
    )
    for time, positions in zip(times, scene.positions(times), strict=True):
        robot.update_cfg(dict(zip(scene.names, positions, strict=True)))
        yield time, robot


def as_tf(scene, suffix=""):
    """Its base drives in circles."""
    traffic = []
    for time, robot in posed(scene):
        edges, driven = defaultdict(list), np.eye(4)
        for joint in robot.robot.joints:
            edge = joint.parent + suffix, joint.child + suffix, robot.get_transform(joint.child, joint.parent)
            edges[joint.type == "fixed"].append(edge)
        driven[:3, :3], driven[0, 3] = Rotation.from_euler("z", 2 + time).as_matrix(), 30 + time
        traffic += [
            transforms(time, ("map", "odom", np.eye(4)), ("odom", robot.base_link + suffix, driven)),
            transforms(time, *edges[False]),
        ]
        traffic += [transforms(time, *edges[True], topic="/tf_static")] * (not time)
    return traffic


def as_poses(scene, frame="torso"):
    return [
        sent(
            T0 + time,
            f"/poses/{point}",
            POSE,
            header=header(T0 + time) | {"frame_id": frame},
            pose=numbers(robot.get_transform(link, "torso"), "position", "orientation")[0],
        )
        for time, robot in posed(scene)
        for point, link in (("left_hand", "l_wrist"), ("right_hand", "r_wrist"))
    ]
