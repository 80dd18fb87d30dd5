"""Reads the kinematics of a URDF. Of all else, only where each link's mass lies is used."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from xml.etree.ElementTree import Element, TreeBuilder
from xml.sax import ContentHandler, SAXException
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException, sax

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.chain import Joint, Vector, placement, rotation
from evaluator_ros.body.robot import Drive, Robot, build_robot
from evaluator_ros.body.tree import Attachment, Tree
from evaluator_ros.core.signals.motion import HANDS
from evaluator_ros.errors import InputError

MAX_CHARACTERS = 8_000_000
MAX_TAGS = 200_000
MAX_JOINTS = 4096
MAX_MIMIC_DEPTH = 16
MAX_NUMBER = 1e6  # for lengths, angles and mimic factors, so that their products stay finite
MOVING = ("revolute", "continuous", "prismatic")
UNDRIVEN = ("fixed", "floating", "planar")  # the last two get their pose from tf, never from joint states
XACRO = "this is a xacro file. Turn it into a URDF first: xacro FILE > robot.urdf"


def parse_urdf(text: str, points: Sequence[str] = HANDS, links: Sequence[str] = ()) -> Robot:
    """The robot with those of `points` that it has. `links` names its hands, or its head if only that is wanted."""
    root = _parse(text)
    macros = [element for element in root.iter() if element.tag.startswith("xacro:")]
    try:
        robot = build_robot(*_kinematics(root), points, links)
    except InputError as error:
        raise InputError(XACRO) if macros and not links else error from None
    # A macro that was left over does no harm, unless it could be hiding an arm.
    hides = any(element.tag == "xacro:include" or element.find(".//joint") is not None for element in macros)
    if hides and not links and not robot.tracked.keys() >= {*HANDS} & {*points}:
        raise InputError(XACRO)
    return robot


def _kinematics(root: Element) -> tuple[Tree, dict[str, Drive]]:
    joints, links = _joint_elements(root), {link.get("name"): link for link in root.findall("link")}
    tree: dict[str, Attachment] = {}
    drives = {}
    for name, element in joints.items():
        child = _link(element, "child")
        if child in tree:
            raise InputError(f"the link {child} is the child of two joints, but a URDF must be a tree.")
        tree[child] = replace(_attachment(name, joints), centre=_centre(links.get(child)))
        if source := tree[child].source:
            drives[source] = _drive(joints[source])
    return Tree(tree), drives


class _Elements(ContentHandler):
    """Unlike ElementTree's parser, and like ROS's, this does not mind a prefix that no namespace declares."""

    def __init__(self) -> None:
        self.builder = TreeBuilder()

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        self.builder.start(name, dict(attrs))

    def endElement(self, name: str) -> None:
        self.builder.end(name)


def _parse(text: str) -> Element:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"the URDF is longer than the limit of {MAX_CHARACTERS:,} characters.")
    if text.count("<") > MAX_TAGS:
        raise InputError(f"the URDF has more than the limit of {MAX_TAGS:,} tags.")
    parser, elements = sax.make_parser(), _Elements()
    parser.setContentHandler(elements)
    try:
        parser.feed(text.lstrip("\ufeff \t\r\n"))
        parser.close()
    except DefusedXmlException:
        raise InputError("the URDF defines XML entities, which are not allowed. Write their values out.") from None
    except (SAXException, ValueError) as error:
        raise InputError(f"the URDF is not valid XML: {error}.") from None
    if (robot := elements.builder.close()).tag != "robot":
        raise InputError(f"this is no URDF: it begins with <{robot.tag[:60]}> instead of <robot>.")
    return robot


def _joint_elements(robot: Element) -> dict[str, Element]:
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
    origin = _origin(element)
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


def _origin(joint: Element) -> FloatArray:
    """Since URDF 1.1, a quaternion may take the place of roll, pitch and yaw."""
    rpy, quaternion = _numbers(joint, "origin", "rpy", "0 0 0"), _numbers(joint, "origin", "quat_xyzw", "0 0 0 1")
    if any(rpy) and any(quaternion[:3]):
        raise InputError(f"the joint {joint.get('name')} has both rpy and quat_xyzw. Keep one.")
    return placement(_numbers(joint, "origin", "xyz", "0 0 0"), rpy) @ rotation(quaternion)


def _centre(link: Element | None) -> Vector:
    x = y = z = 0.0
    with suppress(InputError):  # it is only a hint
        x, y, z = (x, y, z) if link is None else _numbers(link, "inertial/origin", "xyz", "0 0 0")
    return x, y, z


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
