"""What a user may have to say about a bag, on the command line or in Python. Light enough for `--help`."""

import argparse
from dataclasses import dataclass, fields


@dataclass(frozen=True)
class BagOptions:
    """The node's parameters of the same names, and the topics to read. Whatever is not given is found in the bag."""

    sample_rate: int = 0
    sample_format: str = ""
    channels: int = 0
    audio_delay: float | None = None
    audio_topic: str = ""
    joint_states_topic: str = ""
    description_topic: str = ""
    speaking_topic: str = ""
    score_topic: str = ""


HELP = {
    "sample_rate": ("HZ", "for audio that does not state its own"),
    "sample_format": ("FORMAT", "for PCM bytes that do not state their own (default: S16LE)"),
    "channels": ("N", "for audio that does not state its own (default: 1)"),
    "audio_delay": ("SECONDS", "by which the sound is heard later than its stamps, or than a motion file's start"),
    "audio_topic": ("TOPIC", "the voice, if the bag has several audio topics"),
    "joint_states_topic": ("TOPIC", "the joint states, if it has several"),
    "description_topic": ("TOPIC", "the URDF, if it has several"),
    "speaking_topic": ("TOPIC", "the Bool that is true while the robot speaks, if it is not called speaking"),
    "score_topic": ("TOPIC", "report the scores logged on this topic, and score nothing anew"),
}


def add_bag_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("bags")
    for field in fields(BagOptions):
        metavar, text = HELP[field.name]
        flag = "--" + field.name.replace("_", "-")
        kind = float if field.default is None else type(field.default)
        group.add_argument(flag, type=kind, default=field.default, metavar=metavar, help=text)


def bag_options(options: argparse.Namespace) -> BagOptions:
    return BagOptions(**{field.name: getattr(options, field.name) for field in fields(BagOptions)})
