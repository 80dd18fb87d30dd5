"""Figures from outcomes: the paired test with its bootstrap, and the thesis's classification metrics."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from evaluator_ros.offline.dataset.clips import Clip
from evaluator_ros.offline.validation.scoring import Outcome
from evaluator_ros.offline.validation.trials import Trial
from scipy.stats import mannwhitneyu

from evaluator_ros.arrays import FloatArray

RESAMPLES = 2000
CALIBRATION_BINS = 10
FEWEST_CLIPS = 5  # a speaker with fewer is resampled by parts of clips, or the interval would be far too narrow
PART_FRAMES = 300


class Estimate(NamedTuple):
    """With its 95 % interval."""

    value: float
    low: float
    high: float


def wins(outcomes: Sequence[Outcome]) -> FloatArray:
    """For each trial, the share of its mismatches that the true motion beats. A tie or no score counts half."""
    margins = (np.nan_to_num(outcome.scores[0] - outcome.scores[1:]) for outcome in outcomes)
    return np.array([(np.sign(margin).mean() + 1) / 2 for margin in margins])


def mean_over_speakers(values: FloatArray, trials: Sequence[Trial], speakers: Sequence[str]) -> Estimate:
    """The mean of these speakers' mean values, one a trial, with a bootstrap over each speaker's clips.

    Every scorer gets the same resamples. For a paired interval, pass the differences of two scorers' values.
    """
    random = np.random.default_rng(0)
    means, resampled = [], []
    for speaker in speakers:
        own = [(trial, value) for trial, value in zip(trials, values, strict=True) if trial.clip.speaker == speaker]
        by_parts = len({trial.clip for trial, _ in own}) < FEWEST_CLIPS
        units: dict[tuple[Clip, int], list[float]] = {}
        for trial, value in own:
            units.setdefault((trial.clip, trial.places[0][1] // PART_FRAMES if by_parts else 0), []).append(value)
        if units:
            sums, counts = np.array([(sum(unit), len(unit)) for unit in units.values()]).T
            drawn = random.multinomial(len(units), np.full(len(units), 1 / len(units)), RESAMPLES)
            means.append(sums.sum() / counts.sum())
            resampled.append(drawn @ sums / (drawn @ counts) if len(units) > 1 else np.full(RESAMPLES, np.nan))
    if not means:
        return Estimate(math.nan, math.nan, math.nan)
    return Estimate(float(np.mean(means)), *np.percentile(np.mean(resampled, axis=0), [2.5, 97.5]).tolist())


def pair_auc(outcomes: Sequence[Outcome]) -> float:
    """How well whole stretches are told apart when they are not paired."""
    if not outcomes:
        return math.nan
    matched, mismatched = np.array([outcome.scores[:2] for outcome in outcomes]).T
    return _auc(matched[np.isfinite(matched)], mismatched[np.isfinite(mismatched)])


def classification(outcomes: Sequence[Outcome]) -> dict[str, object]:
    """On single windows, as many matched as mismatched. Empty for a scorer that gives no probabilities."""
    balanced = [outcome for outcome in outcomes if len(outcome.matched_windows) and len(outcome.mismatched_windows)]
    if not balanced:
        return {}
    sizes = [min(len(outcome.matched_windows), len(outcome.mismatched_windows)) for outcome in balanced]
    matched = np.concatenate([outcome.matched_windows[:size] for outcome, size in zip(balanced, sizes, strict=True)])
    mismatched = np.concatenate([each.mismatched_windows[:size] for each, size in zip(balanced, sizes, strict=True)])
    scores, labels = np.concatenate([matched, mismatched]).astype(float), np.repeat([1, 0], len(matched))
    true_positives, false_positives = int(np.sum(matched > 0.5)), int(np.sum(mismatched > 0.5))
    false_negatives, true_negatives = len(matched) - true_positives, len(matched) - false_positives
    bins = np.minimum(scores * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return {
        "accuracy": (true_positives + true_negatives) / len(scores),
        "loss": float(-np.log(np.maximum(np.where(labels, scores, 1 - scores), 1e-7)).mean()),
        "precision": true_positives / (true_positives + false_positives or math.nan),
        "recall": true_positives / len(matched),
        "f1": 2 * true_positives / (2 * true_positives + false_positives + false_negatives),
        "window_auc": _auc(matched, mismatched),
        "calibration_error": float(np.abs(np.bincount(bins, scores - labels)).sum()) / len(scores),
        "confusion": {"tp": true_positives, "fp": false_positives, "fn": false_negatives, "tn": true_negatives},
    }


def _auc(matched: FloatArray, mismatched: FloatArray) -> float:
    pairs = len(matched) * len(mismatched)
    return float(mannwhitneyu(matched, mismatched, method="asymptotic").statistic) / pairs if pairs else math.nan
