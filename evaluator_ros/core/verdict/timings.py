"""A stretch's windows, scored with their motion at the true time and at wrong times."""

from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.core.model.kinds import Model, combined, probability
from evaluator_ros.core.model.windows import State, Windows
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.core.verdict.chance import frame_classes, wrong_pairings

FEWEST_TRADED = FPS // 2  # scored frames that wrong timings must change, or there is nothing to compare with
UNFORGIVEN = 0.5  # seconds of lag at which a fit is worth nothing
LEAST_SHIFT = 2  # frames; a smaller lag costs next to nothing


class Timings(NamedTuple):
    """`scores` has a row for the whole body and then one for each part, each shaped (timings, windows)."""

    windows: IntArray  # some of the scored ones, evenly spread
    scores: FloatArray  # the true timing comes first
    traded: float  # scored windows that a wrong timing gives other motion, on average

    @property
    def gains(self) -> FloatArray:
        """Of each window over its wrong timings."""
        return np.asarray(self.scores[:, 0] - self.scores[:, 1:].mean(axis=1, dtype=float))


def try_timings(model: Model, stretch: Windows, seed: int, draws: int = 0) -> Timings:
    """Give each stretch a seed of its own, so that their wrong timings are independent."""
    scored, draws = np.flatnonzero(stretch.records["state"] == State.OK), draws or model.null_draws
    if not len(scored):
        return Timings(scored, np.zeros((1 + len(model.spec.parts), 1 + draws, 0)), 0.0)
    # Evenly spread turns leave less to luck than random ones; their order is what differs between stretches.
    turns = np.append(0, np.random.default_rng(seed).permutation(draws) + 1) / (draws + 1)
    partners, windows = wrong_pairings(frame_classes(stretch), turns), scored[:: model.null_stride]
    traded = np.count_nonzero(partners.T[scored] != scored[:, None]) / draws
    scores = paired_scores(model, stretch.speech_codes, stretch.motion_codes, partners, windows)
    return Timings(windows, np.nan_to_num(scores, nan=0.5, copy=False), float(traded))


def paired_scores(
    model: Model, speech: FloatArray, motion: FloatArray, partners: IntArray, windows: IntArray
) -> FloatArray:
    """Of the body and then of each part, each shaped (pairings, windows). Beyond the speech's codes, all is unknown."""
    beyond = np.full((model.code_reach, len(partners)), len(motion))
    unknown = np.full((model.code_reach, speech.shape[1]), model.unknown_code, np.float32)
    speech = np.concatenate([unknown, speech, unknown])
    motion = np.concatenate([motion, np.full_like(motion[:1], model.unknown_code)])
    logits = model.logits(speech, motion, np.concatenate([beyond, partners.T, beyond]).T, windows)
    return probability(np.concatenate([combined(logits)[None], logits]))


def is_forgiven(lag: float) -> bool:
    return (LEAST_SHIFT - 0.5) / FPS < abs(lag) < UNFORGIVEN


def forgiven_gains(model: Model, stretch: Windows, lag: float) -> FloatArray:
    """The gains with the motion moved back by `lag` seconds, for less the further that is.

    People hardly notice a small steady lag, but a scripted robot's fit is so sharp that it would fall below chance.
    """
    later = (np.arange(len(stretch.speaking)) + round(lag * FPS)).clip(0, len(stretch.speaking) - 1)
    records = stretch.records.copy()
    records["hand_speed"] = records["hand_speed"][later]
    moved = stretch._replace(
        records=records, activity=stretch.activity[later], motion_codes=stretch.motion_codes[later]
    )
    return (1 - abs(lag) / UNFORGIVEN) * try_timings(model, moved, 0, model.null_draws // 5).gains
