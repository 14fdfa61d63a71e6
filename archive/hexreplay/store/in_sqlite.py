"""An event log in one SQLite file."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from eventsourcing.persistence import PersistenceError, StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder

from hexreplay.errors import ArchiveError, disk_full
from hexreplay.store.event_log import LOCK_SECONDS, Events, check_format
from hexreplay.store.format import FORMAT_VERSION
from hexreplay.store.turns import turn_at

# The third trigger also stops INSERT OR REPLACE, which the other two do not see.
_TRIGGERS = """
CREATE TRIGGER IF NOT EXISTS events_no_update BEFORE UPDATE ON stored_events
BEGIN SELECT RAISE(ABORT, 'events are immutable'); END;
CREATE TRIGGER IF NOT EXISTS events_no_delete BEFORE DELETE ON stored_events
BEGIN SELECT RAISE(ABORT, 'events are immutable'); END;
CREATE TRIGGER IF NOT EXISTS events_next_version BEFORE INSERT ON stored_events
WHEN NEW.originator_version IS NOT 1 + COALESCE(
  (SELECT MAX(originator_version) FROM stored_events WHERE originator_id = NEW.originator_id), 0)
BEGIN SELECT RAISE(ABORT, 'not the next version'); END;
"""


def is_disk_trouble(error: BaseException | None) -> bool:
    """A failed rollback can come on top of the error that caused it."""
    if not error:
        return False
    told = "disk is full" in str(error) or "disk I/O error" in str(error)
    return told or is_disk_trouble(error.__cause__ or error.__context__)


class InSqlite:
    numbers_densely = True

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, str(path)
        try:
            with closing(sqlite3.connect(path, timeout=LOCK_SECONDS)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                check_format(version, path.parent)
                self.writer = self._connect(create=not version)
                if not version:
                    stamp = f"PRAGMA user_version = {FORMAT_VERSION};"
                    database.executescript(f"BEGIN IMMEDIATE; {_TRIGGERS} {stamp} COMMIT;")
                self.reader = self._connect(create=False)
        except (PersistenceError, sqlite3.Error) as error:
            raise self.explain(error) from error

    def _connect(self, create: bool) -> Events:
        return Events.connect(
            create,
            PERSISTENCE_MODULE="eventsourcing.sqlite",
            SQLITE_DBNAME=self.path.resolve().as_uri(),
            SQLITE_LOCK_TIMEOUT=LOCK_SECONDS,
        )

    def insert(self, events: Sequence[StoredEvent]) -> None:
        recorder = self.writer.recorder
        assert isinstance(recorder, SQLiteAggregateRecorder)
        with turn_at(self.path):
            # The application's own recorder goes row by row, to learn each one's position.
            SQLiteAggregateRecorder(recorder.datastore).insert_events(events)

    def explain(self, error: Exception) -> ArchiveError:
        if is_disk_trouble(error):
            return disk_full(self.path)
        return ArchiveError(f"The event log {self.path} cannot be used: {error}.")

    def copy_to(self, path: Path) -> None:
        """As it stands at one instant, whoever is writing."""
        try:
            source = sqlite3.connect(self.path, timeout=LOCK_SECONDS)
            with closing(source), closing(sqlite3.connect(path)) as target:
                source.backup(target)
        except sqlite3.Error as error:
            raise disk_full(path) if is_disk_trouble(error) else self.explain(error) from error
