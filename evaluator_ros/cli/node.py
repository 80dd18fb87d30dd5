"""`evaluator node`, which `ros2 run` knows as `evaluator_node`."""

import argparse


def add_ros_arguments(parser: argparse.ArgumentParser) -> None:
    """Collects `--ros-args` and all that follows into `ros_args`, as `spin` takes them."""

    class KeepFlag(argparse.Action):
        def __call__(self, _: object, options: argparse.Namespace, values: object, flag: str | None = None) -> None:
            options.ros_args = [flag, *(values if isinstance(values, list) else [])]

    parser.add_argument(
        "--ros-args",
        nargs=argparse.REMAINDER,
        action=KeepFlag,
        default=[],
        help="parameters and remappings, such as -p sample_rate:=16000 -r audio:=/tts/audio",
    )


add_arguments = add_ros_arguments


def run(options: argparse.Namespace) -> None:
    from evaluator_ros.ros.node import EvaluatorNode
    from evaluator_ros.ros.spin import spin

    spin(EvaluatorNode, options.ros_args)
