"""Two measures of how tense or breathy a voice is."""

from itertools import pairwise

import numpy as np
from scipy.linalg import solve_toeplitz
from scipy.ndimage import maximum_filter1d
from scipy.signal import oaconvolve, resample_poly

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.signals.reaper import run_reaper
from evaluator_ros.core.signals.spectrum import decibels

OCTAVE_BANDS = (200.0, 400.0, 800.0, 1600.0, 3200.0)  # Hz; even telephone audio has them
PEAK_SECONDS = 0.04

RATE = 8000  # Hz, at which the vocal tract is modelled
TRACT_ORDER, SOURCE_ORDER = 10, 2
MODEL_SAMPLES = 320  # around a cycle
LONGEST_CYCLE = 0.025  # seconds; pitch marks further apart have a silence between them


def peak_slope(samples: FloatArray, rate: int, times: FloatArray) -> FloatArray:
    """How the peaks of octave-band wavelets fall with frequency, in dB an octave (after Kane and Gobl).

    A tense voice closes sharply, which keeps the high bands' peaks up.
    """
    padded = np.pad(samples, (0, rate // 10))
    levels = []
    for centre in OCTAVE_BANDS:
        reach = round(2 * rate / centre)
        cycles = np.arange(-reach, reach + 1) * centre / rate
        carrier = np.cos(2 * np.pi * cycles)
        wavelet = carrier * np.exp(-2 * cycles**2)
        band = oaconvolve(padded, (wavelet / (wavelet @ carrier)).astype(np.float32), "same")
        peaks = maximum_filter1d(np.abs(band), round(PEAK_SECONDS * rate))
        levels.append(decibels(peaks[np.rint(times * rate).astype(int)] ** 2))
    return np.asarray(np.polyfit(np.log2(OCTAVE_BANDS), np.array(levels), 1)[0])


def amplitude_quotient(samples: FloatArray, rate: int, times: FloatArray) -> FloatArray:
    """NAQ: the swing of the glottal flow, over its steepest slope times the period. NaN outside glottal cycles."""
    marks = run_reaper(samples, rate).marks
    speech = np.pad(resample_poly(samples.astype(float), RATE, rate), MODEL_SAMPLES)
    quotients = np.full(len(times), np.nan)
    for opening, closing in pairwise(marks):
        steps = slice(*np.searchsorted(times, [opening, closing]))
        if closing - opening <= LONGEST_CYCLE and steps.start < steps.stop:
            first = round((opening + closing) / 2 * RATE) + MODEL_SAMPLES // 2
            derivative = _flow_derivative(speech[first : first + MODEL_SAMPLES])
            period = round((closing - opening) * RATE)
            cycle = derivative[(MODEL_SAMPLES - period) // 2 :][:period]
            cycle = cycle - cycle.mean()  # the flow ends a cycle where it began
            quotients[steps] = np.ptp(np.cumsum(cycle)) / (np.abs(cycle).max() * period + 1e-20)
    return quotients


def _flow_derivative(speech: FloatArray) -> FloatArray:
    """Iterative adaptive inverse filtering: model the source and the tract in turn, each with the other taken out."""
    tract = _predictor(_whiten(speech, _predictor(speech, 1)), TRACT_ORDER)
    source = _predictor(_whiten(speech, tract), SOURCE_ORDER)
    return _whiten(speech, _predictor(_whiten(speech, source), TRACT_ORDER))


def _predictor(signal: FloatArray, order: int) -> FloatArray:
    """The coefficients of the filter that best whitens the signal."""
    tapered = signal * np.hanning(len(signal))
    lags = np.correlate(np.r_[tapered, np.zeros(order)], tapered)
    lags[0] = lags[0] * (1 + 1e-9) + 1e-20
    return np.asarray(np.r_[1, -solve_toeplitz(lags[:-1], lags[1:], check_finite=False)])


def _whiten(signal: FloatArray, predictor: FloatArray) -> FloatArray:
    return np.convolve(signal, predictor)[: len(signal)]
