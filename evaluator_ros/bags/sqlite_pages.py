"""The messages left in a damaged sqlite3 bag, taken from its pages. SQLite finds none below a lost page."""

import mmap
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

TABLE_LEAF = 13
INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, 8: 0, 9: 0}  # by serial type; 8 and 9 stand for 0 and 1
FIRST_BLOB_TYPE = 12


def surviving_messages(path: Path) -> Iterator[tuple[int, int, bytes]]:
    """Each message's topic number, log time and data. A recorder only appends, so the pages are in order."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as database:
        size = struct.unpack_from(">H", database, 16)[0]
        size = 65536 if size == 1 else size
        for start in range(size, len(database) - size + 1, size):
            if database[start] == TABLE_LEAF:
                page = database[start : start + size]
                cells = min(struct.unpack_from(">H", page, 3)[0], size // 4)
                for cell in struct.unpack_from(f">{cells}H", page, 8):
                    with suppress(LookupError, struct.error):  # a row of another table, or one that is not whole
                        yield _message(_row(database, page, cell))


def _row(database: mmap.mmap, page: bytes, cell: int) -> bytes:
    """A row's bytes: those in its page, then those in its chain of overflow pages."""
    length, at = _varint(page, cell)
    _, at = _varint(page, at)
    size = len(page)
    if length <= size - 35:
        return page[at : at + length]
    if length > len(database):
        raise LookupError
    least = (size - 12) * 32 // 255 - 23
    local = least + (length - least) % (size - 4)
    local = local if local <= size - 35 else least
    parts, (following,) = [page[at : at + local]], struct.unpack_from(">I", page, at + local)
    for _ in range(local, length, size - 4):
        start = (following - 1) * size
        parts.append(database[start + 4 : start + size])
        (following,) = struct.unpack_from(">I", database, start)
    return b"".join(parts)[:length]


def _message(row: bytes) -> tuple[int, int, bytes]:
    """The columns are id, topic_id, timestamp and data."""
    start, _, topic_type, time_type = struct.unpack_from("4B", row)
    data_type, header_end = _varint(row, 4)
    numbers = []
    for kind in (topic_type, time_type):
        numbers.append(int.from_bytes(row[start : start + INTEGER_BYTES[kind]], "big") + (kind == 9))
        start += INTEGER_BYTES[kind]
    if header_end != row[0] or data_type != FIRST_BLOB_TYPE + 2 * (len(row) - start):
        raise LookupError
    return numbers[0], numbers[1], row[start:]


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """A number of seven bits a byte, and where it ends."""
    value = 0
    while data[at] & 0x80:
        value, at = value << 7 | data[at] & 0x7F, at + 1
    return value << 7 | data[at], at + 1
