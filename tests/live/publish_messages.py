"""Publishes the serialized messages in a JSON file. A process of its own, as two packages of types share one name."""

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
publishers = {}
for topic, type_name, data in json.loads(Path(path).read_text()):
    if topic not in publishers:
        for earlier in publishers.values():  # AudioInfo comes before the audio
            earlier.wait_for_all_acked()
        package, _, name = type_name.split("/")
        publishers[topic] = node.create_publisher(getattr(import_module(f"{package}.msg"), name), topic, 1000)
        while not publishers[topic].get_subscription_count():
            time.sleep(0.01)
    publishers[topic].publish(bytes.fromhex(data))
time.sleep(600)
