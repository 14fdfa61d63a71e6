"""Splits a log into its lines of orders and its comments, dropping remarks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

QUOTED = r'"(?:\\"|[^"\n])*"'
_PIECES = re.compile(
    rf"""
      \{{ (?P<comment> (?:\\\}}|[^}}])*+ ) (?P<closed> \}})?
    | (?P<quoted> {QUOTED} | “[^“”\n]*” )
    | (?P<remark> \#[^\n]* )
    | (?P<end> \n|\Z )
    | (?P<text> [^{{\#"“\n]+ | . )
    """,
    re.VERBOSE,
)
# What word processors and mail programs put in place of the keys that were typed.
_AS_TYPED = str.maketrans(
    dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("\u200b\ufeff\u00ad", "") | {"→": "->"}
)


class Line(NamedTuple):
    number: int
    text: str


class Comment(NamedTuple):
    number: int
    text: str
    closed: bool = True


def split(text: str) -> Iterator[Line | Comment]:
    """A comment comes after the order whose line it begins on."""
    number = start = 1
    order: list[str] = []
    comments: list[Comment] = []
    for match in _PIECES.finditer(re.sub(r"\r\n?", "\n", text)):
        if (comment := match["comment"]) is not None:
            comments.append(
                Comment(number, comment.replace("\\}", "}").strip(), bool(match["closed"]))
            )
            number += comment.count("\n")
            order.append(" ")
        elif match["quoted"]:
            order.append(f'"{match["quoted"][1:-1]}"')
        elif match["text"]:
            order.append(match["text"].translate(_AS_TYPED))
        # A comment of several lines ends the order before it, as the end of a line does.
        if match["end"] is not None or number != start:
            if whole := "".join(order).strip():
                yield Line(start, whole)
            yield from comments
            order, comments = [], []
            number = start = number + (match["end"] is not None)


def unquote(text: str) -> str:
    return text[1:-1].replace('\\"', '"') if re.fullmatch(QUOTED, text) else text


def quote(text: str) -> str:
    escaped = " ".join(text.splitlines()).replace('"', '\\"')
    return f'"{escaped} "' if escaped.endswith("\\") else f'"{escaped}"'


def brace(text: str) -> str:
    return "{ " + text.replace("}", "\\}") + " }"


def squashed(text: str) -> str:
    """For comparing words where case, spacing and punctuation do not matter."""
    return re.sub(r"[\W_]+", "", text.lower())
