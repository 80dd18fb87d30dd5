"""sqlite3 files, including what a crashed recorder left in its write-ahead log."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path

from evaluator_ros.bags.sqlite_pages import surviving_messages
from evaluator_ros.bags.storage import Record, Storage, Topic


class SqliteStorage(Storage):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        with closing(self._connect()) as database:
            try:
                used = {number for (number,) in database.execute("SELECT DISTINCT topic_id FROM messages")}
            except sqlite3.DatabaseError:
                self.cut_short = True
                database.execute("PRAGMA writable_schema = ON")  # despite its name: accept a file that lacks pages
                used = {number for number, _, _ in surviving_messages(path)}
            definitions = {}
            with suppress(sqlite3.DatabaseError):  # bags hold them since Iron
                query = "SELECT topic_type, encoded_message_definition FROM message_definitions"
                definitions = dict(database.execute(query))
            topics = database.execute("SELECT id, name, type, serialization_format FROM topics").fetchall()
        self.topics = {
            number: Topic(str(name), str(type_name), str(definitions.get(type_name, "")), str(encoding))
            for number, name, type_name, encoding in topics
            if number in used
        }

    def records(self, topics: Collection[Topic]) -> Iterator[Record]:
        if wanted := self._numbers(topics):
            for number, time, data in surviving_messages(self.path) if self.cut_short else self._select(list(wanted)):
                if number in wanted:
                    yield wanted[number], int(time), data

    def _select(self, numbers: list[int]) -> Iterator[tuple[int, int, bytes]]:
        among = ",".join("?" * len(numbers))
        query = f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN ({among}) ORDER BY rowid"
        with closing(self._connect()) as database:
            yield from database.execute(query, numbers)

    def _connect(self) -> sqlite3.Connection:
        has_log = Path(f"{self.path}-wal").exists()
        return sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=ro&immutable={int(not has_log)}", uri=True)
