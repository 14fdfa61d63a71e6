"""An archive's packs as they now stand. They share one stream, which keeps their names unique."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from hexreplay.store import streams
from hexreplay.store.encoding import StreamHead
from hexreplay.store.event_log import EventLog
from hexreplay.store.files import NAME_PATTERN
from hexreplay.store.records import PackEdited, PackRemoved
from hexreplay_engine.model.game import Header
from hexreplay_engine.notation.lines import squashed
from hexreplay_engine.titledata.packs import MAP_FILE, Pack, read_pack
from hexreplay_engine.titledata.titles import OWN_PREFIX

STREAM = "packs"


def pack_key(title: str, name: str) -> tuple[str, str]:
    """Return what identifies a pack. Names that a log could not tell apart are the same name."""
    return title, squashed(name)


def pack_name(header: Header) -> str:
    """Return the name of the pack that a game uses. That of a title of one's own has none."""
    return "" if header.title.startswith(OWN_PREFIX) else header.pack


def fold_files(edits: Iterable[PackEdited]) -> dict[str, str]:
    """Return the files that a run of edits leaves."""
    files = {name: text for edit in edits for name, text in edit.files.items()}
    return {name: text for name, text in files.items() if text}


@dataclass
class StoredPack:
    """A pack with all of its edits."""

    title: str
    name: str
    edits: list[PackEdited] = field(default_factory=list)
    removed: bool = False
    revision: int = 0
    """The version of the stream that last changed it."""

    @property
    def version(self) -> int:
        return self.edits[-1].version

    @cached_property
    def files(self) -> dict[str, str]:
        return fold_files(self.edits)

    @cached_property
    def data(self) -> Pack:
        return read_pack(self.files)

    @cached_property
    def pictures(self) -> frozenset[str]:
        """The scans that any version of it names."""
        maps = (edit.files.get(MAP_FILE, "") for edit in self.edits)
        return frozenset(name for text in maps for name in re.findall(NAME_PATTERN, text))

    def files_at(self, version: int) -> dict[str, str]:
        return fold_files(edit for edit in self.edits if edit.version <= version)


def load(log: EventLog) -> tuple[StreamHead, dict[tuple[str, str], StoredPack]]:
    """Return the end of the packs' stream, and every pack by its key, removed ones included."""
    head, records = streams.read(log, STREAM)
    packs: dict[tuple[str, str], StoredPack] = {}
    for revision, record in enumerate(records, 1):
        pack = packs.setdefault(pack_key(record.title, record.pack), StoredPack(record.title, ""))
        pack.name, pack.revision = record.pack, revision
        pack.removed = isinstance(record, PackRemoved)
        if isinstance(record, PackEdited):
            pack.edits.append(record)
    return head, packs
