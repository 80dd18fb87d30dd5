"""MCAP files, record by record."""

import struct
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from rosbags.rosbag2 import Reader
from rosbags.rosbag2.storage_mcap import read_string
from rosbags.typesys.msg import normalize_msgtype

from evaluator_ros.bags.storage import LARGEST_CHUNK, Record, Storage, Topic, decompress

MAGIC = b"\x89MCAP0\r\n"
SCHEMA, CHANNEL, MESSAGE, CHUNK, DATA_END = 3, 4, 5, 6, 15
RECORD_HEAD = struct.Struct("<BQ")  # kind, size
MESSAGE_HEAD = struct.Struct("<H4xQ8x")  # channel, log time


class McapStorage(Storage):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        try:
            self._read_summary()
        except Exception:  # a crash left none, or the messages are ROS 1's, which rosbags refuses
            self._find_topics()

    def _read_summary(self) -> None:
        with Reader(self.path) as reader:
            self.topics = {
                connection.id: Topic(connection.topic, connection.msgtype, connection.msgdef.data, "cdr")
                for connection in reader.connections
                if connection.msgcount
            }

    def _find_topics(self) -> None:
        schemas = {0: ("", "")}
        channels: dict[int, Topic] = {}
        self.cut_short = True
        with suppress(Exception):
            for kind, content in self._scan():
                number, fields = int.from_bytes(content[:2], "little"), BytesIO(content[2:])
                if kind == MESSAGE:
                    self.topics[number] = channels[number]
                elif kind == SCHEMA:
                    name, _, definition = (read_string(fields) for _ in range(3))
                    schemas[number] = normalize_msgtype(name), definition
                elif kind == CHANNEL:
                    schema = schemas[int.from_bytes(fields.read(2), "little")]
                    channels[number] = Topic(read_string(fields), *schema, read_string(fields))
                elif kind == DATA_END:
                    self.cut_short = False

    def records(self, topics: Collection[Topic]) -> Iterator[Record]:
        if wanted := self._numbers(topics):
            for kind, content in self._scan():
                if kind == MESSAGE:
                    channel, time = MESSAGE_HEAD.unpack_from(content)
                    if channel in wanted:
                        yield wanted[channel], time, content[MESSAGE_HEAD.size :]

    def _scan(self) -> Iterator[tuple[int, bytes]]:
        with self.path.open("rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                return
            for kind, content in _records(file):
                if kind == CHUNK:
                    fields = BytesIO(content[28:])  # past its times, its size and its checksum
                    compression = read_string(fields)
                    size, checksum = struct.unpack_from("<QI", content, 16)
                    chunk = decompress(fields.read()[8:], compression)
                    if checksum and len(chunk) == size and zlib.crc32(chunk) != checksum:
                        raise ValueError("a chunk's checksum is wrong")
                    yield from _records(BytesIO(chunk))
                else:
                    yield kind, content


def _records(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Each whole record's kind and content, and what there is of a chunk that is not whole."""
    while len(head := file.read(RECORD_HEAD.size)) == RECORD_HEAD.size and head[0]:
        kind, size = RECORD_HEAD.unpack(head)
        content = file.read(min(size, LARGEST_CHUNK))
        if len(content) == size or kind == CHUNK:
            yield kind, content
