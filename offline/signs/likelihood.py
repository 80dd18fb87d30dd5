"""The chain as a torch module: its edges, and the exact likelihood of sequences laid end to end."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from evaluator_ros.arrays import IntArray
from evaluator_ros.signs.chain import forward_backward


class Chain(nn.Module):
    """The edges of a chain of order 0 (none), 1 or 2."""

    def __init__(self, labels: int, order: int) -> None:
        super().__init__()
        self.states = labels + 1
        self.tables = nn.ParameterList(torch.zeros((self.states,) * (reach + 2)) for reach in range(order))

    def edges(self) -> Tensor:
        return sum(self.tables, torch.zeros((self.states,) * 3))

    def forward(self, scores: Tensor, labels: IntArray, lengths: IntArray) -> Tensor:
        """The negative log likelihood, summed over the sequences."""
        if not self.tables:
            return nn.functional.cross_entropy(scores, torch.from_numpy(labels), reduction="sum")
        loss: Tensor = _NegativeLogLikelihood.apply(scores, self.edges(), labels, lengths)
        return loss


class _NegativeLogLikelihood(torch.autograd.Function):
    """Its gradient is what the model expects minus what the labels show."""

    @staticmethod
    def forward(context: Any, scores: Tensor, edges: Tensor, labels: IntArray, lengths: IntArray) -> Tensor:
        frame_scores, edge_scores = scores.detach().numpy(), edges.detach().numpy()
        expected = forward_backward(frame_scores, edge_scores, lengths)
        seen_labels, seen_edges = (np.arange(len(labels)), labels), _edges_of(labels, lengths, len(edges) - 1)
        expected.labels[seen_labels] -= 1
        np.subtract.at(expected.edges, seen_edges, 1)
        context.gradients = torch.from_numpy(expected.labels), torch.from_numpy(expected.edges)
        path_score = frame_scores[seen_labels].sum() + edge_scores[seen_edges].sum()
        return scores.new_tensor(expected.log_partition - path_score)

    @staticmethod
    def backward(context: Any, *upstream: Tensor) -> tuple[Tensor | None, ...]:
        return *(upstream[0] * gradient for gradient in context.gradients), None, None


def _edges_of(labels: IntArray, lengths: IntArray, boundary: int) -> tuple[IntArray, ...]:
    """The states i, j and k of each edge on the labelled paths."""
    states = np.insert(labels, np.repeat(np.r_[0, np.cumsum(lengths)], 2), boundary)
    i, j, k = states[:-2], states[1:-1], states[2:]
    inside = (j != boundary) | ((i == boundary) & (k != boundary))  # and not from one sequence into the next
    return i[inside], j[inside], k[inside]
