"""The node's input topics, and what is wrong with them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.node import Node

from evaluator_ros.core.signals.motion import BODY
from evaluator_ros.messages.audio_types import AUDIO_INFO, READERS, info_topic
from evaluator_ros.messages.feed import DESCRIPTION, SPEAKING, TEXT, Feed
from evaluator_ros.messages.joints import JOINT_STATE
from evaluator_ros.messages.transforms import POSE, POSE_TOPICS, TRANSFORMS
from evaluator_ros.ros.clocks import now, steady_timer
from evaluator_ros.ros.inbox import Inbox

# Seconds of waiting after which input is dropped, so that an overloaded node does not fall behind. Audio gets longer:
# it is often sent well before it is heard.
STALE_JOINTS, STALE_AUDIO = 2.0, 10.0
AUDIO_DEPTH = 4000  # messages: a minute and a half of speech, sent at once in chunks of 512 samples
JOINT_DEPTH = 500
LOOKOUT_SECONDS = 0.02  # between looks for the audio's first publisher, whose type must be matched before it is heard


class Inputs:
    """Feeds every input topic to `feed`, and calls `on_input(arrival)` after each that could complete a window."""

    def __init__(self, node: Node, feed: Feed, on_input: Callable[[float], None]) -> None:
        def scoring(handle: Callable[[str, Any, float], None]) -> Callable[[str, Any, float], None]:
            def deliver(type_name: str, message: Any, arrival: float) -> None:
                handle(type_name, message, arrival)
                on_input(arrival)

            return deliver

        self._node, self._feed = node, feed
        on_audio, on_joints = scoring(feed.on_audio), scoring(feed.motion.on_joints)
        self.audio = Inbox(node, "audio", list(READERS), on_audio, depth=AUDIO_DEPTH, stale_after=STALE_AUDIO)
        self.joints = Inbox(node, "joint_states", [JOINT_STATE], on_joints, depth=JOINT_DEPTH, stale_after=STALE_JOINTS)
        self._others = [
            Inbox(node, "speaking", [SPEAKING], feed.on_speaking, latched=True),
            Inbox(node, _info_topic(node, self.audio.name), [AUDIO_INFO], feed.on_audio_info, latched=True),
        ]
        self._others += [
            Inbox(
                node,
                f"{POSE_TOPICS}/{point}",
                [POSE],
                scoring(partial(feed.motion.on_pose, point)),
                depth=JOINT_DEPTH,
                stale_after=STALE_JOINTS,
            )
            for point in BODY
        ]
        self._on_transforms = scoring(feed.motion.on_transforms)
        self._frames: list[Inbox] = []
        self._text = Inbox(node, "text", [TEXT], feed.on_text)  # for display alone, so it has no faults
        if not feed.motion.robot:
            self._others.append(
                Inbox(node, "robot_description", [DESCRIPTION], feed.motion.on_description, latched=True)
            )
        self._lookout = steady_timer(node, LOOKOUT_SECONDS, self._refresh_audio)
        self.refresh()

    def refresh(self) -> None:
        self._listen_to_tf(self._feed.motion.needs_frames(now(self._node)))
        for inbox in (self.joints, self._text, *self._others, *self._frames):
            inbox.refresh()
        self._refresh_audio()

    def faults(self) -> list[str]:
        # TF matters only where it is the one hope of a body.
        frames = [] if self._feed.motion.robot and self.joints.publishers else self._frames
        return [inbox.fault for inbox in (self.joints, *self._others, *frames) if inbox.fault]

    def close(self) -> None:
        self._node.destroy_timer(self._lookout)
        for inbox in (self.audio, self.joints, self._text, *self._others, *self._frames):
            inbox.close()

    def _listen_to_tf(self, needed: bool) -> None:
        """A robot that has joint states sends it too, and then it would only cost time."""
        if needed and not self._frames:
            self._frames = [
                Inbox(self._node, "tf", [TRANSFORMS], self._on_transforms, depth=JOINT_DEPTH, stale_after=STALE_JOINTS),
                Inbox(
                    self._node,
                    "tf_static",
                    [TRANSFORMS],
                    self._feed.motion.on_static_transforms,
                    depth=100,
                    latched=True,
                ),
            ]
        while self._frames and not needed:
            self._frames.pop().close()

    def _refresh_audio(self) -> None:
        self.audio.refresh()
        absence = self.audio.absence
        self._feed.set_audio_fault(self.audio.fault or self._feed.decoding_fault or absence, self._feed.decoding_fault)
        if not absence:
            self._lookout.cancel()
        elif self._lookout.is_canceled():
            self._lookout.reset()


def _info_topic(node: Node, audio_topic: str) -> str:
    remapped = node.resolve_topic_name("audio_info") != node.resolve_topic_name("audio_info", only_expand=True)
    return "audio_info" if remapped else info_topic(audio_topic)
