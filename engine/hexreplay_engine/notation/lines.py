"""Splits a log into its lines of orders and its comments, dropping remarks."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

QUOTED = r'"(?:\\"|[^"\n])*"'
_PIECES = re.compile(
    rf"""
      (?P<plain> (?<![^\n]) (?: [ !$-z]*+ \n )++ )
    | \{{ (?P<comment> (?:\\\}}|[^}}])*+ ) (?P<closed> \}})?
    | (?P<quoted> {QUOTED} | “[^“”\n]*” )
    | (?P<remark> \#[^\n]* )
    | (?P<end> \n|\Z )
    | (?P<text> [^{{\#"“\n]+ | . )
    """,
    re.VERBOSE,
)
# What word processors and mail programs put in place of the keys that were typed.
_AS_TYPED = str.maketrans(
    dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\u00ad\u034f\u061c\ufe0e\ufe0f\ufeff", "")
    | dict.fromkeys(map(chr, (*range(0x200B, 0x2010), *range(0x202A, 0x202F))), "")
    | dict.fromkeys(map(chr, range(0x2060, 0x206A)), "")
    | dict.fromkeys("\u00a0\u202f\u2009", " ")
    | dict.fromkeys("→⇒⟶➔➜➝", "->")
)
_BULLET = re.compile(
    r"(?:[-+o](?=\s)|-(?=\w)|[*•·◦▪‣●○■=_~]+|-{2,}(?!>)|\(?(?:\d{1,3}|[a-z])\)|\[\d{1,3}\]"
    r"|\d{1,3}[.:](?=\s)|[a-z]\.(?=\s+\d)(?<!v\.)|\d{1,3}\.(?=\d{4}|[a-z]))\s*",
    re.IGNORECASE,
)


class OrderLine(NamedTuple):
    """A line that may be an order, less its comments, with its number."""

    number: int
    text: str


class Comment(NamedTuple):
    """A comment in braces, with the line that it begins on."""

    number: int
    text: str
    closed: bool = True
    rows: int = 1


def split(text: str, first: int = 1) -> Iterator[OrderLine | Comment]:
    """Yield a log's lines and comments. A comment comes after the order whose line it begins on."""
    number = start = first
    order: list[str] = []
    comments: list[Comment] = []
    for match in _PIECES.finditer(re.sub(r"\r\n?", "\n", text)):
        if plain := match["plain"]:  # Whole lines with nothing in them to set apart.
            lines = list(map(str.strip, plain.split("\n")))
            yield from [OrderLine(*line) for line in enumerate(lines, number) if line[1]]
            number = start = number + len(lines) - 1
            continue
        if (comment := match["comment"]) is not None:
            said, rows = comment.replace("\\}", "}").strip(), comment.count("\n") + 1
            closed = bool(match["closed"]) and not _runs_into_another(comment)
            said = said.replace("\\{", "{") if "\n" in said else said
            comments.append(Comment(number, said, closed, rows))
            number += rows - 1
            order.append(" ")
        elif match["quoted"]:
            order.append(f'"{match["quoted"][1:-1]}"')
        elif match["text"]:
            order.append(plain_punctuation(match["text"]))
        # A comment of several lines ends the order before it, as the end of a line does.
        if match["end"] is not None or number != start:
            if whole := "".join(order).strip():
                yield OrderLine(start, whole)
            yield from comments
            order, comments = [], []
            number = start = number + (match["end"] is not None)


def _runs_into_another(comment: str) -> bool:
    """Return whether a comment has swallowed a hex, and ends only at the next one's brace."""
    swallowed, *opened = re.split(r"(?<!\\)\{", comment.partition("\n")[2], maxsplit=1)
    return bool(opened and re.search(r"\d\d\.?\d\d", swallowed))


def plain_punctuation(text: str) -> str:
    """Replace typographic characters with those of a keyboard."""
    return text if text.isascii() else text.translate(_AS_TYPED)


def strip_decoration(text: str) -> str:
    """A line without its bullet or number, and without the stars or rules that set it off."""
    text = text.strip()
    for _ in range(2):
        if bullet := _BULLET.match(text):
            text = text[bullet.end() :]
    if text.count("*") == 1 and re.search(r";\s*[A-Za-z]+\*$", text):
        return text  # A table may mark a result with an asterisk.
    text = text.rstrip("*=_~ ")
    return text.rstrip("- ") if text.endswith("--") else text


def unquote(text: str) -> str:
    return text[1:-1].replace('\\"', '"') if re.fullmatch(QUOTED, text) else text


def quote(text: str) -> str:
    escaped = " ".join(text.splitlines()).replace('"', '\\"')
    return f'"{escaped} "' if escaped.endswith("\\") else f'"{escaped}"'


def brace(text: str) -> str:
    """Write text as a comment."""
    text = text.replace("{", "\\{") if "\n" in text.strip() else text
    return "{ " + text.replace("}", "\\}") + " }"


@lru_cache(maxsize=4096)
def squashed(text: str) -> str:
    """Return text without case, spacing or punctuation, for comparing words."""
    return re.sub(r"[\W_]+", "", text.lower())
