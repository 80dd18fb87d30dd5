"""Teaches the listener, on synthetic speech alone, the main ways in which Whisper's encoder varies in time.

It hears each lesson at two pitches and must give the same answer, so that a voice's register does not move a score.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from joblib import Parallel, delayed
from scipy.ndimage import uniform_filter1d
from torch import Tensor
from torch.nn.functional import layer_norm, mse_loss

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.pipeline.driver import frame_speech
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.files.audio import open_audio
from evaluator_ros.offline.networks.listener import FEATURES, REACH, SOUNDS, Listener
from evaluator_ros.offline.simulator.vocoder import vocoded

TEACHER, LAYERS, TEACHER_FPS, SECONDS = "openai/whisper-tiny", (2, 4), 50, 24
VOICE_FRAMES = 3 * FPS  # what stays the same for this long is the voice, and not what it says
OCTAVES = (-0.8, 1.2)  # the range of the second pitch from the first
SAMENESS = 2.0  # the weight of hearing the same at both, against that of hearing what the teacher does
STEPS, BATCH, STRETCH_FRAMES, LEARNING_RATE = 12_000, 16, 64, 0.006


def distil(recordings: Sequence[Path]) -> Listener:
    """From the first SECONDS of each of these files, which are at 16 kHz and no shorter."""
    octaves = np.random.default_rng(0).uniform(*OCTAVES, len(recordings))
    speech, heard = map(np.stack, zip(*Parallel()(map(delayed(lesson), recordings, octaves)), strict=True))
    return fit(torch.from_numpy(speech), torch.from_numpy(_main_components(heard)))


def lesson(recording: Path, octaves: float) -> tuple[FloatArray, FloatArray]:
    """Our frames at its own pitch and so much higher, and the teacher's."""
    audio, (to_mels, encoder) = open_audio(recording), _teacher()
    samples = next(audio.blocks(0, SECONDS))
    with torch.no_grad():
        mels = to_mels(samples, sampling_rate=audio.rate, return_tensors="pt").input_features
        states = encoder(mels, output_hidden_states=True).hidden_states
        heard = torch.cat([layer_norm(states[layer][0], states[layer].shape[2:]) for layer in LAYERS], 1).numpy()
    heard = uniform_filter1d(heard, 3, axis=0)[np.arange(SECONDS * FPS) * TEACHER_FPS // FPS]
    (higher,) = vocoded(samples, audio.rate, [lambda f0: f0 * 2**octaves])
    spec = ModelSpec("listener", "towers", FEATURES, ())
    speech = np.stack([frame_speech(spec, [voice], audio.rate).features for voice in (samples, higher)])
    return speech, heard - uniform_filter1d(heard, VOICE_FRAMES, axis=0)


def fit(speech: Tensor, sounds: Tensor) -> Listener:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    listener = Listener()
    optimizer = torch.optim.AdamW(listener.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=STEPS)
    for _ in range(STEPS):
        files = torch.randint(len(speech), (BATCH, 1))
        frames = torch.randint(speech.shape[2] - STRETCH_FRAMES, (BATCH, 1)) + torch.arange(STRETCH_FRAMES)
        optimizer.zero_grad()
        own, other = (listener(speech[files, pitch, frames]) for pitch in (0, 1))
        taught = sounds[files, frames[:, REACH:-REACH]]
        torch.autograd.backward(mse_loss(own, taught) + mse_loss(other, taught) + SAMENESS * mse_loss(own, other))
        optimizer.step()
        schedule.step()
    return listener


def _main_components(heard: FloatArray) -> FloatArray:
    """The SOUNDS strongest, each of unit variance."""
    rows = heard.reshape(-1, heard.shape[-1])
    variances, axes = np.linalg.eigh(rows.T @ rows / len(rows))
    return np.asarray(heard @ (axes / np.sqrt(variances.clip(1e-9)))[:, -SOUNDS:])


@cache
def _teacher() -> tuple[Any, Any]:
    from transformers import WhisperFeatureExtractor, WhisperModel

    return WhisperFeatureExtractor.from_pretrained(TEACHER), WhisperModel.from_pretrained(TEACHER).get_encoder()
