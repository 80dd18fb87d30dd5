"""The node as a process of its own, over real topics."""

import json
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from evaluator_ros.bags.node_settings import KINDS
from evaluator_ros.messages.scores import AUDIO_KEY

pytest.importorskip("rclpy")

from diagnostic_msgs.msg import DiagnosticStatus
from framed import as_poses, as_tf
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from message_packages import PACKAGES, environment_with
from processes import Process
from rcl_interfaces.srv import DescribeParameters
from rclpy.qos import qos_profile_sensor_data
from scenes import T0, URDF, from_file, recorded, scripted, turning_late
from stand import LATCHED, stand
from std_msgs.msg import Bool, Int16MultiArray, String
from std_srvs.srv import Trigger
from traffic import ENCODINGS, chunk, in_order, joint_state, joints, s16, voice

from evaluator_ros.bags.message_types import AUDIO_PACKAGES
from evaluator_ros.core.model.windows import State
from evaluator_ros.messages.stamps import to_seconds
from evaluator_ros.msg import AudioChunk, Verdict
from evaluator_ros.ros.inbox import HAS_MESSAGE_INFO
from evaluator_ros.ros.parameters import PARAMETERS

SCENE = scripted(8)


@pytest.fixture(scope="module", autouse=True)
def packages(request):
    """Built in the background, while the first tests run."""
    cache = request.config.cache.mkdir("messages")
    with ThreadPoolExecutor(2) as pool:
        yield {origin: pool.submit(environment_with, origin, cache) for origin in PACKAGES}
        pool.shutdown(cancel_futures=True)


def test_half_a_minute_sent_at_once_scores_as_the_file_does():
    scene = scripted(30)
    with stand(use_sim_time=True) as robot:
        robot.perform(scene, voice(scene, rate=22_050))
        clean = from_file(scene)
        assert robot.mean_score() == pytest.approx(clean.verdict.score, abs=0.02)
        assert np.allclose(np.diff([to_seconds(score.header.stamp) for score in robot.scores]), 0.05, atol=1e-5)
        assert all(np.isnan(score.score) != (score.state == State.OK) for score in robot.scores)
        robot.until(lambda: len(robot.utterances) == len(clean.utterances))
        assert [one.duration for one in robot.utterances] == pytest.approx(
            [one.duration for one in clean.utterances], abs=0.11
        )
        assert robot.utterances[-1].model == clean.model
        assert robot.utterances[-1].synchrony == pytest.approx(clean.verdict.synchrony, abs=0.02)

        robot.until(lambda: robot.values["verdict"] == clean.verdict.verdict)

        assert robot.call(Trigger, "evaluator/reset").success
        for later in scene.seconds + 2.5 + np.arange(10) / 10:
            robot.joints.publish(joint_state(scene.names, scene.angles[-1], T0 + later, T0).serialized())
        robot.until(lambda: np.isnan(robot.scores[-1].synchrony))
        assert robot.process.stop(signal.SIGINT) == 0


def test_utterances_still_come_while_nobody_subscribes_to_the_scores():
    with stand(use_sim_time=True) as robot:
        robot.node.destroy_subscription(robot.score_subscription)
        robot.stop_clock_at_start(SCENE.urdf)
        audio = robot.publisher(AudioChunk, "audio")
        for one in (chunks := voice(SCENE, 8000)):
            audio.publish(one.serialized())
        robot.until_reported("audio messages", str(len(chunks)))
        for one in joints(SCENE, np.arange(0, SCENE.seconds + 2.5, 0.025)):
            robot.joints.publish(one.serialized())
        expected = [one.score for one in from_file(SCENE).utterances]
        robot.until(lambda: len(robot.utterances) == len(expected))
        assert [one.score for one in robot.utterances] == pytest.approx(expected, abs=0.03)


def test_the_live_verdict_follows_the_robot_as_the_files_events_do_and_a_reset_ends_it():
    scene = turning_late()
    with stand(use_sim_time=True) as robot:
        robot.stop_clock_at_start(scene.urdf)
        audio, levels = robot.publisher(AudioChunk, "audio"), set()
        early = voice(scene, 8000, arrival=lambda time: T0 + time - 8)  # or the joints could overtake it
        for number, one in enumerate(in_order([*early, *joints(scene)])):
            (audio if one.topic == "/audio" else robot.joints).publish(one.serialized())
            if number % 100 == 0 and number > 300:
                robot.until_scored(one.arrival - 3)
                levels |= {status.level for status in robot.statuses[-1:] if status.message == "scoring"}
        robot.until_reported("verdict", "late")
        assert (levels | {DiagnosticStatus.OK}, robot.statuses[-1].level) == (
            {DiagnosticStatus.OK},
            DiagnosticStatus.WARN,
        )
        assert "sooner" in robot.values["message"]

        changes = [new for old, new in pairwise(robot.verdicts) if new.verdict != old.verdict]
        assert [change.verdict for change in changes] == [Verdict.IN_TIME, Verdict.LATE]
        for change, event in zip(changes, from_file(scene).verdict.events, strict=True):
            assert to_seconds(change.header.stamp) - T0 == pytest.approx(event.time, abs=10)  # a block, and a batch
            assert to_seconds(change.since) - T0 == pytest.approx(event.since, abs=3.5)
            assert change.lag_low < event.lag < change.lag_high

        late_comer = []
        robot.node.create_subscription(Verdict, "evaluator/verdict", late_comer.append, LATCHED)
        robot.until(lambda: late_comer)
        with Process("reset", "--ros-args", "-r", f"__ns:={robot.node.get_namespace()}") as reset:
            assert reset.wait() == 0
        robot.until(lambda: robot.verdicts[-1].verdict == Verdict.UNDECIDED)
        assert late_comer[0].verdict == Verdict.LATE


def test_a_reset_that_no_node_hears_says_so():
    impatient = (
        "import sys; from evaluator_ros.cli import main, reset; reset.PATIENCE_SECONDS = 0.5; sys.exit(main.main())"
    )
    with Process("reset", "--ros-args", "-r", "__ns:=/nobody", program=(sys.executable, "-c", impatient)) as reset:
        assert reset.wait() == 1
        assert "no node answers on /nobody/evaluator/reset" in reset.output


def test_real_speech_fits_its_own_motion_better_than_peppers_stock_animations(shared):
    means = []
    for scene in (recorded(shared, 68), recorded(shared, 68, "pepper_rebl.csv")):
        with stand(use_sim_time=True) as robot:
            robot.perform(scene, voice(scene, 4096))
            means.append(robot.mean_score())
        assert means[-1] == pytest.approx(from_file(scene).verdict.score, abs=0.02)
    assert means[0] > means[1] + 0.1


def test_states_and_diagnostics_say_why_there_is_no_score():
    with stand() as robot:
        robot.until_reported("message", f"nothing publishes {robot.node.get_namespace()}/audio")
        robot.until(lambda: robot.scores and robot.scores[-1].state == State.NO_AUDIO)

        wrong_type = robot.node.create_publisher(String, "speaking", 1)
        robot.until_reported("message", "It must be std_msgs/msg/Bool")
        robot.node.destroy_publisher(wrong_type)

        audio = robot.publisher(Int16MultiArray, "audio", qos_profile_sensor_data)
        robot.until_reported("message", "no robot description")
        robot.description.publish(String(data="<robot"))
        robot.until(lambda: audio.publish(Int16MultiArray(data=[0] * 100)) or "sample_rate" in robot.values["message"])
        robot.until_reported("message", "the robot description cannot be used")

        robot.description.publish(String(data=URDF))
        assert "outside" in robot.set_parameter("sample_rate", 5).reason
        assert robot.set_parameter("sample_rate", 16_000.0).successful
        robot.until_reported("message", "no joint states for l_shoulder, l_elbow, r_shoulder, r_elbow")
        robot.until(lambda: robot.scores[-1].state == State.NO_MOTION)
        assert robot.process.stop(signal.SIGTERM) == 0


def test_parameters_change_in_mid_stream_and_the_log_names_the_tracked_links():
    with stand(use_sim_time=True) as robot:
        robot.stop_clock_at_start(URDF)
        robot.process.wait_for("tracking l_wrist as left_hand, r_wrist as right_hand")
        audio, sound = robot.publisher(AudioChunk, "audio"), voice(SCENE, 64, span=(0, 1))
        for delay in range(1, 6):
            robot.until(audio.get_subscription_count)
            for one in sound:
                audio.publish(one.serialized())
            assert robot.set_parameter("audio_delay", delay / 10).successful
        assert robot.process.stop(signal.SIGTERM) == 0
        assert "ERROR" not in robot.process.output


# Humble's rclpy has neither the events executor nor MessageInfo.
AS_ON_HUMBLE = (
    "import sys; sys.modules['rclpy.experimental'] = None; from evaluator_ros.ros import inbox;"
    "inbox.HAS_MESSAGE_INFO = False; from evaluator_ros.cli.main import main; sys.exit(main())"
)


@pytest.mark.parametrize("program", [("-m", "evaluator_ros"), ("-c", AS_ON_HUMBLE)], ids=["", "as on Humble"])
def test_it_follows_publishers_that_come_and_go_on_the_real_clock(program):
    def play(audio, message, until):
        """Hums and waves until the condition holds."""

        def step():
            now = time.time()
            robot.joints.publish(joint_state(SCENE.names, [np.sin(3 * now)] * 4, now, now).serialized())
            if now > next_chunk[0]:
                audio.publish(message)
                next_chunk[0] = now + 0.2
            return until()

        next_chunk = [0.0]
        robot.until(step)

    def heard(pitch):
        return lambda: robot.scores and robot.scores[-1].state == State.OK and abs(robot.scores[-1].f0 - pitch) < 5

    def hum(pitch, rate):
        """It swells and fades, or it would be the room's."""
        tone = sum(np.sin(2 * np.pi * k * pitch * np.arange(rate // 5) / rate) / k for k in range(1, 9))
        return tone * np.hanning(len(tone)) ** 4 / 4

    with stand(program=(sys.executable, *program), sample_rate=8000) as robot:
        robot.description.publish(String(data=URDF))
        audio = robot.node.create_publisher(Int16MultiArray, "audio", qos_profile_sensor_data)
        play(audio, Int16MultiArray(data=s16(hum(120, 8000)).tolist()), heard(120))
        robot.node.destroy_publisher(audio)

        audio, message = robot.node.create_publisher(AudioChunk, "audio", 10), chunk(hum(200, 44_100), 0, 0, 44_100)
        play(audio, message.serialized(), heard(200))

        speaking = robot.publisher(Bool, "speaking")
        play(audio, message.serialized(), lambda: speaking.publish(Bool()) or "speaking" in robot.values["cause"])


@pytest.mark.skipif(not HAS_MESSAGE_INFO, reason="this rclpy does not tell when a message arrived")
def test_under_overload_it_drops_stale_input_and_says_so():
    slow_node = (
        "import sys, time; from evaluator_ros.cli.main import main;"
        "from evaluator_ros.messages.motion_sources import MotionSources;"
        "MotionSources.on_joints = lambda *_: time.sleep(0.05); sys.exit(main())"
    )
    with stand(program=(sys.executable, "-c", slow_node)) as robot:
        robot.until(lambda: robot.statuses and robot.joints.get_subscription_count())
        for _ in range(400):
            robot.joints.publish(joint_state(SCENE.names, [0] * 4, 0, 0).serialized())
        robot.until(lambda: any("overloaded" in status.message for status in robot.statuses))
        robot.until_reported("joint states", "400")
        assert int(robot.values["stale messages dropped"]) > 300


def test_no_message_can_stop_it():
    with stand(use_sim_time=True) as robot:
        robot.stop_clock_at_start(URDF)
        audio, good = robot.publisher(AudioChunk, "audio"), chunk(np.zeros(9), T0, T0).serialized()
        state = joint_state(SCENE.names, [0] * 4, T0, T0).serialized()
        bad_audio = [good[:20], good[:-40] + b"\xff\xff\xff\x00" + good[-36:]] + [
            chunk(np.full(999, value), stamp, T0, rate).serialized()
            for value, stamp, rate in [(np.nan, 1, 8000), (0, T0, 0), (1e38, 2**31, 2**32 - 1), (-np.inf, 2**31, 8000)]
        ]
        bad_joints = [state[:30], state.replace(b"l_elbow", b"\xff\xfe\xfd\xfc\xfb\xfa\xf9")] + [
            joint_state(names, positions, stamp, T0).serialized()
            for names, positions, stamp in [
                (SCENE.names, [], T0),
                (SCENE.names, [1e308] * 4, T0),
                (SCENE.names, [0] * 4, 2**31),
                ([""] * 5000, [0] * 5000, 1),
            ]
        ]
        for publisher, messages in ((audio, bad_audio), (robot.joints, bad_joints)):
            for message in messages:
                publisher.publish(message)
        robot.description.publish(String(data='<!DOCTYPE r [<!ENTITY a "aaaa">]><robot>&a;</robot>'))
        robot.until_reported("audio messages", "6")
        robot.until_reported("joint states", "6")
        assert robot.values["unreadable messages"] == "3"
        assert robot.values["skipped joint states"] == "2"
        assert robot.values["links"] == "l_wrist, r_wrist"
        assert robot.values.keys() >= {*KINDS, "hand_links", AUDIO_KEY}


@pytest.mark.parametrize(
    "afterwards", [lambda robot: robot.until(lambda: True), lambda robot: None], ids=["waits", "ends"]
)
def test_a_node_that_dies_without_a_word_fails_its_test(afterwards):
    with pytest.raises(AssertionError), stand() as robot:
        robot.process.stop(signal.SIGKILL)
        afterwards(robot)


def test_a_lifecycle_manager_can_drive_it(tmp_path):
    def change(label):
        return robot.call(ChangeState, "evaluator/change_state", transition=Transition(label=label)).success

    with stand(autostart=False, urdf=tmp_path / "robot.urdf", audio_delay=0, hand_links="l_wrist") as robot:
        described = robot.call(DescribeParameters, "evaluator/describe_parameters", names=list(PARAMETERS))
        assert all(descriptor.description for descriptor in described.descriptors)
        assert not change("configure")
        robot.process.wait_for("robot.urdf: No such file")
        (tmp_path / "robot.urdf").write_text(URDF)
        assert change("configure")
        assert not robot.call(Trigger, "evaluator/reset").success
        assert not robot.scores
        assert change("activate")
        robot.until_reported("links", "l_wrist")
        again = Transition(id=Transition.TRANSITION_ACTIVATE)
        assert not robot.call(ChangeState, "evaluator/change_state", transition=again).success
        assert change("deactivate")
        robot.until(lambda: not robot.node.count_publishers("evaluator/score"))
        assert change("cleanup")


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        (["model:=missing.onnx"], "no model 'missing.onnx'"),
        (["model:=robot.urdf"], "cannot be used as a model"),
        (["urdf:=missing.urdf"], "missing.urdf: No such file"),
        (["urdf:=broken.urdf"], "XML"),
        (["urdf:=robot.urdf", "hand_links:=[l_wrist, paw]"], "paw"),
        (["audio_delay:=200"], "in seconds"),
    ],
)
def test_a_bad_setting_gets_one_clear_message(parameters, words, tmp_path):
    (tmp_path / "robot.urdf").write_text(URDF)
    (tmp_path / "broken.urdf").write_text(URDF[:-20])
    with Process("node", "--ros-args", *(word for one in parameters for word in ("-p", one)), cwd=tmp_path) as node:
        assert node.wait() == 1
        (message,) = node.output.splitlines()
        assert words in message


ONE_OF_EACH_TYPE = {name: one for name, one in ENCODINGS.items() if "AudioStamped" not in name or "float32" in name}


def publishing(robot, traffic, environment, path, pace=0):
    rows = [
        (pace * (one.arrival - traffic[0].arrival), one.topic[1:], one.type_name, one.serialized().hex())
        for one in traffic
    ]
    path.write_text(json.dumps(rows))
    program = sys.executable, Path(__file__).with_name("publish_messages.py")
    return Process(robot.node.get_namespace(), path, program=program, environment=environment)


def score_over_topics(robot, encoding, environment, path):
    traffic = encoding.traffic(SCENE)
    robot.stop_clock_at_start(URDF)
    with publishing(robot, traffic, environment, path):
        robot.until_reported("audio messages", str(len(traffic) - len(encoding.info)))
        robot.move(SCENE)
    return robot.mean_score()


@pytest.mark.parametrize("source", [as_tf, as_poses])
def test_tf_or_poses_alone_score_as_the_file_does(source, packages, tmp_path):
    early = voice(SCENE, arrival=lambda time: T0 + time - 0.4)  # so that a busy machine does not make it overdue
    environment, traffic = packages["tf2"].result(), in_order(early + source(SCENE))
    with stand(environment) as robot, publishing(robot, traffic, environment, tmp_path / "a.json", pace=1):
        robot.until(
            lambda: any(T0 + SCENE.seconds - 0.5 < to_seconds(one.header.stamp) < T0 + 60 for one in robot.scores)
        )
        assert robot.mean_score() == pytest.approx(from_file(SCENE).verdict.score, abs=0.02)


@pytest.mark.parametrize("built_here", [False, True], ids=["ROS's own and ours", "other projects'"])
def test_each_audio_type_is_discovered_and_scored(built_here, packages, tmp_path):
    """Side by side, as most of the time goes into waiting."""
    cases = {}
    with ExitStack() as stack:
        for number, (name, encoding) in enumerate(ONE_OF_EACH_TYPE.items()):
            origin = next((origin for origin, types in AUDIO_PACKAGES.items() if encoding.type_name in types), None)
            if bool(origin) == built_here:
                environment = packages[origin].result() if origin else None
                robot = stack.enter_context(stand(environment, use_sim_time=True, **encoding.parameters))
                cases[name] = robot, encoding, environment, tmp_path / f"{number}.json"
        with ThreadPoolExecutor(len(cases)) as pool:
            scores = dict(zip(cases, pool.map(lambda case: score_over_topics(*case), cases.values()), strict=True))
    assert scores == pytest.approx(dict.fromkeys(cases, from_file(SCENE).verdict.score), abs=0.02)
