"""Figures from outcomes: the paired test with its bootstrap, and the thesis's classification metrics."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.offline.dataset.clips import Clip
from evaluator_ros.offline.validation.outcomes import Outcome
from evaluator_ros.offline.validation.trials import Trial

RESAMPLES = 2000
CALIBRATION_BINS = 10
FEWEST_CLIPS = 5  # a speaker with fewer is resampled by parts of clips, or the interval would be far too narrow
PART_FRAMES = 300


def wins(outcomes: Sequence[Outcome]) -> FloatArray:
    """For each trial, the share of its mismatches that the true motion beats. A tie or no score counts half."""
    margins = (outcome.scores[0] - outcome.scores[1:] for outcome in outcomes)
    return np.array([(np.count_nonzero(one > 0) - np.count_nonzero(one < 0)) / len(one) for one in margins]) / 2 + 0.5


def speaker_means(values: FloatArray, trials: Sequence[Trial]) -> dict[str, FloatArray]:
    """Each speaker's mean of the values, one a trial, followed by its bootstrap over that speaker's clips.

    Every scorer gets the same resamples, so that the difference of two scorers' means has a paired interval.
    """
    clips: dict[str, set[Clip]] = defaultdict(set)
    for trial in trials:
        clips[trial.clip.speaker].add(trial.clip)
    units: dict[str, dict[tuple[Clip, int], list[float]]] = defaultdict(lambda: defaultdict(list))
    for trial, value in zip(trials, values, strict=True):
        part = trial.places[0][1] // PART_FRAMES if len(clips[trial.clip.speaker]) < FEWEST_CLIPS else 0
        units[trial.clip.speaker][trial.clip, part].append(value)
    means = {}
    for (speaker, own), drawn in zip(units.items(), _resamples(tuple(map(len, units.values()))), strict=True):
        sums, counts = np.array([(sum(unit), len(unit)) for unit in own.values()]).T
        resampled = drawn @ sums / (drawn @ counts) if len(own) > 1 else np.full(RESAMPLES, np.nan)
        means[speaker] = np.append(sums.sum() / counts.sum(), resampled)
    return means


@lru_cache(maxsize=2)  # one for each length of stretch
def _resamples(counts: tuple[int, ...]) -> list[FloatArray]:
    """For speakers with so many units each, how often each resample draws each unit."""
    random = np.random.default_rng(0)
    return [random.multinomial(count, np.full(count, 1 / count), RESAMPLES).astype(float) for count in counts]


def estimate(means: Mapping[str, FloatArray], speakers: Iterable[str]) -> dict[str, float]:
    """The mean over these speakers of their `speaker_means`, with its 95 % interval."""
    chosen = [means[speaker] for speaker in speakers if speaker in means]
    mean = np.mean(chosen, axis=0) if chosen else np.full(2, np.nan)
    low, high = np.percentile(mean[1:], [2.5, 97.5]).tolist()
    return {"value": float(mean[0]), "low": low, "high": high}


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
    """The share of all pairs in which the matched one is higher. A tie counts half."""
    pairs, matched, mismatched = len(matched) * len(mismatched), np.sort(matched), np.sort(mismatched)
    halves = mismatched.searchsorted(matched, "left") + mismatched.searchsorted(matched, "right")
    return int(halves.sum()) / 2 / pairs if pairs else math.nan
