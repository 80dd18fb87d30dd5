"""A score with no learnt weights: what is known of beat gestures, written down as three curves.

The hands speed up just before a stressed syllable and slow down on it, and they get there by rising and then
striking down.
"""

import torch
from torch import Tensor

from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.offline.networks import cues
from evaluator_ros.offline.networks.context import Context
from evaluator_ros.offline.networks.network import TowerPair

REACH = 14  # frames
WEIGHT = 0.12  # log-odds that one frame can give at most


class Unfitted(TowerPair):
    def forward(self, speech: Tensor, motion: Tensor) -> tuple[Tensor, Tensor]:
        heard, speaking = cues.speech_cues(Context(speech, REACH))
        (speed, acceleration, _, _, upward), moving = cues.motion_cues(Context(motion, REACH))
        stress = torch.stack(heard).mean(0) @ _bump(0.0, 0.05)
        stroke = (speed + acceleration) / 2 @ (_bump(-0.2, 0.1) - _bump(0.15, 0.1))
        beat = upward @ (_bump(-0.45, 0.1) - _bump(-0.1, 0.07))
        return WEIGHT * stress.tanh() * speaking, ((stroke + beat) / 2).tanh() * moving


def _bump(centre: float, width: float) -> Tensor:
    """Weights that average a curve around `centre` seconds from the frame."""
    seconds = torch.arange(-REACH, REACH + 1)[:, None] / FPS
    return torch.softmax(-0.5 * ((seconds - centre) / width) ** 2, dim=0)
