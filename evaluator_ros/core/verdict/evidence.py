"""What is left of a stretch of speech once it has been scored: a few sums."""

from dataclasses import dataclass

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import State, Windows
from evaluator_ros.core.verdict.timings import FEWEST_TRADED, forgiven_gains, is_forgiven, try_timings


@dataclass(frozen=True)
class Evidence:
    """Counts of windows and sums over them, of one size however long the stretch. Stretches add up."""

    scored: int
    still: int
    spoken: int  # whatever their state
    lost: int  # spoken with a hand, or all of the body, out of sight
    traded: float  # scored windows that a wrong timing gives other motion, on average
    score: float
    correlated: int
    correlation: float
    # Summed scores, with a row for the whole body and then one for each part:
    timings: FloatArray  # at the true time, then at each wrong one
    gains: FloatArray  # over those at wrong times

    def __post_init__(self) -> None:
        self.timings.flags.writeable = self.gains.flags.writeable = False

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(*(value + getattr(other, name) for name, value in vars(self).items()))

    @property
    def synchrony(self) -> FloatArray:
        """The gains for each window of speech, of which a still one counts as 0."""
        if self.scored and self.traded >= FEWEST_TRADED:
            return self.gains / (self.scored + self.still)
        return np.full(len(self.gains), 0.0 if self.still and not self.scored else np.nan)


def gather_evidence(model: Model, stretch: Windows, seed: int, lag: float) -> Evidence:
    """Where `lag` is known, in seconds, and small, the gains at that lag stand in if they are larger."""
    windows, tried = stretch.records, try_timings(model, stretch, seed)
    scored = np.flatnonzero(windows["state"] == State.OK)
    correlations, each = windows["correlation"][scored], len(scored) / max(len(tried.windows), 1)
    gains = tried.gains.sum(axis=1)
    if is_forgiven(lag):
        gains = np.maximum(gains, forgiven_gains(model, stretch, lag).sum(axis=1))
    return Evidence(
        scored=len(scored),
        still=int(np.sum(windows["state"] == State.STILL)),
        spoken=int(stretch.speaking.sum()),
        lost=int(np.isnan(windows["hand_speed"][stretch.speaking]).sum()),
        traded=tried.traded,
        score=float(windows["score"][scored].sum(dtype=float)),
        correlated=int(np.isfinite(correlations).sum()),
        correlation=float(np.nansum(correlations, dtype=float)),
        timings=each * tried.scores.sum(axis=2, dtype=float),
        gains=each * gains,
    )
