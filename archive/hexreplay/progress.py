"""The callback through which long work reports its progress."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[int, int, str], None]
"""Told how many parts are done, of how many, and what is being done now."""


def no_progress(_done: int, _total: int, _doing: str) -> None:
    pass
