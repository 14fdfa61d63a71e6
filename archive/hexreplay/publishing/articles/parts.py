"""What a document is made of, whatever form it is then written in."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from hexreplay.publishing.articles.blocks import Block
from hexreplay.render.surfaces import Spot


class GameLink(NamedTuple):
    """A place in a game that some words point to."""

    game: str
    at: str
    hex: str = ""
    unit: str = ""
    spot: Spot | None = None
    """Where that is on the map."""


class Span(NamedTuple):
    """A run of text in one style. A line break is a span of its own."""

    text: str
    bold: bool = False
    italic: bool = False
    struck: bool = False
    code: bool = False
    link: str | GameLink = ""

    @property
    def url(self) -> str:
        """Its link, if that is to the web. One into this archive would lead nowhere from a file."""
        return web_url(self.link)


def web_url(link: str | GameLink) -> str:
    return link if isinstance(link, str) and link.lower().startswith("http") else ""


Text: TypeAlias = tuple[Span, ...]
BREAK = Span("\n")


def plain_text(text: Text) -> str:
    return "".join(span.text for span in text)


class Paragraph(Struct, frozen=True):
    text: Text


class Heading(Struct, frozen=True):
    level: int
    """From 2 to 4: the title has level 1."""
    text: Text


class Quotation(Struct, frozen=True):
    parts: tuple["Prose", ...]


class ItemList(Struct, frozen=True):
    items: tuple[tuple["Prose", ...], ...]
    start: int | None = None
    """None for bullets."""

    def marked(self, bullet: str) -> Iterator[tuple[str, tuple["Prose", ...]]]:
        """Yield each item after its number, or else a bullet."""
        for at, item in enumerate(self.items):
            yield bullet if self.start is None else f"{self.start + at}. ", item


class CodeBlock(Struct, frozen=True):
    text: str


class HorizontalRule(Struct, frozen=True):
    pass


class Table(Struct, frozen=True):
    head: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]
    right: tuple[int, ...] = ()
    """The columns that are set flush right."""


Prose: TypeAlias = Paragraph | Heading | Quotation | ItemList | CodeBlock | HorizontalRule | Table


class BlockFault(Struct, frozen=True):
    """The message that stands where a block cannot be read or drawn."""

    line: int
    message: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.message}"


class Passage(NamedTuple):
    """A part with the first and last lines that it was typed on, counted from 1."""

    line: int
    end: int
    part: Prose | Block | BlockFault
