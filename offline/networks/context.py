"""A frame seen among its neighbours. Measuring against them is what makes gain, voice and body size irrelevant."""

import torch
from torch import Tensor
from torch.nn.functional import avg_pool1d, max_pool1d


class Context:
    """Features as (batch, columns, frames), with 0 where unknown. Results lack `reach` frames at each end."""

    def __init__(self, features: Tensor, reach: int) -> None:
        features = features.transpose(1, 2)
        missing = features[:, :1].isnan()
        self.features = torch.where(missing, 0.0, features)
        self.known = (~missing).float()
        self._reach = reach

    def centre(self, values: Tensor) -> Tensor:
        return trim(values, self._reach)

    def mean(self, values: Tensor, weights: Tensor | float = 1.0) -> Tensor:
        """Over the known neighbours, so that padding is never evidence."""
        weights, width = self.known * weights, 2 * self._reach + 1
        return avg_pool1d(values * weights, width, 1) / (avg_pool1d(weights, width, 1) + 1e-6)

    def peak(self, values: Tensor) -> Tensor:
        return max_pool1d(torch.where(self.known > 0, values, -1e3), 2 * self._reach + 1, 1)


def trim(values: Tensor, frames: int) -> Tensor:
    return values[..., frames:-frames]


def change(values: Tensor, known: Tensor) -> Tensor:
    """Each frame minus the one before, for all frames but the outer two; 0 where either is unknown."""
    return ((values[..., 1:] - values[..., :-1]) * known[..., 1:] * known[..., :-1])[..., :-1]
