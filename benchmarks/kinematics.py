"""Hand positions of real robots beside those of yourdfpy, an independent URDF library, on random poses.

python benchmarks/kinematics.py [URDF or FOLDER]...: TIAGo, Talos, iCub and G1 are in PyPI's example-robot-data.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import yourdfpy
from scipy.spatial.transform import Rotation

from evaluator_ros.files.motion import read_urdf

# Each robot's file, and the link from which its arms branch.
BODIES = {
    "pepper.urdf": "torso",
    "naoV50.urdf": "torso",
    "tiago.urdf": "torso_lift_link",
    "tiago_dual.urdf": "torso_lift_link",
    "talos_full_v2.urdf": "torso_2_link",
    "icub.urdf": "chest",
    "g1_29dof_rev_1_0.urdf": "torso_link",
}
FACING_BACKWARDS = {"icub.urdf"}
POSES = 200


def measure(path):
    # At the wrists themselves: a hand may be tracked further out, where the URDF has no link.
    robot, peer = read_urdf(path, links=read_urdf(path).links), yourdfpy.URDF.load(path, load_meshes=False)
    body, names = BODIES[path.name], peer.actuated_joint_names
    peer.update_cfg(np.zeros(len(names)))
    upright = peer.get_transform(body)[:3, :3]
    if path.name in FACING_BACKWARDS:
        upright = Rotation.from_euler("z", np.pi).as_matrix() @ upright

    poses = np.random.default_rng(0).uniform(-np.pi, np.pi, (POSES, len(names)))
    expected = []
    start = time.process_time()
    for pose in poses:
        peer.update_cfg(pose)
        expected.append([upright @ peer.get_transform(link, body)[:3, 3] for link in robot.links])
    middle = time.process_time()
    points = robot.points(poses[:, [names.index(joint) for joint in robot.joints]])
    ours, theirs = (time.process_time() - middle) / POSES, (middle - start) / POSES
    print(
        f"{path.name:22} {' '.join(robot.links):42} largest error {np.abs(points - expected).max():.0e} m; "
        f"{ours * 1e6:.1f} us a pose, yourdfpy {theirs * 1e6:.0f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", nargs="*", type=Path, default=[Path("../shared/samples/robots")])
    for place in parser.parse_args().places:
        for path in sorted(place.rglob("*.urdf")) if place.is_dir() else [place]:
            if path.name in BODIES:
                measure(path)


if __name__ == "__main__":
    main()
