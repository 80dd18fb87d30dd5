"""Feeds messages to the pipeline. The node and `evaluator score BAG` both go through here, and so agree."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evaluator_ros.body.robot import Robot
from evaluator_ros.core.live import LiveScorer
from evaluator_ros.core.model import Model
from evaluator_ros.errors import InputError
from evaluator_ros.files.urdf import parse_urdf, read_urdf
from evaluator_ros.messages.audio import AudioDecoder
from evaluator_ros.messages.audio_types import AudioFormat
from evaluator_ros.messages.joints import Joints

DESCRIPTION = "std_msgs/msg/String"
SPEAKING = "std_msgs/msg/Bool"

LONGEST_AUDIO_DELAY = 10.0  # seconds


class Feed:
    """Each `on_` method takes a message's type name, the message, and its arrival in seconds."""

    def __init__(
        self, model: Model, urdf: Path | None, links: Sequence[str], audio_format: AudioFormat, audio_delay: float
    ) -> None:
        if not abs(audio_delay) <= LONGEST_AUDIO_DELAY:
            raise InputError(f"audio_delay is {audio_delay:g}. Give it in seconds, at most {LONGEST_AUDIO_DELAY:g}.")
        self.live = LiveScorer(model, audio_delay)
        self.decoding_fault = ""  # why the latest audio was of no use
        self.description_fault = ""  # why the latest description was of no use
        self.links: tuple[str, ...] = ()  # those that are tracked
        self._wanted_links = links
        self._decoder = AudioDecoder(audio_format)
        self._description = ""
        if urdf:
            self._set_robot(read_urdf(urdf, model.part, links))

    def on_audio(self, type_name: str, message: Any, arrival: float) -> None:
        try:
            for sound in self._decoder.decode(type_name, message, arrival):
                self.live.add_audio(*sound)
                if self.decoding_fault:
                    self.live.audio_fault = self.decoding_fault = ""
        except InputError as error:
            self.live.audio_fault = self.decoding_fault = str(error)
            self.live.counts["undecodable audio messages"] += 1

    def on_audio_info(self, _type_name: str, message: Any, _arrival: float) -> None:
        self._decoder.set_info(message)

    def on_joints(self, _type_name: str, joints: Joints, arrival: float) -> None:
        self.live.add_joints(*joints, arrival)

    def on_speaking(self, _type_name: str, message: Any, arrival: float) -> None:
        self.live.set_speaking(bool(message.data), arrival)

    def on_description(self, _type_name: str, message: Any, _arrival: float) -> None:
        """A description that cannot be used leaves the robot as it was."""
        try:
            if message.data != self._description or not self.links:
                self._set_robot(parse_urdf(message.data, self.live.model.part, self._wanted_links))
            self._description, self.description_fault = message.data, ""
        except InputError as error:
            self.description_fault = f"the robot description cannot be used: {error}"

    def _set_robot(self, robot: Robot) -> None:
        self.live.set_robot(robot)
        self.links = robot.links
