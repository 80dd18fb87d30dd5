"""A node's two kinds of time: its own clock, which may be simulated, and the steady one."""

from collections.abc import Callable

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.timer import Timer

from evaluator_ros.messages.stamps import NANOSECONDS


def now(node: Node) -> float:
    """Seconds on the node's clock. Simulated time is 0 until /clock comes."""
    return float(node.get_clock().now().nanoseconds / NANOSECONDS)


def steady_timer(node: Node, seconds: float, callback: Callable[[], None]) -> Timer:
    """A timer that runs on while a simulation is paused."""

    def tick() -> None:
        if timer in node.timers:  # the executor may still hold a tick of one that was destroyed
            callback()

    timer = node.create_timer(seconds, tick, clock=Clock(clock_type=ClockType.STEADY_TIME))
    return timer
