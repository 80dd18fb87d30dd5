"""The node's parameters: their descriptions, and their values as people type them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node

from evaluator_ros.errors import InputError
from evaluator_ros.messages.audio_types import AudioFormat
from evaluator_ros.messages.pcm import SAMPLE_FORMATS

# Each parameter's default and description.
PARAMETERS = {
    "model": ("default", "The name of a built-in model, or the path of an ONNX file."),
    "urdf": ("", "The path of the robot's URDF. If empty, it is read from the robot_description topic."),
    "hand_links": ("", "The links to track, left first, as a list or joined by commas. If empty, they are found."),
    "sample_rate": (0, "Hz, for audio that does not state its own. It is never guessed."),
    "sample_format": ("S16LE", f"For PCM bytes that do not state their own: {', '.join(SAMPLE_FORMATS)}."),
    "channels": (1, "For audio that does not state its own number of channels."),
    "audio_delay": (0.0, "Seconds from a chunk's stamp or arrival until the loudspeaker plays it."),
    "autostart": (True, "Configure and activate at start-up. Set it to false under a lifecycle manager."),
}


@dataclass(frozen=True)
class Settings:
    model: str
    urdf: Path | None
    hand_links: tuple[str, ...]
    audio_format: AudioFormat
    audio_delay: float
    autostart: bool


def declare_parameters(node: Node) -> None:
    for name, (default, description) in PARAMETERS.items():
        # Any type is let in, so that `audio_delay:=1` is not refused for lack of a decimal point.
        node.declare_parameter(name, default, ParameterDescriptor(description=description, dynamic_typing=True))


def read_settings(node: Node, changes: Mapping[str, Any]) -> Settings:
    """The node's parameters as they would be after `changes`."""
    values = {name: node.get_parameter(name).value for name in PARAMETERS} | dict(changes)
    links = values["hand_links"] or []
    links = links if isinstance(links, list) else str(links).strip("[]").split(",")
    if not isinstance(values["autostart"], bool):
        raise InputError(f"autostart must be true or false, not {values['autostart']!r}")
    rate, channels = _whole_number(values, "sample_rate"), _whole_number(values, "channels")
    return Settings(
        model=str(values["model"] or "default"),
        urdf=Path(str(values["urdf"])).expanduser() if values["urdf"] else None,
        hand_links=tuple(name for link in links if (name := str(link).strip())),
        audio_format=AudioFormat(rate, str(values["sample_format"]), channels),
        audio_delay=_number(values, "audio_delay"),
        autostart=values["autostart"],
    )


def _number(values: Mapping[str, Any], name: str) -> float:
    try:
        return float(values[name])
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a number, not {values[name]!r}") from None


def _whole_number(values: Mapping[str, Any], name: str) -> int:
    if not _number(values, name).is_integer():
        raise InputError(f"{name} must be a whole number, not {values[name]!r}")
    return int(_number(values, name))
