"""Gathers windows into utterances."""

import math

import numpy as np

from evaluator_ros.arrays import BoolArray, RecordArray
from evaluator_ros.core.frames import FPS, runs
from evaluator_ros.core.results import State, Utterance


class UtteranceTracker:
    def __init__(self) -> None:
        self._start = math.nan
        self._sums = np.zeros(4)  # frames, scored frames, still frames, scores

    def add(self, windows: RecordArray, speaking: BoolArray) -> list[Utterance]:
        """The utterances that end in these windows."""
        ended = []
        for start, stop in runs(speaking):
            if not speaking[start]:
                ended += self.close()
                continue
            if not self._sums[0]:
                self._start = float(windows["time"][start])
            states, scores = windows["state"][start:stop], windows["score"][start:stop]
            self._sums += (stop - start, np.sum(states == State.OK), np.sum(states == State.STILL), np.nansum(scores))
        return ended

    def close(self) -> list[Utterance]:
        """End the utterance under way, if there is one."""
        frames, scored, still, scores = self._sums.tolist()
        if not frames:
            return []
        self._sums[:] = 0
        score = scores / scored if scored else math.nan
        return [Utterance(self._start, frames / FPS, score, still / (scored + still) if scored + still else math.nan)]
