"""A game as people wrote it, line by line: what a text, a mail thread or a table is turned into."""

import re
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

LineRole: TypeAlias = Literal["own", "comment", "quotation", "aside", "dice"]
"""own: the author's words, which may be orders or prose. comment: prose, whatever it looks like.
quotation: repeats an earlier message. aside: a signature, a table's headings, or the like.
dice: from a dice server, and holds the rolls as ``roll 3``."""


class LogLine(Struct, frozen=True, omit_defaults=True):
    """One line of a log as it was written, with its role. Its fields are stored."""

    line: int
    """Its number in the file, or its row in the table. In mail, it counts within the message."""
    text: str
    role: LineRole = "own"
    shown: str = ""
    """The line as it stands in the source, where ``text`` is a rewriting of it."""
    problem: str = ""
    """Why the importer could not make an order of this line. Editing the line clears it."""
    was: str | None = None
    """The text as it came, if it has been edited since."""


class LogSection(Struct, frozen=True, omit_defaults=True):
    """One message, or one whole file. No part of it may hold an e-mail address."""

    file: str
    lines: tuple[LogLine, ...]
    message: str = ""
    """Names a message among those of its thread, the same way at every import."""
    author: str = ""
    date: str = ""
    """ISO 8601, in UTC."""
    subject: str = ""
    sheet: str = ""
    """Names one sheet of a workbook that has several."""
    addressee: str = ""
    """Whom a game's first message was written to, if to one person."""
    answers: tuple[str, ...] = ()
    """The messages that a game's first message answers, which may be stored already."""


LogText: TypeAlias = tuple[LogSection, ...]
"""The sections of one game, in order."""


def section_of(text: str, file: str) -> LogSection:
    """A whole text file, in which every line is its author's own."""
    lines = re.split(r"\r\n?|\n", text)
    return LogSection(file, tuple(LogLine(number, line) for number, line in enumerate(lines, 1)))


def first_rows(log_text: LogText, rows: int) -> LogText:
    """The first so many lines, counted through all the sections."""
    kept = []
    for section in log_text:
        if rows > 0:
            kept.append(replace(section, lines=section.lines[:rows]))
        rows -= len(section.lines)
    return tuple(kept)
