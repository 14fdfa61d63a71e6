"""Keeps what has been drawn from one module, in a file that can be deleted at any time."""

import json
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

from sqlite_utils import Database

VERSION = 1
"""Raise it whenever the same picture would be drawn differently."""
_TABLE = f"rasters_{VERSION}"


class RasterCache:
    """Drawn pictures by key. If it cannot be read or written, that only costs time."""

    def __init__(self, path: Path | None) -> None:
        self._path = path

    def _use(self, work: Callable[[Database], object]) -> None:
        if not self._path:
            return
        with suppress(sqlite3.OperationalError, OSError):
            self._path.parent.mkdir(exist_ok=True)
            try:
                with closing(sqlite3.connect(self._path, timeout=10)) as connection:
                    work(Database(connection))
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError:
                self._path.unlink()  # It is damaged.

    def get(self, keys: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        query = f"SELECT key, data FROM {_TABLE} WHERE key IN (SELECT value FROM json_each(?))"
        if keys:
            self._use(lambda db: found.update(db.execute(query, [json.dumps(keys)])))
        return found

    def put(self, rasters: Mapping[str, bytes]) -> None:
        rows = ({"key": key, "data": data} for key, data in rasters.items())
        if rasters:
            self._use(
                lambda db: db.table(_TABLE).insert_all(rows, pk="key", replace=True, batch_size=400)
            )
