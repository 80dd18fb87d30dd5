"""Short-time power spectra that are the same at every sample rate, so that audio is never resampled.

The analysis window lasts a fixed time rather than a fixed number of samples. Its bins therefore lie on the same
frequencies at any rate, and we keep those that even telephone audio has.
"""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from evaluator_ros.arrays import FloatArray, IntArray

ANALYSIS_SECONDS = 0.08  # four periods of the lowest voice, and a whole number of samples at the usual rates
FREQUENCIES = np.arange(0.0, 3600.0, 1 / ANALYSIS_SECONDS)  # Hz
_MELS = np.log1p(FREQUENCIES / 700)
_CORNERS = np.linspace(np.log1p(75 / 700), _MELS[-1], 22)
MEL_BANDS = (1 - abs(_MELS[:, None] - _CORNERS[1:-1]) / np.diff(_CORNERS)[0]).clip(0).astype(np.float32)  # triangles
SILENCE_DB = -120.0
_BATCH = 64  # frames transformed at once: few enough to stay in the processor's cache


def power_spectra(samples: FloatArray, rate: int, centres: IntArray) -> FloatArray:
    """Power in each of FREQUENCIES around each centre (an index into `samples`). A row sums to the mean square."""
    taper = _taper(rate)
    stretches = sliding_window_view(samples, len(taper))
    starts = centres - len(taper) // 2
    power = np.empty((len(centres), len(FREQUENCIES)), np.float32)
    for first in range(0, len(centres), _BATCH):
        batch = stretches[starts[first : first + _BATCH]]
        batch *= taper
        # With a norm, numpy keeps float32 input in float32, which is several times faster.
        spectra = np.fft.rfft(batch, norm="ortho")[:, : len(FREQUENCIES)]
        power[first : first + _BATCH] = spectra.real**2 + spectra.imag**2
    return power


def decibels(power: FloatArray) -> FloatArray:
    """Decibels relative to full scale, never below SILENCE_DB."""
    return np.asarray(10 * np.log10(np.maximum(power, 10 ** (SILENCE_DB / 10))))


@lru_cache(maxsize=8)
def _taper(rate: int) -> FloatArray:
    hann = np.hanning(round(ANALYSIS_SECONDS * rate) + 1)[:-1]
    return np.asarray((hann * np.sqrt(2 / np.sum(hann**2))).astype(np.float32))
