"""Cuts windows out of examples on demand, so that a frame is stored once and not 61 times."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.core.timing.grid import WINDOW_FRAMES, WINDOW_REACH, sliding_sums
from evaluator_ros.offline.training.examples import Example

FEWEST_VOICED = 6  # frames in a window that is worth learning from


class Pool:
    """Examples end to end. A place is an index into them, and `centres` are the places with speech around them."""

    def __init__(self, examples: Sequence[Example], prepare: Callable[[Tensor], Tensor]) -> None:
        frames = [example.frames for example in examples]
        self.speech = np.concatenate([part.speech for part in frames])
        self._frames, self._prepare = frames, prepare
        self.motion = np.concatenate([part.motion for part in frames])
        self._ends = np.cumsum([len(part.f0) for part in frames])
        self._starts = np.concatenate([[0], self._ends[:-1]])
        by_group: dict[object, list[IntArray]] = {}
        for example, start in zip(examples, self._starts, strict=True):
            by_group.setdefault(example.group, []).append(start + _centres(example))
        self.groups = [centres for parts in by_group.values() if len(centres := np.concatenate(parts))]
        self.centres = np.concatenate([np.empty(0, int), *self.groups])
        self._group_ends = np.cumsum([len(group) for group in self.groups])

    @cached_property
    def prepared(self) -> FloatArray:
        return np.concatenate([self._prepare(torch.tensor(part.speech)[None])[0].numpy() for part in self._frames])

    def others(self, indices: IntArray, random: np.random.Generator) -> IntArray:
        """For each index into `centres`, a random centre of the same group."""
        groups = np.searchsorted(self._group_ends, indices, side="right")
        return self.centres[random.integers(np.append(0, self._group_ends)[groups], self._group_ends[groups])]

    def cut(self, values: FloatArray, centres: IntArray, offsets: FloatArray | IntArray, blend: bool = False) -> Tensor:
        """One of its arrays at these offsets from each centre. NaN beyond its example, and at NaN offsets.

        An offset between two frames gives the nearer one or, with `blend`, their weighted mean.
        """
        example = np.searchsorted(self._ends, centres, side="right")[:, None]
        places = centres[:, None] + offsets
        inside = (places >= self._starts[example]) & (places <= self._ends[example] - 1)
        places = np.where(inside, places, 0)
        if blend:
            below, share = places.astype(int), (places % 1).astype(np.float32)[..., None]
            cut = values[below] * (1 - share) + values[np.ceil(places).astype(int)] * share
        else:
            cut = values[np.rint(places).astype(int)]
        cut[~inside] = np.nan
        return torch.from_numpy(cut)


def _centres(example: Example) -> IntArray:
    """Those of whole windows, or the middle of an example that is shorter than a window."""
    usable = example.frames.voiced & np.isfinite(example.frames.activity)
    if len(usable) < WINDOW_FRAMES:
        return np.array([len(usable) // 2] * int(usable.sum() >= FEWEST_VOICED), int)
    return np.flatnonzero(sliding_sums(usable, WINDOW_FRAMES) >= FEWEST_VOICED) + WINDOW_REACH
