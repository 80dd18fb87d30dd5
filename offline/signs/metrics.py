"""Measures of confusion matrices, which are indexed [..., true sign, predicted sign]."""

import numpy as np

from evaluator_ros.arrays import FloatArray, IntArray


def confusion_matrix(truth: IntArray, predicted: IntArray, signs: int) -> IntArray:
    return np.bincount(truth * signs + predicted, minlength=signs**2).reshape(signs, signs)


def accuracy(matrices: IntArray) -> FloatArray:
    return np.asarray(matrices.trace(axis1=-2, axis2=-1) / matrices.sum(axis=(-2, -1)))


def macro_f1(matrices: IntArray) -> FloatArray:
    """The mean F1 of the signs that truly occur."""
    true, predicted = matrices.sum(axis=-1), matrices.sum(axis=-2)
    f1 = 2 * matrices.diagonal(axis1=-2, axis2=-1) / np.maximum(true + predicted, 1)
    return np.asarray(f1.sum(axis=-1) / np.count_nonzero(true, axis=-1))
