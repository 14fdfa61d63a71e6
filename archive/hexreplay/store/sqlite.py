"""An event log in one SQLite file."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from threading import Lock
from urllib.parse import quote

from eventsourcing.persistence import PersistenceError, StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder

from hexreplay.errors import ArchiveError, disk_full_error
from hexreplay.store import atomic
from hexreplay.store.encoding import FORMAT_VERSION
from hexreplay.store.event_log import LOCK_SECONDS, EventApplication, EventLog, check_format
from hexreplay.store.write_lock import write_lock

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


def is_disk_error(error: BaseException | None) -> bool:
    """Whether a full or failing disk caused an error, or the one that a failed rollback hides."""
    if not error:
        return False
    told = "disk is full" in str(error) or "disk I/O error" in str(error)
    return told or is_disk_error(error.__cause__ or error.__context__)


def remove_log(path: Path) -> None:
    """Delete a database with its journal and lock files."""
    for ending in ("", "-wal", "-shm", "-turn"):
        atomic.delete(Path(f"{path}{ending}"))


def create_log(path: Path) -> None:
    """Make an empty log, if there is none. It appears whole, so a blank file is never a new log."""
    with write_lock(path):
        if not path.exists():
            remove_log(draft := path.with_name(f"{path.name}.part"))
            EventLog(SqliteDatabase(draft)).close()
            atomic.replace(draft, path)


class SqliteDatabase:
    has_dense_positions = True

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, str(path)
        self.guard: AbstractContextManager[object] = Lock()
        self._open()

    def _open(self, read_only: bool = False) -> None:
        """Connect for writing or, if the disk is too full for that, only for reading."""
        self.read_only = read_only
        try:
            with self._direct() as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                check_format(version, self.path.parent)
                self.writer = self._connect(create=not version)
                if not version:
                    stamp = f"PRAGMA user_version = {FORMAT_VERSION};"
                    database.executescript(f"BEGIN IMMEDIATE; {_TRIGGERS} {stamp} COMMIT;")
                self.reader = self._connect(create=False)
        except (PersistenceError, sqlite3.Error) as error:
            self.read_only = True
            if read_only or not is_disk_error(error):
                raise (disk_full_error(self.path) if read_only else self.explain(error)) from error
            self._open(read_only=True)
        if not self.read_only:
            self.guard = nullcontext()

    @property
    def _uri(self) -> str:
        # Path.as_uri would give a network folder's server as a host, which SQLite refuses.
        uri = f"file:{quote(os.fsencode(self.path.resolve()))}"
        # Even a reader needs room for the -shm file, unless it is told to do without writing it.
        return uri + "?mode=ro&readonly_shm=1" * self.read_only

    def _direct(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self._uri, uri=True, timeout=LOCK_SECONDS))

    def _connect(self, create: bool) -> EventApplication:
        return EventApplication.connect(
            create,
            PERSISTENCE_MODULE="eventsourcing.sqlite",
            SQLITE_DBNAME=self._uri,
            SQLITE_LOCK_TIMEOUT=LOCK_SECONDS,
        )

    def insert(self, events: Sequence[StoredEvent]) -> None:
        if self.read_only:  # There may be room by now.
            # A process's connections share the -shm file, so none that only reads it may stay.
            self.writer.close()
            self.reader.close()
            self._open()
        if self.read_only:
            raise disk_full_error(self.path)
        assert isinstance(self.writer.recorder, SQLiteAggregateRecorder)
        datastore = self.writer.recorder.datastore
        with write_lock(self.path):
            # A trigger gives each row a journal of its own, which would be written to a file.
            with datastore.get_connection(commit=True) as connection:
                connection.cursor().execute("PRAGMA temp_store = MEMORY")
            # The application's own recorder goes row by row, to learn each one's position.
            SQLiteAggregateRecorder(datastore).insert_events(events)

    def explain(self, error: Exception) -> ArchiveError:
        if is_disk_error(error):
            return disk_full_error(self.path)
        return ArchiveError(f"The event log {self.path} cannot be used: {error}.")

    def integrity_error(self) -> str:
        try:
            with self._direct() as database:
                (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
        except sqlite3.Error as error:
            return str(error)
        return "" if verdict == "ok" else str(verdict).splitlines()[-1]

    def copy_to(self, path: Path) -> None:
        """Copy the database as it stands at one instant, whoever is writing."""
        try:
            with self._direct() as source, closing(sqlite3.connect(path)) as target:
                source.backup(target)
        except sqlite3.Error as error:
            raise disk_full_error(path) if is_disk_error(error) else self.explain(error) from error
