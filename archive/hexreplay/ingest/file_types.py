"""Tells what a file is from its contents."""

import re
import zipfile
from enum import Enum, auto
from typing import BinaryIO

from hexreplay.ingest import table_headings
from hexreplay.store.bundle_format import MANIFEST
from hexreplay.text import decode
from hexreplay.vassal import build_file as builds
from hexreplay.vassal import container
from hexreplay_engine.problems import UnreadableError

_HEAD = 64 * 1024
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_TITLE = re.compile(r"(?:^|[\r\n])[ \t>]*title[ \t]*:", re.IGNORECASE)
_DOCUMENT_ENTRIES = {"[Content_Types].xml", "mimetype"}
"""A word processor's or spreadsheet's file is a zip too."""
_CYBERBOARD_MARKS = (b"GBOX", b"GSCN", b"GAME", b"GMOV")
_CYBERBOARD_ENDINGS = (".gbx", ".gsn", ".gam", ".gmv")
_FOREIGN = (
    "This looks like a {} file, which hexreplay cannot read:"
    " type the moves as a text log, or give a VASSAL log of the game."
)
_MAIL_START = re.compile(r"(?:From \S[^\r\n]*[\r\n]+|\d{1,10} *\n)?(?=[!-9;-~]{1,80}:)")
"""A mailbox begins with a From line, and Apple Mail's files with their length."""
_MAIL_FIELD = re.compile(r"^([!-9;-~]{1,80}):[ \t]*(.*)", re.MULTILINE)
_ONLY_IN_MAIL = {"message-id", "received", "mime-version", "return-path", "delivered-to"}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
TNEF_MARK = b"\x78\x9f\x3e\x22"
_SAVE_TABLE = "This is {}, which hexreplay cannot read: save it as .xlsx or CSV."
_SAVE_MAIL = (
    "This is {}, which hexreplay cannot read: save the game's messages as .eml files, "
    "or export their folder as .mbox from a program such as Thunderbird."
)


class ForeignFileError(UnreadableError):
    """A spreadsheet or mail in a form that another program must convert."""


class FileType(Enum):
    """What a file is."""

    VASSAL_LOG = auto()
    MODULE = auto()
    EXTENSION = auto()
    BUNDLE = auto()
    PLAIN_ZIP = auto()
    MAIL = auto()
    TABLE = auto()
    TITLED_TEXT = auto()
    OTHER = auto()


def recognise(name: str, content: BinaryIO) -> FileType:
    """Return what a file is. Refuse a damaged zip, and the files of other wargame programs."""
    content.seek(0)
    head = content.read(_HEAD)
    if head.startswith(container.ZIP_MARKS):
        with container.open_zip(content) as archive:
            return _of_zip(archive)
    if is_outlook_message(name, head):
        return FileType.MAIL
    _refuse_office_file(name, head)
    text = as_text(head)
    binary = len(_CONTROL.findall(text)) > len(text) // 50
    marked = head.startswith(_CYBERBOARD_MARKS) and _CONTROL.search(head[4:16].decode("latin-1"))
    if marked or (binary and name.lower().endswith(_CYBERBOARD_ENDINGS)):
        raise UnreadableError(_FOREIGN.format("CyberBoard"))
    root = builds.root_kind(text)
    if root in ("game", "game-box"):
        raise UnreadableError(_FOREIGN.format("ZunTzu"))
    if root in builds.MODULE_ROOTS:
        return FileType.MODULE
    if root == builds.EXTENSION_ROOT:
        return FileType.EXTENSION
    if _is_mail(text):
        return FileType.MAIL
    if binary or head.startswith(b"%PDF"):
        return FileType.OTHER
    if table_headings.separator_of(text, name.lower().endswith((".csv", ".tsv"))):
        return FileType.TABLE
    return FileType.TITLED_TEXT if _TITLE.search(text) else FileType.OTHER


def _is_mail(text: str) -> bool:
    """A typed log's header has the same shape as a message's, but other fields."""
    text = re.sub(r"\r\n?", "\n", text.lstrip())
    if not (start := _MAIL_START.match(text)):
        return False
    block = text[start.end() :].partition("\n\n")[0]
    fields = {name.lower(): value for name, value in _MAIL_FIELD.findall(block)}
    if fields.keys() & _ONLY_IN_MAIL:
        return True
    if "from" not in fields or fields.keys() & {"title", "scenario"}:
        return False
    return start[0].startswith("From ") or bool(fields.keys() & {"subject", "to", "date"})


def is_outlook_message(name: str, head: bytes) -> bool:
    """Return whether a file is an Outlook ``.msg`` or a ``winmail.dat``."""
    named = name.lower().endswith(".msg") or "__substg1.0_".encode("utf-16-le") in head
    return head.startswith(TNEF_MARK) or (head.startswith(_COMPOUND_FILE) and named)


def _refuse_office_file(name: str, head: bytes) -> None:
    if head.startswith(b"!BDN"):
        raise ForeignFileError(_SAVE_MAIL.format("an Outlook data file"))
    if not head.startswith(_COMPOUND_FILE):
        return

    def holds(stream: str) -> bool:
        return stream.encode("utf-16-le") in head

    if holds("EncryptedPackage") or name.lower().endswith(".xlsx"):
        raise ForeignFileError("This file has a password, or is an old .xls: save it as CSV.")
    if holds("Workbook") or name.lower().endswith(".xls"):
        raise ForeignFileError(_SAVE_TABLE.format("an old Excel workbook"))


def _of_zip(archive: zipfile.ZipFile) -> FileType:
    names = set(archive.namelist())
    if MANIFEST in names:
        return FileType.BUNDLE
    if "savedGame" in names:
        return FileType.VASSAL_LOG
    if build_file := container.build_file_name(archive):
        # Old extensions have no extensiondata.
        with container.reporting_damage(), archive.open(build_file) as file:
            root = builds.root_kind(as_text(file.read(_HEAD)))
        extends = "extensiondata" in names or root == builds.EXTENSION_ROOT
        return FileType.EXTENSION if extends else FileType.MODULE
    if "game-box.xml" in names:
        raise UnreadableError(_FOREIGN.format("ZunTzu"))
    if "xl/workbook.xml" in names:
        return FileType.TABLE
    if names & {"xl/workbook.bin", "Index/Document.iwa"}:
        raise ForeignFileError(_SAVE_TABLE.format("a binary Excel or Numbers workbook"))
    if "mimetype" in names:
        with container.reporting_damage(), archive.open("mimetype") as file:
            if b"opendocument.spreadsheet" in file.read(100):
                raise ForeignFileError(_SAVE_TABLE.format("an OpenDocument spreadsheet"))
    return FileType.OTHER if names & _DOCUMENT_ENTRIES else FileType.PLAIN_ZIP


def as_text(head: bytes) -> str:
    """Return the beginning of a file as text, or byte for byte if it is not text."""
    if len(head) == _HEAD and (end := head.rfind(b"\n")) > 0:
        head = head[: end + end % 2]  # It may have been cut in the middle of a letter.
    return decode(head)[0].removeprefix("\ufeff") or head.decode("latin-1")
