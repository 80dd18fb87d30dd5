"""The thesis's Dense-GRU-Dense on F0 and mean hand speed. It gives no sizes or scaling: those are ours."""

import torch
from torch import Tensor, nn

from evaluator_ros.offline.networks.network import Network

DENSE_UNITS = 16
RECURRENT_UNITS = 16


class ThesisNetwork(Network):
    outputs = ("logit",)

    def __init__(self, cell: type[nn.GRU] | type[nn.LSTM] = nn.GRU) -> None:
        super().__init__()
        self.entry = nn.Linear(2, DENSE_UNITS)
        self.recurrent = cell(DENSE_UNITS, RECURRENT_UNITS)
        self.exit = nn.Linear(RECURRENT_UNITS, 1)

    def forward(self, speech: Tensor, motion: Tensor) -> Tensor:
        f0, speed = speech[..., 0], motion[..., 0]
        known = ~(f0.isnan() | speed.isnan())
        inputs = self.inputs(f0, speed, known)
        states, _ = self.recurrent(self.entry(torch.stack(inputs, -1).transpose(0, 1)).relu())
        # Summing every step's output, rather than taking the last, lets each frame teach the network directly.
        logits: Tensor = (self.exit(states)[..., 0].transpose(0, 1) * known.float()).sum(1) / 8
        return logits

    def inputs(self, f0: Tensor, speed: Tensor, known: Tensor) -> list[Tensor]:
        scaled = f0 / 100, (speed + 0.02).log()
        return [_standardised(torch.where(known, values, 0.0), known.float()) for values in scaled]

    def window_logits(self, speech: Tensor, motion: Tensor) -> Tensor:
        return self.forward(speech, motion)


def _standardised(values: Tensor, weights: Tensor) -> Tensor:
    """Within each window, so that neither the voice's register nor the size of the motion tells anything."""
    shares = weights / weights.sum(1, keepdim=True).clamp(min=1)
    centred = (values - (values * shares).sum(1, keepdim=True)) * weights
    return centred / ((centred * centred * shares).sum(1, keepdim=True) + 1e-3).sqrt()
