"""What a block of speech shows: its motion tried at the true time, at wrong times and at each lag."""

from dataclasses import dataclass

import numpy as np

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.core.model.kinds import Model, TowerModel, combined, probability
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
    timings: FloatArray  # as `statistics` takes them: of the whole body, then of each part
    lag_fits: FloatArray  # likewise, of each part

    def __post_init__(self) -> None:
        self.timings.flags.writeable = self.lag_fits.flags.writeable = False

    def __add__(self, other: "Evidence") -> "Evidence":
        return Evidence(*(value + getattr(other, name) for name, value in vars(self).items()))


def gather_evidence(model: Model, block: Windows, seed: int) -> Evidence:
    """Give each block a seed of its own, so that their wrong timings are independent."""
    windows, random = block.records, np.random.default_rng(seed)
    scored = np.flatnonzero(windows["state"] == State.OK)
    correlations = windows["correlation"][scored]
    # Evenly spread turns leave less to luck than random ones; their order is what differs between blocks.
    turns = np.concatenate([[0], random.permutation(model.null_draws) + 1]) / (model.null_draws + 1)
    partners = wrong_pairings(frame_classes(block), turns)
    sides = block.speech_codes, block.motion_codes
    searched = isinstance(model, TowerModel) and len(scored) > 0
    speech, motion = (model.by_part(codes) if searched else np.empty((len(model.spec.parts), 0, 0)) for codes in sides)
    return Evidence(
        scored=len(scored),
        still=int(np.sum(windows["state"] == State.STILL)),
        traded=float(np.count_nonzero(partners.T[scored] != scored[:, None]) / model.null_draws),
        score=float(windows["score"][scored].sum(dtype=float)),
        correlated=int(np.isfinite(correlations).sum()),
        correlation=float(np.nansum(correlations, dtype=float)),
        timings=_summed_scores(model, block, partners, scored),
        lag_fits=lag_fits(speech, motion, random),
    )


def _summed_scores(model: Model, block: Windows, partners: IntArray, scored: IntArray) -> FloatArray:
    if not len(scored):
        return np.zeros((1 + len(model.spec.parts), len(partners)))
    reach, frames = model.code_reach, len(block.speaking)
    unknown = np.full((reach, block.speech_codes.shape[1]), model.unknown_code, np.float32)
    speech = np.concatenate([unknown, block.speech_codes, unknown])
    motion = np.concatenate([block.motion_codes, np.full_like(block.motion_codes[:1], model.unknown_code)])
    beyond = np.full((reach, len(partners)), frames)
    partners = np.concatenate([beyond, partners.T, beyond]).T
    logits = model.logits(speech, motion, partners, scored[:: model.null_stride])
    scores = probability(np.concatenate([combined(logits)[None], logits]))
    return np.asarray(np.nan_to_num(scores, nan=0.5).mean(axis=2, dtype=float) * len(scored))
