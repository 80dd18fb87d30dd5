"""ROS 1 bags, record by record."""

import re
import struct
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from rosbags.typesys.msg import normalize_msgtype

from evaluator_ros.bags.storage import Message, Storage, Topic, decompress
from evaluator_ros.bags.walk import LARGEST_CHUNK, FileBytes, Layout, Source
from evaluator_ros.messages.stamps import NANOSECONDS

MAGIC = b"#ROSBAG V2.0\n"
MESSAGE, CHUNK, CHUNK_INFO, CONNECTION = b"\2", b"\5", b"\6", b"\7"
LONGEST_HEADER = 4096  # bytes
# Nearly every record is a message with just these fields, in its writer's own order. The size of its data follows.
USUAL_HEAD = re.compile(rb"&\0\0\0(?:\x04\0\0\0op=(\x02)|\t\0\0\0conn=(....)|\r\0\0\0time=(.{8})){3}(....)", re.DOTALL)
USUAL_HEAD_SIZE = 46  # bytes

Fields = dict[bytes, bytes]


class Ros1Storage(Storage):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        with suppress(Exception):  # a crash left no index, or it is damaged
            self._read_index()
        if not self._promised:
            self.cut_short = True
            for fields, data in filter(None, self._scan(len(MAGIC))):
                with suppress(KeyError):
                    if fields[b"op"] == CONNECTION:
                        self.topics.setdefault(_number(fields[b"conn"]), _topic(fields, data))

    def _read_index(self) -> None:
        header, _ = next(filter(None, self._scan(len(MAGIC))))
        topics, chunks = {}, []
        start = _number(header[b"index_pos"])
        for fields, data in filter(None, self._scan(start) if start else ()):
            if fields[b"op"] == CONNECTION:
                topics[_number(fields[b"conn"])] = _topic(fields, data)
            elif fields[b"op"] == CHUNK_INFO:
                chunks.append(Counter(dict(struct.iter_unpack("<II", data))))
        if (len(topics), len(chunks)) == (_number(header[b"conn_count"]), _number(header[b"chunk_count"])):
            self.topics, self._promised = topics, sum(chunks, Counter[int]())

    def _messages(self, wanted: Collection[int]) -> Iterator[Message | None]:
        for record in self._scan(len(MAGIC)):
            if record is None:
                yield None
            elif (fields := record[0])[b"op"] == MESSAGE:
                seconds, nanoseconds = struct.unpack("<II", fields[b"time"])
                yield _number(fields[b"conn"]), seconds * NANOSECONDS + nanoseconds, record[1]

    def _scan(self, at: int) -> Iterator[tuple[Fields, bytes] | None]:
        with self.path.open("rb") as file:
            yield from _LAYOUT.records(FileBytes(file, self.path.stat().st_size), at)


def _topic(header: Fields, data: bytes) -> Topic:
    fields = {**_fields(data), **header}
    name, type_name, definition = (
        fields[key].decode(errors="replace") for key in (b"topic", b"type", b"message_definition")
    )
    # Until 2011, the header's type lay in another package.
    return Topic(name, normalize_msgtype(type_name), definition.replace("roslib/Header", "std_msgs/Header"), "ros1")


def _number(data: bytes) -> int:
    return int.from_bytes(data, "little")


def _fields(data: bytes) -> Fields:
    """Empty unless they fill the data exactly."""
    fields, at = {}, 0
    while at < len(data):
        start = at + 4
        at = start + _number(data[at:start])
        name, equals, fields[name] = data[start:at].partition(b"=")
        if not equals:
            return {}
    return fields if at == len(data) else {}


def _parse(source: Source, at: int) -> tuple[Fields, int, int] | None:
    if (usual := USUAL_HEAD.match(source[at : at + USUAL_HEAD_SIZE])) and all(groups := usual.groups()):
        start = at + USUAL_HEAD_SIZE
        return {b"op": MESSAGE, b"conn": groups[1], b"time": groups[2]}, start, start + _number(groups[3])
    if (length := _number(source[at : at + 4])) > LONGEST_HEADER:
        return None
    start = at + length + 8
    head = source[at + 4 : start]
    fields, size = _fields(head[:-4]), _number(head[-4:])
    kind = fields.get(b"op")
    if (
        not kind
        or len(head) < length + 4
        or (kind == MESSAGE and not (b"conn" in fields and len(fields.get(b"time", b"")) == 8))
    ):
        return None
    return fields, start, start + (size or LARGEST_CHUNK * (kind == CHUNK))  # a recorder fills it in on closing one


def _chunk_records(fields: Fields, data: bytes) -> Iterator[tuple[Fields, bytes] | None]:
    records = decompress(data, fields.get(b"compression", b"").decode(errors="replace"))
    yield from _LAYOUT.records(records)
    if len(records) != _number(fields.get(b"size", b"")):
        yield None


_LAYOUT: Layout[Fields] = Layout(
    rb"..\0\0.\0\0\0(op|conn|time|compression|size|topic|ver|count)=",
    _parse,
    lambda fields: fields[b"op"] == CHUNK,
    _chunk_records,
)
