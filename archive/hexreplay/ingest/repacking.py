"""Zips up again a VASSAL module, extension or log that someone has unpacked."""

import shutil
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hexreplay.spool import Opener, chunks
from hexreplay.vassal.container import BUILD_FILES
from hexreplay.vassal.pictures import IMAGES
from hexreplay_engine import limits

_MAIN_ENTRIES = (*BUILD_FILES, "savedGame")
_KEPT = (*_MAIN_ENTRIES, "moduledata", "extensiondata", "savedata")
_COMPRESSED = (".png", ".gif", ".jpg", ".jpeg")


class Member(NamedTuple):
    """A file in a folder or a zip."""

    path: str
    size: int
    open: Opener


def is_unpacked(file_names: Iterable[str]) -> bool:
    """Whether a folder with these files directly in it was once a VASSAL file."""
    return any(name in _MAIN_ENTRIES for name in file_names)


def repacked(members: Sequence[Member]) -> Iterator[bytes]:
    """Yield the bytes of a zip of those members that are ever read."""
    kept = [each for each in members if each.path in _KEPT or each.path.startswith(IMAGES)]
    limits.MODULE_UNPACKED.check(sum(each.size for each in kept))
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            for member in {each.path: each for each in kept}.values():
                info = zipfile.ZipInfo(member.path.encode(errors="replace").decode())
                info.file_size = member.size
                if not member.path.lower().endswith(_COMPRESSED):
                    info.compress_type = zipfile.ZIP_DEFLATED
                with member.open() as source, archive.open(info, "w") as target:
                    shutil.copyfileobj(source, target)
        file.seek(0)
        yield from chunks(file)
