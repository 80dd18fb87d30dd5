"""From frames to windows, utterances and the verdict: the second half of the pipeline."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import RecordArray
from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import WINDOW, RollingWindows, Windows
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.timing.grid import WINDOW_REACH
from evaluator_ros.core.verdict.results import Result, Utterance
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.core.verdict.utterances import UtteranceTracker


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


def score_frames(model: Model, recording: Iterable[Frames]) -> Result:
    """The result of a whole recording: one window for each of its frames."""
    evaluation = Evaluation(model, Session(model))
    windows, utterances = Progress.join([*map(evaluation.push, recording), evaluation.finish()])
    return Result(model.label, evaluation.session.verdict(), windows[WINDOW_REACH:], utterances)
