"""sqlite3 files, including what a crashed recorder left in its write-ahead log."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, suppress
from itertools import dropwhile
from pathlib import Path

from evaluator_ros.bags.sqlite_pages import surviving_messages
from evaluator_ros.bags.storage import Message, Storage, Topic


class SqliteStorage(Storage):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        with closing(self._connect()) as database:
            try:
                self._promised.update(dict(database.execute("SELECT topic_id, COUNT(*) FROM messages GROUP BY 1")))
                used = set(self._promised)
            except sqlite3.DatabaseError:
                self.cut_short = True
                database.execute("PRAGMA writable_schema = ON")  # despite its name: accept a file that lacks pages
                used = {number for number, _, _ in surviving_messages(path)}
            definitions = {}
            with suppress(sqlite3.DatabaseError):  # bags hold them since Iron
                query = "SELECT topic_type, encoded_message_definition FROM message_definitions"
                definitions = dict(database.execute(query))
            topics = database.execute("SELECT id, name, type, serialization_format FROM topics").fetchall()
        self.cut_short |= not used <= {number for number, *_ in topics}
        self.topics = {
            number: Topic(str(name), str(type_name), str(definitions.get(type_name, "")), str(encoding))
            for number, name, type_name, encoding in topics
            if number in used
        }

    def _messages(self, wanted: Collection[int]) -> Iterator[Message | None]:
        latest = -1
        if not self.cut_short:
            query = f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN ({','.join('?' * len(wanted))})"
            with suppress(sqlite3.DatabaseError), closing(self._connect()) as database:
                for number, latest, data in database.execute(f"{query} ORDER BY rowid", list(wanted)):
                    yield number, int(latest), data
                return
            yield None
        yield from dropwhile(lambda message: message[1] <= latest, surviving_messages(self.path))

    def _connect(self) -> sqlite3.Connection:
        has_log = Path(f"{self.path}-wal").exists()
        return sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=ro&immutable={int(not has_log)}", uri=True)
