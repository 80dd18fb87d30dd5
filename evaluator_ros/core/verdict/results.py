"""What the pipeline gives back. Times are in seconds; whatever could not be measured is NaN."""

from dataclasses import dataclass, field
from math import nan

from evaluator_ros.arrays import FloatArray, RecordArray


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


@dataclass(frozen=True)
class Result:
    """Everything measured on one recording. `windows` holds `WINDOW` records, 20 a second."""

    model: str
    verdict: Verdict
    windows: RecordArray
    utterances: list[Utterance]
