"""What training and export need of any network."""

from importlib.resources import files
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

Module = TypeVar("Module", bound=nn.Module)


class Network(nn.Module):
    """`forward(speech, motion)` is what gets exported."""

    outputs: tuple[str, ...]  # names in the ONNX file

    def prepare(self, speech: Tensor) -> Tensor:
        """The speech with any columns that fixed weights make of it, so that training makes them once."""
        return speech

    def window_logits(self, speech: Tensor, motion: Tensor) -> Tensor:
        """Log-odds that each window's motion belongs to its speech."""
        raise NotImplementedError


def load_pretrained(network: Module, name: str) -> Module:
    """Fill a network with shipped weights, which `offline.shipped` makes, and fix them."""
    with files("evaluator_ros.models").joinpath(f"{name}.npz").open("rb") as file, np.load(file) as stored:
        network.load_state_dict({key: torch.tensor(array) for key, array in stored.items()})
    return network.requires_grad_(False)
