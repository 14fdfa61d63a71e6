"""Tells what a file is from its contents."""

import codecs
import re
import zipfile
from enum import Enum, auto
from typing import BinaryIO

from hexreplay.importers.vassal import builds, container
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


class Kind(Enum):
    VASSAL_LOG = auto()
    MODULE = auto()
    EXTENSION = auto()
    PLAIN_ZIP = auto()
    TITLED_TEXT = auto()
    OTHER = auto()


def recognise(name: str, content: BinaryIO) -> Kind:
    """Refuses a damaged zip, and the files of other wargame programs."""
    content.seek(0)
    head = content.read(_HEAD)
    if head.startswith(container.ZIP_MARKS):
        with container.open_zip(content) as archive:
            return _of_zip(archive)
    text = _as_text(head)
    binary = len(_CONTROL.findall(text)) > len(text) // 50
    marked = head.startswith(_CYBERBOARD_MARKS) and _CONTROL.search(text[4:16])
    if marked or (binary and name.lower().endswith(_CYBERBOARD_ENDINGS)):
        raise UnreadableError(_FOREIGN.format("CyberBoard"))
    root = builds.root_kind(text)
    if root in ("game", "game-box"):
        raise UnreadableError(_FOREIGN.format("ZunTzu"))
    if root in builds.MODULE_ROOTS:
        return Kind.MODULE
    if root == builds.EXTENSION_ROOT:
        return Kind.EXTENSION
    titled = not binary and not head.startswith(b"%PDF") and _TITLE.search(text)
    return Kind.TITLED_TEXT if titled else Kind.OTHER


def _of_zip(archive: zipfile.ZipFile) -> Kind:
    names = set(archive.namelist())
    if "savedGame" in names:
        return Kind.VASSAL_LOG
    if build_file := container.build_file_name(archive):
        # Old extensions have no extensiondata.
        with container.undamaged(), archive.open(build_file) as file:
            root = builds.root_kind(_as_text(file.read(_HEAD)))
        extends = "extensiondata" in names or root == builds.EXTENSION_ROOT
        return Kind.EXTENSION if extends else Kind.MODULE
    if "game-box.xml" in names:
        raise UnreadableError(_FOREIGN.format("ZunTzu"))
    return Kind.OTHER if names & _DOCUMENT_ENTRIES else Kind.PLAIN_ZIP


def _as_text(head: bytes) -> str:
    """Good enough to find plain English words in, whatever the encoding."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return head.decode("utf-32", "replace")
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return head.decode("utf-16", "replace")
    for offset, encoding in ((1, "utf-16-le"), (0, "utf-16-be")):
        if not any(head[offset:16:2]) and all(head[1 - offset : 16 : 2]):
            return head.decode(encoding, "replace")
    return head.decode("utf-8-sig", "replace")
