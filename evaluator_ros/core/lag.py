"""How much later or earlier than natural the gestures come, and whether that can be told from chance."""

import math

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.frames import FPS, vertex_offset
from evaluator_ros.core.results import LagCurve

LAG_REACH = 24  # frames searched each way: 1 s, and some room for a speaker's own habit
LAGS = np.arange(-LAG_REACH, LAG_REACH + 1)
FAR = 2 * LAG_REACH + 10  # frames from zero at which a search no longer touches the true one
FEWEST_FRAMES = 2 * FAR + 2 * FPS
SEARCHES = 400
FALSE_ALARMS = 0.07  # share of searches at wrong times that may pass


def lag_fits(speech: FloatArray, motion: FloatArray, random: np.random.Generator) -> FloatArray:
    """The fit of the codes at each of LAGS: row 0 around zero, the others around far shifts. Sums over stretches."""
    frames = len(speech)
    if frames < FEWEST_FRAMES:
        return np.zeros((1 + SEARCHES, len(LAGS)))
    speech_spectra, motion_spectra = np.fft.rfft(speech, axis=0)[1:], np.fft.rfft(motion, axis=0)[1:]

    def at_every_shift(products: FloatArray) -> FloatArray:
        return np.fft.irfft(np.concatenate([[0], products.sum(axis=1)]), frames)

    forward = at_every_shift(speech_spectra.conj() * motion_spectra)
    # A short recording holds few independent searches. Playing the speech codes backward doubles them.
    backward = at_every_shift(speech_spectra * motion_spectra)
    far = random.integers(FAR, frames - FAR, (SEARCHES // 2, 1)) + LAGS
    anywhere = (random.integers(0, frames, (SEARCHES // 2, 1)) + LAGS) % frames
    return np.vstack([forward[LAGS], forward[far], backward[anywhere]])


def find_lag(fits: FloatArray) -> tuple[float, LagCurve | None]:
    """The lag in seconds, or NaN unless its fit beats nearly all equally wide searches at wrong times."""
    spread = fits[1:].std()
    if not spread > 1e-6:
        return math.nan, None
    fit, wrong = fits[0] / spread, fits[1:] / spread
    curve = LagCurve(LAGS / FPS, fit, float(np.quantile(wrong.max(axis=1), 1 - FALSE_ALARMS)))
    best = int(fit.argmax())
    if fit[best] <= curve.threshold or best in (0, len(LAGS) - 1):  # a peak at the rim may lie beyond it
        return math.nan, curve
    return float(LAGS[best] + vertex_offset(*fit[best - 1 : best + 2])) / FPS, curve
