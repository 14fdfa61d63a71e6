"""The file of read models: its tables, and how it is opened. It can be deleted at any time."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TypeVar

import msgspec
from sqlite_utils import Database
from sqlite_utils.db import Table

from hexreplay.errors import ArchiveError, disk_full_error
from hexreplay.projections.storage import open_database
from hexreplay.store import atomic
from hexreplay.store.event_log import LOCK_SECONDS
from hexreplay.store.sqlite import is_disk_error
from hexreplay.store.write_lock import write_lock

_T = TypeVar("_T")
_ONE_AT_A_TIME = Lock()


SCHEMA_VERSION = 7
"""Raise it whenever a table, or what is projected into it, changes."""

CACHE_KILOBYTES = 12_000
LISTED, WITHDRAWN = "listed", "withdrawn"
SEARCHABLE_COMMENTS = """comments WHERE game = ? AND (source = 'log' OR NOT (
    SELECT hides AND audience != '=private,' FROM games WHERE id = game))"""
"""A note may speak of a hidden piece, so it is not searched while a shared game has any."""


def run(path: Path, work: Callable[[Database], _T], mended: bool = False) -> _T:
    """Run ``work`` on the read models. A damaged file is deleted, and the work tried again."""
    # A connection for each use: it belongs to one thread, and the file may have been deleted.
    try:
        with open_database(path, LOCK_SECONDS) as db:
            db.execute(f"PRAGMA cache_size = -{CACHE_KILOBYTES}")
            return work(db)
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        if "disk is full" in str(error) or (mended and is_disk_error(error)):
            raise disk_full_error(path) from error
        if mended or "locked" in str(error):
            raise ArchiveError(f"The read models in {path} cannot be used: {error}.") from error
    # Only now is the error gone, whose cursors would keep the file open, and Windows from this.
    atomic.delete(path)
    return run(path, work, mended=True)


def run_in_memory(path: Path, work: Callable[[Database], _T]) -> _T:
    """Run ``work`` on a copy of the read models in memory, for when the disk is full."""
    with _ONE_AT_A_TIME:
        return work(Database(_copy_of(path), execute_plugins=False))


@lru_cache(maxsize=1)
def _copy_of(path: Path) -> sqlite3.Connection:
    copy = sqlite3.connect(":memory:", check_same_thread=False)
    # If the file cannot be read, the copy is built from the log.
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as file:
        file.backup(copy)
    return copy


@contextmanager
def transaction(db: Database, writing: bool = True) -> Iterator[None]:
    file = writing and db.execute("PRAGMA database_list").fetchone()[2]  # Empty in memory.
    with write_lock(Path(file)) if file else nullcontext():
        # A deferred BEGIN would let one of two projectors die of a lock.
        db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        with db.conn:  # It commits, or rolls back.
            yield


def position(db: Database) -> int | None:
    """Return how much of the log has been projected; None if the tables are not this version's."""
    if db.execute("PRAGMA user_version").fetchone()[0] != SCHEMA_VERSION:
        return None
    return int(db.execute("SELECT coalesce(max(position), 0) FROM progress").fetchone()[0])


def create_tables(db: Database) -> None:
    """Drop every table, and create this version's."""
    # By name, so that a full-text table goes before those that hold its index, and takes them.
    for name in sorted(db.table_names()):
        db.table(name).drop(ignore=True)

    def create(table: str, key: str | tuple[str, ...] | None, /, **columns: type) -> Table:
        return db.table(table).create(columns, pk=key)

    # Narrow, since lists run down it. A game's position is that of its latest event in the log.
    listed = {"id": str, "status": str, "played_by": str, "day": str, "name": str}
    state = {"basis": int, "head": str, "measured": int, "audience": str, "hides": int}
    games = create("games", "position", position=int, **listed, **state, module=str)
    games.create_index(["id"], unique=True).create_index(["module"])
    create("summaries", "id", id=str, summary=bytes, header=bytes, words=str)
    create("comments", None, game=str, source=str, at=str, author=str, text=str, words=str)
    db.table("comments").create_index(["game", "source"])
    # What each game has added to the sums, so that it can be taken out again.
    create("contributions", ("game", "slow"), game=str, slow=int, figures=bytes)
    # Each combination of title, scenario, map and pack that some game is played with.
    bases = create("bases", "id", id=int, header=bytes, revision=int, naming=str)
    bases.create_index(["header"], unique=True)
    create("thumbnails", ("game", "kind"), game=str, kind=str, stamp=str, picture=bytes)
    create("fingerprints", ("id", "game"), id=str, game=str)
    create("modules", ("name", "module"), name=str, module=str)
    create("progress", "id", id=int, position=int)
    # sqlite-utils can make neither a table without row ids, nor an index with these options.
    db.execute(
        """CREATE TABLE sums (topic TEXT, subject TEXT, key TEXT, label TEXT, status TEXT,
        played_by TEXT, audience TEXT, total INTEGER, games INTEGER,
        PRIMARY KEY (topic, subject, key, label, status, played_by, audience)) WITHOUT ROWID"""
    )
    # The words and labels of each game, under its position. They come folded and split already.
    options = "tokenize=ascii, detail=none, prefix='1 2'"
    db.execute(f"CREATE VIRTUAL TABLE words USING fts5(text, {options})")
    db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
