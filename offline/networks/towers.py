"""The default network: speech and motion are encoded apart, and a frame's evidence is the codes' dot product.

With half an hour to learn from, one small network is mostly luck. Several are trained side by side, each on its own
loss, and their evidence is averaged by setting their codes end to end.
"""

import torch
from evaluator_ros.offline.networks import cues
from evaluator_ros.offline.networks.context import trim
from evaluator_ros.offline.networks.network import TowerPair
from torch import Tensor, nn
from torch.nn.functional import dropout1d, gelu

MEMBERS = 4
HIDDEN = 16  # channels of a member
CODE = 8  # length of a member's code
KERNELS = 3, 3, 11  # frames
CONV_REACH = sum(kernel // 2 for kernel in KERNELS)
REACH = cues.CUE_REACH + CONV_REACH
CUE_DROPOUT = 0.1


class Tower(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.first = nn.Conv1d(MEMBERS * inputs, MEMBERS * HIDDEN, KERNELS[0], groups=MEMBERS)
        self.second = nn.Conv1d(MEMBERS * HIDDEN, MEMBERS * HIDDEN, KERNELS[1], groups=MEMBERS, bias=False)
        self.last = nn.Conv1d(MEMBERS * HIDDEN, MEMBERS * CODE, KERNELS[2], groups=MEMBERS)

    def forward(self, seen: Tensor, gate: Tensor) -> Tensor:
        """Codes shaped (batch, members, CODE, frames). None is longer than 1, so no one frame can decide a window."""
        hidden = gelu(self.first(dropout1d(seen.repeat(1, MEMBERS, 1), CUE_DROPOUT, self.training)))
        hidden = trim(hidden, KERNELS[1] // 2) + gelu(self.second(hidden))
        codes = self.last(hidden).reshape(seen.shape[0], MEMBERS, CODE, -1)
        bounded: Tensor = codes / ((codes * codes).sum(2, keepdim=True) + 0.6).sqrt()
        return bounded * trim(gate, CONV_REACH)[:, None]


class Towers(TowerPair):
    def __init__(self) -> None:
        super().__init__()
        self.speech_tower = Tower(cues.SPEECH_CUES)
        self.motion_tower = Tower(cues.MOTION_CUES)
        self.log_weight = nn.Parameter(torch.tensor([-1.5]))

    def member_codes(self, speech: Tensor, motion: Tensor) -> tuple[Tensor, Tensor]:
        heard = self.speech_tower(*cues.speech_cues(speech))
        return heard * self.log_weight.exp(), self.motion_tower(*cues.motion_cues(motion))

    def forward(self, speech: Tensor, motion: Tensor) -> tuple[Tensor, Tensor]:
        heard, seen = (codes.flatten(1, 2).transpose(1, 2) for codes in self.member_codes(speech, motion))
        return heard / MEMBERS, seen
