"""Reads mail that was copied from a mail program's window, and so has lost its structure."""

import re
from itertools import pairwise

from msgspec.structs import replace

from hexreplay.ingest.mail import line_patterns
from hexreplay.ingest.mail.layout import lay_out
from hexreplay.ingest.mail.messages import read_date
from hexreplay_engine.notation.log_text import LogSection

_HEADERS = re.compile(
    rb"(?im)^From:.*\n(?:[\w-]{2,12}:.*\n){0,3}?(?:Sent|Date):(.{1,80})$",
)
_INTRODUCTION = re.compile(r"(?im)^[> ]*(?:from|fra|von|de|van) ?:|wrote:|\[address removed\]")


def is_pasted(head: bytes) -> bool:
    """Return whether a message lacks the headers that only a mail program sees."""
    block = re.split(rb"\n\r?\n", head.lstrip())[0]
    return not re.search(rb"(?im)^(?:message-id|received|mime-version|content-type):", block)


def message_starts(data: bytes, first: int) -> list[int]:
    """Return where each pasted message begins.

    Headers whose dates only go back are one reply and its quotations. A message that is there twice
    begins where it follows an earlier one, and is quoted elsewhere.
    """
    dates = ((each.start(), each[1].decode(errors="replace")) for each in _HEADERS.finditer(data))
    blocks = [(at, sent) for at, text in dates if (sent := read_date(text))]
    later = {sent: at for (_, before), (at, sent) in pairwise(blocks) if sent > before}
    if not later:
        return [first]
    starts = {sent: at for at, sent in reversed(blocks)} | later
    return sorted({first, *(at for at in starts.values() if at != blocks[0][0])})


def is_reply(section: LogSection) -> bool:
    """Return whether a text is a reply that quotes orders, under a line that says whose."""
    texts = [line.text for line in section.lines]
    if not any(_INTRODUCTION.search(text[: line_patterns.LONGEST]) for text in texts):
        return False
    lines = lay_out(texts)
    titled = any(line_patterns.field(line.text)[0] == "title" for line in lines if not line.level)
    quotes = any(line.level and line_patterns.is_plain_order(line.text) for line in lines)
    return quotes and not titled and any(line.introduces is not None for line in lines)


def as_message(section: LogSection) -> bytes:
    """Return a pasted reply as a message, with the subject that it quotes."""
    text = "\n".join(line.text for line in section.lines)
    subject = re.search(r"(?im)^[> ]*\*?subject:\*?(.*)", text)
    headers = f"Subject: {subject[1] if subject else ''}\nContent-Type: text/plain; charset=utf-8"
    return f"{headers}\n\n{text}".encode()


def without_quotations(section: LogSection) -> LogSection:
    """Return a pasted reply in which only its sender's own words will be read."""
    laid = lay_out([line.text for line in section.lines])
    lines = (
        replace(line, role="quotation" if each.level else "aside" if each.trimming else "own")
        for line, each in zip(section.lines, laid, strict=True)
    )
    return replace(section, lines=tuple(lines))
