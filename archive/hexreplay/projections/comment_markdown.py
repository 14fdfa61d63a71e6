"""Markdown made safe, with a game's hexes, units and steps turned into links."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.name_index import NameIndex
from hexreplay.projections.step_links import TARGET, comment_text_on
from hexreplay_engine.model.game import LineId

SHORTEST_NAME = 4
"""A shorter name, such as “A”, is more often a word than a unit."""

MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable("image")
_ATTRIBUTES = {
    "a": {"href", "title", "class", "data-hex", "data-units", "data-step", "data-at"},
    "ol": {"start"},
}


class Reference(NamedTuple):
    """A hex, a unit or a step that some words of a comment name."""

    kind: Literal["hex", "units", "step", "at"]
    """A ``step`` is a number along the line; ``at`` is the permanent id of a step."""
    targets: tuple[str, ...]
    """Several, where a name fits a unit of each side."""


_Href = Callable[[Reference], str] | None
"""Gives the address that a reference leads to."""


def _any_of(names: Iterable[str], depth: int = 3) -> str:
    """Return a pattern for the longest name that fits. For speed, it branches on first letters."""
    if not depth:
        return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    groups = groupby(sorted(names, reverse=True), lambda name: name[:1])
    return "|".join(
        first and f"{re.escape(first)}(?:{_any_of([name[1:] for name in rest], depth - 1)})"
        for first, rest in groups
    )


@lru_cache(maxsize=16)
def _pattern(known: NameIndex) -> re.Pattern[str]:
    units = (name for name in known.units if len(name) >= SHORTEST_NAME)
    choices = _any_of({*map(str.lower, known.hexes), *units}) or "(?!)"
    return re.compile(rf"(?<![\w#])(?<!\d[.,])(#{TARGET}|{choices})(?!\w|[.,]\d)", re.IGNORECASE)


def split_references(
    text: str, view: InterpretedLine, line: LineId | None = None
) -> Iterator[tuple[str, Reference | None]]:
    """Split text into pieces, each with what it refers to. Steps count along the line, if given."""
    known, last = view.names_index, view.game.lines[line].last_step if line else view.last
    for at, part in enumerate(_pattern(known).split(text)):
        step = part[1:] if at % 2 and part.startswith("#") else ""
        if at % 2 and part in known.hexes:
            yield part, Reference("hex", (part,))
        elif at % 2 and part.lower() in known.units:
            yield part, Reference("units", tuple(known.units[part.lower()]))
        elif step.isdecimal() and int(step) <= last:
            yield part, Reference("step", (str(int(step)),))
        elif step and (found := view.game.locate(step)):
            yield f"#{found[1]}", Reference("at", (step,))
        elif part:
            yield part, None


def _attributes(found: Reference, href: _Href) -> dict[str, str]:
    data = {f"data-{found.kind}": "\n".join(found.targets)}
    if found.kind != "at":
        return {"class": "ref", "href": href(found) if href else "#", **data}
    # A player cannot seek to it, so it leads somewhere only on a page that knows where.
    return {**({"href": href(found)} if href else {}), "title": "On another line of play", **data}


def _linked(
    tokens: list[Token], view: InterpretedLine, href: _Href, line: LineId | None
) -> list[Token]:
    """Return an inline token's children, with a link round each reference that is not in one."""
    result, depth = [], 0
    for token in tokens:
        depth += token.nesting if token.tag == "a" else 0
        if token.type != "text" or depth:
            result.append(token)
            continue
        for text, found in split_references(token.content, view, line):
            words = [Token("text", "", 0, content=text)]
            if found:
                opening = Token("link_open", "a", 1, {**_attributes(found, href)})
                words = [opening, *words, Token("link_close", "a", -1)]
            result += words
    return result


def render_markdown(
    text: str, view: InterpretedLine | None = None, href: _Href = None, line: LineId | None = None
) -> Markup:
    """Render Markdown. HTML typed into it stays text, and no picture is fetched from anywhere."""
    tokens = MARKDOWN.parse(text)
    for token in tokens:
        if token.type.startswith("heading"):
            token.tag = "h4"  # A comment's heading ranks below any of its page's.
        if view and token.children:
            token.children = _linked(token.children, view, href, line)
    html = MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})
    return Markup(nh3.clean(html, attributes=_ATTRIBUTES, url_schemes={"http", "https"}))


def render_plain(text: str, view: InterpretedLine) -> Markup:
    """Render text that is not Markdown, such as a log's comment, with references as links."""
    link = Markup('<a class="ref" href="#" data-{}="{}">{}</a>')
    return Markup().join(
        link.format(to.kind, "\n".join(to.targets), words) if to and to.kind != "at" else words
        for words, to in split_references(comment_text_on(view, text), view)
    )
