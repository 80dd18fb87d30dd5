"""An audio file and a motion file that are scored against each other."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evaluator_ros.core.framing import Frames
from evaluator_ros.core.model import ModelSpec
from evaluator_ros.core.motion import BodyPart, Motion
from evaluator_ros.core.recording import check_lengths, frame_motion, frame_speech, pair_frames
from evaluator_ros.core.speech_stream import SpeechFrames
from evaluator_ros.errors import InputError
from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.motion import read_motion


@dataclass(frozen=True)
class Stretch:
    """A part of each file, in seconds."""

    audio_start: float
    motion_start: float
    seconds: float


@dataclass(frozen=True)
class Recording:
    audio: Path
    motion: Path
    urdf: Path | None = None
    fps: float | None = None
    links: tuple[str, ...] = ()

    def read_motion(self, part: BodyPart) -> Motion:
        return read_motion(self.motion, part=part, urdf=self.urdf, fps=self.fps, links=self.links)

    def check_lengths(self, audio_seconds: float, motion_seconds: float) -> None:
        try:
            check_lengths(audio_seconds, motion_seconds)
        except InputError as error:
            raise InputError(f"{self.audio} and {self.motion}: {error}") from error

    def frames(self, spec: ModelSpec) -> Iterator[Frames]:
        audio, motion = open_audio(self.audio), self.read_motion(spec.part)
        self.check_lengths(audio.seconds, motion.seconds)
        speech = _work_ahead(frame_speech(audio.blocks(), audio.rate, spec.speech_features))
        return pair_frames(speech, frame_motion(motion, spec.motion_features))

    def stretch_frames(self, spec: ModelSpec, stretch: Stretch, motion: Motion) -> Iterator[Frames]:
        """`motion` is the whole file's, which many stretches may share."""
        audio = open_audio(self.audio)
        available = min(audio.seconds - stretch.audio_start, motion.seconds - stretch.motion_start)
        first, last = np.searchsorted(motion.times, stretch.motion_start + np.array([-1e-4, stretch.seconds]))
        if last - first < 2 or available <= 0:
            raise InputError(f"{self.audio} or {self.motion} has nothing in the stretch that is asked for.")
        part = Motion(motion.times[first:last], motion.points[first:last])
        speech = frame_speech(audio.blocks(stretch.audio_start, stretch.seconds), audio.rate, spec.speech_features)
        return pair_frames(speech, frame_motion(part, spec.motion_features))


def _work_ahead(blocks: Iterator[SpeechFrames]) -> Iterator[SpeechFrames]:
    """Decode and analyse the next block on another core while this one is scored."""
    with ThreadPoolExecutor(1) as decoder:
        upcoming = decoder.submit(next, blocks, None)
        while (block := upcoming.result()) is not None:
            upcoming = decoder.submit(next, blocks, None)
            yield block
