"""What the towers see: curves over a frame's neighbourhood, each relative to that neighbourhood and of about unit size.

Each function gives such curves, and a gate from 0 to 1 that closes where the frame is unknown or nothing is going on.
"""

import torch
from torch import Tensor

from evaluator_ros.offline.networks.context import Context, previous

SPEECH_FEATURES, SPEECH_CUES = ("loudness", "f0", "periodicity"), 4
MOTION_FEATURES, MOTION_CUES = ("velocity",), 5
RANGE_DB = 25.0  # below the loudest neighbour; anything quieter is silence
RESTING_SPEED = 0.01  # m/s


def speech_cues(context: Context) -> tuple[list[Tensor], Tensor]:
    """Voiced loudness, amplitude, onsets and pitch accents."""
    loudness, f0, periodicity = context.features.unbind(-1)
    level = relative_level(context, loudness)
    voiced_level = relative_level(context, loudness + 17 * (periodicity / 0.6).clamp(0.03, 1).log())
    onsets = (level - previous(level, 2)).relu() * previous(context.known, 2)

    semitones = context.view(12 * (f0.clamp(min=50) / 150).log2())
    weights = context.view((f0 > 0) * periodicity) * (level / RANGE_DB + 1)
    usual = (semitones * weights).sum(-1, keepdim=True) / (weights.sum(-1, keepdim=True) + 1e-6)
    accents = ((semitones - usual) / 4).tanh() * weights  # bounded, so that a wrong octave does little harm

    curves = [
        context.standardised(voiced_level, 2),
        context.standardised((level / 8.7).exp(), 0.05),
        context.standardised(onsets, 1),
        context.standardised(accents, 0.075),
    ]
    return curves, context.centre_known * (10 * weights.amax(-1, keepdim=True)).clamp(max=1)


def motion_cues(context: Context) -> tuple[list[Tensor], Tensor]:
    """Speed, acceleration, and moving forward, apart and up: the same for a mirror image and a body of any size."""
    left, right = context.features[..., :3], context.features[..., 3:]
    speed = context.view((_length(left) + _length(right)) / 2)
    usual = context.mean(speed)
    scale = usual + RESTING_SPEED
    jolts = (_length(left - previous(left, 1)) + _length(right - previous(right, 1))) * previous(context.frame_known, 1)
    jolts = context.view(jolts)
    jolts = torch.cat([jolts[..., 1:2], jolts[..., 1:]], -1)  # the first would look beyond the neighbourhood
    directions = left[..., 0] + right[..., 0], left[..., 1] - right[..., 1], left[..., 2] + right[..., 2]

    curves = [2 * context.centred((size / scale + 0.2).log()) for size in (speed, 0.7 * jolts)]
    curves += [3.3 * context.centred((context.view(direction) / (5 * scale)).tanh()) for direction in directions]
    return curves, context.centre_known * (usual / RESTING_SPEED - 0.25).clamp(0, 1)


def relative_level(context: Context, decibels: Tensor) -> Tensor:
    """From -RANGE_DB up to 0 at the loudest neighbour."""
    view = context.view(decibels + 1000 * (context.frame_known - 1))
    return (view - view.amax(-1, keepdim=True)).clamp(min=-RANGE_DB)


def _length(vectors: Tensor) -> Tensor:
    return (vectors * vectors).sum(-1).sqrt()
