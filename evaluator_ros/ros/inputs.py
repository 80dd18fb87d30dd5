"""The node's input topics, and what is wrong with them."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node

from evaluator_ros.messages.audio_types import AUDIO_INFO, READERS, info_topic
from evaluator_ros.messages.feed import DESCRIPTION, SPEAKING, Feed
from evaluator_ros.messages.joints import JOINT_STATE
from evaluator_ros.ros.clocks import steady_timer
from evaluator_ros.ros.inbox import Inbox

# Seconds of waiting after which input is dropped, so that an overloaded node does not fall behind. Audio gets longer:
# it is often sent well before it is heard.
STALE_JOINTS, STALE_AUDIO = 2.0, 10.0
AUDIO_DEPTH = 4000  # messages: a minute and a half of speech, sent at once in chunks of 512 samples
JOINT_DEPTH = 500
LOOKOUT_SECONDS = 0.02  # between looks for the audio's first publisher, whose type must be matched before it is heard


class Inputs:
    """Feeds every input topic to `feed`, and calls `on_due(arrival)` when a message completes a window."""

    def __init__(self, node: Node, feed: Feed, on_due: Callable[[float], None]) -> None:
        def scoring(handle: Callable[[str, Any, float], None]) -> Callable[[str, Any, float], None]:
            def deliver(type_name: str, message: Any, arrival: float) -> None:
                handle(type_name, message, arrival)
                if feed.live.due:
                    on_due(arrival)

            return deliver

        self._node, self._feed = node, feed
        on_audio, on_joints = scoring(feed.on_audio), scoring(feed.on_joints)
        self.audio = Inbox(node, "audio", list(READERS), on_audio, depth=AUDIO_DEPTH, stale_after=STALE_AUDIO)
        self.joints = Inbox(node, "joint_states", [JOINT_STATE], on_joints, depth=JOINT_DEPTH, stale_after=STALE_JOINTS)
        self._others = [
            Inbox(node, "speaking", [SPEAKING], feed.on_speaking, latched=True),
            Inbox(node, _info_topic(node, self.audio.name), [AUDIO_INFO], feed.on_audio_info, latched=True),
        ]
        if not feed.live.body:
            self._others.append(Inbox(node, "robot_description", [DESCRIPTION], feed.on_description, latched=True))
        self._lookout = steady_timer(node, LOOKOUT_SECONDS, self._refresh_audio)
        self.refresh()

    def refresh(self) -> None:
        for inbox in (self.joints, *self._others):
            inbox.refresh()
        self._refresh_audio()

    def faults(self) -> list[str]:
        return [inbox.fault for inbox in (self.joints, *self._others) if inbox.fault]

    def close(self) -> None:
        self._node.destroy_timer(self._lookout)
        for inbox in (self.audio, self.joints, *self._others):
            inbox.close()

    def _refresh_audio(self) -> None:
        self.audio.refresh()
        absence = "" if self.audio.publishers else f"nothing publishes {self.audio.name}"
        self._feed.set_audio_fault(self.audio.fault or self._feed.decoding_fault or absence, self._feed.decoding_fault)
        if not absence:
            self._lookout.cancel()
        elif self._lookout.is_canceled():
            self._lookout.reset()


def _info_topic(node: Node, audio_topic: str) -> str:
    remapped = node.resolve_topic_name("audio_info") != node.resolve_topic_name("audio_info", only_expand=True)
    return "audio_info" if remapped else info_topic(audio_topic)
