"""What the readers of a bag's files have in common.

rosbags decodes the messages. Its own readers open only files that were closed properly, and sort by log time, which
would shuffle together what came before and after a simulator's reset.
"""

import bz2
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import lz4.frame

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["Record", "Storage", "Topic", "decompress", "zstd"]

LARGEST_CHUNK = 1 << 30  # bytes, decompressed; recorders write about one megabyte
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


class Storage(ABC):
    """One file of a bag. Whatever a reader raises means that the file is damaged from there on."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.topics: dict[int, Topic] = {}  # those that hold messages, by the file's own numbers
        self.cut_short = False

    @abstractmethod
    def records(self, topics: Collection[Topic]) -> Iterator[Record]:
        """These topics' messages, in the order in which they were written."""

    def _numbers(self, topics: Collection[Topic]) -> dict[int, Topic]:
        return {number: topic for number, topic in self.topics.items() if topic in topics}


def decompress(data: bytes, compression: str) -> bytes:
    """As much as there is of a chunk, which may lack its end."""
    if compression in ("", "none"):
        return data
    return bytes(DECOMPRESSORS[compression]().decompress(data, max_length=LARGEST_CHUNK))
