"""Markdown made safe, with a game's hexes, units and steps turned into links."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from hexreplay.viewing.gazetteer import Gazetteer
from hexreplay.viewing.views import GameView

SHORTEST_NAME = 4
"""A shorter name, such as “A”, is more often a word than a unit."""

_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable("image")
_ATTRIBUTES = {
    "a": {"href", "title", "class", "data-hex", "data-units", "data-step"},
    "ol": {"start"},
}


class Reference(NamedTuple):
    kind: Literal["hex", "units", "step"]
    targets: tuple[str, ...]
    """Several, where a name fits a unit of each side."""


@lru_cache(maxsize=16)
def _pattern(known: Gazetteer) -> re.Pattern[str]:
    names = (*known.hexes, *(name for name in known.units if len(name) >= SHORTEST_NAME))
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(
        rf"(?<![\w#])(?<!\d[.,])(#[0-9]{{1,9}}|{choices or '(?!)'})(?!\w|[.,]\d)", re.IGNORECASE
    )


def references(text: str, view: GameView) -> Iterator[tuple[str, Reference | None]]:
    """Plain text in pieces, each with what it refers to."""
    known = view.gazetteer
    for at, part in enumerate(_pattern(known).split(text)):
        if at % 2 and part in known.hexes:
            yield part, Reference("hex", (part,))
        elif at % 2 and part.lower() in known.units:
            yield part, Reference("units", tuple(known.units[part.lower()]))
        elif at % 2 and part[1:].isdecimal() and part[0] == "#" and int(part[1:]) <= view.last:
            yield part, Reference("step", (str(int(part[1:])),))
        elif part:
            yield part, None


def linked(tokens: list[Token], view: GameView, href: Callable[[Reference], str]) -> list[Token]:
    """An inline token's children, with a link round each reference that is not in one already."""
    result, depth = [], 0
    for token in tokens:
        depth += token.nesting if token.tag == "a" else 0
        if token.type != "text" or depth:
            result.append(token)
            continue
        for text, found in references(token.content, view):
            words = [Token("text", "", 0, content=text)]
            if found:
                data = {
                    "class": "ref",
                    "href": href(found),
                    f"data-{found.kind}": "\n".join(found.targets),
                }
                words = [Token("link_open", "a", 1, {**data}), *words, Token("link_close", "a", -1)]
            result += words
    return result


def render(
    text: str, view: GameView | None = None, href: Callable[[Reference], str] = lambda _: "#"
) -> Markup:
    """HTML typed into the text stays text, and no picture is fetched from anywhere."""
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = "h4"  # A comment's heading ranks below any of its page's.
        if view and token.children:
            token.children = linked(token.children, view, href)
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return Markup(nh3.clean(html, attributes=_ATTRIBUTES, url_schemes={"http", "https"}))


def plain(text: str, view: GameView) -> Markup:
    """Text that is not Markdown, such as a log's own comment, with its references as links."""
    link = Markup('<a class="ref" href="#" data-{}="{}">{}</a>')
    return Markup("").join(
        link.format(found.kind, "\n".join(found.targets), part) if found else part
        for part, found in references(text, view)
    )
