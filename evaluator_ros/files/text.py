"""Reading text files of any length in bounded memory, with errors that name the file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from evaluator_ros.errors import InputError

BLOCK_CHARACTERS = 1 << 20
MAX_LINE_CHARACTERS = 1 << 20
NOT_TEXT = "this is not UTF-8 text. From a spreadsheet, save it as CSV UTF-8."


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Put the file's name before whatever is wrong with it."""
    try:
        yield
    except UnicodeDecodeError:
        raise InputError(f"{path}: {NOT_TEXT}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_line(file: TextIO) -> str:
    line = file.readline(MAX_LINE_CHARACTERS + 1)
    if len(line) > MAX_LINE_CHARACTERS:
        raise InputError(f"a line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters.")
    return line


def read_blocks(file: TextIO) -> Iterator[str]:
    """The rest of a file, in pieces of whole lines."""
    while block := file.read(BLOCK_CHARACTERS):
        yield block + read_line(file)
