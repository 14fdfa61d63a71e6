"""A pack as one file: a zip of its TOML and its picture."""

import dataclasses
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, BinaryIO

from msgspec import Struct
from msgspec.structs import replace

from hexreplay.errors import ConflictError
from hexreplay.packs import pictures
from hexreplay.packs.repository import TitleRepository
from hexreplay.packs.toml_files import to_files, to_toml
from hexreplay.packs.validation.pack import InvalidPackError, format_problem, validate_pack
from hexreplay.schemas.results import PackVersion
from hexreplay.store.files import content_name
from hexreplay.store.packs import pack_name
from hexreplay.text import read_text
from hexreplay.vassal import container
from hexreplay_engine.limits import MEGABYTE, Limit
from hexreplay_engine.model.game import Header
from hexreplay_engine.problems import Problem, UnreadableError, quoted, unknown_word
from hexreplay_engine.titledata import packs
from hexreplay_engine.titledata.titles import OWN_PREFIX, slug

MANIFEST = "pack.toml"
FORMAT = 1
PACK_TEXT = Limit(20 * MEGABYTE, "20 MB for the text of a pack")
PACK_FILES = Limit(500, "500 files in a pack")


class PackManifest(Struct, frozen=True):
    format: int
    title: str
    name: str = ""
    version: int = 1


def pack_of_game(titles: TitleRepository, header: Header) -> tuple[str, str] | None:
    """Return the title and name of the pack that must travel with a game, if there is one."""
    stored = titles.find(header.title, pack_name(header))
    return (stored.title, stored.name) if stored else None


def export_pack(titles: TitleRepository, title: str, name: str, file: IO[bytes] | Path) -> None:
    """Write a pack's zip file. The same pack always makes the same bytes."""
    stored = titles.stored(title, name)
    manifest = PackManifest(FORMAT, stored.title, stored.name, stored.version)
    texts = {MANIFEST: to_toml(manifest), **dict(sorted(stored.files.items()))}
    scan = stored.data.map and stored.data.map.scan
    picture = {scan.file: titles.picture(scan.file)[0]} if scan else {}
    with zipfile.ZipFile(file, "w") as packed:
        for entry, content in ({n: text.encode() for n, text in texts.items()} | picture).items():
            info = zipfile.ZipInfo(entry)
            info.external_attr = 0o644 << 16
            packed.writestr(info, content, zipfile.ZIP_DEFLATED)


@contextmanager
def _reading(file: str) -> Iterator[None]:
    """Report what cannot be read in the block as a problem of one of the pack's files."""
    try:
        yield
    except UnreadableError as error:
        raise InvalidPackError([Problem(file, None, str(error))]) from error


def import_pack(
    titles: TitleRepository,
    file: BinaryIO,
    name: str = "",
    update: bool = False,
    label: str = "The pack",
) -> PackVersion:
    """Import a pack's file. ``name`` renames it; ``update`` replaces its namesake."""
    with _reading(label), _opened(file) as packed:
        manifest, files, picture = _unpacked(titles, packed, name)
    known = titles.find(manifest.title, manifest.name)
    earlier = (known.files_at(edit.version) for edit in known.edits) if known else ()
    if known and (files == known.files or (not update and files in earlier)):
        return PackVersion(known.title, known.name, known.version, False)
    if known and not update:
        what = f"pack called {quoted(known.name)}" if known.name else "title of that name"
        raise ConflictError(
            f"This archive has a different {what}. Import this one under another name, or as an "
            "update of that one."
        )
    if picture:
        titles.files.add(picture, pictures.SUFFIX)
    summary = f"Imported version {manifest.version} from a file"
    if known:
        stored = titles.replace(known, known.version, files, summary, manifest.version)
    else:
        stored = titles.begin(manifest.title, manifest.name, files, summary, manifest.version)
    return PackVersion(stored.title, stored.name, stored.version, True)


def _opened(file: BinaryIO) -> zipfile.ZipFile:
    file.seek(0)
    if file.read(4) not in container.ZIP_MARKS:
        raise UnreadableError("This is not a pack: choose the zip file that hexreplay exported.")
    return container.open_zip(file)


def _entries(packed: zipfile.ZipFile) -> dict[str, str]:
    """Return the entries by base name: a pack that was zipped again lies in a folder."""
    PACK_FILES.check(len(packed.infolist()))
    entries: dict[str, str] = {}
    for entry in packed.namelist():
        name = PurePosixPath(entry.replace("\\", "/")).name
        if not (entry.endswith("/") or name.startswith(".")):
            if name in entries:
                raise UnreadableError(f"It holds two files called {name}. Keep one pack to a zip.")
            entries[name] = entry
    if MANIFEST not in entries:
        raise UnreadableError(f"This zip file is not a pack: it has no {MANIFEST}.")
    return entries


def _texts(packed: zipfile.ZipFile, entries: dict[str, str]) -> dict[str, str]:
    wanted = {name: entry for name, entry in entries.items() if name.endswith(".toml")}
    PACK_TEXT.check(sum(packed.getinfo(entry).file_size for entry in wanted.values()))
    texts = {}
    for name, entry in wanted.items():
        with _reading(name):
            data = container.read_entry(packed, entry, PACK_TEXT)
            texts[name] = read_text(io.BytesIO(data)) if data.strip() else ""
    return texts


def _manifest(titles: TitleRepository, text: str) -> PackManifest:
    try:
        manifest = packs.decode_toml(MANIFEST, text, PackManifest)
    except packs.PackFormatError as error:
        raise InvalidPackError([format_problem(error, text)]) from error
    own, known = manifest.title.startswith(OWN_PREFIX), titles.title_ids()
    with _reading(MANIFEST):
        if manifest.format > FORMAT:
            raise UnreadableError("This pack comes from a newer hexreplay. Upgrade to import it.")
        if not own and manifest.title not in known:
            raise unknown_word("a title that hexreplay knows", manifest.title, known)
        if not 1 <= manifest.version < 10**9:
            raise UnreadableError("Versions are counted from 1.")
    return replace(manifest, name="") if own else manifest


def _unpacked(
    titles: TitleRepository, packed: zipfile.ZipFile, name: str
) -> tuple[PackManifest, dict[str, str], bytes]:
    entries = _entries(packed)
    texts = _texts(packed, entries)
    manifest = _manifest(titles, texts.pop(MANIFEST))
    if problems := validate_pack(titles, manifest.title, texts):
        raise InvalidPackError(problems)
    pack, picture = packs.read_pack(texts), b""
    if name and manifest.title.startswith(OWN_PREFIX):
        manifest = replace(manifest, title=OWN_PREFIX + slug(name))
        pack = dataclasses.replace(pack, title=replace(pack.title, name=name))
    elif name:
        manifest = replace(manifest, name=name)
    if pack.map and (scan := pack.map.scan):
        if scan.file not in entries:
            cause = f"Its picture, {quoted(scan.file)}, is not in the pack."
            raise InvalidPackError([Problem(packs.MAP_FILE, None, cause)])
        with _reading(scan.file):
            data = container.read_entry(packed, entries[scan.file], pictures.PICTURE_FILE)
            picture = pictures.convert_picture(io.BytesIO(data)).data
        scan = replace(scan, file=content_name(picture, pictures.SUFFIX))
        pack = dataclasses.replace(pack, map=replace(pack.map, scan=scan))
    return manifest, to_files(pack), picture
