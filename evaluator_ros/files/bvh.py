"""Reads BVH: a tree of bones, then a row of channel values a frame."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TextIO

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.chain import AXES, Joint, placement
from evaluator_ros.body.rig import Bone, Rig
from evaluator_ros.body.skeleton import unseen_shoulders
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.errors import InputError
from evaluator_ros.files.bvh_frames import frame_blocks
from evaluator_ros.files.samples import Samples, check_count, even_times
from evaluator_ros.files.table import parse_number
from evaluator_ros.files.text import read_line

MAX_JOINTS = 4096
MAX_DEPTH = 256
MAX_OFFSET = 1e9  # in any unit; keeps positions finite
MAX_HEADER_LINES = 100_000
USUAL_RATES = (24, 30, 60, 90, 120, 250, 240, 24 / 1.001, 30 / 1.001, 60 / 1.001)
CHANNEL = re.compile(r"[xyz](position|rotation|scale)")


@dataclass
class _Node:
    name: str
    parent: str | None
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: dict[str, int] = field(default_factory=dict)  # the column of each, in the file's order


@dataclass
class _Header:
    nodes: dict[str, _Node] = field(default_factory=dict)
    repeated: set[str] = field(default_factory=set)
    columns: int = 0
    frame_time: float = math.nan
    lines: int = 0


def read_bvh(path: Path, points: Sequence[str], fps: float | None, links: Sequence[str]) -> Motion:
    """The rows count, whatever `Frames:` says."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        header = _read_header(file)
        blocks = frame_blocks(file, header.columns)
        first = next(blocks, None)
        if first is None:
            raise InputError("there are no frames after Frame Time.")
        first_pose = first.first().values(range(header.columns))[0]
        rig = Rig({name: _bone(node, first_pose) for name, node in header.nodes.items()}, points, links)
        if not links and (twins := header.repeated.intersection(rig.landmarks.needed)):
            raise InputError(f"several joints are named {min(twins)}. Give each body a file of its own.")
        places = Samples((len(rig.landmarks.tracked), 3))
        for block in chain([first], blocks):
            places.add(rig.points(block.values(rig.columns)))
    if rig.frame is None:
        raise unseen_shoulders(rig.landmarks)
    times = even_times(len(places), _rate(header.frame_time) if fps is None else fps)
    return Motion(times, places.array(), rig.landmarks.tracked)


def _rate(frame_time: float) -> float:
    """A frame time of 0.0333 or 0.033 means 30 fps: taken at its word, an hour would drift by seconds."""
    if not frame_time > 1e-9:
        raise InputError(f"the Frame Time is {frame_time:g}. Give the frame rate with --fps.")
    last_digit = 10.0 ** -max(len(f"{frame_time:.9f}".rstrip("0").partition(".")[2]), 3)
    cut_or_rounded = (rate for rate in USUAL_RATES if -last_digit / 2 <= 1 / rate - frame_time < last_digit)
    return next(cut_or_rounded, 1 / frame_time)


def _read_header(file: TextIO) -> _Header:
    header = _Header()
    open_nodes: list[_Node] = []
    node = None  # named, but its brace is yet to come
    for keyword, rest in _statements(file, header):
        in_end_site = bool(open_nodes) and header.nodes.get(open_nodes[-1].name) is not open_nodes[-1]
        if keyword in ("root", "joint", "end") and not in_end_site:
            node = _Node(rest, open_nodes[-1].name if open_nodes else None)
            if keyword != "end":
                _add_node(header, node)
        elif keyword == "{" and node:
            open_nodes.append(node)
            node = None
            if len(open_nodes) > MAX_DEPTH:
                raise InputError(f"the joints are nested more than {MAX_DEPTH} deep.")
        elif keyword == "}" and open_nodes:
            open_nodes.pop()
        elif keyword == "offset" and open_nodes:
            offset = open_nodes[-1].offset = [parse_number(word, f"line {header.lines}") for word in rest.split()]
            if len(offset) != 3 or not all(abs(length) < MAX_OFFSET for length in offset):
                raise InputError(f"line {header.lines}: an OFFSET needs three numbers.")
        elif keyword == "channels" and open_nodes:
            _add_channels(header, open_nodes[-1], rest.lower().split())
        elif keyword == "frames":
            claimed = parse_number(rest, f"line {header.lines}")
            check_count(int(claimed) if math.isfinite(claimed) else 0)
        elif keyword in ("frame", "frametime") and header.columns and not open_nodes:
            header.frame_time = parse_number(rest.lower().removeprefix("time").lstrip(": \t"), f"line {header.lines}")
            return header
        elif keyword not in ("hierarchy", "motion") and header.nodes:
            raise InputError(f"line {header.lines}: {keyword[:40]!r} is out of place. Check the braces above it.")
    raise InputError("this is no whole BVH file: it needs a HIERARCHY with channels, then MOTION and Frame Time.")


def _statements(file: TextIO, header: _Header) -> Iterator[tuple[str, str]]:
    """The lower-case first word and the rest of each line. A brace is a line of its own, wherever it stands."""
    while line := read_line(file):
        header.lines += 1
        if header.lines > MAX_HEADER_LINES:
            raise InputError(f"there is no Frame Time in the first {MAX_HEADER_LINES:,} lines.")
        for statement in re.split(r"([{}])|(?=\bCHANNELS\s|\bJOINT\s|\bEnd Site)", line):
            if match := re.match(r"\s*([^\s:#][^\s:]*)[\s:]*(.*)", statement or ""):
                yield match[1].lower(), match[2].strip()


def _add_node(header: _Header, node: _Node) -> None:
    if len(header.nodes) == MAX_JOINTS:
        raise InputError(f"the skeleton has more than {MAX_JOINTS:,} joints.")
    while node.name in header.nodes:  # exporters repeat names such as "End"
        header.repeated.add(node.name)
        node.name = f"{node.name} #{len(header.nodes)}"
    header.nodes[node.name] = node


def _add_channels(header: _Header, node: _Node, words: list[str]) -> None:
    names = words[1:]
    distinct = len(set(names)) == len(names) and not node.channels
    if words[:1] != [str(len(names))] or not distinct or not all(map(CHANNEL.fullmatch, names)):
        raise InputError(f"line {header.lines}: expected a count and as many channels, such as 1 Xrotation.")
    node.channels = {name: header.columns + index for index, name in enumerate(names)}
    header.columns += len(names)


def _bone(node: _Node, first_pose: FloatArray) -> Bone:
    slides = {name[0]: column for name, column in node.channels.items() if name.endswith("position")}
    turns = {name[0]: column for name, column in node.channels.items() if name.endswith("rotation")}
    offset = np.array(node.offset)
    # Most exporters write a joint's whole position in its channels, but some only what is added to its OFFSET.
    slid = ["xyz".index(axis) for axis in slides]
    values = first_pose[list(slides.values())]
    with np.errstate(all="ignore"):
        if not np.abs(values).sum() < np.abs(values - offset[slid]).sum():
            offset[slid] = 0
    joints = [Joint("turn", axis=AXES[axis], column=column, gain=math.pi / 180) for axis, column in turns.items()]
    if node.parent is not None:  # where the root stands moves nothing in the body's frame
        joints[:0] = [Joint("slide", axis=AXES[axis], column=column) for axis, column in slides.items()]
        joints.insert(0, Joint(origin=placement(offset)))
    return Bone(node.parent, joints)
