"""Publishes a performance in real time, by the node's clock."""

import heapq
import math
from array import array
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from builtin_interfaces.msg import Time
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from evaluator_ros.messages.stamps import stamp_fields
from evaluator_ros.msg import AudioChunk
from evaluator_ros.play.performance import Performance
from evaluator_ros.ros.clocks import now
from evaluator_ros.ros.qos import LATCHED
from evaluator_ros.ros.script import Script, pause

CHUNKS_A_SECOND = 50
QUEUE_DEPTH = 1000  # messages kept for a listener that has fallen behind
SETTLE_SECONDS = 1.0  # for listeners to match our QoS and read the description, and for those that start with them


class Cue(NamedTuple):
    offset: float  # seconds from the start
    publisher: Any
    message: Any


class Player:
    def __init__(self, node: Node, description: str) -> None:
        self._node = node
        self._audio = node.create_publisher(AudioChunk, "audio", QUEUE_DEPTH)
        self._joints = node.create_publisher(JointState, "joint_states", QUEUE_DEPTH)
        if description:
            node.create_publisher(String, "robot_description", LATCHED).publish(String(data=description))

    @property
    def unheard(self) -> list[str]:
        """The topics that nobody subscribes to yet."""
        return [topic.topic_name for topic in (self._audio, self._joints) if not topic.get_subscription_count()]

    def wait_for_listeners(self) -> Script:
        """DDS drops what is published before a subscriber is found."""
        while self.unheard or not now(self._node):
            yield
        yield from pause(SETTLE_SECONDS)

    def play(self, performance: Performance) -> Script:
        """Each message goes out at its own time, which is its stamp. For audio, that is the first sample's."""
        start = now(self._node)
        for cue in heapq.merge(self._chunks(performance), self._poses(performance), key=lambda cue: cue.offset):
            if cue.offset >= performance.seconds:
                break
            while now(self._node) < start + cue.offset:
                yield
            cue.message.header.stamp = Time(**stamp_fields(start + cue.offset))
            cue.publisher.publish(cue.message)

    def _chunks(self, performance: Performance) -> Iterator[Cue]:
        rate, sent = performance.rate, 0
        for block in performance.audio:
            for samples in np.array_split(block, math.ceil(len(block) * CHUNKS_A_SECOND / rate)):
                data = array("f", samples.astype(np.float32).tobytes())
                yield Cue(sent / rate, self._audio, AudioChunk(sample_rate=rate, channels=1, data=data))
                sent += len(samples)

    def _poses(self, performance: Performance) -> Iterator[Cue]:
        """Joints whose tracking was lost are left out, as a NaN would spoil the message for the others."""
        table = performance.joints
        for time, row in zip(table.times, table.positions, strict=True):
            known = {name: value for name, value in zip(table.names, row.tolist(), strict=True) if math.isfinite(value)}
            if known:
                yield Cue(float(time), self._joints, JointState(name=list(known), position=list(known.values())))
