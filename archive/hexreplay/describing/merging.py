"""Merges one editor's changes to a game's details with those that were saved meanwhile."""

from typing import Any, TypeVar

_T = TypeVar("_T")
_Players = tuple[tuple[str, str], ...]


def _value(shown: _T, mine: _T, theirs: _T) -> tuple[_T, bool]:
    if mine == shown:
        return theirs, False
    return mine, theirs not in (shown, mine)


def _players(shown: _Players, mine: _Players, theirs: _Players) -> tuple[_Players, bool]:
    """Side by side, so that each of two editors can name a player."""
    seats = [
        _value(*(tuple(p for p in each if p[0] == side) for each in (shown, mine, theirs)))
        for side in dict.fromkeys(side for side, _ in (*mine, *theirs, *shown))
    ]
    return tuple(p for pairs, _ in seats for p in pairs), any(clash for _, clash in seats)


def merge_field(field: str, shown: Any, mine: Any, theirs: Any) -> tuple[Any, bool]:
    """The field's merged value, and whether both changed the same thing. Mine is kept if so."""
    value, clash = _value(shown, mine, theirs)
    if clash and field == "players":
        return _players(shown, mine, theirs)
    if clash and field == "tags":
        kept = (tag for tag in theirs if tag in mine or tag not in shown)
        return tuple(dict.fromkeys((*kept, *(tag for tag in mine if tag not in shown)))), False
    return value, clash
