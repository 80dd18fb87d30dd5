"""Long silences hold no evidence, so they take no memory and no time."""

from collections import deque
from collections.abc import Iterator

from evaluator_ros.core.model.windows import Windows
from evaluator_ros.core.timing.grid import runs
from evaluator_ros.core.verdict.lags import LAG_REACH

KEPT = LAG_REACH  # frames after the speech, and again before the next: gestures that are late or early fall there


class SilenceTrimmer:
    """Passes on the same windows however they are cut up."""

    def __init__(self) -> None:
        self._latest: deque[Windows] = deque(maxlen=KEPT)  # of a silence, in case speech follows
        self._silent_frames = KEPT

    def trim(self, windows: Windows) -> Iterator[Windows]:
        for start, stop in runs(windows.speaking):
            if windows.speaking[start]:
                if self._latest:
                    yield Windows.join(self._latest).cut(-KEPT, None)
                    self._latest.clear()
                yield windows.cut(start, stop)
                self._silent_frames = 0
                continue
            trail = min(start + max(KEPT - self._silent_frames, 0), stop)
            if trail > start:
                yield windows.cut(start, trail)
            if stop > trail:
                self._latest.append(windows.cut(trail, stop))
            self._silent_frames += stop - start
