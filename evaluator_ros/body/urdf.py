"""Reads the kinematics of a URDF. Meshes, inertia and everything else are ignored."""

import math
from collections.abc import Sequence
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from evaluator_ros.body.chain import Joint, placement
from evaluator_ros.body.robot import Attachment, Drive, Robot, build_robot
from evaluator_ros.core.signals.motion import HANDS
from evaluator_ros.errors import InputError

MAX_CHARACTERS = 8_000_000
MAX_TAGS = 200_000
MAX_JOINTS = 4096
MAX_MIMIC_DEPTH = 16
MAX_NUMBER = 1e6  # for lengths, angles and mimic factors, so that their products stay finite
MOVING = ("revolute", "continuous", "prismatic")
UNDRIVEN = ("fixed", "floating", "planar")  # the last two get their pose from tf, never from joint states


def parse_urdf(text: str, points: Sequence[str] = HANDS, links: Sequence[str] = ()) -> Robot:
    """The robot with those of `points` that it has. `links` names its hands, or its head if only that is wanted."""
    joints = _joint_elements(text)
    tree: dict[str, Attachment] = {}
    drives = {}
    for name, element in joints.items():
        child = _link(element, "child")
        if child in tree:
            raise InputError(f"the link {child} is the child of two joints, but a URDF must be a tree.")
        tree[child] = _attachment(name, joints)
        if source := tree[child].source:
            drives[source] = _drive(joints[source])
    return build_robot(tree, drives, points, links)


def _joint_elements(text: str) -> dict[str, Element]:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the URDF is longer than the limit of {MAX_CHARACTERS:,} characters.")
    if text.count("<") > MAX_TAGS:
        raise InputError(f"the URDF has more than the limit of {MAX_TAGS:,} tags.")
    try:
        robot = ElementTree.fromstring(text.lstrip("\ufeff \t\r\n"))
    except DefusedXmlException:
        raise InputError("the URDF defines XML entities, which are not allowed. Write their values out.") from None
    except (ParseError, ValueError) as error:
        raise InputError(f"the URDF is not valid XML: {error}.") from None
    if robot.tag != "robot":
        raise InputError(f"this is no URDF: it begins with <{robot.tag[:60]}> instead of <robot>.")
    if any("xacro}" in child.tag for child in robot):
        raise InputError("this is a xacro file. Turn it into a URDF first: xacro FILE > robot.urdf")
    elements = robot.findall("joint")
    if not 0 < len(elements) <= MAX_JOINTS:
        raise InputError(f"the URDF has {len(elements):,} joints; it must have 1 to {MAX_JOINTS:,}.")
    joints: dict[str, Element] = {}
    for element in elements:
        name = element.get("name", "")
        if not name or name in joints:
            raise InputError(f"two joints are named {name}." if name else "a joint has no name.")
        if element.get("type") not in MOVING + UNDRIVEN:
            raise InputError(f"the joint {name} has the unknown type {element.get('type')}.")
        joints[name] = element
    return joints


def _attachment(name: str, joints: dict[str, Element]) -> Attachment:
    element = joints[name]
    parent = _link(element, "parent")
    origin = placement(_numbers(element, "origin", "xyz", "0 0 0"), _numbers(element, "origin", "rpy", "0 0 0"))
    if element.get("type") in UNDRIVEN:
        return Attachment(parent, Joint(origin=origin))
    x, y, z = _numbers(element, "axis", "xyz", "1 0 0")
    length = math.hypot(x, y, z)
    if length < 1e-9:  # exporters leave these on frames that never move
        return Attachment(parent, Joint(origin=origin))
    source, gain, bias = _follow_mimics(name, joints)
    axis = (x / length, y / length, z / length)
    joint = Joint("slide" if element.get("type") == "prismatic" else "turn", origin, axis, gain=gain, bias=bias)
    return Attachment(parent, joint, source)


def _follow_mimics(name: str, joints: dict[str, Element]) -> tuple[str, float, float]:
    """The joint that drives this one, with the gain and bias from its position to this one's."""
    source, gain, bias = name, 1.0, 0.0
    for _ in range(MAX_MIMIC_DEPTH):
        mimic = joints[source].find("mimic")
        # Trimmed URDFs keep mimics of joints that were removed or fixed. Those joints answer for themselves.
        leader = joints.get(mimic.get("joint", "")) if mimic is not None else None
        if leader is None or leader.get("type") not in MOVING:
            return source, gain, bias
        bias += gain * _numbers(joints[source], "mimic", "offset", "0")[0]
        gain *= _numbers(joints[source], "mimic", "multiplier", "1")[0]
        source = leader.attrib["name"]
    raise InputError(f"the joint {name} mimics itself, or through more than {MAX_MIMIC_DEPTH} others.")


def _drive(element: Element) -> Drive:
    angular = element.get("type") != "prismatic"
    (lower,), (upper,) = (_numbers(element, "limit", end, "0", largest=math.inf) for end in ("lower", "upper"))
    return Drive(angular, lower, upper) if lower < upper and element.get("type") != "continuous" else Drive(angular)


def _link(joint: Element, tag: str) -> str:
    element = joint.find(tag)
    if element is None or not element.get("link"):
        raise InputError(f"the joint {joint.get('name')} names no {tag} link.")
    return element.attrib["link"]


def _numbers(joint: Element, tag: str, attribute: str, default: str, largest: float = MAX_NUMBER) -> list[float]:
    element = joint.find(tag)
    text = default if element is None else element.get(attribute) or default
    try:
        numbers = [float(word) for word in text.split()]
    except ValueError:
        numbers = []
    if len(numbers) != len(default.split()) or not all(abs(number) <= largest for number in numbers):
        raise InputError(f'the joint {joint.get("name")} has <{tag} {attribute}="{text[:60]}">, unlike "{default}".')
    return numbers
