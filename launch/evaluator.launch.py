"""Starts the evaluator and, if asked, the dashboard and a recording. Add --show-args to list the arguments."""

import inspect
from pathlib import Path, PurePosixPath

from launch import LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    EmitEvent,
    ExecuteProcess,
    GroupAction,
    IncludeLaunchDescription,
    OpaqueFunction,
)
from launch.conditions import IfCondition
from launch.events.process import ShutdownProcess
from launch.substitutions import LaunchConfiguration
from launch.utilities import normalize_to_list_of_substitutions, perform_substitutions
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from evaluator_ros.cli.dashboard import DEFAULT_PORT
from evaluator_ros.core.signals.motion import BODY
from evaluator_ros.messages.audio_types import info_topic
from evaluator_ros.messages.scores import SCORE_TOPIC, UTTERANCE_TOPIC, VERDICT_TOPIC
from evaluator_ros.messages.transforms import POSE_TOPICS
from evaluator_ros.ros.parameters import PARAMETERS

CONFIG = Path(__file__).parents[1] / "config"
ROBOTS = {path.stem: path for path in sorted(CONFIG.glob("*.yaml"))}

# Each argument's default and description.
ARGUMENTS = {
    "audio_topic": ("audio", "The robot's voice."),
    "joint_states_topic": ("joint_states", "The robot's joints."),
    "namespace": ("", "The namespace of the nodes, and of every topic that has no leading slash."),
    "robot": ("", f"Ready parameters: {', '.join(ROBOTS)}, or the path of a parameter file."),
    "record": ("false", "Record the inputs and the scores with ros2 bag record."),
    "bag": ("", "The folder to record to. If empty, it is named by the time."),
    "dashboard": ("false", "Serve the dashboard on 127.0.0.1."),
    "dashboard_port": (str(DEFAULT_PORT), "The dashboard's port."),
    "use_sim_time": ("false", "Take the time from /clock."),
    # The node's parameters. One that is given overrides the robot's.
    **{name: ("", description) for name, (_, description) in PARAMETERS.items()},
}


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    # In a group, so that a file that includes this one does not get our defaults for arguments of its own.
    return LaunchDescription([GroupAction([*arguments, OpaqueFunction(function=processes)])])


def processes(context: LaunchContext) -> list[ExecuteProcess]:
    given = given_arguments(context)
    context.launch_configurations.update(given)
    ours: list[ExecuteProcess] = []
    # No session may go unrecorded while it seems to be recorded. But the robot's own processes are not ours to stop.
    stop_ours = EmitEvent(event=ShutdownProcess(process_matcher=lambda process: process in ours))
    overrides = {
        name: ParameterValue(LaunchConfiguration(name), value_type=type(default))
        for name, (default, _) in {**PARAMETERS, "use_sim_time": (False, "")}.items()
        if given[name]
    }
    evaluator = Node(
        package="evaluator_ros",
        executable="evaluator_node",
        name="evaluator",
        namespace=given["namespace"] or None,
        parameters=[*parameter_files(given["robot"]), overrides],
        remappings=[("audio", given["audio_topic"]), ("joint_states", given["joint_states_topic"])],
        output="screen",
        on_exit=stop_ours,
    )
    dashboard = Node(
        package="evaluator_ros",
        executable="evaluator_dashboard",
        namespace=given["namespace"] or None,
        arguments=["--port", given["dashboard_port"]],
        output="screen",
        condition=IfCondition(given["dashboard"]),
    )
    topics = recorded_topics(given, context.launch_configurations.get("ros_namespace", ""))
    recorder = ExecuteProcess(
        cmd=[
            *("ros2", "bag", "record"),
            *(("--output", given["bag"]) if given["bag"] else ()),
            *(("--use-sim-time",) if IfCondition(given["use_sim_time"]).evaluate(context) else ()),
            *("--regex", f"^({'|'.join(topics)})$"),  # the one way to list topics that every distribution takes
        ],
        output="screen",
        condition=IfCondition(given["record"]),
        on_exit=stop_ours,
    )
    ours += evaluator, dashboard, recorder
    return ours


def given_arguments(context: LaunchContext) -> dict[str, str]:
    """Those that were passed to this file, by the command line or by an include, and the defaults of the others.

    An included file also sees every argument of the files above it, and a robot's launch often has a `model` or a
    `robot` of its own. Only the including action knows the difference, and only the call stack leads to that.
    """
    callers = (value for caller in inspect.stack(0) for value in caller.frame.f_locals.values())
    include = next((value for value in callers if isinstance(value, IncludeLaunchDescription)), None)
    passed = (
        set(ARGUMENTS)
        if include is None
        else {
            perform_substitutions(context, normalize_to_list_of_substitutions(name))
            for name, _ in include.launch_arguments
        }
    )
    return {
        name: context.launch_configurations[name] if name in passed | {"use_sim_time"} else default
        for name, (default, _) in ARGUMENTS.items()
    }


def parameter_files(robot: str) -> list[Path]:
    if not robot:
        return []
    path = ROBOTS.get(robot.lower(), Path(robot).expanduser())
    if not path.is_file():
        raise ValueError(f"robot:={robot} is neither {' nor '.join(ROBOTS)} nor a parameter file")
    return [path]


def recorded_topics(given: dict[str, str], pushed_namespace: str) -> list[str]:
    """All that `evaluator score BAG` needs, and the scores. The recorder takes full names, which nest like paths."""
    namespace = PurePosixPath("/", pushed_namespace, given["namespace"])
    audio = str(namespace / given["audio_topic"])
    inputs = [audio, info_topic(audio), given["joint_states_topic"], "robot_description", "speaking", "text"]
    inputs += ["tf", "tf_static", *(f"{POSE_TOPICS}/{point}" for point in BODY)]
    return [str(namespace / topic) for topic in (*inputs, SCORE_TOPIC, UTTERANCE_TOPIC, VERDICT_TOPIC, "/diagnostics")]
