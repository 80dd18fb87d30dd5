"""What training and export need of any network."""

from torch import Tensor, nn


class Network(nn.Module):
    """`forward(speech, motion)` is what gets exported."""

    outputs: tuple[str, ...]  # names in the ONNX file

    def window_logits(self, speech: Tensor, motion: Tensor) -> Tensor:
        """Log-odds that each window's motion belongs to its speech."""
        raise NotImplementedError


class TowerPair(Network):
    """Gives a code for each frame of speech and of motion, shaped (batch, frames, code)."""

    outputs = ("speech_codes", "motion_codes")

    def window_logits(self, speech: Tensor, motion: Tensor) -> Tensor:
        heard, seen = self(speech, motion)
        logits: Tensor = (heard * seen).sum((1, 2))
        return logits
