"""A document in the square-bracket markup of BoardGameGeek's forums."""

import re
from collections.abc import Iterable
from itertools import zip_longest
from textwrap import wrap

from hexreplay.publishing.articles import parts
from hexreplay.publishing.articles.flattening import FlatDocument, FlatPicture
from hexreplay.publishing.articles.parts import Prose, Span, Text, plain_text

HEADING_SIZES = {1: 18, 2: 14, 3: 12, 4: 11}
COLUMNS, NARROWEST = 80, 12
"""In characters: a whole table, and a column that has to be wrapped."""
INSTRUCTIONS = """\
To post this article on BoardGameGeek, or a forum with the same markup:

1. Upload the pictures in the images folder to your gallery there. Each gets a number.
2. In post.txt, replace each picture's name with its number: [ImageID=figure-1.png large]
   becomes, say, [ImageID=1234567 large].
3. Paste post.txt into the forum's editor, in its markup mode.

On a forum that takes [img] tags, put each picture's address between [img] and [/img] instead.
"""


def _inert(text: str) -> str:
    """Put an invisible joiner after a bracket, so that it is no tag. The markup has no escape."""
    return re.sub(r"\[(?=[\w/*!-])", "[\u2060", text)


def _spaced(text: str) -> str:
    """Put a space after each ``<``, or BoardGameGeek drops the rest of the post."""
    return re.sub(r"<(?! )", "< ", text)


def _styled(span: Span) -> str:
    text = _inert(span.text)
    for name, used in (("c", span.code), ("b", span.bold), ("i", span.italic), ("-", span.struck)):
        text = f"[{name}]{text}[/{name}]" if used else text
    if span.url:
        return f"[url={span.url.replace('[', '%5B').replace(']', '%5D')}]{text}[/url]"
    return text


def _inline(text: Text) -> str:
    return "".join(map(_styled, text))


def _wrapped(text: str, width: int) -> list[str]:
    return wrap(text, width, break_on_hyphens=False) or [""]


def _table(table: parts.Table) -> str:
    """Line up a table's columns in a monospaced font, since there is no tag for a table."""
    rows = [[_spaced(plain_text(cell)) for cell in row] for row in (table.head, *table.rows)]
    widths = [max(*map(len, column), 1) for column in zip(*rows, strict=True)]
    while sum(widths) + 2 * len(widths) > COLUMNS and max(widths) > NARROWEST:
        widths[widths.index(max(widths))] -= 1
    rows.insert(1, ["-" * width for width in widths])
    lines = (
        "  ".join(
            cell.rjust(widths[n]) if n in table.right else cell.ljust(widths[n])
            for n, cell in enumerate(line)
        ).rstrip()
        for row in rows
        for line in zip_longest(*map(_wrapped, row, widths), fillvalue="")
    )
    return "[c]" + _inert("\n".join(lines)) + "[/c]"


def _part(part: Prose | FlatPicture) -> str:
    match part:
        case FlatPicture():
            return f"[ImageID={part.name} large]"
        case parts.Paragraph():
            return _inline(part.text)
        case parts.Heading():
            return f"[size={HEADING_SIZES[part.level]}][b]{_inline(part.text)}[/b][/size]"
        case parts.Quotation():
            return f"[q]{_joined(part.parts)}[/q]"
        case parts.ItemList():
            items = (mark + _joined(item).replace("\n\n", "\n") for mark, item in part.marked("• "))
            return "\n".join(item.replace("\n", "\n    ") for item in items)
        case parts.CodeBlock():
            return f"[c]{_inert(part.text)}[/c]"
        case parts.Table():
            return _table(part)
        case parts.HorizontalRule():
            return "[hr]"


def _joined(run: Iterable[Prose | FlatPicture]) -> str:
    return "\n\n".join(map(_part, run))


def write_forum_post(flat: FlatDocument) -> str:
    title = parts.Heading(1, (Span(flat.title),))
    return _spaced(_joined((title, flat.byline, *flat.parts))) + "\n"
