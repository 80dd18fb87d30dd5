"""A node whose job is a list of steps, written as a generator that yields whenever it has to wait."""

import time
from collections.abc import Callable, Iterator

import rclpy
from rclpy.node import Node

from evaluator_ros.ros.clocks import steady_timer

Script = Iterator[None]

STEP_SECONDS = 0.01


def scripted_node(name: str, make_script: Callable[[Node], Script]) -> Node:
    """A node for `spin` that resumes its script between its other callbacks, and shuts down at the script's end."""
    node = Node(name)
    script = make_script(node)

    def step() -> None:
        try:
            next(script)
        except StopIteration:
            rclpy.try_shutdown()

    steady_timer(node, STEP_SECONDS, step)
    return node


def pause(seconds: float) -> Script:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        yield
