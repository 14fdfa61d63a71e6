"""Opens VASSAL's zip files, and unmasks the text of a log."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from hexreplay_engine import limits
from hexreplay_engine.limits import Limit
from hexreplay_engine.problems import UnreadableError

BUILD_FILES = ("buildFile.xml", "buildFile")
_XZ = b"\xfd7zXZ\x00"
_DAMAGED = "The file is damaged or cut short: ask for it to be sent again."


@contextmanager
def undamaged() -> Iterator[None]:
    try:
        yield
    except UnreadableError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
        EOFError,
        OSError,
        RuntimeError,  # Encrypted, or compressed in some unknown way.
        ValueError,
    ) as error:
        raise UnreadableError(_DAMAGED) from error


def open_zip(source: BinaryIO | Path) -> zipfile.ZipFile:
    with undamaged():
        return zipfile.ZipFile(source)


def entry(archive: zipfile.ZipFile, name: str, limit: Limit) -> bytes:
    # zipfile never yields more than the size that an entry declares.
    limit.check(archive.getinfo(name).file_size)
    with undamaged():
        return archive.read(name)


def parse_xml(data: bytes, what: str) -> Element:
    try:
        return ElementTree.fromstring(data)
    except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
        raise UnreadableError(f"The {what} is not readable XML ({error}).") from error


def metadata(archive: zipfile.ZipFile, name: str) -> dict[str, str]:
    """The fields of ``savedata`` or ``moduledata``, which older files do not have."""
    if name not in archive.namelist():
        return {}
    root = parse_xml(entry(archive, name, limits.TEXT_FILE), f"entry “{name}”")
    return {child.tag: (child.text or "").strip() for child in root if "lang" not in child.attrib}


def _xor(data: bytes) -> bytes:
    return data[1:].translate(bytes(byte ^ data[0] for byte in range(256))) if data else b""


def commands_text(archive: zipfile.ZipFile) -> str:
    names = archive.namelist()
    if "savedGame" not in names:
        if any(name in names for name in BUILD_FILES):
            raise UnreadableError("This is a VASSAL module, not a log: give it as the module.")
        raise UnreadableError("This zip file is not a VASSAL log: unpack it and give the logs.")
    data = entry(archive, "savedGame", limits.VASSAL_LOG)
    with undamaged():
        if data.startswith(b"!VCSK"):
            data = _xor(bytes.fromhex(data[5:].decode("ascii")))
        elif data.startswith((b"VOBS", b"!VOBS")):
            data = _xor(data.partition(b"VOBS")[2])
        elif data.startswith(_XZ):
            unpacker = lzma.LZMADecompressor()
            data = unpacker.decompress(data, limits.VASSAL_LOG.most + 1)
            limits.VASSAL_LOG.check(len(data))
            if not unpacker.eof:
                raise EOFError
    if not data.startswith(b"begin_save"):
        raise UnreadableError("This VASSAL log is written in a form that hexreplay does not know.")
    if b"end_save" not in data:
        raise UnreadableError(_DAMAGED)
    return data.decode(errors="replace")
