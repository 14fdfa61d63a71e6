"""Opens and writes VASSAL's zip files, and unmasks and masks the text of a log."""

import io
import lzma
import os
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError, SubElement, TreeBuilder, tostring

from defusedxml import DefusedXmlException, ElementTree

from hexreplay.spool import open_lazily
from hexreplay_engine import limits
from hexreplay_engine.limits import Limit
from hexreplay_engine.problems import UnreadableError

BUILD_FILES = ("buildFile.xml", "buildFile")
ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
_XZ_MEMORY = 128 * limits.MEGABYTE
"""Twice what the strongest ordinary setting of XZ needs."""
_XZ = b"\xfd7zXZ\x00"
_DAMAGED = "The file is damaged or cut short: ask for it to be sent again."


@contextmanager
def reporting_damage() -> Iterator[None]:
    """Turn any error from reading a zip into one that says the file is damaged."""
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
        OverflowError,
        struct.error,
    ) as error:
        raise UnreadableError(_DAMAGED) from error


@contextmanager
def naming_extension(index: int) -> Iterator[None]:
    """Say in any error from the block which extension it is about."""
    try:
        yield
    except UnreadableError as error:
        raise UnreadableError(f"Extension {index + 1} cannot be used. {error}") from error


def _index_size(file: BinaryIO) -> int:
    """Read the index's size from a zip's last records, since zipfile loads it all on opening."""
    file.seek(max(file.seek(0, os.SEEK_END) - 66_000, 0))
    tail = file.read()
    end = tail.rfind(b"PK\x05\x06", 0, len(tail) - 18)
    if end >= 76 and tail.startswith(b"PK\x06\x07", end - 20):
        large = end - 76
        if tail.startswith(b"PK\x06\x06", large):
            return int.from_bytes(tail[large + 40 : large + 48], "little")
    return int.from_bytes(tail[end + 12 : end + 16], "little") if end >= 0 else 0


def open_zip(source: BinaryIO | Path) -> zipfile.ZipFile:
    """Open a zip, refusing a vast index, a password or an unusual compression."""
    with reporting_damage():
        # A lasting handle would keep Windows from replacing or deleting the file.
        file = open_lazily(source) if isinstance(source, Path) else source
        limits.ZIP_INDEX.check(_index_size(file))
        archive = zipfile.ZipFile(file)
    for info in archive.infolist():
        if info.flag_bits & 1:
            raise UnreadableError("The zip file has a password: unpack it and give its files.")
        # zipfile unpacks the other methods with no bound on memory, and VASSAL uses none of them.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise UnreadableError(
                "The zip file is compressed in an unusual way: unpack it and give its files."
            )
    return archive


def read_entry(archive: zipfile.ZipFile, name: str, limit: Limit) -> bytes:
    """Read a zip's entry, within a limit on its size."""
    size = archive.getinfo(name).file_size
    limit.check(size)
    # Asked for everything, zipfile would unpack it all before cutting it to the declared size.
    with reporting_damage(), archive.open(name) as file:
        return file.read(size + 1)


def build_file_name(archive: zipfile.ZipFile) -> str | None:
    names = archive.namelist()
    return next((name for name in BUILD_FILES if name in names), None)


class _BoundedTree(TreeBuilder):
    _depth = _elements = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self._depth += 1
        self._elements += 1
        limits.XML_DEPTH.check(self._depth)
        limits.XML_ELEMENTS.check(self._elements)
        return super().start(tag, attributes)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)


def parse_xml(data: bytes, what: str) -> Element:
    """Parse untrusted XML, within limits. ``what`` names it in an error."""
    parser = ElementTree.XMLParser(target=_BoundedTree())
    # A default that a DTD declares would be copied to every element, as an entity is.
    parser.parser.specified_attributes = True
    try:
        parser.feed(data)
        root: Element = parser.close()
    except UnreadableError:
        raise
    except (ParseError, DefusedXmlException, LookupError, ValueError) as error:
        raise UnreadableError(f"The {what} is not readable XML ({error}).") from error
    return root


def read_metadata(archive: zipfile.ZipFile, name: str) -> dict[str, str]:
    """Return the fields of ``savedata`` or ``moduledata``, which older files do not have."""
    if name not in archive.namelist():
        return {}
    root = parse_xml(read_entry(archive, name, limits.TEXT_FILE), f"entry “{name}”")
    return {child.tag: (child.text or "").strip() for child in root if "lang" not in child.attrib}


def _xor(data: bytes) -> bytes:
    return data[1:].translate(bytes(byte ^ data[0] for byte in range(256))) if data else b""


def _unhexed(data: bytes) -> bytes:
    """Unmask the digits that follow a log's five-letter mark."""
    return _xor(bytes.fromhex(str(memoryview(data)[5:], "ascii")))


def _expanded(data: bytes, *, xz: bool) -> bytes:
    unpacker = lzma.LZMADecompressor(lzma.FORMAT_XZ, _XZ_MEMORY) if xz else zlib.decompressobj()
    data = unpacker.decompress(data, limits.VASSAL_LOG.most + 1)
    limits.VASSAL_LOG.check(len(data))
    if not unpacker.eof:
        raise EOFError
    return data


def read_commands(archive: zipfile.ZipFile) -> str:
    """Return a log's commands, unmasked and unpacked."""
    names = archive.namelist()
    if "savedGame" not in names:
        if any(name in names for name in BUILD_FILES):
            raise UnreadableError("This is a VASSAL module, not a log: give it as the module.")
        raise UnreadableError("This zip file is not a VASSAL log: unpack it and give the logs.")
    data = read_entry(archive, "savedGame", limits.VASSAL_LOG)
    with reporting_damage():
        if data.startswith(b"!VCSK"):
            data = _unhexed(data)
        elif data.startswith(b"!VCSZ"):
            data = _expanded(_unhexed(data), xz=False)
        elif data.startswith(b"!VOXZ"):
            data = _expanded(_xor(data[5:]), xz=True)
        elif data.startswith((b"VOBS", b"!VOBS")):
            data = _xor(data.partition(b"VOBS")[2])
        elif data.startswith(_XZ):
            data = _expanded(data, xz=True)
    if not data.startswith(b"begin_save"):
        raise UnreadableError("This VASSAL log is written in a form that hexreplay does not know.")
    if b"end_save" not in data:
        raise UnreadableError(_DAMAGED)
    return data.decode(errors="replace")


def write_log(text: str, metadata: Mapping[str, Mapping[str, str]], key: int = 0x5A) -> bytes:
    """Return a log's file, masked as VASSAL 2.9 to 3.7 mask it, with these XML entries' fields."""
    masked = bytes([key]) + _xor(bytes([key]) + text.encode(errors="replace"))
    entries = {"savedGame": b"!VCSK" + masked.hex().encode()}
    for name, fields in metadata.items():
        root = Element("data", version="1")
        for tag, value in fields.items():
            SubElement(root, tag).text = re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", value)
        entries[name] = tostring(root, encoding="utf-8", xml_declaration=True)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in entries.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def written_at(archive: zipfile.ZipFile) -> datetime | None:
    """Return when the log was saved, by its writer's own clock, whose time zone is not recorded."""
    try:
        written = datetime(*archive.getinfo("savedGame").date_time)
    except (KeyError, ValueError):
        return None
    # A zip that was given no time gets the first moment that the format can hold.
    return written if written.date() != date(1980, 1, 1) else None
