"""Takes a message apart: its headers, its text and its attachments."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message as Mime
from email.parser import BytesHeaderParser
from email.utils import getaddresses, parsedate_to_datetime
from typing import NamedTuple, cast

import webencodings

from hexreplay.ingest.file_types import TNEF_MARK
from hexreplay.ingest.mail import outlook
from hexreplay.ingest.mail.html_text import text_of
from hexreplay.text import TERMINAL_COLOUR, cleaned, decode
from hexreplay_engine import limits
from hexreplay_engine.notation.lines import squashed
from hexreplay_engine.problems import UnreadableError

_INVISIBLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
    r"\ud800-\udfff]"
)
_REACTION = re.compile(r"\A\s*\S{0,12}\s*[^\n]{1,80} reacted (?:to your message|via Gmail)")
_UNSENT = {
    "content-type": r"(?i)^multipart/report",
    "auto-submitted": r"(?i)^auto-replied",
    "from": r"(?i)\b(?:mailer-daemon|postmaster)@",
    "x-gmail-labels": r"(?:^|,) ?(?:Drafts?|Trash|Bin)(?:,|$)",
    "x-mozilla-status": r"^[0-9a-f]{3}[89a-f]$",
} | {"x-unsent": "^1$", "x-status": "D", "x-failed-recipients": ".", "x-autoreply": "."}
_NEVER_LOGS = ("image", "audio", "video", "font")
LONGEST_HEADER = 20_000
BEGINNING = 20_000
"""The bytes that are read of a text that is too long: enough to tell which game it is of."""


class Person(NamedTuple):
    """A sender or a recipient."""

    key: str
    """Stands for the address, which is not kept."""
    name: str


class _Text(NamedTuple):
    words: str
    size: int
    """In bytes, of the whole: ``words`` may be only the beginning."""
    spare: bool = False
    """It is from a ``winmail.dat``, and repeats the message's own text if there is any."""
    coloured: tuple[str, ...] = ()


class Attachment(NamedTuple):
    """A file that came with a message."""

    name: str
    data: bytes


@dataclass(eq=False)
class Message:
    """One message, taken apart. It holds no address, except perhaps inside an attachment."""

    key: str
    ancestors: tuple[str, ...]
    """The keys of the messages that it answers, the oldest first."""
    sender: Person
    recipients: tuple[Person, ...]
    mailer: str
    """The words in the sender's name and address, to know a dice server by. Never stored."""
    sent: datetime | None
    subject: str
    lines: tuple[str, ...]
    attachments: tuple[Attachment, ...]
    unsent: bool
    """A draft, a deleted copy, a bounce, a reaction or an automatic answer."""
    problem: str
    too_long: bool
    """Its text is past the limit, and ``lines`` is only the beginning."""
    coloured: frozenset[str]
    """The lines that are in colour, squashed. That is how many people answer inside a quotation."""


def key_of(text: str) -> str:
    """Return a short hash, to stand for an address or a message's id."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def parse(data: bytes) -> list[Message]:
    """Return the message, and then any that are attached to it."""
    try:
        mime = message_from_bytes(_needed(data))
        enclosed = [
            inner
            for part in mime.walk()
            if part.get_content_type() == "message/rfc822" and not _is_unsent(mime)
            for inner in _children(part)
        ]
        return [_message(each) for each in (mime, *enclosed)]
    # The standard parser notes most damage and goes on, but a few kinds make it raise.
    except (RecursionError, ValueError, LookupError, TypeError, HeaderParseError) as error:
        raise UnreadableError("It is damaged, and cannot be taken apart.") from error


def enough_for_text() -> int:
    """Return how many bytes hold the headers and, in any encoding, more text than is allowed."""
    return limits.MEGABYTE + 4 * limits.MESSAGE_TEXT.most


def _needed(data: bytes) -> bytes:
    """Cut a message that is only text where it is surely past the limit."""
    most = enough_for_text()
    if len(data) <= most:
        return data
    headers = BytesHeaderParser().parsebytes(data[: limits.MEGABYTE])
    return data[:most] if _is_text(headers) else data


def _is_text(part: Mime) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not part.get_filename()


def _decoded(data: bytes, charset: str | None) -> str:
    """Return text in its declared charset. ASCII and Latin-1 are often claimed for anything."""
    declared = webencodings.lookup(charset or "")
    if declared and declared.name != "windows-1252":
        return webencodings.decode(data, declared)[0]
    return data.decode() if data.isascii() else decode(data)[0] or data.decode(errors="replace")


def _clean(text: str) -> str:
    plain = text.isascii() and text.isprintable()
    if plain and "@" not in text and "%40" not in text and "tel:" not in text:
        return text
    words = text.lstrip("> ")
    return text.removesuffix(words) + cleaned(_INVISIBLE.sub("", words)).replace("\xa0", " ")


def _raw(mime: Mime, name: str) -> str:
    values = (str(value) for key, value in mime.raw_items() if key.lower() == name)
    data = ", ".join(values)[:LONGEST_HEADER].encode("utf-8", "surrogateescape")
    return " ".join(_decoded(data, None).split())


def _words(header: str) -> str:
    """With its encoded words decoded."""

    def decoded(found: re.Match[str]) -> str:
        with suppress(HeaderParseError, ValueError):
            parts = decode_header(found[0])
            return "".join(_decoded(p, code) if isinstance(p, bytes) else p for p, code in parts)
        return found[0]

    word = r"=\?[^?\s]+\?[bqBQ]\?[^?]*\?="
    return " ".join(re.sub(rf"{word}(?: ?{word})*", decoded, header).split())


def display_name(name: str) -> str:
    """Return a person's name as it is shown; nothing if it is only an address."""
    name = re.sub(r"\S*@\S*|\[address removed\]|\bmailto:|[<>\[\]]", "", name[:300])
    name = _clean(re.sub(r" via .*|\(\s*\)", "", name)).strip(" '\",:")
    surname, comma, given = name.partition(", ")
    turned = comma and " " not in surname and not re.fullmatch(r"(?i)[js]r\.?|[IV]+|.*,.*", given)
    return (f"{given} {surname}" if turned else name)[:80]


def _people(header: str) -> list[Person]:
    # The archives of mailing lists spell the sign out.
    header = header if "@" in header else re.sub(r"^(\S+) at (\S+\.\S+)", r"\1@\2", header)
    if "@" not in header:
        name = display_name(_words(header))
        return [Person(key_of(name.casefold()), name)] if name and ":" not in header else []
    if header.count("@") == 1 and (one := re.fullmatch(r"([^<>]*)<([^<>]*@[^<>]*)>", header)):
        pairs = [(one[1], one[2])]  # Even with a comma in the name, and no quotes round it.
    else:
        pairs = getaddresses([header.replace(";", ",")])
    return [Person(key_of(at.casefold()), display_name(_words(name))) for name, at in pairs if at]


def read_date(text: str) -> datetime | None:
    """Return the moment that a header gives, also as a mail program displays it."""
    text = re.sub(
        r"(?i)(?:at )?\b(\d\d?)(:\d\d(?::\d\d)?)\s?([ap])m\b",
        lambda time: f"{int(time[1]) % 12 + 12 * (time[3] in 'pP')}{time[2]}",
        text,
    ).replace(" at ", " ")
    for read in (parsedate_to_datetime, datetime.fromisoformat):
        with suppress(ValueError, OverflowError, IndexError):
            moment = read(text.strip())
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _sent(mime: Mime) -> datetime | None:
    received = str(mime.get("received", "")).rpartition(";")[2]
    delivered = " ".join((mime.get_unixfrom() or "").split()[2:])
    dates = (_raw(mime, "date"), _raw(mime, "sent"), received, delivered)
    return next(filter(None, map(read_date, dates)), None)


def _is_unsent(mime: Mime) -> bool:
    marked = (re.search(sign, _raw(mime, name)) for name, sign in _UNSENT.items() if name in mime)
    return any(marked) or any("email-reaction" in part.get_content_type() for part in mime.walk())


def _children(part: Mime) -> list[Mime]:
    return [each for each in part.get_payload() if isinstance(each, Mime)]


def _data(part: Mime) -> bytes:
    return cast(bytes, part.get_payload(decode=True) or b"")


def _unflowed(text: str, delete_space: bool) -> str:
    """A line that ends in a space goes on, at the same depth of quotation, in the next."""
    lines: list[list[str]] = []
    going_on = None
    for line in text.split("\n"):
        words = line.lstrip(">")
        marks, words = line[: len(line) - len(words)], words.removeprefix(" ")
        if marks != going_on or words == "-- ":
            lines.append([f"{marks} " if marks else ""])
        going_on = marks if words.endswith(" ") and words != "-- " else None
        lines[-1].append(words[:-1] if delete_space and going_on is not None else words)
    return "\n".join(map("".join, lines))


def _text(part: Mime) -> _Text:
    size = len(data := _data(part))
    data = data[:BEGINNING] if size > limits.MESSAGE_TEXT.most else data
    text = _decoded(data, part.get_content_charset()).replace("\u2028", "\n")
    text = re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text
    if part.get_content_subtype() == "html":
        text, coloured = text_of(text)
        return _Text(text, size, coloured=tuple(coloured))
    if str(part.get_param("format", "")).lower() == "flowed":
        text = _unflowed(text, str(part.get_param("delsp", "")).lower() == "yes")
    return _Text(TERMINAL_COLOUR.sub("", text), size)


def _joined(contents: Iterable[object], between: str) -> _Text:
    texts = [each for each in contents if isinstance(each, _Text)]
    if any(each.words.strip() and not each.spare for each in texts):
        texts = [each for each in texts if not each.spare]
    words, size = between.join(each.words for each in texts), sum(each.size for each in texts)
    return _Text(words, size, coloured=tuple(line for each in texts for line in each.coloured))


def _contents(part: Mime) -> Iterator[_Text | Attachment | UnreadableError]:
    kind, name = part.get_content_maintype(), part.get_filename()
    if part.get_content_type() == "multipart/alternative" and part.is_multipart():
        # The plain version is the first, unless it only says to look at the other.
        versions = [list(_contents(child)) for child in _children(part)]
        texts = [_joined(version, " ") for version in versions]
        best = max(texts, key=lambda t: (bool(re.search(r"\d", t.words)), bool(t.words.strip())))
        yield best._replace(coloured=_joined(texts, "").coloured)
        yield from (p for version in versions for p in version if not isinstance(p, _Text))
    elif kind == "multipart" and part.is_multipart():
        for child in _children(part):
            yield from _contents(child)
    elif kind == "multipart":
        yield UnreadableError("It is damaged: the parts that it announces cannot be found.")
    elif _is_text(part):
        yield _text(part)
    elif kind not in (*_NEVER_LOGS, "message"):
        if (data := _data(part)).startswith(TNEF_MARK):
            yield from _in_winmail(data)
        else:
            yield Attachment(_clean(_words(name or "attachment"))[:200], data)


def _in_winmail(data: bytes) -> Iterator[_Text | Attachment | UnreadableError]:
    try:
        for each in _contents(message_from_bytes(outlook.as_mime(data))):
            yield each._replace(spare=True) if isinstance(each, _Text) else each
    except UnreadableError:
        yield UnreadableError("Its winmail.dat is damaged.")


def _message(mime: Mime) -> Message:
    contents = list(_contents(mime))
    text, size, _, coloured = _joined(contents, "\n")
    if too_long := size > limits.MESSAGE_TEXT.most:
        text = text[:BEGINNING].rpartition("\n")[0]
    lines = tuple(_clean(line).rstrip() for line in text.rstrip().split("\n"))
    sender = next(iter(_people(_raw(mime, "from"))), Person("", ""))
    sent, subject = _sent(mime), _clean(_words(_raw(mime, "subject")))[:300]
    own = _raw(mime, "message-id").strip("<> ")
    key = key_of(own or f"{sender.key} {sent} {subject} {' '.join(' '.join(lines).split())}")
    earlier = re.findall(r"<([^<>]+)>", f"{_raw(mime, 'references')} {_raw(mime, 'in-reply-to')}")
    ancestors = reversed(dict.fromkeys(key_of(each.strip()) for each in reversed(earlier)))
    damage = next((str(each) for each in contents if isinstance(each, UnreadableError)), "")
    return Message(
        key=key,
        ancestors=tuple(each for each in ancestors if each != key),
        sender=sender,
        recipients=(*_people(_raw(mime, "to")), *_people(_raw(mime, "cc"))),
        mailer=" ".join(re.findall(r"[a-z]+", _words(_raw(mime, "from")).lower()))[:200],
        sent=sent,
        subject=subject,
        lines=lines,
        attachments=tuple(each for each in contents if isinstance(each, Attachment)),
        unsent=_is_unsent(mime) or bool(_REACTION.match(text[:200])),
        problem=f"This is past the limit of {limits.MESSAGE_TEXT.name}." if too_long else damage,
        too_long=too_long,
        coloured=frozenset(map(squashed, coloured)),
    )
