"""Pictures on disk, each under the hash of its contents."""

import hashlib
import re
from pathlib import Path

from hexreplay.errors import ArchiveError
from hexreplay.store import atomic

NAME_PATTERN = r"[0-9a-f]{32}\.[a-z]{3,4}"


def name_of(data: bytes, suffix: str) -> str:
    return hashlib.sha256(data).hexdigest()[:32] + suffix


class FileStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def add(self, data: bytes, suffix: str) -> str:
        """Store a file atomically and return its name. Call it before any event names the file."""
        name = name_of(data, suffix)
        try:
            self._folder.mkdir(exist_ok=True)
            atomic.write_bytes(self._folder / name, data)
        except OSError as error:
            raise ArchiveError(f"The picture could not be stored: {error.strerror}.") from error
        return name

    def path(self, name: str) -> Path | None:
        known = re.fullmatch(NAME_PATTERN, name) and (self._folder / name).is_file()
        return self._folder / name if known else None
