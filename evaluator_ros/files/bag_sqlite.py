"""sqlite3 files, including what a crashed recorder left in its write-ahead log."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path

from evaluator_ros.files.bag_storage import Record, Storage, Topic


class SqliteStorage(Storage):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        with closing(self._connect()) as database:
            definitions = {}
            with suppress(sqlite3.DatabaseError):  # bags hold them since Iron
                query = "SELECT topic_type, encoded_message_definition FROM message_definitions"
                definitions = dict(database.execute(query))
            topics = database.execute("SELECT id, name, type, serialization_format FROM topics").fetchall()
            used, self._last_row = set(), 0
            try:
                for number, self._last_row in database.execute("SELECT topic_id, rowid FROM messages NOT INDEXED"):
                    used.add(number)
                database.execute("SELECT max(timestamp) FROM messages").fetchall()  # the end of the index
            except sqlite3.DatabaseError:
                self.cut_short = True
        self.topics = {
            number: Topic(name, type_name, definitions.get(type_name, ""), encoding)
            for number, name, type_name, encoding in topics
            if number in used
        }

    def records(self, topics: Collection[Topic]) -> Iterator[Record]:
        if wanted := self._numbers(topics):
            query = f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN ({','.join('?' * len(wanted))})"
            # In a file cut short, the index of times may be what was lost.
            order = f"AND rowid <= {self._last_row} ORDER BY rowid" if self.cut_short else "ORDER BY timestamp"
            with closing(self._connect()) as database:
                for number, time, data in database.execute(f"{query} {order}", list(wanted)):
                    yield wanted[number], time, data

    def _connect(self) -> sqlite3.Connection:
        has_log = Path(f"{self.path}-wal").exists()
        database = sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=ro&immutable={int(not has_log)}", uri=True)
        database.execute("PRAGMA writable_schema = ON")  # despite its name: accept a file that lacks its last pages
        return database
