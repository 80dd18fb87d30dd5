"""Goes through records that lie one after another, and finds the next whole one after any damage."""

import re
from collections.abc import Callable, Iterator
from typing import BinaryIO, Generic, TypeVar

Head = TypeVar("Head")
SEARCHED_AT_ONCE, OVERLAP = 1 << 20, 64  # bytes
PROOF = 3  # records in a row, so that a message's content does not pass for them
LARGEST_CHUNK = 1 << 30  # bytes, decompressed; recorders write about one megabyte


class FileBytes:
    """Part of an open file, sliced like bytes. Unlike a memory map, it takes no memory."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file, self._size = file, size

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, part: slice) -> bytes:
        self._file.seek(part.start)
        return self._file.read(min(max(min(part.stop, self._size) - part.start, 0), LARGEST_CHUNK))


Source = bytes | FileBytes


class Layout(Generic[Head]):
    """How a format's records begin. `parse` gives a head and the start and end of its content, or None.

    `unpack` gives the records in a chunk, from its head and what there is of its content.
    """

    def __init__(
        self,
        beginning: bytes,
        parse: Callable[[Source, int], tuple[Head, int, int] | None],
        is_chunk: Callable[[Head], bool],
        unpack: Callable[[Head, bytes], Iterator[tuple[Head, bytes] | None]],
    ) -> None:
        self._beginning, self._parse = re.compile(b"(?=%b)" % beginning, re.DOTALL), parse
        self._is_chunk, self._unpack = is_chunk, unpack

    def records(self, source: Source, at: int = 0) -> Iterator[tuple[Head, bytes] | None]:
        """Each whole record's head and content, with a chunk's own in its place. None stands for damage."""
        for record in self._walk(source, at):
            if record is None:
                yield None
                continue
            head, start, end, is_whole = record
            if at and self._is_chunk(head):  # at the top: a chunk holds no other
                yield from self._unpack(head, source[start:end])
            elif is_whole:
                yield head, source[start:end]

    def _walk(self, source: Source, at: int) -> Iterator[tuple[Head, int, int, bool] | None]:
        """Each record as `parse` gives it, and whether it is whole. None stands for damage."""
        parse, size = self._parse, len(source)
        found = parse(source, at)
        while at < size:
            if not found:
                yield None
                found = parse(source, at := self._next_start(source, at))
                continue
            head, start, end = found
            if (found := parse(source, end) if end < size else None) or end == size:
                yield head, start, end, True
                at = end
            else:  # either what follows is damaged, or this one's length is and it would swallow others
                at = self._next_start(source, start - 1)
                yield head, start, min(end, at), end <= at
                yield None
                found = parse(source, at)

    def _next_start(self, source: Source, after: int) -> int:
        for first in range(after + 1, len(source), SEARCHED_AT_ONCE):
            for match in self._beginning.finditer(source[first : first + SEARCHED_AT_ONCE + OVERLAP]):
                if self._starts_a_run(source, first + match.start()):
                    return first + match.start()
        return len(source)

    def _starts_a_run(self, source: Source, at: int) -> bool:
        """The last of them may be cut short."""
        for count in range(PROOF):
            if at >= len(source):
                return at == len(source) or count > 1
            if not (found := self._parse(source, at)):
                return False
            at = found[2]
        return True
