"""Where an archive's parts are kept: its folder, its event log, and its read models."""

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from hexreplay.errors import ArchiveError, writing_to
from hexreplay.store import stream_heads
from hexreplay.store.event_log import Database, EventLog
from hexreplay.store.sqlite import SqliteDatabase, create_log

EVENTS_FILE = "events.sqlite"
READ_MODELS_FILE = "read-models.sqlite"
POSTGRES_MARKER_FILE = "events-are-in-postgresql"
"""Keeps a command that lacks the setting from beginning a second, empty log."""
SMALLEST_LOG = 512
"""The bytes in one of SQLite's smallest pages."""
SPARE_BYTES = 1024 * 1024
"""A disk with less room than this counts as full."""


class StorageConfig(NamedTuple):
    folder: Path
    database: str = ""
    """A PostgreSQL address; empty for SQLite."""
    read_models: Path | None = None

    @property
    def exists(self) -> bool:
        return any((self.folder / name).exists() for name in (EVENTS_FILE, POSTGRES_MARKER_FILE))

    def open(self) -> tuple[EventLog, Path]:
        """Return the event log, created if the archive is new, and the read models' path."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            # Looked at before the log, since another process may be writing its first event.
            had_events = stream_heads.exist(self.folder)
            log, read_models = self._in_postgres() if self.database else self._in_sqlite(had_events)
        except OSError as error:
            message = f"{self.folder} cannot hold an archive: {error.strerror}."
            raise ArchiveError(message) from error
        if had_events and not log.end:
            log.close()
            raise self._lost(f"The event log in {log.database.name} has no events")
        return log, read_models

    def check_disk_space(self) -> None:
        """Raise an error unless the folder can be written to."""
        with writing_to(self.folder), tempfile.TemporaryFile(dir=self.folder) as probe:
            probe.write(os.urandom(SPARE_BYTES))  # Zeros take no room on some disks.

    def _lost(self, what: str) -> ArchiveError:
        return ArchiveError(
            f"{what}, though the archive in {self.folder} is not new. Put the log back, or restore "
            "a backup into a new folder. To begin afresh, choose another folder with --data."
        )

    def _in_sqlite(self, had_events: bool) -> tuple[EventLog, Path]:
        if (self.folder / POSTGRES_MARKER_FILE).exists():
            raise ArchiveError(
                f"The events of {self.folder} are in PostgreSQL. Set HEXREPLAY_DATABASE to its "
                "address."
            )
        if not (path := self.folder / EVENTS_FILE).exists():
            if had_events:
                raise self._lost(f"{path} is missing")
            create_log(path)
        # SQLite would take it for a new database, and delete the -wal file beside it.
        if path.stat().st_size < SMALLEST_LOG:
            raise self._lost(f"{path} has been emptied")
        log = EventLog(SqliteDatabase(path), self.folder)
        return log, self.read_models or self.folder / READ_MODELS_FILE

    def _in_postgres(self) -> tuple[EventLog, Path]:
        marker = self.folder / POSTGRES_MARKER_FILE
        if (self.folder / EVENTS_FILE).exists() and not marker.exists():
            raise ArchiveError(
                f"The events of {self.folder} are in SQLite. Unset HEXREPLAY_DATABASE, and then, "
                "if they should be in PostgreSQL, run: hexreplay move ADDRESS"
            )
        database, identity = connect_postgres(self.database)
        marker.touch()
        # The folder may be on a network, where SQLite's locks cannot be trusted.
        own = self.read_models or user_cache_path("hexreplay", False) / f"{identity}.sqlite"
        own.parent.mkdir(parents=True, exist_ok=True)
        return EventLog(database, self.folder), own


def connect_postgres(address: str) -> tuple[Database, str]:
    """Return the database at an address, and an id that no other log there will have."""
    try:
        from hexreplay.store.postgres import PostgresDatabase
    except ImportError as error:
        raise ArchiveError(
            'PostgreSQL needs an extra. In hexreplay’s folder, run: pip install ".[postgres]"'
        ) from error
    database = PostgresDatabase(address)
    return database, database.identity
