"""Fits any of the models by its name, and decodes with it."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Protocol

import numpy as np

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.offline.signs.network import fit_dcnf
from evaluator_ros.offline.signs.recipes import CLASSIC, Recipe
from evaluator_ros.offline.signs.sequences import Sequences
from evaluator_ros.signs.chain import forward_backward, viterbi

KERNEL_FRAMES = 10_000  # with more frames of speech than this, a kernel takes hours and the SVM is linear
DENSE_SHARE = 0.1  # of the features that are not 0, as with prosody, from which sparse ones are slower
UNSEEN_SCORE = -1e6
MARGIN_GAIN = 10  # weakens the penalty of Platt's scaling 100 times, whose own parameter differs between releases


class Scorer(Protocol):
    def scores(self, sequences: Sequences) -> FloatArray: ...

    def edges(self) -> FloatArray: ...


def fit(
    name: str,
    recipes: Mapping[str, Recipe],
    training: Sequences,
    labels: int,
    validation: Sequences | None = None,
    seed: int = 0,
) -> Scorer:
    if name in CLASSIC:
        return _Classic(name, training, labels, validation, seed)
    return fit_dcnf(recipes[name], training, labels, validation, seed)


def best_paths(scorer: Scorer, sequences: Sequences) -> IntArray:
    """Each frame's label on its sequence's best path."""
    edges = scorer.edges()
    return np.concatenate([viterbi(one, edges) for one in np.split(scorer.scores(sequences), sequences.starts[1:])])


def probabilities(scorer: Scorer, sequences: Sequences) -> FloatArray:
    """Of each label at each frame, given the whole sequence."""
    edges = scorer.edges()
    found = (forward_backward(scorer.scores(batch), edges, batch.lengths) for batch in sequences.batches())
    return np.concatenate([expectations.labels for expectations in found])


class _Classic:
    """An SVM or a random forest, which sees each frame alone."""

    def __init__(self, name: str, training: Sequences, labels: int, validation: Sequences | None, seed: int) -> None:
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import FunctionTransformer
        from sklearn.svm import SVC, LinearSVC

        is_speech = not isinstance(training.features, np.ndarray)
        self._is_dense = not is_speech or training.features.nnz > DENSE_SHARE * np.prod(training.features.shape)
        if name == "forest":
            self._model = RandomForestClassifier(min_samples_leaf=5 if is_speech else 1, random_state=seed)
        elif is_speech and len(training.labels) > KERNEL_FRAMES:
            self._model = LinearSVC(C=0.003, dual=True, random_state=seed)
        else:
            self._model = SVC(C=1 if is_speech else 5, cache_size=1000)
        self._model.fit(self._features(training), training.labels)
        self._labels = labels
        if name == "svm" and validation is not None and np.ptp(validation.labels):
            # Margins are not probabilities, which balancing needs: Platt's scaling, for many classes.
            self._model = make_pipeline(
                FunctionTransformer(partial(_margins, self._model)), LogisticRegression(max_iter=1000)
            )
            self._model.fit(self._features(validation), validation.labels)

    def scores(self, sequences: Sequences) -> FloatArray:
        if hasattr(self._model, "predict_proba"):
            known = np.log(self._model.predict_proba(self._features(sequences)) + 1e-6)
        else:
            known = _margins(self._model, self._features(sequences))
        scores = np.full((len(sequences.labels), self._labels), UNSEEN_SCORE)
        scores[:, self._model.classes_] = known
        return scores

    def _features(self, sequences: Sequences) -> Any:
        return sequences.dense_features() if self._is_dense else sequences.features

    def edges(self) -> FloatArray:
        return np.zeros((self._labels + 1,) * 3)


def _margins(svm: Any, features: Any) -> FloatArray:
    margins: FloatArray = MARGIN_GAIN * svm.decision_function(features)
    return margins if margins.ndim == 2 else np.column_stack([-margins, margins])  # two classes share one margin
