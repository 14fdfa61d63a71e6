"""Keeps each line's slow projections in the read models, so that no process repeats them."""

import hashlib
import io
import os
import pickle
import sqlite3
import zlib
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from sqlite_utils import Database

import hexreplay_engine
from hexreplay import resources
from hexreplay_engine.model.game import Game, LineId

_T = TypeVar("_T")
_CONTAINERS = {
    *(("builtins", name) for name in ("dict", "int", "list", "set")),
    *(("collections", name) for name in ("Counter", "defaultdict")),
    ("msgspec._utils", "rebuild"),  # It calls a class that was allowed, with its fields.
}
_WAIT_SECONDS = 2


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
    """Loads only the engine's own classes, so a file from elsewhere can run nothing."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _CONTAINERS:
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

    def get(self, game: Game, line: LineId, kind: str, key: str, compute: Callable[[], _T]) -> _T:
        """Return what is stored under a key, or else compute it and replace what is stale."""
        hashes = [self.hashes[each.id] for each in game.ancestry(line)]
        key = hashlib.sha256(" ".join((key, code_version(), *hashes)).encode()).hexdigest()
        row = {"game": game.id, "line": line, "kind": kind}
        with suppress(sqlite3.Error, pickle.UnpicklingError, zlib.error), self._opened() as file:
            where = "game = :game AND line = :line AND kind = :kind AND key = :key"
            for found in Database(file)["projections"].rows_where(where, row | {"key": key}):
                value: _T = _PlainData(io.BytesIO(zlib.decompress(found["data"]))).load()
                return value
        value = compute()
        data = zlib.compress(pickle.dumps(value, pickle.HIGHEST_PROTOCOL), 1)
        # A full disk or a busy file only means that the next reader computes it too.
        with suppress(sqlite3.Error), self._opened() as file:
            file.execute("PRAGMA synchronous = OFF")
            table = Database(file).table("projections", pk=tuple(row))
            table.insert(row | {"key": key, "data": data}, replace=True)
        return value

    def _opened(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self.path, timeout=_WAIT_SECONDS))
