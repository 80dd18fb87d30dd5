"""A frame seen among its neighbours. Standardising there is what makes gain, voice and body size irrelevant."""

import torch
from torch import Tensor


class Context:
    """The `reach` frames on each side of every frame that has them. Views are shaped (batch, frames, neighbours)."""

    def __init__(self, features: Tensor, reach: int) -> None:
        self._neighbours = torch.arange(features.shape[1] - 2 * reach)[:, None] + torch.arange(2 * reach + 1)
        missing = features[..., 0].isnan()
        self.features = torch.where(missing[..., None], 0.0, features)
        self.known = self.view((~missing).float())
        self.centre_known = self.known[..., reach : reach + 1]
        self._shares = self.known / self.known.sum(-1, keepdim=True).clamp(min=1)

    def view(self, values: Tensor) -> Tensor:
        return values[:, self._neighbours]

    def mean(self, view: Tensor) -> Tensor:
        return (view * self._shares).sum(-1, keepdim=True)

    def centred(self, view: Tensor) -> Tensor:
        """Differences from the mean. Unknown frames get 0, so that padding is never evidence."""
        return (view - self.mean(view)) * self.known

    def standardised(self, view: Tensor, floor: float) -> Tensor:
        """Centred and scaled to unit variance. Variation well below `floor` is not blown up."""
        centred = self.centred(view)
        return centred / (self.mean(centred * centred) + floor**2).sqrt()
