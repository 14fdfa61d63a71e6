"""A document as Markdown. It is written afresh, so that text stays text in any other reader."""

import re
from collections.abc import Iterable
from itertools import groupby

from hexreplay.publishing.articles import parts
from hexreplay.publishing.articles.flattening import FlatDocument, FlatPicture
from hexreplay.publishing.articles.parts import BREAK, Prose, Span, Text

_SPECIAL = re.compile(r"[\\`*_\[\]~|]")
_OPENS_A_BLOCK = re.compile(r"^(\s*\d*)([#+=.)-])", re.M)


def escape_markdown(text: str) -> str:
    """Escape text for Markdown. Tags get entities, since some readers know no backslash there."""
    text = re.sub(r"&(?=#?\w+;)", "&amp;", text).replace("<", "&lt;").replace(">", "&gt;")
    return _SPECIAL.sub(r"\\\g<0>", text)


def _fence(text: str, shortest: int) -> str:
    return "`" * max(shortest, 1 + max(map(len, re.findall("`+", text)), default=0))


def _styled(span: Span) -> str:
    if span == BREAK:
        return "  \n"
    if not (core := span.text.strip()):
        return span.text
    before, _, after = span.text.partition(core)
    if span.code:
        fence, pad = _fence(core, 1), " " * ("`" in core)
        core = f"{fence}{pad}{core}{pad}{fence}"
    else:
        core = escape_markdown(core)
    marks = "~~" * span.struck + "**" * span.bold + "*" * span.italic
    core = f"{marks}{core}{marks[::-1]}"
    if span.url:
        core = f"[{core}]({span.url.replace('(', '%28').replace(')', '%29')})"
    return f"{before}{core}{after}"


def write_inline(text: Text) -> str:
    runs = groupby(text, lambda s: s if s == BREAK else s._replace(text="", link=s.url))
    joined = (style._replace(text=parts.plain_text(tuple(run))) for style, run in runs)
    written = "".join(map(_styled, joined))
    return re.sub(r"!(?=\[)", r"\\!", written)  # Or the link that follows would be a picture.


def _unblocked(match: re.Match[str]) -> str:
    numbered = bool(match[1].strip())
    return f"{match[1]}\\{match[2]}" if numbered == (match[2] in ".)") else match[0]


def _indented(text: str, first: str, later: str) -> str:
    head, *rest = text.split("\n")
    return "\n".join((first + head, *(later + line if line else later.rstrip() for line in rest)))


def _table(table: parts.Table) -> str:
    def row(cells: Iterable[str]) -> str:
        return "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in cells) + " |"

    rule = row("--:" if n in table.right else "---" for n in range(len(table.head)))
    head, *rows = (row(map(write_inline, cells)) for cells in (table.head, *table.rows))
    return "\n".join((head, rule, *rows))


def _part(part: Prose | FlatPicture) -> str:
    match part:
        case FlatPicture():
            return f"![{escape_markdown(part.description)}](images/{part.name})"
        case parts.Paragraph():
            return _OPENS_A_BLOCK.sub(_unblocked, write_inline(part.text))
        case parts.Heading():
            words = write_inline(part.text).replace("  \n", " ").replace("#", "\\#")
            return f"{'#' * part.level} {words}"
        case parts.Quotation():
            return _indented(_joined(part.parts), "> ", "> ")
        case parts.ItemList():
            return "\n".join(
                _indented(_joined(item), mark, " " * len(mark)) for mark, item in part.marked("- ")
            )
        case parts.CodeBlock():
            return f"{_fence(part.text, 3)}\n{part.text}\n{_fence(part.text, 3)}"
        case parts.Table():
            return _table(part)
        case parts.HorizontalRule():
            return "***"


def _joined(run: Iterable[Prose | FlatPicture]) -> str:
    return "\n\n".join(map(_part, run))


def write_markdown(flat: FlatDocument) -> str:
    return _joined((parts.Heading(1, (Span(flat.title),)), flat.byline, *flat.parts)) + "\n"
