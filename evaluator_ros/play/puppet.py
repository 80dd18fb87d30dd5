"""A stand-in robot for motion that has positions but no joint angles, such as BVH.

Each tracked point hangs from the body by three sliding joints, whose positions are its x, y and z in metres.
"""

from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.files.joint_table import JointTable

AXES = {"x": "1 0 0", "y": "0 1 0", "z": "0 0 1"}
LIMITS = {"lower": "-10", "upper": "10", "effort": "0", "velocity": "0"}  # a URDF must state them


def make_puppet(motion: Motion) -> tuple[str, JointTable]:
    """The puppet's URDF, and the joint positions that give it this motion."""
    robot = Element("robot", name="puppet")
    SubElement(robot, "link", name="body")
    for tip in motion.paths:
        links = ["body", f"{tip}_carriage_x", f"{tip}_carriage_y", tip]
        for axis, parent, child in zip(AXES, links, links[1:], strict=False):
            SubElement(robot, "link", name=child)
            joint = SubElement(robot, "joint", name=f"{tip}_{axis}", type="prismatic")
            SubElement(joint, "parent", link=parent)
            SubElement(joint, "child", link=child)
            SubElement(joint, "axis", xyz=AXES[axis])
            SubElement(joint, "limit", LIMITS)
    names = tuple(joint.attrib["name"] for joint in robot.iter("joint"))
    return tostring(robot, "unicode"), JointTable(motion.times, names, np.hstack(list(motion.paths.values())))
