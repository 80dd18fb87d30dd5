"""The verdict on everything heard so far, in bounded memory and time.

Speech is judged in blocks of about a minute. A finished block leaves only its evidence behind.
"""

from collections import deque

from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import Windows
from evaluator_ros.core.timing.grid import FPS, runs
from evaluator_ros.core.verdict.conclusion import conclude, weigh
from evaluator_ros.core.verdict.evidence import Evidence, gather_evidence
from evaluator_ros.core.verdict.results import Verdict

BLOCK_FRAMES = 60 * FPS
LONGEST_OPEN = 90 * FPS  # so that closing a block leaves enough frames for the next
SILENCE_KEPT = 30  # frames of a silence that are kept after the speech, and again before the next


class Session:
    """Takes windows, FPS a second, from any number of runs."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._closed: Evidence | None = None
        self._blocks = 0
        self._open: list[Windows] = []  # joined only when they are measured
        self._open_frames = 0
        self._silence: deque[Windows] = deque(maxlen=SILENCE_KEPT)  # the latest of a silence, in case speech follows
        self._silent_frames = SILENCE_KEPT
        self._verdict: Verdict | None = conclude(Verdict(cause="no speech was heard"))

    def add(self, windows: Windows) -> None:
        for start, stop in runs(windows.speaking):
            if windows.speaking[start]:
                if self._silence:
                    self._keep(Windows.join(self._silence).cut(-SILENCE_KEPT, None))
                    self._silence.clear()
                self._keep(windows.cut(start, stop))
                self._silent_frames = 0
                continue
            trail = min(start + max(SILENCE_KEPT - self._silent_frames, 0), stop)
            if trail > start:
                self._keep(windows.cut(start, trail))
            if stop > trail:
                self._silence.append(windows.cut(trail, stop))
            self._silent_frames += stop - start
        while self._open_frames > LONGEST_OPEN:
            frames = Windows.join(self._open)
            self._closed = self._total(frames.cut(0, BLOCK_FRAMES))
            self._open = [frames.cut(BLOCK_FRAMES, None)]
            self._open_frames -= BLOCK_FRAMES
            self._blocks += 1

    def verdict(self) -> Verdict:
        if self._verdict is None:
            self._open = [Windows.join(self._open)]
            self._verdict = weigh(self._total(self._open[0]), self._model.spec.parts)
        return self._verdict

    def _keep(self, windows: Windows) -> None:
        self._open.append(windows)
        self._open_frames += len(windows.speaking)
        self._verdict = None

    def _total(self, block: Windows) -> Evidence:
        """The evidence of the closed blocks and of this one."""
        evidence = gather_evidence(self._model, block, seed=self._blocks)
        return self._closed + evidence if self._closed else evidence
