"""What a block of speech shows: its motion tried at the true time, at wrong times and at each lag."""

from dataclasses import dataclass

import numpy as np

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.core.model.kinds import Model, TowerModel, probability
from evaluator_ros.core.model.windows import State, Windows
from evaluator_ros.core.verdict.chance import frame_classes, wrong_pairings
from evaluator_ros.core.verdict.statistics import lag_fits


@dataclass(frozen=True)
class Evidence:
    """Counts of windows and sums over them, of one size however long the block. Blocks add up."""

    scored: int
    still: int
    traded: float  # scored windows that a wrong timing gives other motion, on average
    score: float
    correlated: int
    correlation: float
    timings: FloatArray  # as `statistics` takes them
    lag_fits: FloatArray  # likewise

    def __post_init__(self) -> None:
        self.timings.flags.writeable = self.lag_fits.flags.writeable = False

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(*(value + getattr(other, name) for name, value in vars(self).items()))


def gather_evidence(model: Model, block: Windows, seed: int) -> Evidence:
    """Give each block a seed of its own, so that their wrong timings are independent."""
    (windows, speaking, speech, motion), random = block, np.random.default_rng(seed)
    scored = np.flatnonzero(windows["state"] == State.OK)
    correlations = windows["correlation"][scored]
    # Evenly spread turns leave less to luck than random ones; their order is what differs between blockes.
    turns = np.concatenate([[0], random.permutation(model.null_draws) + 1]) / (model.null_draws + 1)
    partners = wrong_pairings(frame_classes(windows, speaking), turns)
    frames = len(speech)
    searched = frames if isinstance(model, TowerModel) and len(scored) else 0
    return Evidence(
        scored=len(scored),
        still=int(np.sum(windows["state"] == State.STILL)),
        traded=float(np.count_nonzero(partners.T[scored] != scored[:, None]) / model.null_draws),
        score=float(windows["score"][scored].sum(dtype=float)),
        correlated=int(np.isfinite(correlations).sum()),
        correlation=float(np.nansum(correlations, dtype=float)),
        timings=_summed_scores(model, block, partners, scored),
        lag_fits=lag_fits(speech[:searched], motion[:searched], random),
    )


def _summed_scores(model: Model, block: Windows, partners: IntArray, scored: IntArray) -> FloatArray:
    if not len(scored):
        return np.zeros(len(partners))
    reach, frames = model.code_reach, len(block.speaking)
    unknown = np.full((reach, block.speech_codes.shape[1]), model.unknown_code, np.float32)
    speech = np.concatenate([unknown, block.speech_codes, unknown])
    motion = np.concatenate([block.motion_codes, np.full_like(block.motion_codes[:1], model.unknown_code)])
    beyond = np.full((reach, len(partners)), frames)
    partners = np.concatenate([beyond, partners.T, beyond]).T
    scores = probability(model.logits(speech, motion, partners, scored[:: model.null_stride]))
    return np.asarray(np.nan_to_num(scores, nan=0.5).mean(axis=1, dtype=float) * len(scored))
