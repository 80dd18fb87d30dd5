"""The rows of a motion table with their times: from its time column, or from a frame rate that the user gives."""

from collections.abc import Iterator, Sequence

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.errors import InputError
from evaluator_ros.files.number_table import Table, time_unit
from evaluator_ros.files.samples import Samples, even_times, stamped

NOTED_STARTS = (0.11, 600.0)  # seconds; sooner is a first step, and later a clock of its own


class TimedRows:
    """Go through `blocks`, make one value of each row, and hand all the values to `with_times`."""

    def __init__(self, table: Table, columns: Sequence[int], fps: float | None) -> None:
        if table.time_column is None and fps is None:
            raise InputError("the table has no time column. Add one, or give its frame rate with --fps.")
        self._table = table
        self._fps = fps
        self._time = [] if table.time_column is None else [table.time_column]
        self._columns = [*self._time, *columns]
        self._stamps = Samples(precision="d")
        self.note = ""  # on the times, once `with_times` has read them
        self._filled = 0  # without times an empty row is a lost frame, but those at the end are a spreadsheet's padding

    def keep_columns(self, count: int) -> None:
        """From the next block on, read only the first `count` columns."""
        del self._columns[len(self._time) + count :]

    def blocks(self) -> Iterator[FloatArray]:
        rows = 0
        for block in self._table.blocks(self._columns):
            block[np.isinf(block)] = np.nan  # as unknown as an empty cell
            if self._time:
                timed = np.isfinite(block[:, 0])
                block = block if timed.all() else block[timed]
                self._stamps.add(block[:, 0])
            elif len(filled := np.flatnonzero(np.isfinite(block).any(axis=1))):
                self._filled = rows + int(filled[-1]) + 1
            rows += len(block)
            if len(block):
                yield block[:, len(self._time) :]

    def with_times(self, values: FloatArray) -> tuple[FloatArray, FloatArray]:
        if self._fps is not None:
            values = values if self._time else values[: self._filled]
            return even_times(len(values), self._fps), values
        start, times, values = stamped(self._stamps.array(), time_unit(self._table.names[self._time[0]]) or "", values)
        if NOTED_STARTS[0] < abs(start) < NOTED_STARTS[1]:
            self.note = (
                f"the motion's time starts at {start:g} s, and its first frame was taken for the audio's start. "
                f"If the audio starts at 0, give --audio-delay {-start:g}. "
                "If the column is wrong, give the frame rate with --fps"
            )
        return times, values
