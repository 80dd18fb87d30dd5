"""The part of the best handwriting recipe that knows that a frame is an image."""

import torch
from torch import Tensor, nn

ROWS, COLUMNS = 16, 8
DISTORTION = 0.08  # standard deviation of each entry of the affine map


class LetterEncoder(nn.Module):
    """Convolutions over one letter at a time: all that links the letters of a word is the chain."""

    WIDTH = 128

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(1, 32, 4, stride=2, padding=1, bias=False),
            nn.BatchNorm2d(32),
            nn.ReLU(inplace=True),
            nn.Conv2d(32, 64, 3, stride=2, padding=1, bias=False),
            nn.BatchNorm2d(64),
            nn.ReLU(inplace=True),
            nn.Flatten(),
            nn.Linear(64 * ROWS // 4 * COLUMNS // 4, self.WIDTH, bias=False),
            nn.BatchNorm1d(self.WIDTH),
            nn.ReLU(inplace=True),
        )
        self.layers.to(memory_format=torch.channels_last)

    def forward(self, pixels: Tensor) -> Tensor:
        images = pixels.view(-1, 1, ROWS, COLUMNS)
        letters: Tensor = self.layers(_distort(images) if self.training else images)
        return letters


def _distort(images: Tensor) -> Tensor:
    """Shift, scale, turn and shear each image a little, at random."""
    maps = torch.eye(2, 3) + DISTORTION * torch.randn(len(images), 2, 3)
    grid = nn.functional.affine_grid(maps, list(images.shape), align_corners=False)
    return nn.functional.grid_sample(images, grid, align_corners=False)
