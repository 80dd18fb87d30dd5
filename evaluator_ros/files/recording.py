"""An audio file and a motion file that are scored against each other."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.pipeline.driver import check_lengths, frame_recording
from evaluator_ros.core.pipeline.evaluation import score_frames
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.core.verdict.results import Result
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.errors import InputError, naming
from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.motion import read_motion

Block = TypeVar("Block")


@dataclass(frozen=True)
class Stretch:
    """A part of each file, in seconds."""

    audio_start: float
    motion_start: float
    seconds: float


@dataclass(frozen=True)
class Recording:
    """`urdf`, `fps` and `links` are as for `read_motion`."""

    audio: Path
    motion: Path
    urdf: Path | None = None
    fps: float | None = None
    links: tuple[str, ...] = ()

    def read_motion(self, points: Sequence[str]) -> Motion:
        return read_motion(self.motion, points=points, urdf=self.urdf, fps=self.fps, links=self.links)

    def check_lengths(self, audio_seconds: float, motion_seconds: float) -> None:
        with naming(f"{self.audio} and {self.motion}"):
            check_lengths(audio_seconds, motion_seconds, "--fps")

    def score(self, session: Session) -> Result:
        motion = self.read_motion(session.model.spec.points)
        return score_frames(session, self.frames(session.model.spec, motion), motion.tracked)

    def frames(self, spec: ModelSpec, motion: Motion, stretch: Stretch | None = None) -> Iterator[Frames]:
        """Of the whole files or a stretch. `motion` is what `read_motion` gave, which many stretches may share."""
        audio = open_audio(self.audio)
        if stretch is None:
            self.check_lengths(audio.seconds, motion.seconds)
            return _work_ahead(frame_recording(spec, _work_ahead(audio.blocks()), audio.rate, motion))
        part = motion.cut(stretch.motion_start - 1e-4, stretch.motion_start + stretch.seconds)
        if len(part.times) < 2 or stretch.audio_start >= audio.seconds:
            raise InputError(f"{self.audio} or {self.motion} has nothing in the stretch that is asked for.")
        return frame_recording(spec, audio.blocks(stretch.audio_start, stretch.seconds), audio.rate, part)


def _work_ahead(blocks: Iterator[Block]) -> Iterator[Block]:
    """Make the next block on another core while this one is used."""
    with ThreadPoolExecutor(1) as worker:
        upcoming = worker.submit(next, blocks, None)
        while (block := upcoming.result()) is not None:
            upcoming = worker.submit(next, blocks, None)
            yield block
