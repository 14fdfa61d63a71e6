"""Data that an archive's owners lay over a title."""

from pathlib import Path

from hexreplay.packs.shelf import Shelf
from hexreplay.packs.transfer import export_file, import_file, needed_by
from hexreplay.store.event_log import EventLog
from hexreplay.store.files import FileStore
from hexreplay.store.packs import StoredPack

__all__ = ["StoredPack", "export_file", "import_file", "library_of", "needed_by"]


def library_of(log: EventLog, folder: Path) -> Shelf:
    return Shelf(log, FileStore(folder / "files"))
