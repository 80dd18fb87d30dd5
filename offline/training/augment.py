"""The same performance as another speaker, microphone or body might give it. One random change a stretch."""

import numpy as np
import torch
from torch import Tensor

from evaluator_ros.arrays import FloatArray


def other_timing(
    offsets: FloatArray, tempo_range: float, spread: float, random: np.random.Generator
) -> tuple[FloatArray, FloatArray]:
    """The frame offsets at which to cut the speech and the motion.

    `tempo_range` is the log of the most that a stretch is sped up or slowed down by, and `spread` the frames by which
    its motion is moved against its speech.
    """
    stretched = offsets * np.exp(random.uniform(-tempo_range, tempo_range, (len(offsets), 1)))
    return stretched, stretched + random.normal(0, spread, (len(offsets), 1))


def other_voice(speech: Tensor, noise: float) -> Tensor:
    """More or less dynamic range, and a clearer or rougher voice. The listener's sounds get `noise`."""
    loudness, f0, periodicity = speech[..., :3].unbind(-1)
    loudness = loudness * _factors(0.3, len(speech), 1) + 1.5 * torch.randn_like(loudness)
    periodicity = periodicity * _factors(0.15, len(speech), 1) + 0.05 * torch.randn_like(periodicity)
    sounds = speech[..., 3:] + noise * torch.randn_like(speech[..., 3:])
    return torch.cat([torch.stack([loudness, f0, periodicity.clamp(0, 1)], -1), sounds], -1)


def other_body(motion: Tensor) -> Tensor:
    """Smoothed as by a servo, turned a little, with one hand doing more. Columns as in `body_velocity`."""
    count = len(motion)
    points = motion.view(count, -1, 3, 3)
    toward_neighbours = ((points.roll(1, 1) + points.roll(-1, 1)) / 2 - points).nan_to_num()
    points = (points + 0.7 * torch.rand(count, 1, 1, 1) * toward_neighbours) * _factors(0.6, count, 1, 3, 1)
    forward, left, up = points.unbind(-1)
    turn = 0.5 * torch.randn(count, 1, 1)  # radians
    turned = forward * turn.cos() - left * turn.sin(), forward * turn.sin() + left * turn.cos(), up
    return torch.stack(turned, -1).flatten(2)


def _factors(spread: float, *shape: int) -> Tensor:
    return (spread * torch.randn(shape)).exp()
