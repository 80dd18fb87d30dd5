"""`evaluator reset`: makes a running node start a new session."""

import argparse
import time

from evaluator_ros.cli.node import add_ros_arguments
from evaluator_ros.errors import InputError

PATIENCE_SECONDS = 10.0

add_arguments = add_ros_arguments


def run(options: argparse.Namespace) -> int:
    from rclpy.node import Node
    from std_srvs.srv import Trigger

    from evaluator_ros.messages.scores import RESET_SERVICE
    from evaluator_ros.ros.script import Script, scripted_node
    from evaluator_ros.ros.spin import spin

    answers = []

    def script(node: Node) -> Script:
        client, deadline = node.create_client(Trigger, RESET_SERVICE), time.monotonic() + PATIENCE_SECONDS
        while not client.service_is_ready() and time.monotonic() < deadline:
            yield
        call = client.call_async(Trigger.Request())
        while not call.done() and time.monotonic() < deadline:
            yield
        if not call.done():
            raise InputError(
                f"no node answers on {node.resolve_service_name(RESET_SERVICE)}. "
                "If it runs in a namespace, add --ros-args -r __ns:=/NAME."
            )
        answers.append(call.result())

    spin(lambda: scripted_node("evaluator_reset", script), options.ros_args)
    for answer in answers:
        if not answer.success:
            raise InputError(f"{answer.message}.")
        print(f"{answer.message.capitalize()}.")
    return 0 if answers else 130  # interrupted
