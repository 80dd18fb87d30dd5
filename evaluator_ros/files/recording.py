"""An audio file and a motion file that are scored against each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.pipeline.driver import WRONG_RATE, check_lengths, frame_recording
from evaluator_ros.core.pipeline.evaluation import roll_windows, score_windows
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.core.verdict.results import Result
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.errors import InputError, naming
from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.motion import read_motion

AHEAD_SECONDS = 120  # a shorter recording is done before a second core would help
NOTED_SECONDS, NOTED_SHARE = 0.3, 0.01  # by which the lengths must differ to be worth a note


class Take(NamedTuple):
    frames: Iterator[Frames]
    motion: Motion


@dataclass(frozen=True)
class Stretch:
    """A part of each file, in seconds."""

    audio_start: float
    motion_start: float
    seconds: float


@dataclass(frozen=True)
class Recording:
    """The audio starts `audio_delay` seconds after the motion. The other settings are as for `read_motion`."""

    audio: Path
    motion: Path
    urdf: Path | None = None
    fps: float | None = None
    links: tuple[str, ...] = ()
    audio_delay: float = 0.0
    person: int = 0

    def read_motion(self, points: Sequence[str]) -> Motion:
        """On the audio's clock."""
        motion = read_motion(
            self.motion, points=points, urdf=self.urdf, fps=self.fps, links=self.links, person=self.person
        )
        if not abs(self.audio_delay) < motion.seconds / 2:
            raise InputError(
                f"--audio-delay is {self.audio_delay:g} s, but {self.motion} lasts {motion.seconds:.1f} s."
            )
        return motion.delayed(-self.audio_delay) if self.audio_delay else motion

    def check_lengths(self, audio_seconds: float, motion_seconds: float) -> None:
        with naming(f"{self.audio} and {self.motion}"):
            check_lengths(audio_seconds, motion_seconds, WRONG_RATE.format("--fps"), abs(self.audio_delay))

    def score(self, session: Session) -> Result:
        spec = session.model.spec
        open_audio(self.audio)  # refused now, if it will be: a video's poses take long
        frames, motion = self.take(spec, self.read_motion(spec.points))
        windows = roll_windows(session.model, frames)
        if motion.seconds > AHEAD_SECONDS:
            from evaluator_ros.ahead import work_ahead

            windows = work_ahead(windows)
        return score_windows(session, windows, motion)

    def take(self, spec: ModelSpec, motion: Motion, stretch: Stretch | None = None) -> Take:
        """Of the whole files or a stretch. `motion` is what `read_motion` gave, which many stretches may share."""
        audio = open_audio(self.audio)
        if stretch is None:
            self.check_lengths(audio.seconds, motion.seconds)
            frames = frame_recording(spec, audio.blocks(), audio.rate, motion)
            return Take(frames, motion.noting("" if self.audio_delay else _length_note(audio.seconds, motion)))
        part = motion.cut(stretch.motion_start - 1e-4, stretch.motion_start + stretch.seconds)
        if len(part.times) < 2 or stretch.audio_start >= audio.seconds:
            raise InputError(f"{self.audio} or {self.motion} has nothing in the stretch that is asked for.")
        return Take(frame_recording(spec, audio.blocks(stretch.audio_start, stretch.seconds), audio.rate, part), part)


def _length_note(audio_seconds: float, motion: Motion) -> str:
    return (
        f"the audio lasts {audio_seconds:.1f} s and the motion {motion.seconds:.1f} s, so the rest of the longer was "
        "left out. If they should end together, the motion's frame rate is wrong: "
        f"give --fps {len(motion.times) / audio_seconds:.4g}"
    ) * (abs(audio_seconds - motion.seconds) > max(NOTED_SECONDS, NOTED_SHARE * audio_seconds))
