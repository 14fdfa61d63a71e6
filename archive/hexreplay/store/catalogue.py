"""The read models: a list of games to search. Delete the file, and it is built again."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from sqlite_utils import Database

from hexreplay.errors import ArchiveError
from hexreplay.store import games
from hexreplay.store.event_log import LOCK_SECONDS, EventLog
from hexreplay.store.format import GAME_TOPICS
from hexreplay.store.games import StoredGame
from hexreplay.summaries import Summary
from hexreplay.views import GameView
from hexreplay_engine.game import GameId

SCHEMA_VERSION = 1
"""Raise it whenever a table, or what is projected into it, changes."""

_T = TypeVar("_T")
_TABLES: dict[str, dict[str, type]] = {
    "games": {"id": str, "position": int, "words": str, "summary": str},
    "fingerprints": {"id": str, "game": str},
    "modules": {"id": str, "module": str},
    "progress": {"id": int, "position": int},
}


class Catalogue:
    def __init__(
        self, path: Path, log: EventLog, view_of: Callable[[StoredGame], GameView]
    ) -> None:
        self._view_of = view_of
        self._path = path
        self._log = log

    def search(self, query: str = "") -> list[Summary]:
        """The games that hold every word of the query, the latest to change first."""
        words = query.casefold().split()[:20]
        where = " and ".join(["instr(words, ?)"] * len(words)) or None

        def rows(db: Database) -> list[dict[str, Any]]:
            return list(db.table("games").rows_where(where, words, order_by="position desc"))

        return [msgspec.json.decode(row["summary"], type=Summary) for row in self._read(rows)]

    def game_with(self, fingerprint: str) -> GameId | None:
        rows = self._read(
            lambda db: list(db.table("fingerprints").rows_where("id = ?", [fingerprint]))
        )
        return GameId(rows[0]["game"]) if rows else None

    def module_named(self, name: str) -> str:
        """The id of the stored module of that name that was used last; empty if there is none."""
        key = [name.strip().casefold()]
        rows = self._read(lambda db: list(db.table("modules").rows_where("id = ?", key)))
        return str(rows[0]["module"]) if rows else ""

    def rebuild(self) -> int:
        def afresh(db: Database) -> int:
            with _transaction(db):
                _create_tables(db)
            self._catch_up(db)
            return db.table("games").count

        return self._use(afresh)

    def _read(self, query: Callable[[Database], _T]) -> _T:
        def caught_up(db: Database) -> _T:
            self._catch_up(db)
            return query(db)

        return self._use(caught_up)

    def _use(self, work: Callable[[Database], _T], mended: bool = False) -> _T:
        # A connection for each use: it belongs to one thread, and the file may have been deleted.
        try:
            with closing(sqlite3.connect(self._path, timeout=LOCK_SECONDS)) as connection:
                return work(Database(connection))
        except sqlite3.DatabaseError as error:
            if mended or "locked" in str(error):
                raise ArchiveError(
                    f"The read models in {self._path} cannot be used: {error}."
                ) from error
            self._path.unlink(missing_ok=True)
            return self._use(work, mended=True)

    def _catch_up(self, db: Database) -> None:
        while _position(db) != self._log.end:
            with _transaction(db):
                # Read again under the lock: another process may have done the work meanwhile.
                position, end = _position(db), self._log.end
                if position is None or position > end:
                    _create_tables(db)
                    position = 0
                page = self._log.page_after(position, GAME_TOPICS)
                latest = {str(event.originator_id): event.id for event in page}
                for stream, changed_at in sorted(latest.items(), key=lambda each: each[1]):
                    if stored := games.load(self._log, GameId(stream.partition(":")[2])):
                        _project(db, stored, self._view_of(stored), changed_at)
                reached = page[-1].id if page else max(position, end)
                db.table("progress").insert({"id": 1, "position": reached}, replace=True)


@contextmanager
def _transaction(db: Database) -> Iterator[None]:
    # A deferred BEGIN would let one of two projectors die of a lock.
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
    except BaseException:
        db.rollback()
        raise
    db.commit()


def _position(db: Database) -> int | None:
    """How much of the log has been projected; None if the tables are not this version's."""
    if db.execute("PRAGMA user_version").fetchone()[0] != SCHEMA_VERSION:
        return None
    return next((int(row["position"]) for row in db.table("progress").rows), 0)


def _create_tables(db: Database) -> None:
    for name in db.table_names():
        db.table(name).drop()
    for name, columns in _TABLES.items():
        db.table(name).create(columns, pk="id")
    db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _project(db: Database, stored: StoredGame, view: GameView, position: int) -> None:
    summary = view.summary
    row = {
        "id": summary.id,
        "position": position,
        "words": summary.words.casefold(),
        "summary": msgspec.json.encode(summary).decode(),
    }
    db.table("games").insert(row, replace=True)
    prints = [{"id": each.fingerprint, "game": summary.id} for each in stored.imports]
    db.table("fingerprints").insert_all(prints, ignore=True)
    if name := stored.module_name.strip().casefold():
        db.table("modules").insert({"id": name, "module": stored.module}, replace=True)
