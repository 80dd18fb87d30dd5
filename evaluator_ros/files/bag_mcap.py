"""MCAP files: through rosbags and the file's index or, when a crash left none, record by record."""

import struct
from collections.abc import Collection, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from rosbags.rosbag2 import Reader
from rosbags.rosbag2.storage_mcap import read_string
from rosbags.typesys.msg import normalize_msgtype

from evaluator_ros.files.bag_storage import LARGEST_CHUNK, Record, Storage, Topic, decompress

MAGIC = b"\x89MCAP0\r\n"
SCHEMA, CHANNEL, MESSAGE, CHUNK, DATA_END = 3, 4, 5, 6, 15
RECORD_HEAD = struct.Struct("<BQ")  # kind, size
MESSAGE_HEAD = struct.Struct("<H4xQ8x")  # channel, log time


def open_mcap(path: Path) -> Storage:
    with suppress(Exception):  # also ROS 1 messages in MCAP, which rosbags refuses
        return IndexedMcap(path)
    return ScannedMcap(path)


class IndexedMcap(Storage):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        with Reader(path) as reader:
            self.topics = {
                connection.id: Topic(connection.topic, connection.msgtype, connection.msgdef.data, "cdr")
                for connection in reader.connections
                if connection.msgcount
            }

    def records(self, topics: Collection[Topic]) -> Iterator[Record]:
        if wanted := self._numbers(topics):
            with Reader(self.path) as reader:
                connections = [connection for connection in reader.connections if connection.id in wanted]
                for connection, time, data in reader.messages(connections):
                    yield wanted[connection.id], time, data


class ScannedMcap(Storage):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        schemas, channels = {0: ("", "")}, {}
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
                    yield from _records(BytesIO(decompress(fields.read()[8:], compression)))
                else:
                    yield kind, content


def _records(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Each whole record's kind and content, and what there is of a chunk that is not whole."""
    while len(head := file.read(RECORD_HEAD.size)) == RECORD_HEAD.size and head[0]:
        kind, size = RECORD_HEAD.unpack(head)
        content = file.read(min(size, LARGEST_CHUNK))
        if len(content) == size or kind == CHUNK:
            yield kind, content
