"""A subscription that follows its publishers' type and QoS, and that no message can stop."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial, wraps
from importlib import import_module
from math import inf
from typing import Any

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from rclpy.subscription import Subscription
from rclpy.timer import Timer

from evaluator_ros.messages.readers import message_reader
from evaluator_ros.messages.stamps import NANOSECONDS
from evaluator_ros.ros.clocks import now, steady_timer

try:
    from rclpy.event_handler import SubscriptionEventCallbacks
except ImportError:  # Humble
    from rclpy.qos_event import SubscriptionEventCallbacks

HAS_MESSAGE_INFO = hasattr(Subscription, "CallbackType")  # not on Humble
RETRIES, RETRY_SECONDS = 500, 0.002


class Inbox:
    """Calls `deliver(type_name, message, arrival)`, with the arrival in seconds on the node's clock.

    Messages come as `message_reader` gives them.

    Call `refresh` a few times a second. Until there is a publisher it listens for the first of `types`, reliably, so
    that a message sent as soon as its publisher exists is not lost. A `latched` inbox also asks for the last message
    sent before it came, if its publishers keep one. A message that has waited `stale_after` seconds is dropped.
    """

    def __init__(
        self,
        node: Node,
        topic: str,
        types: Sequence[str],
        deliver: Callable[[str, Any, float], None],
        *,
        depth: int = 10,
        latched: bool = False,
        stale_after: float = inf,
    ) -> None:
        self.name: str = node.resolve_topic_name(topic)
        self.publishers = 0
        self.fault = ""  # why its publishers cannot be heard
        self.wait = 0.0  # seconds that the latest message spent in the queue
        self.counts: Counter[str] = Counter()  # received, lost, stale, unreadable
        self._node, self._topic, self._types, self._deliver = node, topic, types, deliver
        self._depth, self._latched, self._stale_after = depth, latched, stale_after
        self._subscription: Subscription | None = None
        self._retry: Timer | None = None
        self._retries = RETRIES
        self._missing: set[str] = set()  # types that are not installed
        self._sources: list[object] = []
        self._number = self._skipped_numbers = 0  # of the latest message, and since the last refresh
        self._match: tuple[str, bool, bool] | None = None
        self.refresh()

    @property
    def type_name(self) -> str:
        return self._match[0] if self._match else ""

    @property
    def absence(self) -> str:
        """Empty if there is a publisher."""
        return f"nothing publishes {self.name}: start its publisher, or remap the topic" * (not self.publishers)

    def refresh(self) -> None:
        self._cancel_retry()
        self._is_simulated = self._node.get_clock().ros_time_is_active
        publishers = self._node.get_publishers_info_by_topic(self.name)
        self.publishers, self.fault = len(publishers), ""
        self._count_losses([peer.endpoint_gid for peer in publishers])
        # With no publisher yet, another listener such as the loudspeaker's driver tells which type will come.
        offered = {peer.topic_type for peer in publishers} or self._listeners_types(ours=False)
        type_name = next((name for name in (self.type_name, *self._types) if name in offered), "")
        profiles = [peer.qos_profile for peer in publishers if peer.topic_type == type_name]
        if profiles:
            reliable = all(qos.reliability == ReliabilityPolicy.RELIABLE for qos in profiles)
            kept = all(qos.durability == DurabilityPolicy.TRANSIENT_LOCAL for qos in profiles)
            self._follow(type_name, reliable, self._latched and kept)
        elif publishers:
            self.fault = f"{self.name} has the type {min(offered)}. It must be {' or '.join(self._types)}."
        elif not self._match or type_name not in ("", self.type_name):
            self._follow(type_name or self._types[0], reliable=True, durable=False)

    def close(self) -> None:
        self._cancel_retry()
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        self._subscription = self._match = None

    def _listeners_types(self, ours: bool) -> set[str]:
        if len(self._types) == 1:
            return set()
        node = self._node.get_name(), self._node.get_namespace()
        listeners = self._node.get_subscriptions_info_by_topic(self.name)
        return {peer.topic_type for peer in listeners if ((peer.node_name, peer.node_namespace) == node) == ours}

    def _follow(self, type_name: str, reliable: bool, durable: bool) -> None:
        if (type_name, reliable, durable) == self._match:
            return
        problem = ""
        if self._subscription and type_name != self.type_name:
            # DDS allows a process one type a topic, and the executor lets go of the old one only after we return.
            self.close()
            self._retries = RETRIES
        if self._retries and self._listeners_types(ours=True) - {type_name}:
            self._retries -= 1
            self._retry = steady_timer(self._node, RETRY_SECONDS, self.refresh)
        elif type_name in self._missing:
            problem = "which is not installed. Source its package."
        else:
            try:
                self._subscribe(type_name, reliable, durable)
            except (ImportError, AttributeError):
                self._missing.add(type_name)
            except RuntimeError:
                problem = "but this node already uses it with another. Check the remappings."
        if problem and self.publishers:
            self.fault = f"{self.name} has the type {type_name}, {problem}"

    def _cancel_retry(self) -> None:
        if self._retry:
            self._node.destroy_timer(self._retry)
        self._retry = None

    def _count_losses(self, sources: list[object]) -> None:
        """Each publisher numbers its messages, so gaps mean losses only while there is just the one."""
        if len(sources) == 1 and sources == self._sources:
            self.counts["lost"] += self._skipped_numbers
        else:
            self._number = 0
        self._sources, self._skipped_numbers = sources, 0

    def _subscribe(self, type_name: str, reliable: bool, durable: bool) -> None:
        package, _, name = type_name.split("/")
        message_class = getattr(import_module(f"{package}.msg"), name)
        read = message_reader(type_name, partial(deserialize_message, message_type=message_class))
        qos = QoSProfile(
            depth=self._depth,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if durable else DurabilityPolicy.VOLATILE,
        )

        def receive(data: bytes, info: dict[str, Any]) -> None:
            if self.type_name == type_name:  # the executor may still hold messages of a subscription that was closed
                self._receive(partial(read, data), info)

        @wraps(receive)  # rclpy sends MessageInfo to a callback that has two parameters
        def receive_with_info(*arguments: Any) -> None:
            receive(*(arguments if len(arguments) == 2 else arguments[0]))  # some EventsExecutors send a pair

        self.close()
        self._subscription = self._node.create_subscription(
            message_class,
            self._topic,
            receive_with_info if HAS_MESSAGE_INFO else lambda data: receive(data, {}),
            qos,
            raw=True,  # or a malformed message would raise inside the executor
            event_callbacks=SubscriptionEventCallbacks(use_default_callbacks=False),  # a mismatch lasts one refresh
        )
        self._match = type_name, reliable, durable

    def _receive(self, read: Callable[[], Any], info: dict[str, Any]) -> None:
        taken = time.time()
        arrival = (info.get("received_timestamp") or 0) / NANOSECONDS or taken
        self.wait = taken - arrival
        self.counts["received"] += 1
        last, self._number = self._number, info.get("publication_sequence_number") or 0
        if last and self._number > last:
            self._skipped_numbers += self._number - last - 1
        if self.wait > self._stale_after:
            self.counts["stale"] += 1
            return
        if self._is_simulated:  # /clock waits in the same queue, so it needs no correction
            arrival = now(self._node)
        try:
            self._deliver(self.type_name, read(), arrival)
        except Exception as error:
            self.counts["unreadable"] += 1
            self._node.get_logger().error(f"skipped a message on {self.name}: {error!r}", throttle_duration_sec=10.0)
