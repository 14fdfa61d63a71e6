"""Where an archive's parts are kept: its folder, its event log, and its read models."""

from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from hexreplay.errors import ArchiveError
from hexreplay.store.event_log import Database, EventLog
from hexreplay.store.in_sqlite import InSqlite

EVENTS_FILE = "events.sqlite"
READ_MODELS_FILE = "read-models.sqlite"
ELSEWHERE_FILE = "events-are-in-postgresql"
"""Keeps a command that lacks the setting from beginning a second, empty log."""


class Housing(NamedTuple):
    folder: Path
    database: str = ""
    """A PostgreSQL address; empty for SQLite."""
    read_models: Path | None = None

    @property
    def exists(self) -> bool:
        return any((self.folder / name).exists() for name in (EVENTS_FILE, ELSEWHERE_FILE))

    def open(self) -> tuple[EventLog, Path]:
        """The log, and the file for its read models."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            return self._in_postgres() if self.database else self._in_sqlite()
        except OSError as error:
            raise ArchiveError(
                f"{self.folder} cannot hold an archive: {error.strerror}."
            ) from error

    def _in_sqlite(self) -> tuple[EventLog, Path]:
        if (self.folder / ELSEWHERE_FILE).exists():
            raise ArchiveError(
                f"The events of {self.folder} are in PostgreSQL. Set HEXREPLAY_DATABASE to its "
                "address."
            )
        log = EventLog(InSqlite(self.folder / EVENTS_FILE), self.folder)
        return log, self.read_models or self.folder / READ_MODELS_FILE

    def _in_postgres(self) -> tuple[EventLog, Path]:
        marker = self.folder / ELSEWHERE_FILE
        if (self.folder / EVENTS_FILE).exists() and not marker.exists():
            raise ArchiveError(
                f"The events of {self.folder} are in SQLite. Unset HEXREPLAY_DATABASE, and then, "
                "if they should be in PostgreSQL, run: hexreplay move ADDRESS"
            )
        database, identity = postgres(self.database)
        marker.touch()
        # The folder may be on a network, where SQLite's locks cannot be trusted.
        own = self.read_models or user_cache_path("hexreplay", False) / f"{identity}.sqlite"
        own.parent.mkdir(parents=True, exist_ok=True)
        return EventLog(database, self.folder), own


def postgres(address: str) -> tuple[Database, str]:
    try:
        from hexreplay.store.in_postgres import InPostgres
    except ImportError as error:
        raise ArchiveError(
            "PostgreSQL needs an extra. In hexreplay's folder, run: pip install '.[postgres]'"
        ) from error
    database = InPostgres(address)
    return database, database.identity
