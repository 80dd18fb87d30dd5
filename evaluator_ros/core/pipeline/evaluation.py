"""From frames to windows, utterances and the verdict: the second half of the pipeline."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import RecordArray
from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import WINDOW, RollingWindows, Windows
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.signals.motion import PARTS, POINTS
from evaluator_ros.core.timing.grid import WINDOW_REACH
from evaluator_ros.core.verdict.results import Part, Result, Utterance, Verdict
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
    """Scores one unbroken run of frames, timed in seconds from its first, and adds it to a session."""

    def __init__(self, model: Model, session: Session) -> None:
        self.session = session
        self._windows = RollingWindows(model)
        self._utterances = UtteranceTracker()

    def push(self, frames: Frames) -> Progress:
        return self._record(self._windows.push(frames))

    def finish(self) -> Progress:
        """Score the last frames, whose windows reach past the end."""
        scored = self._windows.flush()
        windows, utterances = self._record(scored) if scored else Progress.join([])
        return Progress(windows, utterances + self._utterances.close())

    def _record(self, scored: Windows) -> Progress:
        self.session.add(scored)
        return Progress(scored.records, self._utterances.add(scored.records, scored.speaking))


def score_frames(model: Model, recording: Iterable[Frames], tracked: Mapping[str, str] = ALL_TRACKED) -> Result:
    """The result of a whole recording: one window for each of its frames."""
    evaluation = Evaluation(model, Session(model))
    windows, utterances = Progress.join([*map(evaluation.push, recording), evaluation.finish()])
    return make_result(model, evaluation.session.verdict(), Progress(windows[WINDOW_REACH:], utterances), tracked)


def make_result(model: Model, verdict: Verdict, progress: Progress, tracked: Mapping[str, str]) -> Result:
    """Whatever the body lacks, or the model does not look at, is left out."""
    tracked = {point: tracked[point] for point in model.spec.points if point in tracked}
    parts = {part: verdict.parts.get(part, Part()) for part in model.spec.parts if tracked.keys() & PARTS[part]}
    return Result(model.label, replace(verdict, parts=parts), *progress, tracked)
