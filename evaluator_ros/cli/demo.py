"""`evaluator demo`: a simulated robot and the real node, as separate processes on loopback."""

import argparse
import os
import sys
import time
from pathlib import Path

from evaluator_ros.cli.dashboard import add_port_argument

INTRODUCTION = """\
A small robot gives the same talk three times, in a synthetic voice, each time until there is a verdict. The evaluator
node judges it live, over ROS 2 topics that stay on this machine. The robot is simulated: it shows the tool at
work, not its accuracy."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dashboard", action="store_true", help="show the scores in a browser too")
    add_port_argument(parser)
    parser.add_argument("--bag", type=Path, help="the new folder to record to (out/demo-DATE-TIME)")


def run(options: argparse.Namespace) -> None:
    from evaluator_ros.bags.writer import write_bag
    from evaluator_ros.demo.cast import running, while_running
    from evaluator_ros.ros.loopback import loopback_environment
    from evaluator_ros.ros.script import scripted_node
    from evaluator_ros.ros.spin import spin

    os.environ.update(loopback_environment())
    # In a namespace of its own, the demo's joints and description cannot reach a robot or simulator that runs here.
    ros_args = ["--ros-args", "-r", f"__ns:=/demo_{os.getpid()}", "-r", "/diagnostics:=diagnostics"]
    commands = {"node": [*ros_args, "--log-level", "error"]}
    if options.dashboard:
        commands["dashboard"] = ["--port", str(options.port), *(["--open"] if sys.stdout.isatty() else []), *ros_args]
    path = options.bag or Path("out", time.strftime("demo-%Y%m%d-%H%M%S"))
    with write_bag(path) as bag, running(commands) as cast:
        from evaluator_ros.demo.acts import make_acts  # while the node starts
        from evaluator_ros.demo.show import Show

        print(INTRODUCTION, flush=True)
        acts = make_acts()
        spin(lambda: scripted_node("demo", lambda node: while_running(cast, Show(node, acts, bag).script())), ros_args)
    print(f"\nThe session is in a bag. For a report on it:\n  evaluator score {path} --report {path}.html")
