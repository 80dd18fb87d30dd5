"""The features that a model can ask for by name. A new feature is one decorated function here.

A feature gives one value, or one row of values, for each frame of a block. It keeps no state: context in time is the
model's business, which is what makes the result independent of how the streams were cut into chunks.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.core.frames import FPS
from evaluator_ros.core.pitch import Pitch, track_pitch
from evaluator_ros.core.spectrum import ANALYSIS_SECONDS, band_power, decibels, power_spectra


@dataclass
class SpeechBlock:
    """Mono audio around some frames, whose centres are indices into `samples`."""

    samples: FloatArray
    rate: int
    centres: IntArray

    @cached_property
    def power(self) -> FloatArray:
        return power_spectra(self.samples, self.rate, self.centres)

    @cached_property
    def pitch(self) -> Pitch:
        return track_pitch(self.power)


@dataclass(frozen=True)
class SpeechFeature:
    compute: Callable[[SpeechBlock], FloatArray]
    margin: float  # seconds of audio needed on each side of a frame's centre
    block_frames: int  # above 1, the feature is given exactly this many frames at once, always cut at the same places


MotionFeature = Callable[[FloatArray], FloatArray]  # of velocity in m/s, shaped (frames, points, 3)

SPEECH_FEATURES: dict[str, SpeechFeature] = {}
MOTION_FEATURES: dict[str, MotionFeature] = {}


def speech_feature(
    margin: float = ANALYSIS_SECONDS / 2, block_frames: int = 1
) -> Callable[[Callable[[SpeechBlock], FloatArray]], SpeechFeature]:
    def register(compute: Callable[[SpeechBlock], FloatArray]) -> SpeechFeature:
        return SPEECH_FEATURES.setdefault(compute.__name__, SpeechFeature(compute, margin, block_frames))

    return register


def motion_feature(compute: MotionFeature) -> MotionFeature:
    return MOTION_FEATURES.setdefault(compute.__name__, compute)


def speech_features(names: Sequence[str], block: SpeechBlock) -> FloatArray:
    """The named features side by side, shaped (frames, columns)."""
    return np.column_stack([SPEECH_FEATURES[name].compute(block) for name in names]).astype(np.float32)


def motion_features(names: Sequence[str], velocities: FloatArray) -> FloatArray:
    """The named features side by side, shaped (frames, columns); NaN where the motion is unknown."""
    return np.column_stack([MOTION_FEATURES[name](velocities) for name in names]).astype(np.float32)


@speech_feature()
def loudness(block: SpeechBlock) -> FloatArray:
    """The level in dB of full scale, without rumble."""
    return decibels(band_power(block.power, 75, 3600))


@speech_feature()
def f0(block: SpeechBlock) -> FloatArray:
    """F0 in Hz; 0 where unvoiced."""
    return np.nan_to_num(block.pitch.f0)


@speech_feature()
def periodicity(block: SpeechBlock) -> FloatArray:
    """How voiced the sound is, from 0 to 1."""
    return block.pitch.periodicity


@speech_feature(margin=0.5, block_frames=FPS)
def reaper_f0(block: SpeechBlock) -> FloatArray:
    """REAPER's F0 in Hz; 0 where unvoiced. REAPER looks at all it is given, so it gets fixed 2 s blocks."""
    from evaluator_ros.core.reaper import run_reaper

    pitch = run_reaper(block.samples, block.rate)
    nearest = np.searchsorted(pitch.times, block.centres / block.rate).clip(max=len(pitch.times) - 1)
    hertz: FloatArray = np.nan_to_num(pitch.f0[nearest])
    return hertz


@motion_feature
def speed(velocities: FloatArray) -> FloatArray:
    """Mean speed of the tracked points in m/s."""
    mean_speed: FloatArray = np.linalg.norm(velocities, axis=2).mean(axis=1)
    return mean_speed


@motion_feature
def velocity(velocities: FloatArray) -> FloatArray:
    """Forward, leftward and upward velocity in m/s of the left hand, then of the right. A lone point stands twice."""
    return np.hstack([velocities[:, 0], velocities[:, -1]])
