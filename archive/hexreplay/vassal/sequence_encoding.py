"""VASSAL's one scheme for packing a list of strings into a string, used at every level."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache

from hexreplay_engine import limits
from hexreplay_engine.problems import UnreadableError

ESCAPE = "\x1b"
MOST_TRAITS = 2000
_QUOTED_COMMAND = re.compile(f"{ESCAPE}'")


@cache
def _unescaped(delimiter: str) -> re.Pattern[str]:
    return re.compile(rf"{re.escape(delimiter)}(?<!\\.)", re.DOTALL)


def split(text: str, delimiter: str) -> list[str]:
    """Split text at a delimiter. A backslash escapes only that, not even a backslash."""
    escaped = "\\" + delimiter
    if escaped not in text:
        tokens = text.split(delimiter)
    else:
        tokens = [each.replace(escaped, delimiter) for each in _unescaped(delimiter).split(text)]
    if "'" not in text:
        return tokens
    return [each[1:-1] if len(each) > 1 and each[0] == each[-1] == "'" else each for each in tokens]


def join(tokens: Iterable[str], delimiter: str) -> str:
    """Return what ``split`` reads back as these tokens."""
    escaped = (token.replace(delimiter, "\\" + delimiter) for token in tokens)
    return delimiter.join(
        f"'{each}'" if each.endswith("\\") or each[:1] == each[-1:] == "'" else each
        for each in escaped
    )


def split_fields(text: str, delimiter: str, count: int) -> list[str]:
    """Split into exactly so many fields: later versions add some, and earlier ones lack some."""
    return (split(text, delimiter) + [""] * count)[:count]


@lru_cache(maxsize=2 * limits.PIECES.most)
def parse_piece_command(command: str) -> list[str]:
    """Return the fields of a command about a piece. A game's logs repeat most of them.

    They are the id, type and state for ``+/``; the id, and new and old state for ``D/``; and for
    ``M/`` the id, new place, piece beneath, the same of the old place, and the player.
    """
    return split_fields(command[2:], "/", 10 if command[0] == "M" else 3)


def command_trees(text: str) -> Iterator[list[str]]:
    """Yield the commands of each of a log's outermost trees."""
    return map(flatten_commands, _unescaped(ESCAPE).split(text))


def flatten_commands(text: str) -> list[str]:
    """Return the commands of a tree, in the order in which they run."""
    # Each level of nesting reads its text again, so the work is bounded, not the depth.
    budget = 200 * len(text) + 10_000_000
    waiting, commands = [text], []
    while waiting:
        current = waiting.pop()
        if current[:1] != "'" and not _QUOTED_COMMAND.search(current):
            # With nothing quoted, each level only adds a backslash before the escapes within it.
            *others, last = current.split(ESCAPE)
            commands += [each.rstrip("\\") for each in others]
            commands.append(last)
        elif (tokens := split(current, ESCAPE)) != [current]:
            waiting += reversed(tokens)
            if (budget := budget - len(current)) < 0:
                raise UnreadableError("The log's commands are nested too deeply to be real.")
        else:
            commands.append(current)
    return list(filter(None, commands))


def join_traits(segments: Sequence[str]) -> str:
    """Return what ``split_traits`` reads back as these traits, or states."""
    text = segments[-1]
    for segment in reversed(segments[:-1]):
        text = join((segment, text), "\t")
    return text


def split_traits(text: str) -> list[str]:
    """Return a piece's traits, or their states, from the outermost to the basic piece."""
    if text.count("\t") > MOST_TRAITS:
        raise UnreadableError(f"A piece is past the limit of {MOST_TRAITS:,} traits.")
    outer, tab, basic = text.rpartition("\t")
    if tab and not basic.startswith("'") and (usual := _usual_chain(outer)):
        return [*usual, basic]
    return _any_chain(text)


@lru_cache(maxsize=1024)  # Pieces of a kind differ only in their last segment.
def _usual_chain(text: str) -> tuple[str, ...] | None:
    """In one pass, if nothing is quoted and the nth segment, from 0, ends in n backslashes."""
    if text.startswith("'") or "\t'" in text:
        return None
    segments = text.split("\t")
    for depth, written in enumerate(segments):
        segments[depth] = written.rstrip("\\")
        if len(written) - len(segments[depth]) != depth:
            return None
    return tuple(segments)


def _any_chain(text: str) -> list[str]:
    segments: list[str] = []
    while len(tokens := split(text, "\t")) > 1:
        segments += tokens[:-1]
        text = tokens[-1]
    return [*segments, tokens[0]]
