"""What the pipeline gives back. Times are in seconds; whatever could not be measured is NaN."""

from dataclasses import dataclass, field
from enum import IntEnum
from math import nan

import numpy as np

from evaluator_ros.arrays import FloatArray, RecordArray


class State(IntEnum):
    """Why a window has a score or has none. The numbers are those of msg/GestureScore.msg."""

    OK = 0
    WARMING_UP = 1
    SILENT = 2
    STILL = 3
    NO_AUDIO = 4
    NO_MOTION = 5


# One record a window. `time`, `f0` (Hz, NaN if unvoiced) and `hand_speed` (m/s) belong to its centre frame.
WINDOW = np.dtype(
    [
        ("time", "f8"),
        ("state", "u1"),
        ("score", "f4"),
        ("correlation", "f4"),
        ("f0", "f4"),
        ("hand_speed", "f4"),
    ]
)


@dataclass(frozen=True)
class Utterance:
    """One stretch of speech between pauses, with the mean score of its scored windows."""

    start: float
    duration: float
    score: float
    still_fraction: float


@dataclass(frozen=True)
class LagCurve:
    """The fit at each lag, in standard deviations of the fit at wrong times.

    A lag is given when the curve's peak passes `threshold`, which searches at wrong times seldom reach.
    """

    lags: FloatArray
    fit: FloatArray
    threshold: float


@dataclass(frozen=True)
class Verdict:
    """The summary of a recording, or of a live session so far. docs/scores.md explains each figure."""

    score: float = nan
    synchrony: float = nan
    p_value: float = nan
    lag: float = nan
    correlation: float = nan
    windows: int = 0
    still_fraction: float = nan
    cause: str = ""  # why there is no synchrony, when there is none
    lag_curve: LagCurve | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Result:
    """Everything measured on one recording. `windows` holds `WINDOW` records, 20 a second."""

    model: str
    verdict: Verdict
    windows: RecordArray
    utterances: list[Utterance]
