"""The networks that encode speech and motion apart. A frame's evidence is the dot product of the two codes.

People and scripted robots time their gestures differently, and one network that learns both does worse on each. So each
has an expert, and the look of the motion says which of them to heed.
"""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, pad

from evaluator_ros.core.model.windows import STILL_SPEED
from evaluator_ros.core.signals.features import HEAD_SCALE
from evaluator_ros.offline.networks import cues, listener
from evaluator_ros.offline.networks.context import Context
from evaluator_ros.offline.networks.network import Network, load_pretrained

CUE_REACH = 14  # frames on each side that a cue spans
REACH = CUE_REACH + listener.REACH
SHAPES = 16  # smooth shapes that a curve is described by: few weights, and no eye for jitter
HIDDEN = 64
MIXTURES = 4  # of the listener's sounds
CUE_DROPOUT = 0.2
CAUTION = 0.8  # the expert on people is surer of those it learnt from than it may be of strangers
# The columns of `body_velocity` that each part has, and the speed below which it rests.
PARTS = {"hands": (slice(0, 6), STILL_SPEED), "head": (slice(6, 9), STILL_SPEED / HEAD_SCALE)}


class Described(NamedTuple):
    cues: Tensor  # (batch, frames, cues, SHAPES)
    gate: Tensor  # (batch, frames, 1)


def describe(curves: list[Tensor], gate: Tensor) -> Described:
    return Described(torch.stack([curve @ _SHAPES for curve in curves], 2), gate)


def describe_parts(motion: Tensor, stride: int = 1) -> list[Described]:
    contexts = ((Context(motion[..., columns], CUE_REACH, stride), resting) for columns, resting in PARTS.values())
    return [describe(*cues.motion_cues(context, resting)) for context, resting in contexts]


class Tower(nn.Module):
    def __init__(self, curves: int, codes: int, code: int) -> None:
        super().__init__()
        self.code = code
        self.direct = nn.Linear(curves * SHAPES, codes * code, bias=False)
        self.first = nn.Linear(curves * SHAPES, HIDDEN)
        self.second = nn.Linear(HIDDEN, codes * code, bias=False)
        nn.init.zeros_(self.first.bias)

    def forward(self, described: Tensor, gate: Tensor) -> Tensor:
        """Flat curves give a code of 0, which is no evidence. None is longer than 1, so no frame decides a window."""
        if self.training:  # a stretch goes without some of its cues, as a monotone voice or a flat video does
            described = described * dropout(torch.ones(len(described), 1, described.shape[2], 1), CUE_DROPOUT)
        inputs = described.flatten(2)
        outputs = self.direct(inputs) + self.second(gelu(self.first(inputs)) - gelu(self.first.bias))
        codes = torch.stack(outputs.split(self.code, -1), 2)
        return codes * (gate[..., None] / ((codes * codes).sum(-1, keepdim=True) + 0.3 * self.code).sqrt())


class Expert(nn.Module):
    """Gives codes of speech and of motion, each shaped (batch, frames, parts, code)."""

    def __init__(self, speech_cues: int, code: int) -> None:
        super().__init__()
        self.speech = Tower(speech_cues, len(PARTS), code)
        self.parts = nn.ModuleList(Tower(cues.MOTION_CUES, 1, code) for _ in PARTS)
        self.log_weights = nn.Parameter(torch.full((len(PARTS),), -0.9))

    def forward(self, heard: Described, seen: list[Described]) -> tuple[Tensor, Tensor]:
        motion = torch.cat([tower(*part) for tower, part in zip(self.parts, seen, strict=True)], 2)
        return self.speech(*heard) * self.log_weights.exp()[:, None], motion


class TowerPair(Network):
    """`forward` gives each part's codes side by side, shaped (batch, frames, parts * code)."""

    outputs = ("speech_codes", "motion_codes")

    def learning_codes(self, prepared: Tensor, seen: list[Described], stride: int) -> tuple[Tensor, Tensor]:
        """Those of the expert that is being trained, for every `stride`-th frame."""
        raise NotImplementedError

    def window_logits(self, speech: Tensor, motion: Tensor) -> Tensor:
        heard, seen = self(speech, motion)
        logits: Tensor = (heard * seen).sum((1, 2))
        return logits


class RobotTowers(TowerPair):
    """The expert on scripted robots, alone."""

    def __init__(self) -> None:
        super().__init__()
        self.expert = Expert(cues.SPEECH_CUES, code=8)

    def learning_codes(self, prepared: Tensor, seen: list[Described], stride: int) -> tuple[Tensor, Tensor]:
        heard, moved = self.expert(describe(*cues.speech_cues(Context(prepared, CUE_REACH, stride))), seen)
        return heard, moved

    def forward(self, speech: Tensor, motion: Tensor) -> tuple[Tensor, Tensor]:
        heard, seen = self.learning_codes(speech, describe_parts(motion), 1)
        return heard.flatten(2), seen.flatten(2)


class Towers(TowerPair):
    """An expert on people, and a router between it and the shipped expert on robots. Only those two learn."""

    def __init__(self) -> None:
        super().__init__()
        self.listener = load_pretrained(listener.Listener(), "listener")
        self.robots = load_pretrained(RobotTowers(), "robots").expert
        self.mixtures = nn.Linear(listener.SOUNDS, MIXTURES, bias=False)
        self.people = Expert(cues.SPEECH_CUES + MIXTURES, code=16)
        self.router = nn.Sequential(nn.Linear(cues.MOTION_CUES * SHAPES, HIDDEN), nn.GELU(), nn.Linear(HIDDEN, 1))

    def prepare(self, speech: Tensor) -> Tensor:
        sounds = self.listener(pad(speech, (0, 0, listener.REACH, listener.REACH), value=math.nan))
        return torch.cat([speech[..., :3], sounds], -1)

    def learning_codes(self, prepared: Tensor, seen: list[Described], stride: int) -> tuple[Tensor, Tensor]:
        heard, moved = self.people(self._describe_speech(prepared, stride), seen)
        return heard, moved

    def scripted(self, seen: list[Described]) -> Tensor:
        """Log-odds that each part moves as a scripted robot's does, shaped (batch, frames, parts, 1)."""
        logits: Tensor = self.router(torch.stack([part.cues for part in seen], 2).flatten(3))
        return logits

    def forward(self, speech: Tensor, motion: Tensor) -> tuple[Tensor, Tensor]:
        inner = slice(listener.REACH, -listener.REACH)
        heard = self._describe_speech(torch.cat([speech[:, inner, :3], self.listener(speech)], -1), 1)
        seen = describe_parts(motion[:, inner])
        as_person = self.people(heard, seen)
        as_robot = self.robots(Described(heard.cues[:, :, : cues.SPEECH_CUES], heard.gate), seen)
        share = self.scripted(seen).sigmoid()
        motion_codes = torch.cat([CAUTION * (1 - share) * as_person[1], share * as_robot[1]], -1)
        return torch.cat([as_person[0], as_robot[0]], -1).flatten(2), motion_codes.flatten(2)

    def _describe_speech(self, prepared: Tensor, stride: int) -> Described:
        context = Context(prepared, CUE_REACH, stride)
        curves, gate = cues.speech_cues(context)
        sounds = self.mixtures(context.features[..., 3:]).unbind(-1)
        return describe(curves + [context.centred(context.view(sound)) for sound in sounds], gate)


def _tapered_cosines() -> Tensor:
    frames = 2 * CUE_REACH + 1
    phases = math.pi * (torch.arange(frames)[:, None] + 0.5) / frames
    return (phases * torch.arange(1, SHAPES + 1)).cos() * phases.sin() * (6 / frames)


_SHAPES = _tapered_cosines()
