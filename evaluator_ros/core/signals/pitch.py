"""A streaming pitch tracker: each frame's F0 from its own spectrum, in one matrix product.

The cosine transform of a power spectrum is the autocorrelation, which peaks at the period. We transform the
magnitudes instead, so that one strong formant cannot outvote the other harmonics, and only at candidate periods.
"""

from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.signals.spectrum import ANALYSIS_SECONDS, FREQUENCIES
from evaluator_ros.core.timing.grid import vertex_offset

LOWEST_HZ = 50.0
OCTAVES = 4
STEPS_PER_OCTAVE = 48
VOICED_PERIODICITY = 0.35
OCTAVE_COST = 0.05  # twice the period repeats as well as the period: prefer the shorter
TOP_HZ = 1600.0  # higher harmonics smear when the pitch glides


class Pitch(NamedTuple):
    """One value a spectrum."""

    f0: FloatArray  # Hz; NaN where unvoiced
    periodicity: FloatArray  # 0 for noise or silence, near 1 for a steady vowel


_HZ = FREQUENCIES[FREQUENCIES < TOP_HZ]
_OCTAVES = np.arange(OCTAVES * STEPS_PER_OCTAVE + 1) / STEPS_PER_OCTAVE
_PERIODS = 1 / (LOWEST_HZ * 2**_OCTAVES)
# Leaves out rumble and any constant offset, and fades out toward the top.
_WEIGHTS = (np.clip((_HZ - 37.5) / 37.5, 0, 1) * np.cos(np.pi / 2 * _HZ / TOP_HZ)).astype(np.float32)
_COSINES = np.cos(2 * np.pi * np.outer(_HZ, _PERIODS)).astype(np.float32)
# The taper makes a long period repeat less well than it should; its own transform says by how much.
_TAPER_LOSS = (np.cos(np.pi * _PERIODS / ANALYSIS_SECONDS) ** 2).astype(np.float32)
_COST = (OCTAVE_COST * (OCTAVES - _OCTAVES)).astype(np.float32)


def track_pitch(power: FloatArray) -> Pitch:
    """The pitch of each row of `spectrum.power_spectra`."""
    magnitudes = np.sqrt(power[:, : len(_HZ)]) * _WEIGHTS
    magnitudes /= magnitudes.sum(axis=1, keepdims=True) + 1e-20
    repetition = magnitudes @ _COSINES / _TAPER_LOSS
    inner = repetition[:, 1:-1]
    is_peak = (inner > repetition[:, :-2]) & (inner >= repetition[:, 2:])
    best = np.argmax((inner - _COST[1:-1] + 1) * is_peak, axis=1)
    rows = np.arange(len(power))
    left, peak, right = (repetition[rows, best + step] for step in range(3))
    f0 = LOWEST_HZ * 2 ** ((best + 1 + vertex_offset(left, peak, right)) / STEPS_PER_OCTAVE)
    periodicity = np.clip(peak, 0, 1) * is_peak[rows, best]
    return Pitch(np.where(periodicity > VOICED_PERIODICITY, f0, np.nan), periodicity)
