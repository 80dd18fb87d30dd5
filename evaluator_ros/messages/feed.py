"""Feeds messages to the pipeline, and words their faults. The node and `evaluator score BAG` both go through here."""

from collections.abc import Sequence
from typing import Any

from evaluator_ros.body.robot import Robot
from evaluator_ros.core.model.windows import State
from evaluator_ros.core.pipeline.live import LivePipeline
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.errors import InputError
from evaluator_ros.messages.audio import AudioDecoder
from evaluator_ros.messages.audio_types import AudioFormat
from evaluator_ros.messages.motion_sources import FLICKER, MotionSources

DESCRIPTION = "std_msgs/msg/String"
TEXT = "std_msgs/msg/String"
SPEAKING = "std_msgs/msg/Bool"

LONGEST_AUDIO_DELAY = 10.0  # seconds
LONGEST_TEXT = 2000  # characters of a text that are kept
CAUSES = {
    State.WARMING_UP: "the first window is still filling",
    State.SILENT: "nobody is speaking",
    State.STILL: "the body is still",
}


class Feed:
    """Each `on_` method takes a message's type name, the message, and its arrival in seconds."""

    def __init__(
        self, session: Session, robot: Robot | None, links: Sequence[str], audio_format: AudioFormat, audio_delay: float
    ) -> None:
        if not abs(audio_delay) <= LONGEST_AUDIO_DELAY:
            raise InputError(f"audio_delay is {audio_delay:g}. Give it in seconds, at most {LONGEST_AUDIO_DELAY:g}.")
        self.live = LivePipeline(session, audio_delay)
        self.audio_fault = ""  # why there is no audio
        self.decoding_fault = ""  # why the latest audio was of no use
        self.motion = MotionSources(self.live, robot, links)
        self._decoder = AudioDecoder(audio_format)
        self.settings = {**audio_format._asdict(), "audio_delay": audio_delay, "hand_links": " ".join(links)}

    def on_audio(self, type_name: str, message: Any, arrival: float) -> None:
        try:
            for sound in self._decoder.decode(type_name, message, arrival):
                self.live.add_audio(*sound)
                if self.live.pace.multiple:
                    raise InputError(self.pace_fault())
                if self.decoding_fault:
                    self.set_audio_fault("", decoding="")
        except InputError as error:
            self.set_audio_fault(str(error), decoding=str(error))
            self.live.counts["undecodable audio messages"] += 1

    def on_audio_info(self, _type_name: str, message: Any, _arrival: float) -> None:
        self._decoder.set_info(message)

    def on_speaking(self, _type_name: str, message: Any, arrival: float) -> None:
        self.live.set_speaking(bool(message.data), arrival)

    def on_text(self, _type_name: str, message: Any, arrival: float) -> None:
        self.live.add_words(message.data[:LONGEST_TEXT], arrival)

    def set_audio_fault(self, fault: str, decoding: str) -> None:
        self.audio_fault, self.decoding_fault, self.live.has_audio = fault, decoding, not fault

    def cause(self) -> str:
        """Why the latest window has no score; empty if it has one."""
        if self.live.state == State.NO_MOTION:
            return self.motion.fault() or "the joint states had a gap: publish them at 10 Hz or more, at rest too"
        if self.live.state == State.SILENT and self.live.muted:
            return "the speaking topic is false"
        return self.audio_fault if self.live.state == State.NO_AUDIO else CAUSES.get(self.live.state, "")

    def pace_fault(self) -> str:
        return (
            f"the audio keeps running at {self.live.pace.multiple:.2g} times real time, so it is being read wrongly. "
            "Correct channels, sample_rate or sample_format (for a bag, --channels, --sample-rate or --sample-format)."
        )

    def warnings(self) -> list[str]:
        """Faults in the streams that the user should mend, whether or not there is a score."""
        gap = 0.0 if self.motion.fault() else abs(self.live.clock_gap())
        apart = f"audio and joint states are stamped by clocks {gap:.1f} s apart: timing the audio by arrival"
        apart += ". Synchronise the machines, or set use_sim_time on every node"
        return [warning for warning, holds in ((apart, gap), (FLICKER, self.live.flickers())) if holds]
