"""What the readers of a bag's files have in common.

rosbags decodes the messages. Its own readers open only files that were closed properly, and sort by log time, which
would shuffle together what came before and after a simulator's reset.
"""

import bz2
import sys
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import lz4.frame

from evaluator_ros.bags.walk import LARGEST_CHUNK
from evaluator_ros.messages.stamps import NANOSECONDS

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["Message", "Record", "Storage", "Topic", "decompress", "zstd"]

PIECE = 1 << 16  # bytes decompressed at once, so that those before any damage are kept
DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "bz2": bz2.BZ2Decompressor,
    "lz4": lz4.frame.LZ4FrameDecompressor,
    "zstd": zstd.ZstdDecompressor,
}


class Topic(NamedTuple):
    name: str
    type_name: str  # package/msg/Name
    definition: str  # .msg or IDL text; empty in older sqlite3 bags
    encoding: str  # cdr or ros1


Record = tuple[Topic, int, bytes]  # with its log time in nanoseconds and the serialized message


Message = tuple[int, int, bytes]  # likewise, with the file's own number for its topic


class Storage(ABC):
    """One file of a bag."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.topics: dict[int, Topic] = {}  # those that hold messages, by the file's own numbers
        self.cut_short = False
        self._promised: Counter[int] = Counter()  # messages of each topic, by the file's index
        self._lost: dict[int, int] = {}
        self._damage: set[float] = set()  # seconds from its start

    def records(self, topics: Collection[Topic]) -> Iterator[Record]:
        """These topics' messages, in the order in which they were written."""
        wanted = {number: topic for number, topic in self.topics.items() if topic in topics}
        counts, first, latest, after_damage = dict.fromkeys(wanted, 0), 0, 0, False
        for message in self._messages(wanted) if wanted else ():
            if message is None:
                after_damage = True
                continue
            number, time, data = message
            if after_damage:
                self._damage.add((latest - first) / NANOSECONDS)
            first, latest, after_damage = first or time, time, False
            if number in wanted:
                counts[number] += 1
                yield wanted[number], time, data
        if after_damage and not self.cut_short:
            self._damage.add((latest - first) / NANOSECONDS)
        self._lost |= {number: lost for number, count in counts.items() if (lost := self._promised[number] - count) > 0}

    def notes(self) -> list[str]:
        """What was found wrong so far."""
        losses = [
            f"{lost} of {self._promised[at]} messages on {self.topics[at].name}" for at, lost in self._lost.items()
        ]
        first = f", first after {min(self._damage):.1f} s" if self._damage else ""
        damaged = f"is damaged{first}: {' and '.join(losses) or 'some data'} could not be read, and all the rest was"
        notes = {"is cut short or damaged: it was read as far as it goes": self.cut_short, damaged: first or losses}
        return [f"{self.path.name} {note}" for note, holds in notes.items() if holds]

    @abstractmethod
    def _messages(self, wanted: Collection[int]) -> Iterator[Message | None]:
        """At least those of these topics. None stands for damage."""


def decompress(data: bytes, compression: str) -> bytes:
    """As much as there is of a chunk, which may be damaged or lack its end."""
    if compression in ("", "none"):
        return data
    pieces, room = [], LARGEST_CHUNK
    with suppress(Exception):  # each library has errors of its own
        decompressor = DECOMPRESSORS[compression]()
        for start in range(0, len(data), PIECE):
            if not decompressor.eof and room:
                pieces.append(decompressor.decompress(data[start : start + PIECE], max_length=room))
                room -= len(pieces[-1])
    return b"".join(pieces)
