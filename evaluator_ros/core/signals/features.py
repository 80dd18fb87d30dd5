"""The features that a model can ask for by name. A new feature is one decorated function here.

A feature gives one value, or one row of values, for each frame of a block. It keeps no state: context in time is the
model's business, which is what makes the result independent of how the streams were cut into chunks.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.core.signals.motion import BODY, HANDS, HEAD
from evaluator_ros.core.signals.pitch import Pitch, track_pitch
from evaluator_ros.core.signals.spectrum import ANALYSIS_SECONDS, MEL_BANDS, decibels, power_spectra
from evaluator_ros.core.timing.grid import FPS


@dataclass
class SpeechBlock:
    """Mono audio at `rate` Hz, with full scale at 1, around some frames, whose centres are indices into `samples`."""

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
    """How to compute a feature, and how much audio that takes."""

    compute: Callable[[SpeechBlock], FloatArray]
    margin: float  # seconds of audio needed on each side of a frame's centre
    block_frames: int  # above 1, the feature is given exactly this many frames at once, always cut at the same places


@dataclass(frozen=True)
class MotionBlock:
    """Some frames of those of a model's points that the body has, in the body's frame. NaN where one is unknown."""

    names: Sequence[str]
    means: FloatArray  # of each point between neighbouring frames, in metres. A last one stands for any that is absent

    def positions(self, names: Sequence[str] = ()) -> FloatArray:
        """In metres, shaped (frames, points, 3): of the named points, or else of all."""
        return np.asarray((self.means[1:] + self.means[:-1])[:, self._columns(names)] / 2)

    def velocities(self, names: Sequence[str] = ()) -> FloatArray:
        """Likewise, in m/s."""
        return np.asarray((self.means[1:] - self.means[:-1])[:, self._columns(names)] * FPS)

    def _columns(self, names: Sequence[str]) -> list[int] | slice:
        return [self.names.index(name) if name in self.names else -1 for name in names] or slice(len(self.names) or 1)


HEAD_SCALE = 3.0  # an arm is about this much longer than the way from neck to nose

MotionFeature = Callable[[MotionBlock], FloatArray]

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


def motion_features(names: Sequence[str], block: MotionBlock) -> FloatArray:
    """The named features side by side, shaped (frames, columns); NaN where the motion is unknown."""
    return np.column_stack([MOTION_FEATURES[name](block) for name in names]).astype(np.float32)


def band_power(power: FloatArray, low: float, high: float) -> FloatArray:
    """The power of each spectrum from `low` up to `high` Hz."""
    return np.asarray(power[:, round(low * ANALYSIS_SECONDS) : round(high * ANALYSIS_SECONDS)].sum(axis=1))


@speech_feature()
def loudness(block: SpeechBlock) -> FloatArray:
    """The level in dB of full scale, without rumble."""
    return decibels(band_power(block.power, 75, 3600))


@speech_feature()
def f0(block: SpeechBlock) -> FloatArray:
    """F0 in Hz; 0 where unvoiced."""
    return np.asarray(np.fmax(block.pitch.f0, 0))


@speech_feature()
def periodicity(block: SpeechBlock) -> FloatArray:
    """How voiced the sound is, from 0 to 1."""
    return block.pitch.periodicity


@speech_feature()
def bands(block: SpeechBlock) -> FloatArray:
    """The level in dB of full scale in each of 20 bands, evenly spaced in mel."""
    return decibels(block.power @ MEL_BANDS)


@speech_feature(margin=0.5, block_frames=FPS)
def reaper_f0(block: SpeechBlock) -> FloatArray:
    """REAPER's F0 in Hz; 0 where unvoiced. REAPER looks at all it is given, so it gets fixed 2 s blocks."""
    from evaluator_ros.core.signals.reaper import run_reaper

    pitch = run_reaper(block.samples, block.rate)
    nearest = np.searchsorted(pitch.times, block.centres / block.rate).clip(max=len(pitch.times) - 1)
    return np.asarray(np.nan_to_num(pitch.f0[nearest]))


@motion_feature
def speed(block: MotionBlock) -> FloatArray:
    """Mean speed in m/s of the hands, or of the head if there are none. Unknown while any of them is."""
    return np.asarray(_lengths(block.velocities([name for name in HANDS if name in block.names])).mean(axis=1))


@motion_feature
def head_speed(block: MotionBlock) -> FloatArray:
    """In m/s."""
    return _lengths(block.velocities(HEAD))[:, 0]


@motion_feature
def activity(block: MotionBlock) -> FloatArray:
    """In m/s, the speed of whichever moves most: the hands that are known, or the head at the scale of an arm."""
    left, right, head = _lengths(block.velocities(BODY)).T
    return np.asarray(np.fmax((np.fmax(left, right) + np.fmin(left, right)) / 2, HEAD_SCALE * head))


@motion_feature
def body_velocity(block: MotionBlock) -> FloatArray:
    """As `velocity`, of the left hand, the right hand and the head. A hand that alone is unknown counts as still."""
    velocities = block.velocities(BODY)
    unknown = np.isnan(velocities[:, :2, 0])
    velocities[:, :2][unknown & ~unknown[:, ::-1]] = 0
    return velocities.reshape(-1, 9)


@motion_feature
def velocity(block: MotionBlock) -> FloatArray:
    """Forward, left and up velocity in m/s of a pair, left first: both or neither. A lone point stands twice."""
    pair = block.velocities()[:, [0, -1]].reshape(-1, 6)
    return np.where(np.isnan(pair.sum(axis=1, keepdims=True)), np.nan, pair)


def _lengths(vectors: FloatArray) -> FloatArray:
    return np.asarray(np.sqrt(np.square(vectors).sum(axis=2)))
