"""Tells from its layout alone which lines of a message are quoted, and which are trimmings."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from math import inf

from hexreplay.ingest.mail import line_patterns
from hexreplay.ingest.mail.messages import display_name
from hexreplay_engine.notation.lines import squashed

_WROTE = re.compile(
    r"(?i)(?:\b(?:wrote|writes|a écrit|ha scritto|escribió|escreveu|napisał\S*)"
    r"|\b(?:schrieb|schreef|skrev)\b.{0,120}) ?:(?: ?-+)?$"
)
_DATED = re.compile(r"(?i)(?:-+ )?(?:on|am|le|il|el|em|op|den) .{0,40}\d")
_DATE = re.compile(r"^.*\d(?:\s?[AaPp]\.?[Mm]\b\.?)?(?: [A-Z]{3,4}\b)?[,\s]*")
_DIVIDER = re.compile(
    r"(?i)-{2,40} ?(?:original|forwarded|ursprüngliche|weitergeleitete|message d'origine"
    r"|message transféré|mensaje|messaggio|oorspronkelijk)[^-]{0,30}-{2,40}$"
    r"|begin forwarded message:$"
)
_FROM = re.compile(r"(?i)\*?(?:from|von|de|da|van|från) ?:\*? *(.*)")
_HEADER = re.compile(
    r"(?i)\*?(?:sent|date|to|cc|subject|reply-to|importance|gesendet|datum|an|betreff|envoyé|à"
    r"|objet|enviado(?: el)?|para|asunto|inviato|a|oggetto|verzonden|aan|onderwerp) ?:"
)
_FIELD = re.compile(r"\*?[^\W\d][\w -]{0,20}[:：]")
_MOMENT = re.compile(r"\d[:.]\d\d\b|\b20\d\d")
_ADDRESS = "[address removed]"
_RULE = re.compile(r"[-_=*~]{4,}$")
_SIGNATURE = re.compile(
    r"(?i)--$|_{10,}$|sent (?:from|with|via) (?:my|mail|outlook|yahoo|proton)|get outlook for "
    r"|this e-?mail (?:and any|is confidential|has been (?:checked|scanned))"
)
_SIGN_OFF = re.compile(
    r"(?i)(?:cheers|(?:best |kind |warm )?regards|best(?: wishes)?|all the best|thanks|sincerely"
    r"|yours|take care|tschüss|(?:viele )?grüße|cordialement|saludos)(?:[,.!]? ?|, \w+(?: \w+)?)$"
)
_GREETING = re.compile(r"(?i)(?:hi|hello|hey|dear|hallo|salut)(?: [^\W\d]+\.?){0,3} ?[,:!]?$")
_POSTSCRIPT = re.compile(r"(?i)p\.? ?p?\.?s\b")
LONGEST_SIGN_OFF = 4
SHALLOW = 2
"""The depth of quotation beyond which a reply mostly repeats what has been read already."""


@dataclass(slots=True)
class MailLine:
    """One line of a message, with what its layout shows."""

    number: int
    shown: str
    text: str
    """Without its marks of quotation."""
    marks: int
    level: int = 0
    """How many replies back it was written: 0 for the sender's own."""
    trimming: bool = False
    """A greeting, a signature, or what a mailer puts above a quotation."""
    introduces: str | None = None
    """For a line above a quotation: whom it names as the author, if anyone."""
    coloured: bool = False


def lay_out(
    body: Sequence[str], coloured: Container[str] = (), deepest: float = inf
) -> list[MailLine]:
    """Return a message's lines, each with its depth of quotation, and its trimmings marked.

    Of lines deeper than ``deepest``, nothing is found but that they are.
    """
    lines = []
    for number, shown in enumerate(body, 1):
        prefix = shown.removesuffix(shown.lstrip("> \t"))
        if "    " in prefix:  # A mark that is far indented quotes nothing.
            prefix = prefix.partition("    ")[0]
        lines.append(MailLine(number, shown, shown[len(prefix) :].strip(), prefix.count(">")))
        lines[-1].coloured = bool(coloured and lines[-1].marks) and squashed(shown) in coloured
    # Outlook marks nothing: all that follows its block of headers is one reply further back.
    blocks: list[int] = []
    by_level = defaultdict(list)
    for at, line in enumerate(lines):
        while blocks and blocks[-1] > line.marks and line.text:
            blocks.pop()
        line.level = line.marks + len(blocks)
        if line.level <= deepest:
            by_level[line.level].append(line)
            if not line.trimming and line.text and _opens_unmarked(lines, at):
                blocks.append(line.marks)
    for own in by_level.values():
        _mark_trimmings(own)
    return lines


def words_of(lines: Iterable[MailLine]) -> str:
    """Return some lines' letters and digits, which quoting does not change."""
    return "".join([squashed(line.text) for line in lines])


def _opens_unmarked(lines: list[MailLine], at: int) -> bool:
    """Marks whatever introduces a quotation here, and says whether that has no marks of its own."""
    line = lines[at]
    text = line.text[: line_patterns.LONGEST]
    after = [each for each in lines[at + 1 : at + 14] if each.text]
    before = [each.marks for each in lines[max(at - 4, 0) : at] if each.text]
    # Apple Mail puts the introduction inside the marks.
    inside = line.marks > (before[-1] if before else 0)
    if _DIVIDER.match(text):
        line.trimming, line.introduces = True, _headers(after) or ""
        return bool(after) and after[0].marks <= line.marks and not inside
    name = _headers([line, *after]) if _FROM.match(text) else None
    if name is None and _ADDRESS in text:
        name = _foreign_headers([line, *after])
    if name is not None:
        line.introduces = name
        return not inside
    wrapped = after and _DATED.match(text) and not _WROTE.search(text) and len(after[0].text) < 80
    if wrapped and after[0].number == line.number + 1 and _WROTE.search(after[0].text):
        after[0].trimming = True
        text = f"{text} {after.pop(0).text}"
    marked = bool(after) and after[0].marks > line.marks
    # In any language, such a line has the author's address and the time, and leads on.
    stamped = _ADDRESS in text and _MOMENT.search(text) and text.endswith((":", "：", "--"))
    wrote = _WROTE.search(text) and (marked or _DATED.match(text) or _ADDRESS in text)
    if not (wrote or stamped):
        return False
    line.trimming, line.introduces = True, _name_in(text)
    return not (marked or inside)


def _headers(lines: list[MailLine]) -> str | None:
    """Marks a block of quoted headers, and returns the name in it. None if there is no block."""
    block: list[MailLine] = []
    for line in lines:
        wrapped = block and "[address" in line.text and line.number == block[-1].number + 1
        if not (_FROM.match(line.text) or _HEADER.match(line.text) or wrapped):
            break
        block.append(line)
    senders = [found[1] for line in block if (found := _FROM.match(line.text))]
    if len(block) < 2 or not senders or any(map(line_patterns.weight, senders)):
        return None
    for line in block:
        line.trimming = True
    return display_name(senders[0])


def _foreign_headers(lines: list[MailLine]) -> str | None:
    """Mark a block of quoted headers in any language, and return its sender's name, or None."""
    block = list(takewhile(lambda line: _FIELD.match(line.text), lines[:6]))
    block = [line for at, line in enumerate(block) if line.number == block[0].number + at]
    if len(block) < 3 or not any(_MOMENT.search(line.text) for line in block[1:]):
        return None
    if any(line_patterns.field(line.text)[0] for line in block):
        return None
    for line in block:
        line.trimming = True
    return display_name(_FIELD.sub("", block[0].text, count=1))


def _name_in(attribution: str) -> str:
    """The name comes after the date, which ends in a number or in AM or PM."""
    text = re.sub(r"(?i)\b(?:schrieb|schreef|skrev)\b", "", attribution)
    text = _WROTE.sub("", text).partition("[address removed]")[0]
    return display_name(_DATE.sub("", text).rstrip(" :(<"))


def _mark_trimmings(lines: list[MailLine]) -> None:
    """An order ends a signature, so that none is lost for coming after one."""
    room, first = 0, True
    for line in lines:
        text = line.text[: line_patterns.LONGEST]
        if line.trimming or not text:
            room = 0 if line.trimming else room
            continue
        if _SIGNATURE.match(text):
            line.trimming, room = True, len(lines)
        elif _SIGN_OFF.match(text):
            line.trimming, room = True, max(room, LONGEST_SIGN_OFF)
        elif (
            _RULE.match(text)
            or (first and _GREETING.match(text))
            or (room and line_patterns.is_contact(text))
            or line_patterns.is_telephone(text)
        ):
            line.trimming = True
        elif room:
            prose = room <= LONGEST_SIGN_OFF and len(text.split()) > (2 if text[-1] in ".!?" else 7)
            line.trimming = not (prose or line_patterns.is_order(text) or _POSTSCRIPT.match(text))
            room = room - 1 if line.trimming else 0
        first = False
