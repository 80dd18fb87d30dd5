"""A simulated Pepper that speaks and gestures for ever, for the live, bag and soak benchmarks.

Its voice is 22,050 Hz in chunks of 512 samples, and each joint state has 40 joints. As a script, it publishes them.
"""

import argparse
import heapq
import itertools
import os
import struct
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly
from scipy.spatial.transform import Rotation

from evaluator_ros.bags.message_types import known_types
from evaluator_ros.core.signals.motion import POINTS
from evaluator_ros.demo.acts import demo_speech
from evaluator_ros.files.motion import read_urdf
from evaluator_ros.messages.audio_types import AUDIO_CHUNK
from evaluator_ros.messages.joints import JOINT_STATE
from evaluator_ros.messages.transforms import TRANSFORMS
from evaluator_ros.offline.simulator.actor import perform, plain_roles
from evaluator_ros.offline.simulator.speech import RATE as SPEECH_RATE
from evaluator_ros.offline.simulator.speech import join
from evaluator_ros.ros.loopback import loopback_environment

RATE, CHUNK, JOINTS = 22_050, 512, 40
LAP_CHUNKS = 2756  # 64 s, after which it starts again
LAP = LAP_CHUNKS * CHUNK / RATE
FRAMES = 60
TYPES = {"audio": AUDIO_CHUNK, "joint_states": JOINT_STATE, "tf": TRANSFORMS}
UNSTAMPED = 1_234_567_891, 987_654_321  # stands for the stamp in serialized messages


class Pepper:
    def __init__(self, shared, hertz=100, joints=JOINTS):
        self.urdf = shared / "samples/robots/pepper.urdf"
        speech = join([demo_speech()] * 2, [0, 0])
        samples = resample_poly(speech.samples, RATE, SPEECH_RATE).astype(np.float32)
        self.chunks = samples[: LAP_CHUNKS * CHUNK].reshape(-1, CHUNK)
        robot, roles = read_urdf(self.urdf, POINTS), plain_roles("beats", "beats")
        table = perform(robot, speech, *roles, np.random.default_rng(0), rate=100)
        times = np.linspace(0, LAP, round(LAP * hertz), endpoint=False)
        self.names = [*table.names, *(f"OtherJoint{number}" for number in range(joints - len(table.names)))]
        self.poses = np.zeros((len(times), joints))
        self.poses[:, : len(table.names)] = np.transpose([np.interp(times, table.times, x) for x in table.positions.T])

    def events(self, audio, joints, motion_topic="joint_states"):
        """For ever: the time, the topic, and the item of a lap's `audio` or `joints` that is due then."""

        def stream(topic, items):
            return ((number * LAP / len(items), topic, item) for number, item in enumerate(itertools.cycle(items)))

        return heapq.merge(stream("audio", audio), stream(motion_topic, joints), key=lambda event: event[0])

    def serialized(self, motion_topic="joint_states"):
        """`events` of CDR bytes, for `stamped`."""
        store = known_types()
        types, stamp = store.types, store.types["builtin_interfaces/msg/Time"](*UNSTAMPED)

        def cdr(topic, *fields):
            return bytes(store.serialize_cdr(types[TYPES[topic]](*fields), TYPES[topic]))

        def header(frame=""):
            return types["std_msgs/msg/Header"](stamp, frame)

        def transform(joint, turn):
            place = types["geometry_msgs/msg/Vector3"](*joint.origin[:3, 3])
            pose = types["geometry_msgs/msg/Transform"](place, types["geometry_msgs/msg/Quaternion"](*turn))
            return types["geometry_msgs/msg/TransformStamped"](header(joint.parent), joint.child, pose)

        if motion_topic == "tf":
            joints, turns = self._frames()
            motion = [cdr("tf", list(map(transform, joints, row))) for row in turns]
        else:
            motion = [cdr("joint_states", header(), self.names, pose, pose * 0, pose * 0) for pose in self.poses]
        return self.events([cdr("audio", header(), RATE, 1, chunk) for chunk in self.chunks], motion, motion_topic)

    def _frames(self):
        """FRAMES joints, those that move first, and the quaternion of each in each pose."""
        import yourdfpy

        robot = yourdfpy.URDF.load(self.urdf, load_meshes=False).robot
        parents, angles = {joint.parent for joint in robot.joints}, dict(zip(self.names, self.poses.T, strict=True))
        joints = sorted(robot.joints, key=lambda joint: joint.type == "fixed" and joint.child not in parents)[:FRAMES]
        turns = [
            Rotation.from_matrix(joint.origin[:3, :3])
            * Rotation.from_rotvec(np.outer(angles.get(joint.name, np.zeros(len(self.poses))), joint.axis))
            for joint in joints
        ]
        return joints, np.stack([turn.as_quat() for turn in turns], axis=1).tolist()


def stamped(data, seconds):
    return data.replace(struct.pack("<iI", *UNSTAMPED), struct.pack("<iI", *divmod(round(seconds * 1e9), 10**9)))


def argument_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shared", nargs="?", type=Path, default="../shared", help="the folder of real recordings")
    return parser


@contextmanager
def running(*arguments):
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def evaluator_node(shared):
    urdf = shared / "samples/robots/pepper.urdf"
    return running("-m", "evaluator_ros", "node", "--ros-args", "-p", f"urdf:={urdf}", "--log-level", "error")


def start_ros(name):
    import rclpy

    os.environ.update(loopback_environment())
    os.environ.setdefault("ROS_DOMAIN_ID", "57")
    rclpy.init()
    return rclpy.create_node(name)


def publishers(node, motion_topic="joint_states"):
    return {topic: node.create_publisher(message_class(topic), topic, 500) for topic in ("audio", motion_topic)}


def message_class(topic):
    package, _, name = TYPES[topic].split("/")
    return getattr(import_module(f"{package}.msg"), name)


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--clock", type=float, default=0.0, help="seconds by which its clock is off")
    options = parser.parse_args()
    events = Pepper(options.shared).serialized()
    topics = publishers(start_ros("pepper"))
    while not all(publisher.get_subscription_count() for publisher in topics.values()):
        time.sleep(0.01)
    start = time.time()
    print(start, flush=True)
    for due, topic, data in events:
        time.sleep(max(start + due - time.time(), 0))
        topics[topic].publish(stamped(data, start + due + options.clock))


if __name__ == "__main__":
    main()
