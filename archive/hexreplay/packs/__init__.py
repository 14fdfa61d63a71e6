"""Editing, importing and exporting the data that owners lay over a title."""

from hexreplay.packs.transfer import export_file, import_file, needed_by
from hexreplay.store.packs import StoredPack

__all__ = ["StoredPack", "export_file", "import_file", "needed_by"]
