"""Run the ROS 2 node that reads signs/words and publishes signs/plan."""

import argparse

from evaluator_ros.cli.node import add_ros_arguments

add_arguments = add_ros_arguments


def run(options: argparse.Namespace) -> None:
    from evaluator_ros.ros.planner import PlannerNode
    from evaluator_ros.ros.spin import spin

    spin(PlannerNode, options.ros_args)
