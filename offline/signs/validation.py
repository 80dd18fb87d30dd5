"""Cross-validation by speaker, with intervals from resampling the speakers."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from joblib import delayed
from tqdm import tqdm

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.errors import InputError
from evaluator_ros.offline.signs.corpus import Corpus
from evaluator_ros.offline.signs.fitting import best_paths, probabilities
from evaluator_ros.offline.signs.metrics import accuracy, confusion_matrix, macro_f1
from evaluator_ros.offline.signs.recipes import Recipe
from evaluator_ros.offline.signs.sequences import Sequences
from evaluator_ros.offline.signs.training import Split, encode, make_split, share_out, train
from evaluator_ros.signs.chain import balanced_labels
from evaluator_ros.workers import in_order

RESAMPLES = 2000
MAJORITY = "majority"


class Estimate(NamedTuple):
    value: float
    low: float  # 95 %
    high: float


class Outcome(NamedTuple):
    model: str
    measures: dict[str, Estimate]
    confusion: IntArray  # [true sign, predicted sign]


def cross_validate(corpus: Corpus, models: Sequence[str], recipes: Mapping[str, Recipe], folds: int) -> list[Outcome]:
    """Test each speaker once. The next fold's speakers choose the epoch and the balance, and the others train."""
    if len(corpus.speakers) < 3:
        raise InputError(
            f"validation needs 3 speakers, to train, tune and test on, but found only {', '.join(corpus.speakers)}. "
            "Name each recording's speaker in speakers.tsv."
        )
    folds = min(folds, len(corpus.speakers))
    work = (delayed(_run_fold)(corpus, models, recipes, fold, folds) for fold in range(folds))
    counts = np.sum(list(tqdm(in_order(work), "folds", folds, leave=False, disable=None)), 0)

    # The first resample is the corpus itself.
    speakers = len(corpus.speakers)
    draws = np.random.default_rng(0).multinomial(speakers, np.full(speakers, 1 / speakers), RESAMPLES)
    weights = np.vstack([np.ones(speakers, int), draws])
    first_f1 = macro_f1(np.tensordot(weights, counts[0, 0], 1))
    outcomes = []
    for name, per_speaker in zip([*models, MAJORITY], counts, strict=True):
        balanced, plain = (np.tensordot(weights, matrices, 1) for matrices in per_speaker)
        measures = {
            "accuracy": accuracy(balanced),
            "macro_f1": macro_f1(balanced),
            "behind": first_f1 - macro_f1(balanced),  # on the same speakers, so tighter than two intervals
            "viterbi_accuracy": accuracy(plain),
            "viterbi_macro_f1": macro_f1(plain),
        }
        outcomes.append(Outcome(name, {key: _estimate(values) for key, values in measures.items()}, balanced[0]))
    return outcomes


def _run_fold(corpus: Corpus, models: Sequence[str], recipes: Mapping[str, Recipe], fold: int, folds: int) -> IntArray:
    """Counts of frames, indexed [model, balanced or Viterbi, speaker, true sign, predicted sign]."""
    groups = share_out(corpus.examples, folds)
    tested, tuning, *others = groups[fold:] + groups[:fold]
    taught = [example for group in others for example in group]
    signs, speakers = len(corpus.signs), corpus.speakers
    speaker = np.array([example.speaker for example in tested for _ in example.labels])
    truth = np.concatenate([example.labels for example in tested])

    @cache
    def encoded(timing: bool) -> tuple[Split, Sequences]:
        split = make_split(corpus, taught, tuning, timing)
        return split, encode(split.encoding, tested)

    def count(predicted: IntArray) -> IntArray:
        return np.array([confusion_matrix(truth[speaker == one], predicted[speaker == one], signs) for one in speakers])

    counts = []
    for name in models:
        split, test = encoded(name in recipes and recipes[name].timing)
        scorer, balance, _ = train(name, recipes, split, seed=fold)
        balanced = balanced_labels(probabilities(scorer, test), split.counts, balance)
        counts.append([count(balanced), count(best_paths(scorer, test))])
    return np.array([*counts, [count(np.full_like(truth, split.counts.argmax()))] * 2])


def _estimate(values: FloatArray) -> Estimate:
    return Estimate(float(values[0]), *np.percentile(values[1:], [2.5, 97.5]).tolist())
