"""The evidence of everything heard so far. A finished minute leaves only its sums behind."""

import math

from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import Windows
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.core.verdict.evidence import Evidence, gather_evidence
from evaluator_ros.core.verdict.timings import is_forgiven

STRETCH_FRAMES = 60 * FPS
LONGEST_OPEN = 90 * FPS  # so that closing a stretch leaves enough frames for the next


class Tally:
    """Takes windows, FPS a second."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._closed: Evidence | None = None
        self._stretches = 0
        self._open: list[Windows] = []  # joined only when they are measured
        self._open_frames = 0
        self.latest: Evidence | None = None  # what `total` last gave
        self._is_stale = False
        self._lag = math.nan

    def set_lag(self, lag: float) -> None:
        """In seconds, for the stretch that is still open."""
        self._is_stale |= lag != self._lag and (is_forgiven(lag) or is_forgiven(self._lag))
        self._lag = lag

    def add(self, windows: Windows) -> None:
        self._open.append(windows)
        self._open_frames += len(windows.speaking)
        self._is_stale = True
        while self._open_frames > LONGEST_OPEN:
            frames = Windows.join(self._open)
            self._closed = self._with_closed(frames.cut(0, STRETCH_FRAMES))
            self._open = [frames.cut(STRETCH_FRAMES, None)]
            self._open_frames -= STRETCH_FRAMES
            self._stretches += 1

    def total(self) -> Evidence | None:
        """None before any speech. It costs as much as ten windows."""
        if self._is_stale:
            self._open = [Windows.join(self._open)]
            self.latest, self._is_stale = self._with_closed(self._open[0]), False
        return self.latest

    def _with_closed(self, stretch: Windows) -> Evidence:
        evidence = gather_evidence(self._model, stretch, self._stretches, self._lag)
        return self._closed + evidence if self._closed else evidence
