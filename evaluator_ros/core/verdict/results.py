"""What the pipeline gives back. Times are in seconds; whatever could not be measured is NaN."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import nan

from evaluator_ros.arrays import FloatArray, RecordArray
from evaluator_ros.core.signals.motion import PARTS


@dataclass(frozen=True)
class Utterance:
    """One stretch of speech between pauses, timed in seconds, with the mean score of its scored windows."""

    start: float
    duration: float
    score: float
    still_fraction: float


@dataclass(frozen=True)
class LagCurve:
    """The fit at each of `lags`, which are seconds, in standard deviations of the fit at wrong times.

    A lag is given when the curve's peak passes `threshold`, which searches at wrong times seldom reach.
    """

    lags: FloatArray
    fit: FloatArray
    threshold: float


@dataclass(frozen=True)
class Part:
    """The figures of the hands or the head alone. `lag` is in seconds."""

    synchrony: float = nan
    lag: float = nan


@dataclass(frozen=True)
class Verdict:
    """The summary of a recording, or of a live session so far. `lag` is in seconds: see docs/scores.md."""

    score: float = nan
    synchrony: float = nan
    p_value: float = nan
    lag: float = nan
    correlation: float = nan
    windows: int = 0
    still_fraction: float = nan
    cause: str = ""  # why there is no synchrony, when there is none
    lag_curve: LagCurve | None = field(default=None, repr=False, compare=False)
    sentence: str = ""  # the conclusion. Show this, and never word the figures anew
    parts: Mapping[str, Part] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """Everything measured on one recording. `windows` holds `WINDOW` records, 20 a second."""

    model: str
    verdict: Verdict
    windows: RecordArray
    utterances: list[Utterance]
    tracked: Mapping[str, str] = field(default_factory=dict)  # the link or joint behind each point

    def part_rows(self) -> list[tuple[str, float, float, str]]:
        """Each part's name, synchrony and lag, and the links or joints behind it."""
        return [
            (name, part.synchrony, part.lag, ", ".join(filter(None, map(self.tracked.get, PARTS[name]))))
            for name, part in self.verdict.parts.items()
        ]
