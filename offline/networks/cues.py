"""What the towers see: features made relative to their surroundings, and scaled to about unit size.

Each function gives cues shaped (batch, cues, frames) and a gate, from 0 to 1, that closes where the frame is unknown
or nothing is going on. Both lack CUE_REACH frames at each end.
"""

import torch
from evaluator_ros.offline.networks.context import Context, change, trim
from torch import Tensor

SURROUNDINGS = 9  # frames on each side
CUE_REACH = SURROUNDINGS + 1
SPEECH_FEATURES, SPEECH_CUES = ("loudness", "f0", "periodicity"), 5
MOTION_FEATURES, MOTION_CUES = ("velocity",), 5
RANGE_DB = 25.0  # below the loudest nearby vowel; anything quieter is silence
RESTING_SPEED = 0.01  # m/s


def speech_cues(speech: Tensor) -> tuple[Tensor, Tensor]:
    """Only sound with a pitch counts as loud. A robot's microphones also hear its motors, which follow its arms."""
    context = Context(speech, SURROUNDINGS)
    loudness, f0, periodicity = context.features.split(1, dim=1)  # type: ignore[no-untyped-call]
    harmonic = loudness + 17 * (periodicity / 0.6).clamp(0.03, 1).log()
    level = ((context.centre(harmonic) - context.peak(harmonic)) / RANGE_DB + 1).clamp(0, 1)
    voicing = context.centre(periodicity) * (3 * level).clamp(max=1)
    semitones, voiced = 12 * (f0.clamp(min=50) / 150).log2(), (f0 > 0) * periodicity
    accent = ((context.centre(semitones) - context.mean(semitones, voiced)) / 4).tanh() * context.centre(voiced) * level
    known = context.centre(context.known)
    steady = torch.cat([3 * level - 1.5, 3 * level**3 - 1, 3 * voicing - 1, 4 * accent], dim=1)
    cues = torch.cat([trim(steady * known, 1), 5 * change(level, known).relu()], dim=1)
    return cues, trim(known * (5 * context.peak(periodicity) - 1.5).clamp(0, 1), 1)


def motion_cues(motion: Tensor) -> tuple[Tensor, Tensor]:
    """The same for a body and its mirror image, and for a body of any size."""
    context = Context(motion, SURROUNDINGS)
    left, right = context.features[:, :3], context.features[:, 3:]
    speed = (_length(left) + _length(right)) / 2
    usual = context.mean(speed)
    scale, known = usual + RESTING_SPEED / 2, context.centre(context.known)
    forward, _, upward = ((left + right) / 2).split(1, dim=1)
    apart = (left[:, 1:2] - right[:, 1:2]) / 2
    directions = context.centre(torch.cat([forward, apart, upward], dim=1)) / scale
    steady = torch.cat([2 * (context.centre(speed) / scale + 0.2).log(), 3 * (directions / 2).tanh()], dim=1)
    jolt = sum(_length(change(context.centre(hand), known)) for hand in (left, right)) / trim(scale, 1)
    cues = torch.cat([trim(steady, 1), 2 * (jolt / 2 + 0.2).log() + 1], dim=1) * trim(known, 1)
    return cues, trim(known * (usual / RESTING_SPEED - 0.25).clamp(0, 1), 1)


def _length(vectors: Tensor) -> Tensor:
    return (vectors * vectors).sum(1, keepdim=True).sqrt()
