"""The node's CPU, memory and delay, beside an empty rclpy node with the same executor and topics, at the same time.

The delay runs from publishing the last message that a window needs until its score arrives back in this process.
"""

import re
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import psutil
import rclpy
from _pepper import TYPES, Pepper, argument_parser, evaluator_node, publishers, running, stamped, start_ros

from evaluator_ros.core.timing.grid import FPS, WINDOW_REACH
from evaluator_ros.messages.stamps import to_seconds
from evaluator_ros.msg import GestureScore
from evaluator_ros.printing import print_table

WARM_UP = 5  # seconds
EMPTY_NODE = """
import rclpy
from {package}.msg import {kind}
from evaluator_ros.msg import AudioChunk
from evaluator_ros.ros.spin import spin

def empty():
    node = rclpy.create_node("empty")
    node.create_subscription(AudioChunk, "audio", lambda message: None, 500)
    node.create_subscription({kind}, "{topic}", lambda message: None, 500)
    return node

spin(empty)
"""


def peak_megabytes(process):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) * 1024 / 1e6


def measure(node, shared, motion_topic, hertz, seconds, is_heard):
    events, topics, scores = Pepper(shared, hertz).serialized(motion_topic), publishers(node, motion_topic), []
    package, _, kind = TYPES[motion_topic].split("/")
    empty_node = EMPTY_NODE.format(package=package, kind=kind, topic=motion_topic)
    # They wait in its queue until the end, each with the time at which it came.
    listener = node.create_subscription(
        GestureScore,
        "evaluator/score" if is_heard else "nothing",
        lambda score, info: scores.append((score, info["received_timestamp"] / 1e9)),
        4900,
    )
    with ExitStack() as stack:
        children = {"empty node": running("-c", empty_node), "Evaluator": evaluator_node(shared)}
        processes = {name: psutil.Process(stack.enter_context(child).pid) for name, child in children.items()}
        while min(publisher.get_subscription_count() for publisher in topics.values()) < len(processes):
            time.sleep(0.05)
        start, sent, warm = time.time(), [], False
        for due, topic, data in events:
            if due > WARM_UP and not warm:
                warm = [process.cpu_percent() for process in processes.values()]
            if due > WARM_UP + seconds:
                break
            time.sleep(max(start + due - time.time(), 0))
            if topic == motion_topic:  # the audio of a moment is sent before its joints are
                sent.append((start + due, time.time()))
            topics[topic].publish(stamped(data, start + due))
        usage = {name: (process.cpu_percent(), peak_megabytes(process)) for name, process in processes.items()}
    heard = -1
    while heard < len(scores):
        heard = len(scores)
        rclpy.spin_once(node, timeout_sec=0.2)
    node.destroy_subscription(listener)
    for publisher in topics.values():
        node.destroy_publisher(publisher)

    (their_cpu, _), (cpu, megabytes) = usage.values()
    delays = np.percentile(delays_of(scores, sent, start), [50, 99, 100]) if is_heard else [np.nan] * 3
    return cpu, their_cpu, cpu / their_cpu, megabytes, *delays


def delays_of(scores, sent, start):
    """In ms."""
    stamps, sent_at = np.transpose(sent)
    ends, arrivals = np.transpose([(to_seconds(s.header.stamp) + (WINDOW_REACH + 1) / FPS, at) for s, at in scores])
    counted = (ends > start + WARM_UP) & (ends < stamps[-1])
    return 1000 * (arrivals[counted] - sent_at[np.searchsorted(stamps, ends[counted] - 1e-6)])


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--seconds", type=int, default=60, help="at most 230")
    parser.add_argument("--runs", type=int, default=3, help="each figure is their median")
    parser.add_argument("--hertz", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--motion", choices=["joint_states", "tf"], default="joint_states", help="tf needs tf2_msgs")
    options = parser.parse_args()
    node, rows = start_ros("benchmark"), []
    for hertz, is_heard in [*((hertz, True) for hertz in options.hertz), (options.hertz[0], False)]:
        seconds = options.seconds if is_heard else options.seconds / 3
        runs = [measure(node, options.shared, options.motion, hertz, seconds, is_heard) for _ in range(options.runs)]
        name = options.motion + ", no subscriber to the scores" * (not is_heard)
        rows.append((name, hertz, *np.median(runs, axis=0), " ".join(f"{run[2]:.2f}" for run in runs)))
    delays = "delay, ms: median", "p99", "most"
    print_table(("", "Hz", "% of a core", "empty node's", "times that", "MB", *delays, "each run's ratio"), rows)


if __name__ == "__main__":
    main()
