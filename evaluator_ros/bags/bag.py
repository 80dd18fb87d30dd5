"""A bag of any kind as one stream of messages: a file, or a folder of the files that it was split into."""

import heapq
import re
import shutil
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from evaluator_ros.bags.mcap import McapStorage
from evaluator_ros.bags.message_types import deserializer
from evaluator_ros.bags.ros1 import Ros1Storage
from evaluator_ros.bags.sqlite import SqliteStorage
from evaluator_ros.bags.storage import Record, Storage, Topic, decompress, zstd
from evaluator_ros.errors import InputError
from evaluator_ros.messages.stamps import NANOSECONDS

OPENERS: dict[str, Callable[[Path], Storage]] = {
    ".mcap": McapStorage,
    ".db3": SqliteStorage,
    ".bag": Ros1Storage,
    ".active": Ros1Storage,  # what rosbag record leaves when it crashes
}
LARGEST_DISORDER = NANOSECONDS // 5  # between the topics of a recorded bag
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"  # no CDR message starts like this


class Bag:
    """Needs no metadata.yaml, which a recorder writes last: the files themselves hold all that it says."""

    def __init__(self, path: Path, scratch: Path) -> None:
        self._storages: list[Storage] = []
        self._damaged: set[str] = set()
        self._unreadable: Counter[str] = Counter()
        self._deserializers: dict[Topic, Callable[[bytes], Any]] = {}
        files = _files(path)
        for file in files:
            try:
                plain = _unpacked(file, scratch)
                self._storages.append(OPENERS[plain.suffix.lower()](plain))
            except PermissionError:
                raise
            except Exception:  # each library has errors of its own for a damaged file
                self._damaged.add(file.name)
        self._unfinished = path.is_dir() and not (path / "metadata.yaml").exists() and ".db3" in files[0].suffixes
        self.topics = list(dict.fromkeys(topic for storage in self._storages for topic in storage.topics.values()))
        if not self.topics:
            raise InputError(f"{path} holds no messages: it is empty, damaged from its start, or not a bag.")

    def messages(self, topics: Collection[Topic]) -> Iterator[tuple[Topic, Any, float]]:
        """Each message with its topic and its log time in seconds."""
        for topic in set(topics) - self._deserializers.keys():
            try:
                self._deserializers[topic] = deserializer(topic)
            except Exception as error:
                raise InputError(f"the bag's definition of {topic.type_name} cannot be read.") from error
        for topic, time, data in self._records(topics):
            try:
                compressed = data.startswith(ZSTD_MAGIC) and topic.encoding == "cdr"
                message = self._deserializers[topic](decompress(data, "zstd") if compressed else data)
            except Exception:
                self._unreadable[topic.name] += 1
            else:
                yield topic, message, time / NANOSECONDS

    def first(self, topics: Collection[Topic]) -> Any:
        """The first message on these topics, or None."""
        return next((message for _, message, _ in self.messages(topics)), None)

    def notes(self) -> list[str]:
        """What was found damaged so far."""
        notes = [f"{name} is cut short or damaged: it was read as far as it goes" for name in sorted(self._damaged)]
        notes += [note for storage in self._storages for note in storage.notes()]
        if self._unfinished and not notes:
            notes.append("the bag has no metadata.yaml, so it may be cut short: it was read as far as it goes")
        return notes + [f"unreadable messages on {name}: {count}" for name, count in self._unreadable.items()]

    def _records(self, topics: Collection[Topic]) -> Iterator[Record]:
        for storage in self._storages:
            try:
                if _is_interleaved(storage, topics):
                    yield from storage.records(topics)
                else:
                    yield from heapq.merge(*(storage.records([one]) for one in topics), key=lambda record: record[1])
            except Exception:
                self._damaged.add(storage.path.name)


@contextmanager
def open_bag(path: Path) -> Iterator[Bag]:
    with TemporaryDirectory() as scratch:
        yield Bag(path, Path(scratch))


def _is_interleaved(storage: Storage, topics: Collection[Topic]) -> bool:
    """A recorder writes messages as they come. A script may write one topic after another."""
    unseen, latest = set(topics) & set(storage.topics.values()), 0
    with suppress(Exception):  # reading will meet the same damage, and report it
        for topic, time, _ in storage.records(topics) if len(unseen) > 1 else ():
            if topic in unseen and time < latest - LARGEST_DISORDER:
                return False
            unseen.discard(topic)
            latest = max(latest, time)
            if not unseen:
                break
    return True


def _files(path: Path) -> list[Path]:
    path.stat()  # so that a missing bag is reported as missing
    folder = path.parent if path.name == "metadata.yaml" else path
    candidates = list(folder.iterdir()) if folder.is_dir() else [path]
    files = [file for file in candidates if _plain_name(file).suffix.lower() in OPENERS and file.is_file()]
    if not files:
        raise InputError(f"{path} is not a bag: give a ROS 2 bag's folder, or an .mcap, .db3 or .bag file.")
    # A crash while compressing leaves both forms of a file. Parts are numbered without leading zeros.
    files = [file for file in files if file == _plain_name(file) or _plain_name(file) not in files]
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name))


def _plain_name(file: Path) -> Path:
    return file.with_suffix("") if file.suffix.lower() == ".zstd" else file


def _unpacked(file: Path, scratch: Path) -> Path:
    if file == _plain_name(file):
        return file
    with zstd.open(file) as packed, (scratch / file.stem).open("wb") as plain, suppress(EOFError, zstd.ZstdError):
        shutil.copyfileobj(packed, plain)  # what damage leaves of it is cut short
    return scratch / file.stem
