"""Brings samples of any type and any number of channels to mono float32."""

import numpy as np

from evaluator_ros.arrays import FloatArray

OPPOSED = -0.8  # the correlation below which a channel is taken to be wired the other way round


def to_mono(samples: FloatArray) -> FloatArray:
    """The mean of samples shaped (samples, channels), with any channel that would cancel the voice turned over."""
    if samples.shape[1] == 1:
        return samples[:, 0]
    with np.errstate(all="ignore"):
        some = samples[:: 1 + len(samples) // 20_000]
        products = some.T @ some
        powers = products.diagonal()
        first = (powers >= powers.max() / 4).argmax()  # not the loudest, which may change from chunk to chunk
        signs = np.where(products[first] < OPPOSED * np.sqrt(powers * powers[first]), -1, 1)
        return np.asarray(samples @ (signs / len(signs)).astype(np.float32))


def full_scale(samples: FloatArray) -> FloatArray:
    """As float32 from -1 to 1, if they are whole numbers of any width."""
    if samples.dtype.kind == "f":
        return samples.astype(np.float32, copy=False)
    scaled: FloatArray = np.multiply(samples, 2.0 ** (1 - 8 * samples.itemsize), dtype=np.float32)
    return scaled - 1 if samples.dtype.kind == "u" else scaled
