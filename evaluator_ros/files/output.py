"""Writing results safely: all or nothing, never over an input, and with users' text kept as text."""

import csv
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluator_ros.errors import InputError

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Refuse an output that is an input or another output. Call it before long work, so that the refusal is quick."""
    paths, sources = list(filter(None, outputs)), list(filter(None, inputs))
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("each output needs a file of its own.")
    for path in filter(Path.exists, paths):
        if any(source.exists() and path.samefile(source) for source in sources):
            raise InputError(f"{path} is one of the inputs. Choose another name for the output.")


@contextmanager
def atomic_output(path: Path) -> Iterator[Path]:
    """Give a path to write a file or folder to, which takes the place of `path` only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        partial = Path(folder, path.name)
        yield partial
        os.replace(partial, path)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a table that a spreadsheet opens safely. NaN and None become empty cells."""
    with atomic_output(path) as partial, partial.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, header))
        writer.writerows(map(_cell, row) for row in rows)


def unguarded(cell: str) -> str:
    """The text that `write_csv` was given for this cell."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell


def _cell(value: object) -> object:
    if isinstance(value, str) and value.startswith(FORMULA_STARTS):
        return "'" + value
    return None if isinstance(value, float) and math.isnan(value) else value
