"""ROS 1 bags, chunk by chunk. rosbags would hold an entry for every message in memory, and needs the closing index."""

import heapq
import struct
from collections.abc import Collection, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple

from rosbags.rosbag1.reader import Header, ReaderError, RecordType, read_uint32
from rosbags.typesys.msg import normalize_msgtype

from evaluator_ros.files.bag_storage import LARGEST_CHUNK, Record, Storage, Topic, decompress

MAGIC = b"#ROSBAG V2.0\n"


class Chunk(NamedTuple):
    start: int  # its first log time, in nanoseconds
    position: int
    connections: Collection[int]


class Ros1Storage(Storage):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._chunks: list[Chunk] = []
        with path.open("rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                return
            header, _ = next(_records(file))
            first_chunk = file.tell()
            if header.get_uint64("index_pos"):
                file.seek(header.get_uint64("index_pos"))
                self._read_index(file)
            if not self._chunks or len(self._chunks) < header.get_uint32("chunk_count"):
                self.cut_short, self._chunks = True, []
                file.seek(first_chunk)
                with suppress(Exception):
                    self._rebuild_index(file)

    def records(self, topics: Collection[Topic]) -> Iterator[Record]:
        wanted = self._numbers(topics)
        waiting: list[tuple[int, int, int, Topic, bytes]] = []  # chunks may overlap in time
        with self.path.open("rb") as file:
            for chunk in sorted(chunk for chunk in self._chunks if not wanted.keys().isdisjoint(chunk.connections)):
                while waiting and waiting[0][0] <= chunk.start:
                    time, _, _, topic, data = heapq.heappop(waiting)
                    yield topic, time, data
                file.seek(chunk.position)
                for order, (header, data) in enumerate(_chunk_records(*next(_records(file)))):
                    if _kind(header) == RecordType.MSGDATA and (number := header.get_uint32("conn")) in wanted:
                        heapq.heappush(waiting, (header.get_time("time"), chunk.position, order, wanted[number], data))
        for time, _, _, topic, data in sorted(waiting):
            yield topic, time, data

    def _read_index(self, file: BinaryIO) -> None:
        for header, data in _records(file):
            if _kind(header) == RecordType.CONNECTION:
                self._add_connection(header, data)
            elif _kind(header) == RecordType.CHUNK_INFO:
                connections = [number for number, _ in struct.iter_unpack("<II", data)]
                self._chunks.append(Chunk(header.get_time("start_time"), header.get_uint64("chunk_pos"), connections))

    def _rebuild_index(self, file: BinaryIO) -> None:
        position = file.tell()
        for outer in _records(file):
            starts: dict[int, int] = {}
            for header, data in _chunk_records(*outer):
                if _kind(header) == RecordType.CONNECTION:
                    self._add_connection(header, data)
                else:
                    starts.setdefault(header.get_uint32("conn"), header.get_time("time"))
            if starts:
                self._chunks.append(Chunk(min(starts.values()), position, list(starts)))
            position = file.tell()

    def _add_connection(self, header: Header, data: bytes) -> None:
        fields = Header.read(BytesIO(struct.pack("<I", len(data)) + data))
        type_name, definition = normalize_msgtype(fields.get_string("type")), fields.get_string("message_definition")
        self.topics[header.get_uint32("conn")] = Topic(header.get_string("topic"), type_name, definition, "ros1")


def _kind(header: Header) -> int:
    return header["op"][0]


def _records(file: BinaryIO) -> Iterator[tuple[Header, bytes]]:
    """Each whole record's header and data, and what there is of a chunk that is not whole."""
    with suppress(ReaderError):
        while True:
            header, size = Header.read(file), read_uint32(file)
            is_chunk = _kind(header) == RecordType.CHUNK
            # A recorder fills in a chunk's size only on closing it.
            data = file.read(LARGEST_CHUNK if is_chunk and not size else min(size, LARGEST_CHUNK))
            if len(data) == size or is_chunk:
                yield header, data


def _chunk_records(header: Header, data: bytes) -> Iterator[tuple[Header, bytes]]:
    if _kind(header) == RecordType.CHUNK:
        yield from _records(BytesIO(decompress(data, header.get_string("compression"))))
