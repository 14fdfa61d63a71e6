"""The append-only log, kept by eventsourcing in SQLite."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from eventsourcing.application import Application
from eventsourcing.persistence import IntegrityError, Notification, PersistenceError, StoredEvent

from hexreplay.errors import ArchiveError, ConflictError
from hexreplay.store.format import FORMAT_VERSION

LOCK_SECONDS = 30
PAGE = 1000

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


class _Events(Application[str]):
    name = "hexreplay"


def _connect(path: Path, create: bool) -> _Events:
    # Prefixed keys, because they beat any setting that happens to be in the environment.
    settings = {
        "PERSISTENCE_MODULE": "eventsourcing.sqlite",
        "SQLITE_DBNAME": path.resolve().as_uri(),
        "SQLITE_LOCK_TIMEOUT": str(LOCK_SECONDS),
        "ORIGINATOR_ID_TYPE": "text",
        "CREATE_TABLE": "yes" if create else "no",
    }
    return _Events({f"HEXREPLAY_{key}": value for key, value in settings.items()})


class EventLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._explained(), closing(sqlite3.connect(path, timeout=LOCK_SECONDS)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise ArchiveError(
                    f"The archive in {path.parent} has format {version}, and this hexreplay "
                    f"reads up to format {FORMAT_VERSION}. Upgrade hexreplay to open it."
                )
            self._writer = _connect(path, create=not version)
            if not version:
                database.executescript(
                    f"BEGIN IMMEDIATE; {_TRIGGERS} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
                )
            # Writers that queue for the lock would hold up readers of the same connection pool.
            self._reader = _connect(path, create=False)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError as error:
            raise ConflictError(
                "Someone else changed this at the same moment. Try again."
            ) from error
        except (PersistenceError, sqlite3.Error) as error:
            raise ArchiveError(f"The event log {self._path} cannot be used: {error}.") from error

    def append(self, events: Sequence[StoredEvent]) -> None:
        """All of them or none."""
        with self._explained():
            self._writer.recorder.insert_events(events)

    def stream(self, name: str) -> Sequence[StoredEvent]:
        with self._explained():
            return self._reader.recorder.select_events(name)

    def last(self, name: str) -> StoredEvent | None:
        with self._explained():
            return next(iter(self._reader.recorder.select_events(name, desc=True, limit=1)), None)

    def page_after(self, position: int, topics: Sequence[str] = ()) -> Sequence[Notification]:
        """The next events of all streams, in the order in which they were written."""
        with self._explained():
            return self._reader.recorder.select_notifications(position + 1, PAGE, topics=topics)

    @property
    def end(self) -> int:
        with self._explained():
            return self._reader.recorder.max_notification_id() or 0

    def close(self) -> None:
        self._writer.close()
        self._reader.close()
