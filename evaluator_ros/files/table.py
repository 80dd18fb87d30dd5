"""Tables as people save them: any separator, decimal commas, any letter case, empty rows, a title above the header."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from evaluator_ros.errors import NOT_TEXT, InputError, listing, naming
from evaluator_ros.files.text import read_line

if TYPE_CHECKING:
    from _csv import Reader

SEPARATORS = ",;\t| "
MAX_TITLE_LINES = 50
SAMPLED_CHARACTERS = 200_000
MAX_COLUMNS = 5000
MAX_RECORD_CELLS = 20_000_000
MAX_RECORD_BYTES = 256_000_000
MISSING = {"", "na", "n/a", "#n/a", "nan", "-nan", "null", "none", "-"}
WORD = re.compile(r"[^\W\deE]")  # a letter that no number has
NO_HEADER = "the table has no header. Its first row must name the columns."
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?|[+-]?inf(inity)?", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    names: list[str]
    separator: str
    line: int  # counted from 1
    above: Sequence[list[str]] = ()  # the cells of the lines before it


def read_records(path: Path | str, required: Sequence[str], optional: Sequence[str] = ()) -> list[dict[str, str]]:
    """The rows of a table, by lower-case column name.

    Every row has every `required` column, though its cell may be empty, and the `optional` ones that the file has.
    If `optional` holds "*", that is all of them.
    """
    with naming(path), Path(path).open(encoding="utf-8-sig") as file:
        if Path(path).stat().st_size > MAX_RECORD_BYTES:
            raise InputError(f"the table is larger than the limit of {MAX_RECORD_BYTES // 10**6} MB.")
        header = find_header(file, lambda names, _: len(set(required) & set(map(_key, names))))
        keys = [_key(name) for name in header.names]
        if missing := [name for name in required if name not in keys]:
            raise InputError(f"no column is named {' or '.join(missing)}. The columns are {listing(header.names)}.")
        columns = {key: index for index, key in enumerate(keys) if key and {key, "*"} & {*required, *optional}}
        if repeated := [key for key, index in columns.items() if keys.index(key) != index]:
            raise InputError(f"two columns are named {repeated[0]}.")
        records: list[dict[str, str]] = []
        for line, cells in split_rows(iter(partial(read_line, file), ""), header, header.line + 1):
            is_units_row = line == header.line + 1 and not any(cells[columns[key]] for key in required)
            if any(cells) and not is_units_row:
                records.append({key: cells[index] for key, index in columns.items()})
            if len(records) * len(keys) > MAX_RECORD_CELLS:
                raise InputError(f"the table has more than the limit of {MAX_RECORD_CELLS:,} cells.")
        return records


def parse_number(text: str, where: str = "") -> float:
    """A cell's number, with a decimal point or comma. NaN if the cell is empty or says that it has no value."""
    plain = text.strip().lower().replace("\N{MINUS SIGN}", "-").removeprefix("'")
    if plain in MISSING:
        return math.nan
    if len(plain) > 400 or not NUMBER.fullmatch(plain):
        raise InputError(f"{where}{': ' if where else ''}{text[:40]!r} is not a number.")
    return float(plain.replace(",", "."))


def find_header(file: TextIO, merit: Callable[[list[str], int], float]) -> Header:
    """Take the line and separator with the most merit for the header, and leave the file just after it.

    `merit` gets a line's cells, and the number of cells that the same separator finds in the body of the table.
    """
    lines = [read_line(file)]
    while len(lines) < MAX_TITLE_LINES and sum(map(len, lines)) < SAMPLED_CHARACTERS:
        lines.append(read_line(file))
    filled = [line for line in lines if line.strip()]
    if not filled:
        raise InputError("the file is empty.")
    if "\0" in filled[0]:
        raise InputError(NOT_TEXT)
    body = filled[-5:]
    widths = {mark: sorted(len(_cells(line, mark)) for line in body)[len(body) // 2] for mark in SEPARATORS}
    worded = [(number, line) for number, line in enumerate(lines, 1) if WORD.search(line)]
    if not worded:
        raise InputError(NO_HEADER)
    candidates = (
        Header(_cells(line, mark), mark, number)
        for mark in SEPARATORS
        for number, line in worded
        if mark in line or mark == SEPARATORS[0]
    )
    header = max(candidates, key=lambda header: merit(header.names, widths[header.separator]))
    if len(header.names) > MAX_COLUMNS:
        raise InputError(f"the table has {len(header.names):,} columns; the limit is {MAX_COLUMNS:,}.")
    file.seek(0)
    for _ in range(header.line):
        file.readline()
    return replace(header, above=[_cells(line, header.separator) for line in lines[: header.line - 1]])


def split_rows(
    lines: Iterable[str], header: Header, first_line: int, ragged: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and its cells, as many as the header has unless `ragged`. Skips comments and headers."""
    reader = _reader((line.rstrip(" \n") + "\n" for line in lines), header.separator, strict=True)
    try:
        for row in reader:
            line = first_line + reader.line_num - 1
            cells = [cell.strip() for cell in row]
            if not row or cells == header.names or (cells[0].startswith(("#", "```")) and not any(cells[1:])):
                continue
            width = len(cells) if ragged else len(header.names)
            if any(cells[width:]):
                raise InputError(
                    f"line {line} has {len(cells)} cells, but the header has {width}. "
                    f"Put quotes around cells that hold {header.separator!r}."
                )
            yield line, cells[:width] + [""] * (width - len(cells))
    except csv.Error as error:
        raise InputError(
            f"line {first_line + reader.line_num - 1} cannot be read: {error}. Check its quotation marks."
        ) from None


def _reader(lines: Iterable[str], separator: str, strict: bool) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _cells(line: str, separator: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(_reader([line.strip(" \n")], separator, strict=False))]
    except csv.Error:  # with the wrong separator, a wide table is one overlong cell
        return []


def _key(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.lstrip("# ").casefold())
