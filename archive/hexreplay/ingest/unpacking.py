"""Opens the folders and zips in which files arrive, and sorts the files by what they are.

A VASSAL module, extension or log that someone has unpacked is zipped up again.
"""

import re
import shutil
import sys
import tempfile
import zipfile
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, BinaryIO, NamedTuple

from hexreplay.ingest.file_types import FileType, ForeignFileError, recognise
from hexreplay.spool import Opener, Spool, open_lazily, path_opener, read_chunks
from hexreplay.text import stored_file_name
from hexreplay.vassal import container
from hexreplay.vassal.container import BUILD_FILES
from hexreplay.vassal.pictures import IMAGES
from hexreplay_engine import limits
from hexreplay_engine.model import events as ev
from hexreplay_engine.problems import Problem, UnreadableError

_MAIN_ENTRIES = (*BUILD_FILES, "savedGame")
"""A folder with one of these directly in it was once a VASSAL file."""
_REPACKED_ENTRIES = (*_MAIN_ENTRIES, "moduledata", "extensiondata", "savedata")
_COMPRESSED = (".png", ".gif", ".jpg", ".jpeg")
_MAILDIR_FOLDERS = ("cur", "new")
_SYSTEM_FILES = ("__MACOSX", "Thumbs.db", "desktop.ini")
_TWINS = "The zip file holds two files of one name: unpack it and rename one."


class ArchiveMember(NamedTuple):
    """A file in a folder or a zip."""

    path: str
    size: int
    open: Opener


def _repack(members: Sequence[ArchiveMember]) -> Iterator[bytes]:
    """Yield the bytes of a zip of those members that are ever read."""
    kept = [
        each for each in members if each.path in _REPACKED_ENTRIES or each.path.startswith(IMAGES)
    ]
    limits.MODULE_UNPACKED.check(sum(each.size for each in kept))
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            for member in kept:
                info = zipfile.ZipInfo(member.path.encode(errors="replace").decode())
                info.file_size = member.size
                if not member.path.lower().endswith(_COMPRESSED):
                    info.compress_type = zipfile.ZIP_DEFLATED
                with member.open() as source, archive.open(info, "w") as target:
                    shutil.copyfileobj(source, target)
        file.seek(0)
        yield from read_chunks(file)


class CoverMessage(NamedTuple):
    """The mail that a VASSAL log came with."""

    sent: datetime | None
    words: tuple[ev.Said, ...]
    replies: tuple[ev.Said, ...]
    """What was written after it, and before the next log."""


class Upload(NamedTuple):
    """A file to import, whether it was given directly or found in a folder, a zip or mail."""

    name: str
    content: BinaryIO
    within: str = ""
    """The outermost folder or zip that held this file; empty if it was given directly."""
    cover_message: CoverMessage | None = None

    @property
    def label(self) -> str:
        return stored_file_name(self.name)


@dataclass
class UnpackedFiles:
    """The files of an import, sorted by type."""

    typed: list[Upload] = field(default_factory=list)
    vassal: list[Upload] = field(default_factory=list)
    modules: list[Upload] = field(default_factory=list)
    extensions: list[Upload] = field(default_factory=list)
    mail: list[Upload] = field(default_factory=list)
    tables: list[Upload] = field(default_factory=list)
    bundles: list[Upload] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """The names of files that came along with VASSAL logs or mail, and are plainly not logs."""
    problems: list[Problem] = field(default_factory=list)

    @property
    def has_documents(self) -> bool:
        return bool(self.typed or self.mail or self.tables)


def uploads_from_path(name: str, stack: ExitStack) -> list[Upload]:
    """Return the files that a command-line argument stands for. They last as long as the stack."""
    spool, path = Spool(stack), Path(name)
    if name == "-":
        piped = spool.add(read_chunks(sys.stdin.buffer), limits.STANDARD_INPUT)
        return [Upload("standard input", piped)]
    if not name:
        raise UnreadableError("The file's name is empty.")
    if path.is_file():
        return [Upload(name, open_lazily(path))]
    if not path.is_dir():
        with path.open("rb") as pipe:
            return [Upload(name, spool.add(read_chunks(pipe), limits.STANDARD_INPUT))]
    found = list(islice(_walk(path, whole_modules=True), limits.FILES.most + 1))
    limits.FILES.check(len(found))
    if not found:
        raise UnreadableError("The folder holds no files, apart from any hidden ones and links.")
    return [
        Upload(str(each), _zipped(each, spool) if each.is_dir() else open_lazily(each), name)
        for each in found
    ]


def unpack(uploads: Sequence[Upload], stack: ExitStack) -> UnpackedFiles:
    """Open zips and sort the files by type, in the order given. Each comes back rewound."""
    unpacker = _Unpacker(Spool(stack))
    for upload in uploads:
        unpacker.take(upload, depth=0)
    gathered = UnpackedFiles(problems=unpacker.problems)
    places = {
        FileType.VASSAL_LOG: gathered.vassal,
        FileType.MODULE: gathered.modules,
        FileType.EXTENSION: gathered.extensions,
        FileType.MAIL: gathered.mail,
        FileType.TABLE: gathered.tables,
        FileType.BUNDLE: gathered.bundles,
    }
    with_logs = {
        upload.within
        for upload, kind in unpacker.found
        if kind in (FileType.VASSAL_LOG, FileType.MAIL)
    } - {""}
    for upload, cause in unpacker.foreign:
        if upload.within in with_logs and not upload.name.lower().endswith((".msg", ".pst")):
            gathered.skipped.append(upload.name)
        else:
            gathered.problems.append(Problem(upload.name, None, cause))
    for upload, kind in unpacker.found:
        upload.content.seek(0)
        if kind is FileType.OTHER and upload.within in with_logs:
            gathered.skipped.append(upload.name)
        else:
            places.get(kind, gathered.typed).append(upload)
    return gathered


def _natural_key(name: str) -> tuple[list[str | tuple[int, str]], str]:
    """Puts turn 2 before turn 10."""
    parts = enumerate(re.split(r"([0-9]+)", name.casefold()))
    # By length and then by digit, since int() refuses a very long run.
    return [(len(p.lstrip("0")), p.lstrip("0")) if at % 2 else p for at, p in parts], name


def is_hidden(name: str) -> bool:
    return name in _SYSTEM_FILES or (name.startswith((".", "~$")) and name not in (".", ".."))


def _is_hidden_path(parts: Sequence[str]) -> bool:
    """Whether a path is hidden. A Maildir keeps its sent mail in a folder such as ``.Sent``."""
    in_maildir = len(parts) > 2 and parts[-2] in _MAILDIR_FOLDERS and "__MACOSX" not in parts
    return any(map(is_hidden, [*parts[:-3], parts[-1]] if in_maildir else parts))


def _is_visible(path: Path) -> bool:
    visible = not is_hidden(path.name) or any((path / name).is_dir() for name in _MAILDIR_FOLDERS)
    return visible and not path.is_symlink()


def _walk(folder: Path, *, whole_modules: bool) -> Iterator[Path]:
    """The files under a folder. If asked, an unpacked module counts as one file."""
    waiting = [folder]
    while waiting:
        path = waiting.pop()
        if path.is_file():
            yield path
        elif path.is_dir():
            inside = list(filter(_is_visible, path.iterdir()))
            if whole_modules and any(p.name in _MAIN_ENTRIES and p.is_file() for p in inside):
                yield path
            else:
                waiting += sorted(inside, key=lambda p: _natural_key(p.name), reverse=True)


def _zipped(folder: Path, spool: Spool) -> BinaryIO:
    members = [
        ArchiveMember(path.relative_to(folder).as_posix(), path.stat().st_size, path_opener(path))
        for path in _walk(folder, whole_modules=False)
    ]
    return spool.add(_repack(members), limits.MODULE_UNPACKED)


def _contents(archive: zipfile.ZipFile) -> dict[str, Iterator[bytes]]:
    """Each file's bytes by its path, in natural order. An unpacked module is one file."""
    members: dict[str, ArchiveMember] = {}
    for info in archive.infolist():
        path = info.filename.replace("\\", "/")
        if path in members:
            raise UnreadableError(_TWINS)
        if (parts := path.split("/"))[-1] and not _is_hidden_path(parts):
            members[path] = ArchiveMember(path, info.file_size, partial(_opened, archive, info))
    split = (path.rpartition("/") for path in members)
    folders = {folder + "/" for folder, _, name in split if name in _MAIN_ENTRIES}
    limits.FILES.check(len(folders))
    contents = {}
    # In this order a folder's files are together, straight after the folder itself.
    waiting = deque(sorted({*folders, *members}))
    while waiting:
        if (path := waiting.popleft()) in members:
            contents[path] = _read(members[path])
            continue
        inside = []
        while waiting and waiting[0].startswith(path):
            if member := members.get(waiting.popleft()):
                inside.append(member._replace(path=member.path.removeprefix(path)))
        contents[path] = _repack(inside)
    limits.FILES.check(len(contents))
    order = sorted(contents, key=lambda path: list(map(_natural_key, path.split("/"))))
    return {path: contents[path] for path in order}


@contextmanager
def _opened(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    with container.reporting_damage(), archive.open(info) as file:
        yield file


def _read(member: ArchiveMember) -> Iterator[bytes]:
    with member.open() as file:
        yield from read_chunks(file)


class _Unpacker:
    """Opens zips within zips, with one allowance of files and bytes for them all."""

    def __init__(self, spool: Spool) -> None:
        self.found: list[tuple[Upload, FileType]] = []
        self.problems: list[Problem] = []
        self.foreign: list[tuple[Upload, str]] = []
        self._spool = spool
        self._files = self._bytes = 0

    @contextmanager
    def _collect_problems(self, name: str) -> Iterator[None]:
        try:
            yield
        except UnreadableError as error:
            self.problems.append(Problem(name, None, str(error)))
        except OSError as error:
            cause = f"The file could not be read: {error.strerror or error}."
            self.problems.append(Problem(name, None, cause))

    def take(self, upload: Upload, depth: int) -> None:
        with self._collect_problems(upload.name):
            try:
                kind = recognise(upload.name, upload.content)
            except ForeignFileError as error:
                self.foreign.append((upload, str(error)))
                return
            if kind is FileType.PLAIN_ZIP:
                limits.ZIP_DEPTH.check(depth + 1)
                with container.open_zip(upload.content) as archive:
                    self._unpack(upload, archive, depth + 1)
            else:
                self.found.append((upload, kind))

    def _unpack(self, upload: Upload, archive: zipfile.ZipFile, depth: int) -> None:
        size = self._bytes + sum(info.file_size for info in archive.infolist())
        limits.ZIP_UNPACKED.check(size)
        if not (contents := _contents(archive)):
            raise UnreadableError("The zip file holds no files, apart from any hidden ones.")
        limits.FILES.check(self._files + len(contents))
        self._files, self._bytes = self._files + len(contents), size
        for path, parts in contents.items():
            name = f"{upload.name}/{path.strip('/')}"
            with self._collect_problems(name):
                content = self._spool.add(parts, limits.ZIP_UNPACKED)
                self.take(Upload(name, content, upload.within or upload.name), depth)
