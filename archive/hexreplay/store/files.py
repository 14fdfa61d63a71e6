"""Pictures and VASSAL modules on disk, each under the hash of its contents."""

import hashlib
import re
from functools import lru_cache
from pathlib import Path

from hexreplay.errors import writing_to
from hexreplay.store import atomic
from hexreplay.vassal.module import Module

NAME_PATTERN = r"[0-9a-f]{32}\.[a-z]{3,4}"
DEVICE_NAMES = {"con", "prn", "aux", "nul", *(f"{p}{n}" for p in ("com", "lpt") for n in range(10))}
"""Windows lets no file or folder have these, whatever follows the dot."""


def content_name(data: bytes, suffix: str) -> str:
    return hashlib.sha256(data).hexdigest()[:32] + suffix


def _existing(folder: Path, name: str) -> Path | None:
    return folder / name if re.fullmatch(NAME_PATTERN, name) and (folder / name).is_file() else None


class FileStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def add(self, data: bytes, suffix: str) -> str:
        """Store a file atomically and return its name. Call it before any event names the file."""
        with writing_to(self._folder):
            self._folder.mkdir(exist_ok=True)
            atomic.write_bytes(self._folder / (name := content_name(data, suffix)), data)
        return name

    def path(self, name: str) -> Path | None:
        return _existing(self._folder, name)


class ModuleStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def add(self, module: Module) -> str:
        """Store a module atomically and return its id. Call it before any event names it."""
        if not self.file(module.id):
            with writing_to(self._folder):
                self._folder.mkdir(exist_ok=True)
                with atomic.open_for_writing(self._folder / f"{module.id}.zip") as file:
                    module.write_stripped(file)
        return module.id

    def file(self, module_id: str) -> Path | None:
        return _existing(self._folder, f"{module_id}.zip")

    def get(self, module_id: str) -> Module | None:
        return _open_module(path) if (path := self.file(module_id)) else None


@lru_cache(maxsize=8)
def _open_module(path: Path) -> Module:
    module = Module(path)
    module.raster_cache = path.parents[1] / "cache" / f"{path.stem}.sqlite"
    return module
