"""Scoring a bag, beside rosbags merely reading and decoding its messages. Each runs as a whole process."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from _pepper import JOINTS, TYPES, Pepper, argument_parser, stamped
from rosbags.rosbag1 import Writer as Ros1Writer
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from evaluator_ros.bags.message_types import known_types

START = 1.7e9
READ_ONLY = """
import sys
from pathlib import Path
from rosbags.highlevel import AnyReader

with AnyReader([Path(sys.argv[1])]) as reader:
    for connection, _, data in reader.messages():
        reader.deserialize(data, connection.msgtype)
"""


def write(path, kind, pepper, seconds):
    store = ros2 = known_types()
    if kind == "ROS1":
        ours, store = store.fielddefs[TYPES["audio"]], get_typestore(Stores.ROS1_NOETIC)
        store.register({TYPES["audio"]: ours})
    with Ros1Writer(path) if kind == "ROS1" else Writer(path, version=9, storage_plugin=StoragePlugin[kind]) as writer:
        connections = {topic: writer.add_connection(f"/{topic}", TYPES[topic], typestore=store) for topic in TYPES}
        for due, topic, data in pepper.serialized():
            if due >= seconds:
                break
            message = stamped(data, START + due)
            message = ros2.cdr_to_ros1(message, TYPES[topic]) if kind == "ROS1" else message
            writer.write(connections[topic], round((START + due) * 1e9), message)


def cost(*arguments):
    """CPU seconds and peak megabytes."""
    child = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    before, process, memory = os.times(), psutil.Process(child.pid), 0
    while child.poll() is None:
        memory = max(memory, process.memory_info().rss)
        time.sleep(0.02)
    assert child.returncode == 0
    return sum(os.times()[2:4]) - sum(before[2:4]), memory / 1e6


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--minutes", type=float, nargs="+", default=[3, 30])
    parser.add_argument("--joints", type=int, default=JOINTS, help="in each message, at least 10")
    options = parser.parse_args()
    pepper = Pepper(options.shared, joints=options.joints)
    for minutes in options.minutes:
        for kind in ("MCAP", "SQLITE3", "ROS1"):
            with TemporaryDirectory() as folder:
                path = Path(folder, "pepper.bag" if kind == "ROS1" else "pepper")
                write(path, kind, pepper, 60 * minutes)
                ours, our_memory = cost("-m", "evaluator_ros", "score", path, "--urdf", pepper.urdf)
                theirs, their_memory = cost("-c", READ_ONLY, path)
            print(
                f"{minutes:g} minutes, {kind:8} Evaluator {ours:5.1f} s, {our_memory:.0f} MB; "
                f"rosbags {theirs:5.1f} s, {their_memory:.0f} MB; {theirs / ours:.2f} of its speed"
            )


if __name__ == "__main__":
    main()
