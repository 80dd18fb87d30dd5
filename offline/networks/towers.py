"""The default network: speech and motion are encoded apart, and a frame's evidence is the codes' dot product."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu

from evaluator_ros.offline.networks import cues
from evaluator_ros.offline.networks.context import Context
from evaluator_ros.offline.networks.network import TowerPair

REACH = 14  # frames on each side that a code sees
SHAPES = 16  # smooth shapes that a curve is described by: few weights, and no eye for jitter
HIDDEN = 64
CODE = 16
CUE_DROPOUT = 0.2


class Tower(nn.Module):
    shapes: Tensor

    def __init__(self, curves: int) -> None:
        super().__init__()
        self.register_buffer("shapes", _tapered_cosines(), persistent=False)
        self.direct = nn.Linear(curves * SHAPES, CODE, bias=False)
        self.first = nn.Linear(curves * SHAPES, HIDDEN)
        self.second = nn.Linear(HIDDEN, CODE, bias=False)
        nn.init.zeros_(self.first.bias)

    def forward(self, curves: list[Tensor], gate: Tensor) -> Tensor:
        """Flat curves give a code of 0, which is no evidence. None is longer than 1, so no frame decides a window."""
        described = [curve @ self.shapes for curve in curves]
        if self.training:  # a stretch goes without some of its cues, as a monotone voice or a flat video does
            described = [cue * dropout(torch.ones(len(cue), 1, 1), CUE_DROPOUT) for cue in described]
        inputs = torch.cat(described, -1)
        codes: Tensor = self.direct(inputs) + self.second(gelu(self.first(inputs)) - gelu(self.first.bias))
        return codes * (gate / ((codes * codes).sum(-1, keepdim=True) + 0.3 * CODE).sqrt())


class Towers(TowerPair):
    def __init__(self) -> None:
        super().__init__()
        self.speech_tower = Tower(cues.SPEECH_CUES)
        self.motion_tower = Tower(cues.MOTION_CUES)
        self.log_weight = nn.Parameter(torch.tensor([-0.9]))

    def forward(self, speech: Tensor, motion: Tensor) -> tuple[Tensor, Tensor]:
        return self.codes(speech, motion, stride=1)

    def codes(self, speech: Tensor, motion: Tensor, stride: int) -> tuple[Tensor, Tensor]:
        """With a stride, only every so many frames get a code, and each stands for that many."""
        heard = self.speech_tower(*cues.speech_cues(Context(speech, REACH, stride)))
        seen = self.motion_tower(*cues.motion_cues(Context(motion, REACH, stride)))
        return heard * (stride * self.log_weight.exp()), seen


def _tapered_cosines() -> Tensor:
    frames = 2 * REACH + 1
    phases = math.pi * (torch.arange(frames)[:, None] + 0.5) / frames
    return (phases * torch.arange(1, SHAPES + 1)).cos() * phases.sin() * (6 / frames)
