"""Publishes the serialized messages in a JSON file, each when it is due. A process of its own, as two packages of types
share one name."""

import json
import sys
import time
from importlib import import_module
from pathlib import Path

import rclpy
from rclpy.signals import SignalHandlerOptions

rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
namespace, path = sys.argv[1:]
node = rclpy.create_node("voice", namespace=namespace)
messages, publishers = json.loads(Path(path).read_text()), {}
for _, topic, type_name, _ in messages:
    if topic not in publishers:
        package, _, name = type_name.split("/")
        publishers[topic] = node.create_publisher(getattr(import_module(f"{package}.msg"), name), topic, 1000)
while not all(publisher.get_subscription_count() for publisher in publishers.values()):
    time.sleep(0.01)
start = time.monotonic()
for due, topic, _, data in messages:
    time.sleep(max(start + due - time.monotonic(), 0))
    publishers[topic].publish(bytes.fromhex(data))
    if topic.endswith("info"):  # it must come before the audio
        publishers[topic].wait_for_all_acked()
time.sleep(600)
