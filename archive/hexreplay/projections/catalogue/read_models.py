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

from hexreplay.errors import ArchiveError, disk_full_error
from hexreplay.store import atomic
from hexreplay.store.event_log import LOCK_SECONDS
from hexreplay.store.sqlite import is_disk_error
from hexreplay.store.write_lock import write_lock

_T = TypeVar("_T")
_ONE_AT_A_TIME = Lock()


def run_in_memory(path: Path, work: Callable[[Database], _T]) -> _T:
    """Run ``work`` on a copy of the read models in memory, for when the disk is full."""
    with _ONE_AT_A_TIME:
        return work(Database(_copy_of(path)))


@lru_cache(maxsize=1)
def _copy_of(path: Path) -> sqlite3.Connection:
    copy = sqlite3.connect(":memory:", check_same_thread=False)
    # If the file cannot be read, the copy is built from the log.
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as file:
        file.backup(copy)
    return copy


SCHEMA_VERSION = 5
"""Raise it whenever a table, or what is projected into it, changes."""

CACHE_KILOBYTES = 12_000
_SCHEMA = (
    # Narrow, since lists run down it. A game's position is that of its latest event in the log.
    """TABLE games (position INTEGER PRIMARY KEY, id TEXT UNIQUE, shelf TEXT, played_by TEXT,
        day TEXT, name TEXT, basis INTEGER, head TEXT, measured INTEGER, audience TEXT,
        hides INTEGER, module TEXT)""",
    "INDEX games_of_modules ON games (module) WHERE module != ''",
    "TABLE cards (id TEXT PRIMARY KEY, summary BLOB, header BLOB, words TEXT)",
    # The words and labels of each game, under its position. They come folded and split already.
    "VIRTUAL TABLE words USING fts5(text, tokenize=ascii, detail=none, prefix='1 2')",
    "TABLE remarks (game TEXT, source TEXT, at TEXT, author TEXT, text TEXT, words TEXT)",
    "INDEX remarks_of_games ON remarks (game, source)",
    """TABLE sums (topic TEXT, subject TEXT, key TEXT, label TEXT, shelf TEXT, played_by TEXT,
        audience TEXT, total INTEGER, games INTEGER,
        PRIMARY KEY (topic, subject, key, label, shelf, played_by, audience)) WITHOUT ROWID""",
    # What each game has added to the sums, so that it can be taken out again.
    "TABLE shares (game TEXT, slow INTEGER, shares BLOB, PRIMARY KEY (game, slow))",
    # Each combination of title, scenario, map and pack that some game is played with.
    "TABLE bases (id INTEGER PRIMARY KEY, header BLOB UNIQUE, revision INTEGER, naming TEXT)",
    """TABLE thumbnails (game TEXT, kind TEXT, stamp TEXT, picture BLOB,
        PRIMARY KEY (game, kind))""",
    "TABLE fingerprints (id TEXT, game TEXT, PRIMARY KEY (id, game))",
    "TABLE modules (name TEXT, module TEXT, PRIMARY KEY (name, module))",
    "TABLE progress (id INTEGER PRIMARY KEY, position INTEGER)",
)


def run(path: Path, work: Callable[[Database], _T], mended: bool = False) -> _T:
    """Run ``work`` on the read models. A damaged file is deleted, and the work tried again."""
    # A connection for each use: it belongs to one thread, and the file may have been deleted.
    try:
        with closing(sqlite3.connect(path, timeout=LOCK_SECONDS)) as connection:
            connection.execute(f"PRAGMA cache_size = -{CACHE_KILOBYTES}")
            return work(Database(connection))
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        if "disk is full" in str(error) or (mended and is_disk_error(error)):
            raise disk_full_error(path) from error
        if mended or "locked" in str(error):
            raise ArchiveError(f"The read models in {path} cannot be used: {error}.") from error
    # Only now is the error gone, whose cursors would keep the file open, and Windows from this.
    atomic.delete(path)
    return run(path, work, mended=True)


def _file_of(db: Database) -> str:
    """Return the database's path, which is empty for one in memory."""
    return str(db.execute("PRAGMA database_list").fetchone()[2])


@contextmanager
def transaction(db: Database, writing: bool = True) -> Iterator[None]:
    with write_lock(Path(file)) if writing and (file := _file_of(db)) else nullcontext():
        # A deferred BEGIN would let one of two projectors die of a lock.
        db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        try:
            yield
        except BaseException:
            db.rollback()
            raise
        db.commit()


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
    for definition in _SCHEMA:
        db.execute(f"CREATE {definition}")
    db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
