"""Picks the subcommand, imports it alone, and turns what goes wrong into one clear message."""

import argparse
import gc
import importlib
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from evaluator_ros import __version__
from evaluator_ros.errors import InputError, explain

COMMANDS = {
    "demo": "watch a simulated robot being scored over real ROS 2 topics",
    "node": "run the ROS 2 node",
    "reset": "make a running node start a new session",
    "play": "publish a recording on the node's topics",
    "dashboard": "serve a page that shows the live scores",
    "score": "score a recording, a bag or a list of pairs",
    "check": "pass a recording only if its gestures are in time: a gate for a robot's CI",
    "compare": "rank speech-to-gesture systems on the same speech",
    "poses": "save the poses of a person in a video as a position table",
    "simulate": "make speaking robots whose timing is known",
    "dataset": "build a labelled dataset of matched and mismatched pairs",
    "train": "train a model on a dataset and export it to ONNX",
    "validate": "measure models and their peers on unseen speakers",
    "study": "report how speech and motion features relate in a corpus",
    "signs": "train, run and validate DCNF, which predicts gestural signs from speech",
}

# The extra that brings each optional package.
EXTRAS = {
    **dict.fromkeys(
        ("rclpy", "builtin_interfaces", "diagnostic_msgs", "lifecycle_msgs", "sensor_msgs", "std_srvs"), "ros"
    ),
    "aiohttp": "dashboard",
    **dict.fromkeys(("torch", "onnx"), "train"),
    **dict.fromkeys(("sklearn", "HanTa", "pympi", "tokenizers"), "signs"),
    "transformers": "recogniser",
    **dict.fromkeys(("ufbx", "pygltflib"), "animation"),
    "ai_edge_litert": "video",
    "huggingface_hub": "simulate",
    "distributed": "cluster",
    "pyreaper": "thesis",
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    # Our matrices are small: BLAS threads would only spin, on cores that the robot or other clips need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with _ending_cleanly():
            options = _parse(arguments)
            if argv is None:
                gc.freeze()  # the modules stay until the process ends, so the collector need not go through them again
            return options.run(options) or 0
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails again
        return 141
    except (InputError, OSError) as error:
        message = explain(error)
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        fix = f"the '{EXTRAS[package]}' extra" if package in EXTRAS else "it"
        message = f"this needs {error.name}, which is not installed. Install {fix}: see docs/install.md."
    except KeyboardInterrupt:
        return 130
    print(f"evaluator: {message}", file=sys.stderr)
    return 1


@contextmanager
def _ending_cleanly() -> Iterator[None]:
    """SIGTERM unwinds as Ctrl-C does, so that no worker and no partial output is left behind."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    former = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, former)


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="evaluator", description="Measure how well gestures fit speech.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary)
        if arguments[:1] == [name]:
            command = importlib.import_module(f"evaluator_ros.cli.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser.parse_args(arguments)
