"""Scoring a bag, beside rosbags merely reading and decoding its messages. Each runs as a whole process."""

import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from _long import EVALUATOR, cost
from _pepper import JOINTS, TYPES, Pepper, argument_parser, stamped
from rosbags.rosbag1 import Writer as Ros1Writer
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from evaluator_ros.bags.message_types import known_types
from evaluator_ros.printing import print_table

START = 1.7e9
STORAGES = "MCAP", "MCAP STORAGE", "SQLITE3", "SQLITE3 MESSAGE", "SQLITE3 FILE", "ROS1", "ROS1 LZ4"  # and compression
KINDS = [*((storage, "joint_states") for storage in STORAGES), ("MCAP", "tf"), ("ROS1", "tf")]
READ_ONLY = """
import sys
from pathlib import Path
from rosbags.highlevel import AnyReader

with AnyReader([Path(sys.argv[1])]) as reader:
    for connection, _, data in reader.messages():
        reader.deserialize(data, connection.msgtype)
"""


def write(path, kind, pepper, seconds, motion_topic="joint_states"):
    storage, _, compression = kind.partition(" ")
    store = ros2 = known_types()
    if storage == "ROS1":
        writer, store = Ros1Writer(path), get_typestore(Stores.ROS1_NOETIC)
        store.register({TYPES[topic]: ros2.fielddefs[TYPES[topic]] for topic in ("audio", "tf")})
        if compression:
            writer.set_compression(Ros1Writer.CompressionFormat[compression])
    else:
        writer = Writer(path, version=9, storage_plugin=StoragePlugin[storage])
        if compression:
            writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
    with writer:
        connections = {
            topic: writer.add_connection(f"/{topic}", TYPES[topic], typestore=store)
            for topic in ("audio", motion_topic)
        }
        for due, topic, data in pepper.serialized(motion_topic):
            if due >= seconds:
                break
            message = stamped(data, START + due)
            message = ros2.cdr_to_ros1(message, TYPES[topic]) if storage == "ROS1" else message
            writer.write(connections[topic], round((START + due) * 1e9), message)


def rows(pepper, lengths):
    for minutes, (kind, topic) in product(lengths, KINDS):
        with TemporaryDirectory() as folder:
            path = Path(folder, "pepper.bag" if kind.startswith("ROS1") else "pepper")
            write(path, kind, pepper, 60 * minutes, topic)
            runs = 1 if topic == "tf" else 3  # TF takes long, and is not close
            ours, theirs = (
                cost(*EVALUATOR, "score", path, "--urdf", pepper.urdf, runs=runs),
                cost(sys.executable, "-c", READ_ONLY, path, runs=runs),
            )
        yield f"{minutes:g}", kind, topic, *ours, *theirs, theirs[0] / ours[0]


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--minutes", type=float, nargs="+", default=[1, 10])
    parser.add_argument("--joints", type=int, default=JOINTS, help="in each message, at least 10")
    options = parser.parse_args()
    header = "minutes", "bag", "motion", "seconds", "MB", "rosbags' seconds", "MB", "times as fast"
    print_table(header, rows(Pepper(options.shared, joints=options.joints), options.minutes))


if __name__ == "__main__":
    main()
