"""A copy of the read models in memory, for catching up while their disk is full."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TypeVar

from sqlite_utils import Database

_T = TypeVar("_T")
_ONE_AT_A_TIME = Lock()


def use(path: Path, work: Callable[[Database], _T]) -> _T:
    with _ONE_AT_A_TIME:
        return work(Database(_copy_of(path)))


@lru_cache(maxsize=1)
def _copy_of(path: Path) -> sqlite3.Connection:
    copy = sqlite3.connect(":memory:", check_same_thread=False)
    # If the file cannot be read, the copy is built from the log.
    with suppress(sqlite3.Error), closing(sqlite3.connect(path)) as file:
        file.backup(copy)
    return copy
