"""From frames to windows, utterances and the verdict: the second half of the pipeline."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import RecordArray
from evaluator_ros.core.frames import WINDOW_REACH
from evaluator_ros.core.framing import Frames
from evaluator_ros.core.model import Model
from evaluator_ros.core.results import WINDOW, Result, Utterance
from evaluator_ros.core.session import Session
from evaluator_ros.core.utterances import UtteranceTracker
from evaluator_ros.core.windows import Scored, WindowScorer


class Progress(NamedTuple):
    """The windows that became ready and the utterances that ended."""

    windows: RecordArray
    utterances: list[Utterance]

    @staticmethod
    def join(steps: list["Progress"]) -> "Progress":
        if len(steps) == 1:
            return steps[0]
        windows = np.concatenate([np.empty(0, WINDOW), *(step.windows for step in steps)])
        return Progress(windows, [utterance for step in steps for utterance in step.utterances])


class Scorer:
    """Scores one unbroken run of frames, whose first is at time `start`, and adds it to a session."""

    def __init__(self, model: Model, session: Session, start: float = 0.0) -> None:
        self.session = session
        self._windows = WindowScorer(model, start)
        self._utterances = UtteranceTracker()

    def push(self, frames: Frames) -> Progress:
        return self._record(self._windows.push(frames))

    def finish(self) -> Progress:
        """Score the last frames, whose windows reach past the end."""
        scored = self._windows.flush()
        windows, utterances = self._record(scored) if scored else Progress.join([])
        return Progress(windows, utterances + self._utterances.close())

    def _record(self, scored: Scored) -> Progress:
        self.session.add(scored)
        return Progress(scored.windows, self._utterances.add(scored.windows, scored.speaking))


def score_frames(model: Model, recording: Iterable[Frames]) -> Result:
    """The result of a whole recording: one window for each of its frames."""
    scorer = Scorer(model, Session(model))
    windows, utterances = Progress.join([*map(scorer.push, recording), scorer.finish()])
    return Result(model.label, scorer.session.verdict(), windows[WINDOW_REACH:], utterances)
