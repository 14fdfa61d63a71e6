"""The fields of a game's details: how each is tidied, limited and put into words."""

import re
from typing import Any

from hexreplay.errors import RefusedError
from hexreplay.importers.privacy import without_addresses
from hexreplay_engine.problems import quoted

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


def in_words(field: str, value: Any) -> str:
    """A field's value, as a reader would write it."""
    if field in _FLAGS:
        return _FLAGS[field][value]
    if isinstance(value, str):
        return OUTCOME_CHOICES.get(value, value) if field == "outcome" else value
    return ", ".join(e if isinstance(e, str) else ": ".join(filter(None, e)) for e in value)


def _line(text: str) -> str:
    return without_addresses(
        " ".join(re.sub(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).split())
    )


def tidied(field: str, value: Any) -> Any:
    if field == "players":
        pairs = ((_line(side), _line(name)) for side, name in value)
        return tuple(dict.fromkeys(pair for pair in pairs if pair[1]))
    if field == "tags":
        tags: dict[str, str] = {}
        for tag in (_line(part) for each in value for part in each.split(",")):
            tags.setdefault(tag.casefold(), tag)
        return tuple(filter(None, tags.values()))
    return value if field in _FLAGS else _line(value)


def check_size(field: str, value: Any) -> None:
    items = [value] if isinstance(value, str) else value
    if len(items) > MOST_ITEMS:
        raise RefusedError(f"A game can have at most {MOST_ITEMS} {field}. Leave some out.")
    for text in (in_words(field, [item]) for item in items):
        if len(text) > LONGEST:
            raise RefusedError(f"{quoted(text)} is longer than {LONGEST} characters. Shorten it.")
