"""Speech and motion features, and the delays between their peaks, at the frame rate."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.signal import find_peaks

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.model.windows import STILL_SPEED
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.files.audio import open_audio
from evaluator_ros.offline.dataset.clips import Clip
from evaluator_ros.offline.dataset.pairing import Pair, make_pairs

FEATURES = ModelSpec("study", "window", ("loudness",), ("velocity",))
MFCCS = 13
SPEECH_NAMES = ("F0", "pitch", "loudness", *(f"MFCC {number}" for number in range(MFCCS)))
MOTION_NAMES = ("hand speed", "hand acceleration")
PEAK_DISTANCE = round(0.2 * FPS)
RATE = 16_000  # Hz
BLOCK_FRAMES = 60 * FPS  # analysed at once, which bounds memory


class Series(NamedTuple):
    """Columns follow SPEECH_NAMES and MOTION_NAMES; NaN where a feature does not exist."""

    speech: FloatArray
    motion: FloatArray


def clip_series(clip: Clip, frames: Frames) -> Series:
    audio, count = open_audio(clip.recording.audio), len(frames.f0)
    blocks = [
        _librosa_features(np.concatenate(list(audio.blocks(start / FPS, BLOCK_FRAMES / FPS))), audio.rate)
        for start in range(0, count, BLOCK_FRAMES)
    ]
    pitch, *mfccs = np.concatenate(blocks, axis=1)[:, :count]
    f0, pitch = (np.where(frames.voiced & (values > 0), values, np.nan) for values in (frames.f0, pitch))
    loudness = np.maximum(frames.speech[:, 0], frames.speech[:, 0].max() - 40)
    acceleration = np.linalg.norm(np.gradient(frames.motion, axis=0).reshape(-1, 2, 3), axis=2).mean(axis=1) * FPS
    # The jitter of hands that never move would be standardised into gestures.
    motion = np.column_stack([frames.speed, acceleration]) * (frames.speed > STILL_SPEED).any()
    return Series(np.column_stack([f0, pitch, loudness, *mfccs]), motion)


def peaks(values: FloatArray) -> IntArray:
    """The thesis's peaks: local maxima at least 200 ms apart."""
    return np.asarray(find_peaks(np.nan_to_num(values), distance=PEAK_DISTANCE)[0])


def peak_delays(clips: Mapping[Clip, Series], seed: int) -> dict[int, FloatArray]:
    """For labels 1 and 0, the seconds from each F0 peak to the nearest peak of hand speed."""
    whole = [Pair(clip, clip, 0, 0, len(series.speech), 1, "") for clip, series in clips.items()]
    heard = {clip: peaks(series.speech[:, 0]) for clip, series in clips.items()}
    seen = {clip: peaks(series.motion[:, 0]) for clip, series in clips.items()}
    delays = defaultdict(list)
    for pair in make_pairs(whole, seed):
        speech = _within(heard[pair.speech], pair.speech_start, pair.frames)
        motion = _within(seen[pair.motion], pair.motion_start, pair.frames)
        if len(motion):
            gaps = motion - speech[:, None]
            # Of two peaks equally near, take the earlier and the later by turns, or the delays would lean early.
            nearest = np.abs(gaps + np.resize([0.1, -0.1], (len(speech), 1))).argmin(axis=1)
            delays[pair.label].append(gaps[np.arange(len(speech)), nearest] / FPS)
    return {label: np.concatenate([np.empty(0), *delays[label]]) for label in (1, 0)}


def _within(frames: IntArray, start: int, count: int) -> IntArray:
    return frames[slice(*np.searchsorted(frames, [start, start + count]))] - start


def _librosa_features(samples: FloatArray, rate: int) -> FloatArray:
    """Rows: the strongest spectral peak, which the thesis calls pitch, then the MFCCs."""
    import librosa

    samples = librosa.resample(np.nan_to_num(samples), orig_sr=rate, target_sr=RATE)
    spectra = np.abs(librosa.stft(np.pad(samples, (0, 1024)), n_fft=1024, hop_length=RATE // FPS))[:, :BLOCK_FRAMES]
    pitches, strengths = librosa.piptrack(S=spectra, sr=RATE, fmin=60, fmax=1000)
    pitch = np.take_along_axis(pitches, strengths.argmax(axis=0)[None], axis=0)
    mel = librosa.power_to_db(librosa.feature.melspectrogram(S=spectra**2, sr=RATE, n_mels=40))
    return np.vstack([pitch, librosa.feature.mfcc(S=mel, n_mfcc=MFCCS)])
