"""Reads a text file, and removes e-mail addresses from whatever is stored, logged or shown."""

import re
import unicodedata
from itertools import islice
from typing import BinaryIO

from charset_normalizer import from_bytes

from hexreplay_engine import limits
from hexreplay_engine.problems import UnreadableError

# The look-ahead spares picture names such as tank@2x.png. Links spell the sign as %40.
_ADDRESS = re.compile(
    r"(?<![\w.+%-])[\w.+%-]{1,200}(?:@|%40(?=[^\W\d]))(?![\w.-]{0,200}\.(?:png|gif|jpe?g|svg)\b)"
    r"(?:(?:[\w-]{1,100}\.){1,10}[^\W\d_][\w-]{1,100}|\d{1,3}(?:\.\d{1,3}){3})",
    re.IGNORECASE,
)


def without_addresses(text: str) -> str:
    """Return a text with a placeholder for each e-mail address. ``armor@25.15`` is none."""
    return _ADDRESS.sub("[address removed]", text) if "@" in text or "%40" in text else text


# A telephone takes a path for a number to ring, and a mailer then writes the link out.
_TELEPHONE_LINK = re.compile(r" ?[<(\[]tel:[^\s<>()\[\]]{1,200}[>)\]]")
TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_NARROW = ["utf_8", "cp1252"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_NOT_UNICODE = (
    "This file is not Unicode, and was read as Windows-1252 (Western European). "
    "If any letters look wrong, save it as UTF-8 and import it again."
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_NOT_TEXT = "This is neither a text file nor a VASSAL log, or else it has been cut short."


def decode(data: bytes) -> tuple[str, bool]:
    """Return bytes as text, or nothing if they are not text, and whether they are Unicode."""
    # Almost any short text is valid UTF-16, but a log that really is has zero bytes.
    encodings = _NARROW + _WIDE if b"\0" in data else _NARROW
    best = from_bytes(data, cp_isolation=encodings, threshold=1.0).best()
    return (str(best), best.encoding != "cp1252" or data.isascii()) if best else ("", False)


def cleaned(text: str) -> str:
    """Return a text as it is stored: composed, with no address and no telephone link."""
    return without_addresses(_TELEPHONE_LINK.sub("", unicodedata.normalize("NFC", text)))


def read_text(content: BinaryIO, notes: list[str] | None = None) -> str:
    """Return a file's text. What the user should know of how it was read joins ``notes``."""
    data = content.read(limits.TEXT_FILE.most + 1)
    limits.TEXT_FILE.check(len(data))
    text, is_unicode = decode(data)
    if data and not (text or is_unicode):
        raise UnreadableError(_NOT_TEXT)
    # Old editors end a file with Ctrl-Z.
    text = TERMINAL_COLOUR.sub("", text).removeprefix("\ufeff").rstrip().removesuffix("\x1a")
    if not text.strip():
        raise UnreadableError("The file is empty.")
    strays = list(islice(_CONTROL.finditer(text), len(text) // 50 + 1))
    if len(strays) > len(text) // 50 or text.startswith("%PDF"):
        raise UnreadableError(_NOT_TEXT)
    if strays:
        line = len((text[: strays[0].start()] + ".").splitlines())
        raise UnreadableError(f"Line {line} holds an invisible control character: retype it.")
    if text.startswith("{\\rtf"):
        raise UnreadableError("This is a rich text file: save it as plain text and try again.")
    if not is_unicode and notes is not None:
        notes.append(_NOT_UNICODE)
    return cleaned(text)


def stored_file_name(path: str) -> str:
    """Return a file's name as it is stored: with no folders, and no e-mail address."""
    name = path.replace("\\", "/").rpartition("/")[2]
    return without_addresses(name.encode(errors="replace").decode())
