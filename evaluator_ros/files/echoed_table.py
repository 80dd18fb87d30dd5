"""Joint states as `rostopic echo -p` and `ros2 topic echo --csv` print them: each row holds names, then positions."""

import math
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, dropwhile, islice, takewhile
from typing import TextIO

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.errors import InputError, listing
from evaluator_ros.files.table import MAX_COLUMNS, MISSING, NUMBER, Header, parse_number, split_rows
from evaluator_ros.files.text import read_line

FIRST_NAME = re.compile(r"(field\.)?name\W?0\W?", re.IGNORECASE)
BEFORE_NAMES = 3  # cells in ROS 2's rows, which have no header: seconds, nanoseconds and the frame
SURVEYED_ROWS, ROWS_AT_ONCE = 1000, 5000


def is_echoed(header: Header) -> bool:
    return any(map(FIRST_NAME.fullmatch, header.names)) or _is_message(header.names)


class EchoedTable:
    """As a `NumberTable` with a column a joint. Where publishers take turns, a joint stays where it last was."""

    time_column = 0

    def __init__(self, file: TextIO, header: Header) -> None:
        self._first_name = next((at for at, cell in enumerate(header.names) if FIRST_NAME.fullmatch(cell)), 0)
        # Rows are as long as their messages, whatever the first one was.
        lines = iter(partial(read_line, file), "")
        rows = split_rows(lines, header, header.line + 1, ragged=True)
        own = [] if self._first_name else [(header.line, header.names)]
        messages = (self._message(line, cells) for line, cells in chain(own, rows) if any(cells))
        surveyed = list(islice(messages, SURVEYED_ROWS))
        self._messages = chain(surveyed, messages)
        self.names = list(dict.fromkeys(chain(["time"], *surveyed)))[:MAX_COLUMNS]

    def blocks(self, columns: list[int]) -> Iterator[FloatArray]:
        wanted, latest, rows = [self.names[column] for column in columns], dict[str, float](), []
        for message in self._messages:
            latest |= message
            if not message.keys().isdisjoint(wanted[1:]):
                rows.append([latest.get(name, math.nan) for name in wanted])
            if len(rows) == ROWS_AT_ONCE:
                yield np.array(rows)
                rows.clear()
        yield np.array(rows).reshape(-1, len(wanted))

    def _message(self, line: int, cells: list[str]) -> dict[str, float]:
        number = partial(parse_number, where=f"line {line}")
        time = number(cells[0]) if self._first_name else number(cells[0]) + number("".join(cells[1:2])) / 1e9
        rest = cells[self._first_name or BEFORE_NAMES :]
        names = list(takewhile(_is_name, rest))
        numbers = list(dropwhile(lambda cell: not cell, reversed(rest[len(names) :])))[
            ::-1
        ]  # less a spreadsheet's padding
        if names and len(numbers) % len(names):  # positions, and perhaps velocities and efforts
            raise InputError(f"line {line} has {len(numbers)} numbers for the {len(names)} joints {listing(names)}.")
        return {"time": time} | dict(zip(names, map(number, numbers), strict=False))


def _is_message(cells: list[str]) -> bool:
    return len(cells) > BEFORE_NAMES + 1 and cells[0].isdecimal() and cells[1].isdecimal() and _is_name(cells[3])


def _is_name(cell: str) -> bool:
    return cell.lower() not in MISSING and not NUMBER.fullmatch(cell[:400])
