"""Reading text files of any length in bounded memory, and comparing the names in them."""

import unicodedata
from collections.abc import Iterator
from typing import TextIO

from evaluator_ros.errors import InputError

BLOCK_CHARACTERS = 1 << 20
MAX_LINE_CHARACTERS = 1 << 20


def read_line(file: TextIO) -> str:
    line = file.readline(MAX_LINE_CHARACTERS + 1)
    if len(line) > MAX_LINE_CHARACTERS:
        raise InputError(f"a line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters.")
    return line


def read_blocks(file: TextIO) -> Iterator[str]:
    """The rest of a file, in pieces of whole lines."""
    while block := file.read(BLOCK_CHARACTERS):
        yield block + read_line(file)


def folded(name: str) -> str:
    """The same in any letter case, and whether an accent is part of its letter or, as macOS stores it, follows it."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
