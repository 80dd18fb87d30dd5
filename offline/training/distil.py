"""Teaches the listener, on synthetic speech alone, the main ways in which Whisper's encoder varies in time."""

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

TEACHER, LAYERS, TEACHER_FPS, SECONDS = "openai/whisper-tiny", (2, 4), 50, 30
VOICE_FRAMES = 3 * FPS  # what stays the same for this long is the voice, and not what it says
STEPS, BATCH, STRETCH_FRAMES, LEARNING_RATE = 12_000, 16, 64, 0.006


def distil(recordings: Sequence[Path]) -> Listener:
    """From the first SECONDS of each of these files, which are at 16 kHz and no shorter."""
    speech, heard = map(np.stack, zip(*Parallel()(map(delayed(lesson), recordings)), strict=True))
    return fit(torch.from_numpy(speech), torch.from_numpy(_main_components(heard)))


def lesson(recording: Path) -> tuple[FloatArray, FloatArray]:
    """Our frames, and the teacher's."""
    audio, (to_mels, encoder) = open_audio(recording), _teacher()
    samples = next(audio.blocks(0, SECONDS))
    with torch.no_grad():
        mels = to_mels(samples, sampling_rate=audio.rate, return_tensors="pt").input_features
        states = encoder(mels, output_hidden_states=True).hidden_states
        heard = torch.cat([layer_norm(states[layer][0], states[layer].shape[2:]) for layer in LAYERS], 1).numpy()
    heard = uniform_filter1d(heard, 3, axis=0)[np.arange(SECONDS * FPS) * TEACHER_FPS // FPS]
    speech = frame_speech(ModelSpec("listener", "towers", FEATURES, ()), [samples], audio.rate).features
    return speech, heard - uniform_filter1d(heard, VOICE_FRAMES, axis=0)


def fit(speech: Tensor, sounds: Tensor) -> Listener:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    listener = Listener()
    optimizer = torch.optim.AdamW(listener.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=STEPS)
    for _ in range(STEPS):
        files = torch.randint(len(speech), (BATCH, 1))
        frames = torch.randint(speech.shape[1] - STRETCH_FRAMES, (BATCH, 1)) + torch.arange(STRETCH_FRAMES)
        optimizer.zero_grad()
        torch.autograd.backward(mse_loss(listener(speech[files, frames]), sounds[files, frames[:, REACH:-REACH]]))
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
