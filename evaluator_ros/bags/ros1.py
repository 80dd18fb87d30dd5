"""ROS 1 bags, chunk by chunk."""

import struct
from collections.abc import Collection, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from rosbags.rosbag1.reader import Header, ReaderError, RecordType, read_uint32
from rosbags.typesys.msg import normalize_msgtype

from evaluator_ros.bags.storage import LARGEST_CHUNK, Record, Storage, Topic, decompress

MAGIC = b"#ROSBAG V2.0\n"


class Ros1Storage(Storage):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._chunks: dict[int, set[int]] = {}  # by position, the connections that each holds
        with path.open("rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                return
            header, _ = next(_records(file))
            first_chunk = file.tell()
            if header.get_uint64("index_pos"):
                file.seek(header.get_uint64("index_pos"))
                self._read_index(file)
            if not self._chunks or len(self._chunks) < header.get_uint32("chunk_count"):
                self.cut_short, self._chunks = True, {}
                file.seek(first_chunk)
                with suppress(Exception):
                    self._rebuild_index(file)

    def records(self, topics: Collection[Topic]) -> Iterator[Record]:
        wanted = self._numbers(topics)
        with self.path.open("rb") as file:
            for position, connections in sorted(self._chunks.items()):
                if not wanted.keys().isdisjoint(connections):
                    file.seek(position)
                    for header, data in _chunk_records(*next(_records(file))):
                        if _kind(header) == RecordType.MSGDATA and (number := header.get_uint32("conn")) in wanted:
                            yield wanted[number], header.get_time("time"), data

    def _read_index(self, file: BinaryIO) -> None:
        for header, data in _records(file):
            if _kind(header) == RecordType.CONNECTION:
                self._add_connection(header, data)
            elif _kind(header) == RecordType.CHUNK_INFO:
                self._chunks[header.get_uint64("chunk_pos")] = {number for number, _ in struct.iter_unpack("<II", data)}

    def _rebuild_index(self, file: BinaryIO) -> None:
        position = file.tell()
        for outer in _records(file):
            for header, data in _chunk_records(*outer):
                if _kind(header) == RecordType.CONNECTION:
                    self._add_connection(header, data)
                else:
                    self._chunks.setdefault(position, set()).add(header.get_uint32("conn"))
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
