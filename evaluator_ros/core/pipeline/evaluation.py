"""From frames to windows, utterances and the verdict: the second half of the pipeline."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import RecordArray
from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import WINDOW, RollingWindows, Windows
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.signals.motion import PARTS, POINTS, Motion
from evaluator_ros.core.timing.grid import WINDOW_REACH
from evaluator_ros.core.verdict.results import Part, Result, Utterance
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.core.verdict.utterances import UtteranceTracker

ALL_TRACKED = MappingProxyType({point: point for point in POINTS})


class Progress(NamedTuple):
    """The windows that became ready and the utterances that ended, timed in seconds."""

    windows: RecordArray
    utterances: list[Utterance]

    @staticmethod
    def join(steps: list["Progress"]) -> "Progress":
        if len(steps) == 1:
            return steps[0]
        windows = np.concatenate([np.empty(0, WINDOW), *(step.windows for step in steps)])
        return Progress(windows, [utterance for step in steps for utterance in step.utterances])


class Evaluation:
    """Scores one unbroken run of frames, timed in seconds from its first, and adds it to a session.

    The session gets them on the robot's clock, on which the run began at `origin`.
    """

    def __init__(self, session: Session) -> None:
        self.session = session
        self._windows = RollingWindows(session.model)
        self._utterances = UtteranceTracker()

    def push(self, frames: Frames, origin: float = 0.0) -> Progress:
        return self.record(self._windows.push(frames), origin)

    def finish(self, origin: float = 0.0) -> Progress:
        """Score the last frames, whose windows reach past the end."""
        scored = self._windows.flush()
        windows, utterances = self.record(scored, origin) if scored else Progress.join([])
        self.session.end_run()
        return Progress(windows, utterances + self._utterances.close())

    def record(self, scored: Windows, origin: float = 0.0) -> Progress:
        """In place of `push`, for windows that were made elsewhere."""
        started = scored.cut(int(scored.records["time"].searchsorted(0)), None)
        self.session.add(started.at(started.records["time"] + origin))
        return Progress(scored.records, self._utterances.add(scored.records))


def roll_windows(model: Model, recording: Iterable[Frames]) -> Iterator[Windows]:
    """Those of a whole recording, a block at a time. The first WINDOW_REACH are centred before its start."""
    rolling, blocks = RollingWindows(model), iter(recording)
    block = next(blocks, None)
    while block:  # the last one takes the padding along: for a short clip, a run of its own would cost as much again
        following = next(blocks, None)
        yield rolling.push(block if following else Frames.join([block, block.padding(WINDOW_REACH)]))
        block = following


def score_frames(session: Session, recording: Iterable[Frames], motion: Motion | None = None) -> Result:
    """The result of a whole recording, with one window for each frame. `motion` is what the frames were made of."""
    return score_windows(session, roll_windows(session.model, recording), motion)


def score_windows(session: Session, rolled: Iterable[Windows], motion: Motion | None = None) -> Result:
    evaluation = Evaluation(session)
    windows, utterances = Progress.join([*map(evaluation.record, rolled), evaluation.finish()])
    result = make_result(
        session, Progress(windows[WINDOW_REACH:], utterances), motion.tracked if motion else ALL_TRACKED
    )
    return replace(result, notes=motion.noting(_drift_note(session.drift(), motion)).notes) if motion else result


def _drift_note(slope: float, motion: Motion) -> str:
    return (
        ""
        if math.isnan(slope)
        else (
            f"the motion drifts against the audio by {abs(slope):.1%}: its true frame rate seems to be "
            f"{motion.rate * (1 + slope):.4g} a second, not {motion.rate:.4g}"
        )
    )


def all_windows(model: Model, recording: Iterable[Frames]) -> Windows:
    """One for each frame of a recording, unjudged, to be pooled with others."""
    return Windows.join(roll_windows(model, recording)).cut(WINDOW_REACH, None)


def make_result(session: Session, progress: Progress, tracked: Mapping[str, str]) -> Result:
    """Whatever the body lacks, or the model does not look at, is left out."""
    model, verdict = session.model, session.summary()
    tracked = {point: tracked[point] for point in model.spec.points if point in tracked}
    parts = {part: verdict.parts.get(part, Part()) for part in model.spec.parts if tracked.keys() & PARTS[part]}
    return Result(model.label, replace(verdict, parts=parts), *progress, tracked)
