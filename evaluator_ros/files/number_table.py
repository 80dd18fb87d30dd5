"""Long tables of numbers, read in blocks, and only the columns that are asked for."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.errors import InputError
from evaluator_ros.files.echoed_table import EchoedTable, is_echoed
from evaluator_ros.files.stacked_header import is_axis_row, stacked_names
from evaluator_ros.files.table import MISSING, NO_HEADER, NUMBER, Header, find_header, parse_number, split_rows
from evaluator_ros.files.text import read_blocks, read_line

UNITS = {
    "s": ("s", "sec", "secs", "second", "seconds"),
    "ms": ("ms", "msec", "millis", "milliseconds"),
    "us": ("us", "\N{GREEK SMALL LETTER MU}s", "usec", "micros", "microseconds"),
    "ns": ("ns", "nsec", "nanoseconds"),
    "rad": ("rad", "radian", "radians"),
    "deg": ("deg", "degree", "degrees", "\N{DEGREE SIGN}"),
    "m": ("m",),
    "cm": ("cm",),
    "mm": ("mm",),
}
UNIT_BY_SPELLING = {spelling: unit for unit, spellings in UNITS.items() for spelling in spellings}
TIME_NAMES = ("time", "t", "timestamp", "time_stamp", "stamp", "times", "elapsed", "elapsed_time", "header_stamp")
CLOCK_TIME = re.compile(
    r"(0 days |\d{4}-\d\d-\d\d[T ])?((?P<hours>\d\d?):)?(?P<minutes>\d\d?):(?P<seconds>\d\d([.,]\d+)?)(Z|[+-][\d:]+)?"
)


def split_unit(name: str) -> tuple[str, str]:
    """A column's name without its unit, and the unit if it states one, as in `time_ms` or `HeadYaw (deg)`."""
    match = re.fullmatch(r"(.*[^\s_/(\[])[\s_/(\[]{1,3}([^\s_/(\[\])]+)[\])]?", name[:200])
    unit = UNIT_BY_SPELLING.get(match[2].casefold()) if match else None
    return (match[1], unit) if match and unit else (name, "")


def time_unit(name: str) -> str | None:
    """The unit of a time column, "" if it states none, and None if this is no time column."""
    stem, unit = split_unit(name)
    plain = "_".join(re.findall(r"[^\W_]+", stem.casefold()))
    if plain in TIME_NAMES:
        return unit
    return UNIT_BY_SPELLING[plain] if plain in UNITS["s"] + UNITS["ms"] else None


class NumberTable:
    """An open table whose header has been read. `names` are its columns."""

    def __init__(self, file: TextIO, header: Header) -> None:
        self._file, self._header = file, header
        self.names = stacked_names(header) if is_axis_row(header.names) else header.names
        if _merit(self.names, len(self.names)) < 1:
            raise InputError(NO_HEADER)
        self._first_line = self._header.line + 1
        self._read_units_row()
        self.time_column = next((index for index, name in enumerate(self.names) if time_unit(name) is not None), None)

    def _read_units_row(self) -> None:
        """A row of units below the header joins the names, as in `time (ms)`."""
        start = self._file.tell()
        units = [cell.strip('"()[] \n') for cell in read_line(self._file).split(self._header.separator)]
        are_units = all(unit.casefold() in UNIT_BY_SPELLING for unit in filter(None, units))
        if any(units) and len(units) == len(self.names) and are_units:
            self.names = [f"{name} ({unit})" if unit else name for name, unit in zip(self.names, units, strict=True)]
            self._first_line += 1
        else:
            self._file.seek(start)

    def blocks(self, columns: list[int]) -> Iterator[FloatArray]:
        """The numbers, shaped (rows, columns), with NaN for empty cells. `columns` may be changed between blocks."""
        line = self._first_line
        for text in read_blocks(self._file):
            lines = text.removesuffix("\n").split("\n")
            numbers = self._parse_regular(text, lines, columns)
            yield self._parse_cells(lines, columns, line) if numbers is None else numbers
            line += len(lines)

    def _parse_regular(self, text: str, lines: list[str], columns: Sequence[int]) -> FloatArray | None:
        """Numpy's parser is ten times as fast as cell by cell. It gets every block whose rows are all whole."""
        mark = self._header.separator
        rows = len(lines) - lines.count("")
        if not rows or text.count(mark) != rows * (len(self.names) - 1):
            return None
        with suppress(ValueError):
            return np.loadtxt(lines, delimiter=mark, usecols=columns, comments=None, ndmin=2)
        text = f"\n{text if mark == ',' else text.replace(',', '.')}\n".replace('"', "")
        for empty in (mark + mark, mark + mark, "\n" + mark, mark + "\n"):  # twice, as neighbours overlap
            text = text.replace(empty, "nan".join(empty))
        with suppress(ValueError):
            return np.loadtxt(text.split("\n"), delimiter=mark, usecols=columns, comments=None, ndmin=2)
        return None

    def _parse_cells(self, lines: list[str], columns: Sequence[int], first_line: int) -> FloatArray:
        rows = []
        for line, cells in split_rows(lines, self._header, first_line):
            rows.append([self._parse_cell(cells[column], line, column) for column in columns])
        return np.array(rows, np.float64).reshape(-1, len(columns))

    def _parse_cell(self, cell: str, line: int, column: int) -> float:
        if column == self.time_column and (clock := CLOCK_TIME.fullmatch(cell)):
            return 3600 * int(clock["hours"] or 0) + 60 * int(clock["minutes"]) + parse_number(clock["seconds"])
        return parse_number(cell, f"line {line}, column {self.names[column]}")


Table = NumberTable | EchoedTable


@contextmanager
def open_number_table(path: Path) -> Iterator[Table]:
    with path.open(encoding="utf-8-sig") as file:
        header = find_header(file, _merit)
        yield EchoedTable(file, header) if is_echoed(header) else NumberTable(file, header)


def _merit(cells: list[str], width: int) -> float:
    """A header has a word for each column of the body; between equals, the one that names a time wins."""
    words = {cell for cell in map(str.lower, cells) if cell not in MISSING and not NUMBER.fullmatch(cell[:400])}
    return (width if is_axis_row(cells) else min(len(words), width)) + 0.5 * any(
        time_unit(word) is not None for word in cells[:8]
    )
