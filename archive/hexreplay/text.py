"""Reads a text file, and removes e-mail addresses from whatever is stored, logged or shown."""

import codecs
import re
import unicodedata
from itertools import islice
from typing import BinaryIO

from hexreplay_engine import limits
from hexreplay_engine.problems import UnreadableError

# The look-ahead spares picture names such as tank@2x.png. Links spell the sign as %40.
_ADDRESS = re.compile(
    r"(?<![\w.+%-])[\w.+%-]{1,200}(?:@|%40(?=[^\W\d]))(?![\w.-]{0,200}\.(?:png|gif|jpe?g|svg)\b)"
    r"[\w-]{1,100}(?:\.[\w-]{1,100}){1,10}",
    re.IGNORECASE,
)


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("[address removed]", text) if "@" in text or "%40" in text else text


_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_NOT_TEXT = "This is neither a text file nor a VASSAL log, so it cannot be read as a game."


def read_text(content: BinaryIO) -> str:
    data = content.read(limits.TEXT_FILE.most + 1)
    limits.TEXT_FILE.check(len(data))
    # Old editors end a file with Ctrl-Z.
    text = _decoded(data).removeprefix("\ufeff").rstrip().removesuffix("\x1a")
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
    return without_addresses(unicodedata.normalize("NFC", text))


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # UTF-16 with no mark shows itself by the empty half of each letter.
    start = data[:200]
    for offset, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if start[offset::2].count(0) > 0.4 * len(start) and not start[1 - offset :: 2].count(0):
            return encoding
    return "utf-8"


def _decoded(data: bytes) -> str:
    encoding = _encoding(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        cut = error.reason in ("truncated data", "unexpected end of data")
        # One last odd byte after plain ASCII is more likely an accented letter than half of one.
        if cut and (encoding != "utf-8" or not data[:-1].isascii()):
            raise UnreadableError("The file is cut short in the middle of a letter.") from error
        if encoding != "utf-8":
            raise UnreadableError(_NOT_TEXT) from error
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError as error:
        raise UnreadableError(_NOT_TEXT) from error


def stored_file_name(path: str) -> str:
    """Return a file's name as it is stored: with no folders, and no e-mail address."""
    name = path.replace("\\", "/").rpartition("/")[2]
    return without_addresses(name.encode(errors="replace").decode())
