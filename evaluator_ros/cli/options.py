"""Options that several commands share."""

import argparse
from pathlib import Path

MODEL_HELP = "default, open, head, thesis, or an ONNX file"


def add_model_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="default", metavar="NAME|FILE", help=MODEL_HELP)


def add_motion_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading motion")
    group.add_argument("--urdf", type=Path, metavar="FILE", help="the robot, for joint angles")
    group.add_argument("--fps", type=float, metavar="N", help="frames a second, where the file's are missing or wrong")
    group.add_argument("--links", nargs="+", default=[], metavar="NAME", help="the hands, if their names are unusual")


def add_person_argument(parser: argparse.ArgumentParser) -> None:
    text = "whom to follow in a video, counted from the left (default: whoever is seen most)"
    parser.add_argument("--person", type=positive_integer, default=0, metavar="N", help=text)


def add_force_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace files that are not earlier outputs, but no input")


def add_seed_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=natural_number, default=0, help="the same seed gives the same result")


def positive_integer(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def natural_number(text: str) -> int:
    return 0 if text == "0" else positive_integer(text)
