"""VASSAL's one scheme for packing a list of strings into a string, used at every level."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from hexreplay_engine.problems import UnreadableError

ESCAPE = "\x1b"
MOST_TRAITS = 2000


@cache
def _unescaped(delimiter: str) -> re.Pattern[str]:
    return re.compile(rf"{re.escape(delimiter)}(?<!\\.)", re.DOTALL)


def split(text: str, delimiter: str) -> list[str]:
    """A backslash escapes the delimiter and nothing else, not even a backslash."""
    escaped = "\\" + delimiter
    if escaped in text:
        tokens = [each.replace(escaped, delimiter) for each in _unescaped(delimiter).split(text)]
    else:
        tokens = text.split(delimiter)
    if "'" not in text:
        return tokens
    return [each[1:-1] if len(each) > 1 and each[0] == each[-1] == "'" else each for each in tokens]


def join(tokens: Iterable[str], delimiter: str) -> str:
    """What ``split`` reads back as these tokens."""
    escaped = (token.replace(delimiter, "\\" + delimiter) for token in tokens)
    return delimiter.join(
        f"'{each}'" if each.endswith("\\") or each[:1] == each[-1:] == "'" else each
        for each in escaped
    )


def fields(text: str, delimiter: str, count: int) -> list[str]:
    """Exactly so many: later versions add fields, and earlier ones lack some."""
    return (split(text, delimiter) + [""] * count)[:count]


def flatten(text: str) -> Iterator[str]:
    """The commands of a tree, in the order in which they run."""
    # Each level of nesting reads its text again, so the work is bounded, not the depth.
    budget = 200 * len(text) + 10_000_000
    waiting = [text]
    while waiting:
        current = waiting.pop()
        if (budget := budget - len(current)) < 0:
            raise UnreadableError("The log's commands are nested too deeply to be real.")
        tokens = split(current, ESCAPE)
        if tokens != [current]:
            waiting += reversed(tokens)
        elif current:
            yield current


def unchain(text: str) -> list[str]:
    """A piece's traits, or their states, from the outermost to the basic piece."""
    if text.count("\t") > MOST_TRAITS:
        raise UnreadableError(f"A piece is past the limit of {MOST_TRAITS:,} traits.")
    return _usual_chain(text) or _any_chain(text)


def _usual_chain(text: str) -> list[str] | None:
    """In one pass, if nothing is quoted and the nth tab, from 0, is behind n backslashes."""
    if text.startswith("'") or "\t'" in text:
        return None
    segments = text.split("\t")
    for depth in range(len(segments) - 1):
        segment = segments[depth].rstrip("\\")
        if len(segments[depth]) - len(segment) != depth:
            return None
        segments[depth] = segment
    return segments


def _any_chain(text: str) -> list[str]:
    segments: list[str] = []
    while len(tokens := split(text, "\t")) > 1:
        segments += tokens[:-1]
        text = tokens[-1]
    return [*segments, tokens[0]]
