"""Keeps each line's slow projections in the read models, so that no process repeats them."""

import hashlib
import io
import os
import pickle
import sqlite3
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from sqlite_utils.db import Database, NotFoundError

import hexreplay_engine
from hexreplay import resources
from hexreplay.vassal.undo_history import UndoHistory
from hexreplay_engine.model.game import Game, LineId

_T = TypeVar("_T")
_ALLOWED = {
    *(("builtins", name) for name in ("dict", "int", "list", "set")),
    *(("collections", name) for name in ("Counter", "defaultdict")),
    ("msgspec._utils", "rebuild"),  # It calls a class that was allowed, with its fields.
    (UndoHistory.__module__, UndoHistory.__name__),
}
_WAIT_SECONDS = 2
_UNREADABLE = (NotFoundError, sqlite3.Error, pickle.UnpicklingError, zlib.error)


def open_database(path: Path, timeout: float) -> Database:
    # Looking for plug-ins would add 10 ms to every command, and none should touch these files.
    return Database(sqlite3.connect(path, timeout=timeout), execute_plugins=False)


@cache
def code_version() -> str:
    """Return a stamp that changes with any file of the code, the templates or the titles."""
    folders = (
        Path(hexreplay_engine.__file__).parent,
        Path(resources.__file__).parent,
        *map(resources.data_folder, ("scenarios", "seeds", "templates")),
    )
    stamps = sorted(
        (name, (stat := Path(folder, name).stat()).st_size, stat.st_mtime_ns)
        for top in folders
        for folder, _, names in os.walk(top)
        for name in names
        if name.endswith((".py", ".toml", ".html"))
    )
    return hashlib.sha256(repr(stamps).encode()).hexdigest()


class _PlainData(pickle.Unpickler):
    """Loads only containers and the engine's classes, so a file from elsewhere can run nothing."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _ALLOWED:
            return super().find_class(module, name)
        if module.startswith("hexreplay_engine.") and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data.")


@dataclass(frozen=True)
class ProjectionStore:
    """One game's projections. Any of them can be deleted, and is then computed again."""

    path: Path
    hashes: Mapping[LineId, str]
    """The last hash of each of the game's lines."""

    def get(
        self, game: Game, line: LineId, kind: str, inputs: object, compute: Callable[[], _T]
    ) -> _T:
        """Return what was stored from these inputs, or else compute it and replace the stale."""
        hashes = [self.hashes[each.id] for each in game.ancestry(line)]
        key = hashlib.sha256(msgspec.msgpack.encode((inputs, code_version(), hashes))).hexdigest()
        with suppress(*_UNREADABLE), open_database(self.path, _WAIT_SECONDS) as db:
            found = db.table("projections").get((game.id, line, kind))
            if found["key"] == key:
                value: _T = _PlainData(io.BytesIO(zlib.decompress(found["data"]))).load()
                return value
        value = compute()
        data = zlib.compress(pickle.dumps(value, pickle.HIGHEST_PROTOCOL), 1)
        row = {"game": game.id, "line": line, "kind": kind, "key": key, "data": data}
        # A full disk or a busy file only means that the next reader computes it too.
        with suppress(sqlite3.Error), open_database(self.path, _WAIT_SECONDS) as db:
            db.execute("PRAGMA synchronous = OFF")
            db.table("projections").insert(row, pk=("game", "line", "kind"), replace=True)
        return value
