"""MCAP files. The `mcap` library reads the summary and the definitions. Its message readers stop at any damage."""

import struct
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from mcap.data_stream import ReadDataStream
from mcap.opcode import Opcode
from mcap.reader import SeekingReader
from mcap.records import Channel, Schema
from mcap.writer import MCAP0_MAGIC as MAGIC
from rosbags.typesys.msg import normalize_msgtype

from evaluator_ros.bags.storage import Message, Storage, Topic, decompress
from evaluator_ros.bags.walk import FileBytes, Layout, Source

MESSAGE, CHUNK = int(Opcode.MESSAGE), int(Opcode.CHUNK)  # an enum is slow to compare
FIRST_PRIVATE_KIND = 0x80
RECORD_HEAD = struct.Struct("<BQ")  # kind, size
MESSAGE_HEAD = struct.Struct("<H4xQ8x")  # channel, log time
CHUNK_HEAD = struct.Struct("<16xQII")  # size when decompressed, checksum, length of the compression's name
FOOTER = struct.Struct("<Q8xI8x")  # where the summary starts, and its checksum
ENCODINGS = ("cdr", "ros1")  # others, such as protobuf and JSON, are not ROS's


class McapStorage(Storage):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._size = path.stat().st_size
        with path.open("rb") as file:
            self.cut_short = FileBytes(file, self._size)[max(self._size - len(MAGIC), 0) : self._size] != MAGIC
        with suppress(Exception):  # a crash left no summary, or it is damaged or incomplete
            self._read_summary()
        if not self.topics:
            self._find_topics()

    def _read_summary(self) -> None:
        with self.path.open("rb") as file:
            source = FileBytes(file, self._size)
            start, checksum = FOOTER.unpack(source[self._size - FOOTER.size : self._size])
            is_whole = not checksum or checksum == zlib.crc32(source[start : self._size - len(MAGIC) - 4])
            file.seek(0)
            summary = SeekingReader(file).get_summary() if is_whole else None
        if summary and summary.statistics:
            counts = +Counter(summary.statistics.channel_message_counts)
            if counts.total() == summary.statistics.message_count:
                self._promised = counts
                self.topics = _topics([summary.channels[number] for number in counts], summary.schemas)

    def _find_topics(self) -> None:
        schemas, channels, used = dict[int, Schema](), dict[int, Channel](), set[int]()
        for kind, content in filter(None, self._scan()):
            with suppress(Exception):  # its messages will be missed
                if kind == MESSAGE:
                    used.add(MESSAGE_HEAD.unpack_from(content)[0])
                elif kind == Opcode.SCHEMA:
                    schema = Schema.read(ReadDataStream(BytesIO(content)))
                    schemas.setdefault(schema.id, schema)
                elif kind == Opcode.CHANNEL:
                    channel = Channel.read(ReadDataStream(BytesIO(content)))
                    channels.setdefault(channel.id, channel)
        described = [channel for channel in channels.values() if channel.id in used and channel.schema_id in schemas]
        self.topics = _topics(described, schemas)

    def _messages(self, wanted: Collection[int]) -> Iterator[Message | None]:
        for record in self._scan():
            if record is None:
                yield None
            elif record[0] == MESSAGE:
                channel, time = MESSAGE_HEAD.unpack_from(record[1])
                yield channel, time, record[1][MESSAGE_HEAD.size :]

    def _scan(self) -> Iterator[tuple[int, bytes] | None]:
        with self.path.open("rb") as file:
            yield from _LAYOUT.records(FileBytes(file, self._size - len(MAGIC) * (not self.cut_short)), len(MAGIC))


def _topics(channels: list[Channel], schemas: Mapping[int, Schema]) -> dict[int, Topic]:
    def topic(channel: Channel, schema: Schema) -> Topic:
        definition = schema.data.decode(errors="replace")
        return Topic(channel.topic, normalize_msgtype(schema.name), definition, channel.message_encoding)

    return {one.id: topic(one, schemas[one.schema_id]) for one in channels if one.message_encoding in ENCODINGS}


def _parse(source: Source, at: int) -> tuple[int, int, int] | None:
    start = at + RECORD_HEAD.size
    if len(head := source[at:start]) < RECORD_HEAD.size:
        return None
    kind, size = RECORD_HEAD.unpack(head)
    is_known = size >= MESSAGE_HEAD.size if kind == MESSAGE else 0 < kind < 16 or kind >= FIRST_PRIVATE_KIND
    return (kind, start, start + size) if is_known and size < 1 << 32 else None


def _chunk_records(_kind: int, content: bytes) -> Iterator[tuple[int, bytes] | None]:
    size, checksum, name_length = CHUNK_HEAD.unpack_from(content.ljust(CHUNK_HEAD.size))
    name_end = CHUNK_HEAD.size + name_length
    records = decompress(content[name_end + 8 :], content[CHUNK_HEAD.size : name_end].decode(errors="replace"))
    is_altered = len(records) == size and checksum and zlib.crc32(records) != checksum
    if is_altered or len(records) != size:
        yield None
    if not (is_altered and name_length):  # once compressed, one wrong byte spreads to many messages
        yield from _LAYOUT.records(records)


_LAYOUT: Layout[int] = Layout(rb"[\x03-\x07]....\0\0\0\0", _parse, lambda kind: kind == CHUNK, _chunk_records)
