"""The frames of a BVH file. Most of a row is fingers and legs, so only the wanted values are ever parsed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TextIO

import numpy as np

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.errors import InputError
from evaluator_ros.files.table import parse_number
from evaluator_ros.files.text import read_blocks


@dataclass(frozen=True)
class FrameBlock:
    """Some whole frames. `starts` holds where each value begins in `text`, and where the last one has ended."""

    text: str
    starts: IntArray
    channels: int
    first_frame: int  # counted from 1

    def __len__(self) -> int:
        return (len(self.starts) - 1) // self.channels

    def first(self) -> "FrameBlock":
        return FrameBlock(self.text, self.starts[: self.channels + 1], self.channels, self.first_frame)

    def values(self, columns: Sequence[int]) -> FloatArray:
        """The values in some rising columns, shaped (frames, columns)."""
        if not columns:
            return np.empty((len(self), 0), np.float32)
        runs = np.split(np.array(columns), np.flatnonzero(np.diff(columns) > 1) + 1)
        rows = np.arange(len(self)) * self.channels
        spans = (zip(*(self.starts[rows + end].tolist() for end in (run[0], run[-1] + 1)), strict=True) for run in runs)
        pieces = ([self.text[start:stop] for start, stop in run] for run in spans)
        lines = ["".join(row).rstrip() for row in zip(*pieces, strict=True)]
        try:
            return np.loadtxt(lines, np.float32, comments=None, ndmin=2).reshape(len(self), len(columns))
        except ValueError:  # decimal commas, a word such as NA for lost tracking, or a cell to name in an error
            return np.array([self._parse_slowly(row, columns) for row in range(len(self))])

    def _parse_slowly(self, row: int, columns: Sequence[int]) -> list[float]:
        starts, where = self.starts[row * self.channels :], f"frame {self.first_frame + row}"
        return [parse_number(self.text[starts[column] : starts[column + 1]], where) for column in columns]


def frame_blocks(file: TextIO, channels: int) -> Iterator[FrameBlock]:
    """The rest of the file, a row a frame. A last row that was cut short, as by a crash, is dropped."""
    frame, fault = 1, None
    for block in read_blocks(file):
        text = f" {block}\n"
        codes = np.frombuffer(text.encode("ascii", "replace"), np.uint8)
        solid = codes > ord(" ")
        starts = np.append(np.flatnonzero(solid[1:] > solid[:-1]) + 1, len(text))
        counts = np.diff(np.searchsorted(starts, np.flatnonzero(codes == ord("\n"))), prepend=0)
        counts = counts[counts > 0]
        if not len(counts):
            continue
        if fault:
            raise fault
        wrong = np.flatnonzero(counts != channels)
        whole = int(wrong[0]) if len(wrong) else len(counts)
        if len(wrong):
            fault = InputError(f"frame {frame + whole} has {counts[whole]} values, but there are {channels} channels.")
            if whole < len(counts) - 1 or counts[whole] > channels or frame + whole == 1:
                raise fault
        if whole:
            yield FrameBlock(text, starts[: whole * channels + 1], channels, frame)
        frame += whole
