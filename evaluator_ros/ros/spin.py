"""Runs a node as a process's main job."""

import signal
from collections.abc import Callable, Sequence
from contextlib import suppress

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future

from evaluator_ros.errors import InputError

try:  # half the CPU for each message, where rclpy has it
    from rclpy.experimental import EventsExecutor as Executor
except ImportError:
    from rclpy.executors import SingleThreadedExecutor as Executor

SIGNAL_CHECK_SECONDS = 0.2  # Python cannot see a signal while the executor waits


def spin(make_node: Callable[[], Node], ros_args: Sequence[str] = ()) -> None:
    """Spin until Ctrl-C, SIGTERM or the node's own `rclpy.try_shutdown()`. `ros_args` starts with `--ros-args`."""
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        # Only noted, so that no callback is cut short and the node can still say goodbye to its peers.
        signal.signal(number, lambda number, _: signals.append(number))
    try:
        rclpy.init(args=["evaluator", *ros_args], signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise InputError(f"ROS could not start: {str(error).partition(', at ')[0]}") from error
    try:
        _spin_node(make_node(), lambda: rclpy.ok() and not signals)
    finally:
        rclpy.try_shutdown()


def _spin_node(node: Node, running: Callable[[], bool]) -> None:
    executor = Executor()
    executor.add_node(node)
    try:
        with suppress(ExternalShutdownException):
            while running():
                # Unlike spin_once, this stays in the executor from one message to the next.
                executor.spin_until_future_complete(Future(), timeout_sec=SIGNAL_CHECK_SECONDS)
    finally:
        executor.shutdown()
        node.destroy_node()
