"""An audio file and a motion file that are scored against each other."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from evaluator_ros.core.pipeline.driver import check_lengths, frame_recording
from evaluator_ros.core.pipeline.evaluation import score_frames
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

    def score(self, session: Session, stretch: Stretch | None = None, motion: Motion | None = None) -> Result:
        """The whole files or a stretch. `motion` is the whole file's, if many stretches share it."""
        model = session.model
        audio, motion = open_audio(self.audio), motion or self.read_motion(model.spec.points)
        if stretch is None:
            self.check_lengths(audio.seconds, motion.seconds)
            frames = _work_ahead(frame_recording(model.spec, _work_ahead(audio.blocks()), audio.rate, motion))
            return score_frames(session, frames, motion.tracked)
        part = motion.cut(stretch.motion_start - 1e-4, stretch.motion_start + stretch.seconds)
        if len(part.times) < 2 or stretch.audio_start >= audio.seconds:
            raise InputError(f"{self.audio} or {self.motion} has nothing in the stretch that is asked for.")
        frames = frame_recording(model.spec, audio.blocks(stretch.audio_start, stretch.seconds), audio.rate, part)
        return score_frames(session, frames, motion.tracked)


def _work_ahead(blocks: Iterator[Block]) -> Iterator[Block]:
    """Make the next block on another core while this one is used."""
    with ThreadPoolExecutor(1) as worker:
        upcoming = worker.submit(next, blocks, None)
        while (block := upcoming.result()) is not None:
            upcoming = worker.submit(next, blocks, None)
            yield block
