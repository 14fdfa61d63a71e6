"""The append-only log, kept by eventsourcing in SQLite or in PostgreSQL."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol

from eventsourcing.application import Application
from eventsourcing.persistence import IntegrityError, Notification, PersistenceError, StoredEvent

from hexreplay.errors import ArchiveError, ConflictError
from hexreplay.store import stream_heads
from hexreplay.store.encoding import FORMAT_VERSION

LOCK_SECONDS = 30
PAGE_SIZE = 1000


class EventApplication(Application[str]):
    """An eventsourcing application, used only for its recorder."""

    name = "hexreplay"

    @classmethod
    def connect(cls, create: bool, **settings: object) -> "EventApplication":
        settings |= {"ORIGINATOR_ID_TYPE": "text", "CREATE_TABLE": "yes" if create else "no"}
        # Prefixed keys, because they beat any setting that happens to be in the environment.
        return cls({f"HEXREPLAY_{key}": str(value) for key, value in settings.items()})


class Database(Protocol):
    """What the event log needs of SQLite or PostgreSQL."""

    name: str
    """Where it is, in words that hold no password."""
    writer: EventApplication
    reader: EventApplication
    """Writers that queue for the lock would hold up readers of the same connection pool."""
    has_dense_positions: bool
    """Whether no position is ever skipped, so that a gap means a loss."""
    guard: AbstractContextManager[object]
    """Held around each use: a lock, for as long as a write may replace the connections."""

    def insert(self, events: Sequence[StoredEvent]) -> None: ...

    def explain(self, error: Exception) -> ArchiveError:
        """Turn a driver's error into one that a user can act on."""

    def integrity_error(self) -> str:
        """Return what is wrong with the database's own tables and indexes, if anything."""


def check_format(version: int, where: object) -> None:
    if version > FORMAT_VERSION:
        raise ArchiveError(
            f"The archive in {where} has format {version}, and this hexreplay "
            f"reads up to format {FORMAT_VERSION}. Upgrade hexreplay to open it."
        )


class EventLog:
    """All of an archive's streams of events, in the order in which they were written."""

    def __init__(self, database: Database, folder: Path | None = None) -> None:
        """Stream heads are noted in ``folder``. A copy that is being made has none."""
        self.database, self._folder = database, folder

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with self.database.guard:
                yield
        except IntegrityError as error:
            message = "Someone else changed this at the same moment. Try again."
            raise ConflictError(message) from error
        except PersistenceError as error:
            raise self.database.explain(error) from error

    def append(self, events: Sequence[StoredEvent]) -> None:
        """Store all of the events, or none."""
        with self._explained():
            self.database.insert(events)
        if self._folder:
            stream_heads.append(self._folder, events)

    def _select(self, name: str, most: int | None, backward: bool = False) -> Sequence[StoredEvent]:
        # The name may come from an address, and a database refuses some characters outright.
        if not name.isprintable():
            return []
        with self._explained():
            return self.database.reader.recorder.select_events(name, desc=backward, limit=most)

    def stream(self, name: str, most: int | None = None) -> Sequence[StoredEvent]:
        return self._select(name, most)

    def last(self, name: str) -> StoredEvent | None:
        return next(iter(self._select(name, 1, backward=True)), None)

    def page_after(self, position: int, topics: Sequence[str] = ()) -> Sequence[Notification]:
        """Return the next events of all streams, in the order in which they were written."""
        with self._explained():
            recorder = self.database.reader.recorder
            return recorder.select_notifications(position + 1, PAGE_SIZE, topics=topics)

    def events(self, topics: Sequence[str] = (), after: int = 0) -> Iterator[Notification]:
        while page := self.page_after(after, topics):
            after = page[-1].id
            yield from page

    @property
    def end(self) -> int:
        """The position of the last event, or 0."""
        with self._explained():
            return self.database.reader.recorder.max_notification_id() or 0

    def close(self) -> None:
        self.database.writer.close()
        self.database.reader.close()
