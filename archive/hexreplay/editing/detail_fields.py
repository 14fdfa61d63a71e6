"""The fields of a game's details: how each is tidied, limited, merged and put in words."""

import re
from typing import Any, TypeVar

from hexreplay.errors import RefusedError
from hexreplay.text import without_addresses
from hexreplay_engine.problems import quoted

_T = TypeVar("_T")
_Players = tuple[tuple[str, str], ...]


def _merge_value(shown: _T, mine: _T, theirs: _T) -> tuple[_T, bool]:
    if mine == shown:
        return theirs, False
    return mine, theirs not in (shown, mine)


def _merge_players(shown: _Players, mine: _Players, theirs: _Players) -> tuple[_Players, bool]:
    """Merge players side by side, so that each of two editors can name one."""
    seats = [
        _merge_value(*(tuple(p for p in each if p[0] == side) for each in (shown, mine, theirs)))
        for side in dict.fromkeys(side for side, _ in (*mine, *theirs, *shown))
    ]
    return tuple(p for pairs, _ in seats for p in pairs), any(clash for _, clash in seats)


def merge_field(field: str, shown: Any, mine: Any, theirs: Any) -> tuple[Any, bool]:
    """Return a field's merged value, and whether both changed the same thing. Mine wins if so."""
    shown, mine, theirs = (normalize_field(field, each) for each in (shown, mine, theirs))
    value, clash = _merge_value(shown, mine, theirs)
    if clash and field == "players":
        return _merge_players(shown, mine, theirs)
    if clash and field == "tags":
        kept = (tag for tag in theirs if tag in mine or tag not in shown)
        return tuple(dict.fromkeys((*kept, *(tag for tag in mine if tag not in shown)))), False
    return value, clash


LOGGED_FIELDS = ("name", "players", "date", "tags", "result")
FIELDS = (*LOGGED_FIELDS, "outcome", "winner")
"""Those that going back to the log's details resets."""
OUTCOME_CHOICES = {
    "unfinished": "Unfinished",
    "won": "Won",
    "draw": "Draw",
    "unclear": "Ended with no winner",
}
LONGEST = 200
MOST_ITEMS = 30

_FLAGS = {"withdrawn": ("Listed", "Withdrawn"), "revealed": ("Concealed", "Revealed")}


def format_field(field: str, value: Any) -> str:
    """Return a field's value, as a reader would write it."""
    if field in _FLAGS:
        return _FLAGS[field][value]
    if isinstance(value, str):
        return OUTCOME_CHOICES.get(value, value) if field == "outcome" else value
    return ", ".join(e if isinstance(e, str) else ": ".join(filter(None, e)) for e in value)


def one_line(text: str) -> str:
    """Return typed text on one line, with no control character or e-mail address."""
    words = re.sub(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).split()
    return without_addresses(" ".join(words))


def normalize_field(field: str, value: Any) -> Any:
    """Return a field's value as it is stored: on one line, with no repeats or e-mail addresses."""
    if field == "players":
        pairs = ((one_line(side), one_line(name)) for side, name in value)
        return tuple(dict.fromkeys(pair for pair in pairs if pair[1]))
    if field == "tags":
        tags: dict[str, str] = {}
        for tag in (one_line(part) for each in value for part in each.split(",")):
            tags.setdefault(tag.casefold(), tag)
        return tuple(filter(None, tags.values()))
    return value if field in _FLAGS else one_line(value)


def check_size(field: str, value: Any) -> None:
    items = [value] if isinstance(value, str) else value
    if len(items) > MOST_ITEMS:
        raise RefusedError(f"A game can have at most {MOST_ITEMS} {field}. Leave some out.")
    for text in (format_field(field, [item]) for item in items):
        if len(text) > LONGEST:
            raise RefusedError(f"{quoted(text)} is longer than {LONGEST} characters. Shorten it.")
