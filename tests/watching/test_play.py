import numpy as np
import pytest
import soundfile
from processes import Process, ros_node, spin_until
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from evaluator_ros.body.urdf import parse_urdf
from evaluator_ros.core.signals.motion import HANDS, HEAD, Motion
from evaluator_ros.errors import InputError
from evaluator_ros.files.motion import read_motion
from evaluator_ros.files.recording import Recording
from evaluator_ros.messages.stamps import to_seconds
from evaluator_ros.msg import AudioChunk
from evaluator_ros.offline.simulator.actor import TALKER
from evaluator_ros.play.performance import open_performance
from evaluator_ros.play.puppet import make_puppet

RATE = 22050
SAMPLES = np.random.default_rng(0).uniform(-1, 1, RATE).astype(np.float32)


@pytest.fixture
def files(tmp_path):
    """A second of audio, and of two elbows at 10 Hz. The right one is lost at 0.5 s."""
    soundfile.write(tmp_path / "voice.wav", SAMPLES, RATE, "FLOAT")
    rows = [f"{step / 10},{step / 20},{'' if step == 5 else 1}" for step in range(10)]
    (tmp_path / "joints.csv").write_text("\n".join(["time,left_elbow,right_elbow", *rows]))
    return tmp_path / "voice.wav", tmp_path / "joints.csv"


def test_a_late_subscriber_gets_every_sample_at_its_time(files):
    chunks, states, descriptions = [], [], []
    with Process("play", *files, "--urdf", TALKER, "--ros-args", "-r", "__ns:=/played") as play:
        play.wait_for("Waiting for subscribers to /played/audio and /played/joint_states")
        with ros_node("/played") as node:
            latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
            node.create_subscription(String, "robot_description", descriptions.append, latched)
            node.create_subscription(JointState, "joint_states", states.append, 100)
            node.create_subscription(AudioChunk, "audio", lambda m: chunks.append((m, node.get_clock().now())), 100)
            spin_until(node, lambda: play.popen.poll() is not None)
        assert play.wait() == 0

    assert [message.data for message in descriptions] == [TALKER.read_text()]
    np.testing.assert_array_equal(np.concatenate([chunk.data for chunk, _ in chunks]), SAMPLES)
    stamps = np.array([to_seconds(chunk.header.stamp) for chunk, _ in chunks])
    first_samples = np.cumsum([0] + [len(chunk.data) for chunk, _ in chunks[:-1]])
    assert stamps - stamps[0] == pytest.approx(first_samples / RATE, abs=1e-5)
    assert (np.array([arrival.nanoseconds / 1e9 for _, arrival in chunks]) >= stamps).all()

    poses = [dict(zip(state.name, state.position, strict=True)) for state in states]
    assert [to_seconds(state.header.stamp) - stamps[0] for state in states] == pytest.approx(np.r_[:10] / 10, abs=1e-5)
    assert [pose["left_elbow"] for pose in poses] == pytest.approx(np.r_[:10] / 20)
    assert [pose.get("right_elbow") for pose in poses] == [1] * 5 + [None] + [1] * 4
    assert poses[0]["left_shoulder_pitch"] == 0  # the node needs it, and the file lacks it


def test_joint_angles_play_without_a_urdf(files):
    performance = open_performance(Recording(*files))
    assert (performance.description, performance.joints.names) == ("", ("left_elbow", "right_elbow"))


def test_a_wrong_frame_rate_is_refused(files):
    with pytest.raises(InputError, match=r"1\.0 s but the motion 10\.0 s.*--fps"):
        open_performance(Recording(*files, TALKER, fps=1.0))


def test_a_missing_file_gets_one_message(files):
    with Process("play", files[0], "absent.bvh") as play:
        assert play.wait() == 1
        assert play.output == "evaluator: absent.bvh: No such file or directory\n"


def points_at_the_node(description, joints, points=HANDS):
    robot = parse_urdf(description, points)
    return robot.points(joints.positions[:, [joints.names.index(name) for name in robot.joints]])


@pytest.mark.parametrize("names", [HANDS, HANDS[:1], HANDS[1:], HEAD, HANDS + HEAD])
def test_the_puppet_moves_as_the_points_do(names):
    places = np.random.default_rng(0).normal(size=(20, len(names), 3))
    motion = Motion(np.arange(20) / 20, dict(zip(names, places.swapaxes(0, 1), strict=True)))
    points = points_at_the_node(*make_puppet(motion), HANDS + HEAD)
    np.testing.assert_allclose(points - points[0], places - places[0], atol=1e-5)


def test_real_positions_reach_the_node_unchanged(shared):
    clip = shared / "corpus/beat2/2_scott_0_1_1.csv"
    performance = open_performance(Recording(clip.with_suffix(".flac"), clip))
    points = points_at_the_node(performance.description, performance.joints)
    np.testing.assert_allclose(points, read_motion(clip).points, atol=1e-5)
