"""The titles that ship, with the packs and titles that an archive's owners have added."""

import re
from collections.abc import Callable, Mapping

from msgspec import structs

from hexreplay import resources
from hexreplay.errors import ConflictError, NotFoundError, RefusedError
from hexreplay.store import packs
from hexreplay.store.encoding import StreamHead
from hexreplay.store.event_log import EventLog
from hexreplay.store.files import FileStore
from hexreplay.store.packs import StoredPack, pack_key
from hexreplay.store.records import PackEdited, PackRemoved
from hexreplay.store.streams import encode_records, now
from hexreplay.text import without_addresses
from hexreplay_engine.model.game import Header
from hexreplay_engine.notation.lines import squashed
from hexreplay_engine.problems import quoted
from hexreplay_engine.titledata.library import STAND_IN_PACK, Library
from hexreplay_engine.titledata.packs import Pack
from hexreplay_engine.titledata.titles import OWN_PREFIX, Title

Files = Mapping[str, str]
Packs = tuple[StreamHead, dict[tuple[str, str], StoredPack]]


class TitleRepository(Library):
    """Reads titles as a ``Library`` does, and stores every edit of a pack as an event."""

    def __init__(self, log: EventLog, files: FileStore) -> None:
        scenarios, seeds = resources.data_folder("scenarios"), resources.data_folder("seeds")
        super().__init__(scenarios, seeds / "packs")
        self.files = files
        self._log = log
        self._known: Packs = (StreamHead(packs.STREAM), {})

    def current(self) -> Packs:
        """Return all packs, read again if another process has written since the last look."""
        last = self._log.last(packs.STREAM)
        if last and last.originator_version != self._known[0].version:
            self._known = packs.load(self._log)
        return self._known

    # As a library

    def title_ids(self) -> list[str]:
        own = (pack.title for pack in self.stored_packs() if not pack.name)
        return [*resources.shipped_library().title_ids(), *own]

    def packs(self, title_id: str) -> list[str]:
        supplied = (pack.name for pack in self.stored_packs(title_id) if pack.name)
        return [*supplied, *super().packs(title_id)]

    def pack(self, title_id: str, name: str) -> Pack | None:
        stored = self.find(title_id, name)
        return stored.data if stored else super().pack(title_id, name)

    def title(self, title_id: str, pack: str = "") -> Title:
        if pack or title_id.startswith(OWN_PREFIX):
            return super().title(title_id, pack)
        return resources.shipped_library().title(title_id)

    def title_with(self, pack: StoredPack) -> Title:
        return self.title(pack.title, pack.name)

    def revision(self, header: Header) -> int:
        """Return a number that changes whenever the pack that a game uses does."""
        stored = self.current()[1].get(pack_key(header.title, packs.pack_name(header)))
        return stored.revision if stored else 0

    def picture(self, file: str) -> tuple[bytes, str]:
        if not (path := self.files.path(file)):
            raise NotFoundError("There is no such picture in this archive.")
        return path.read_bytes(), "image/jpeg"

    # As a store

    def stored_packs(self, title_id: str = "") -> list[StoredPack]:
        known = self.current()[1]
        found = (known[key] for key in sorted(known) if title_id in ("", key[0]))
        return [pack for pack in found if not pack.removed]

    def listed_packs(self, title_id: str = "") -> list[StoredPack]:
        """Return the packs for lists, which leave out what can only be reached by its name."""
        return self.stored_packs(title_id)

    def listed_names(self, title_id: str) -> list[str]:
        supplied = (pack.name for pack in self.listed_packs(title_id) if pack.name)
        return [*supplied, *resources.shipped_library().packs(title_id)]

    def listed_titles(self) -> list[Title]:
        own = (pack.title for pack in self.listed_packs() if not pack.name)
        return list(map(self.title, (*resources.shipped_library().title_ids(), *own)))

    def ever_existed(self, title_id: str, name: str) -> bool:
        return pack_key(title_id, name) in self.current()[1]

    def find(self, title_id: str, name: str) -> StoredPack | None:
        stored = self.current()[1].get(pack_key(title_id, name))
        return None if not stored or stored.removed else stored

    def require_title(self, title_id: str) -> Title:
        """Return a title without any pack, or raise ``NotFoundError``."""
        if title_id not in self.title_ids():
            raise NotFoundError(f"There is no title {quoted(title_id)} in this archive.")
        return self.title(title_id)

    def stored(self, title_id: str, name: str) -> StoredPack:
        """Return a pack, or raise ``NotFoundError``."""
        title = self.require_title(title_id)
        if not (stored := self.find(title_id, name)):
            raise NotFoundError(f"{title.name} has no pack {quoted(name)} in this archive.")
        return stored

    def begin(
        self, title_id: str, name: str, files: Files, summary: str, version: int = 1
    ) -> StoredPack:
        """Create a pack, or a title of one's own."""
        head, known = self.current()
        name = " ".join(name.split())
        if not title_id.startswith(OWN_PREFIX):
            self.require_title(title_id)
            _check_name(name)
        earlier = known.get(pack_key(title_id, name))
        if earlier and not earlier.removed:
            what = f"a pack called {quoted(earlier.name)}" if name else "a title of that name"
            raise ConflictError(f"There is already {what}. Choose another name.")
        files = dict.fromkeys(earlier.files if earlier else (), "") | dict(files)
        version = max(version, earlier.version + 1 if earlier else 1)
        return self._write(head, PackEdited(title_id, name, version, "", summary, files, now()), {})

    def edit(
        self,
        pack: StoredPack,
        part: str,
        seen: int,
        summary: str,
        change: Callable[[StoredPack], Files],
        version: int = 0,
    ) -> StoredPack:
        """Store the files that ``change`` returns as the pack's next version.

        ``seen`` is the version that the editor began from. Other parts may have moved on.
        """
        head, _ = self.current()
        pack = self.stored(pack.title, pack.name)
        for later in pack.edits:
            if later.version > seen and (not part or later.part in ("", part)):
                raise ConflictError(
                    f"This has been changed elsewhere since you opened it (version "
                    f"{later.version}: {later.summary}). Nothing was saved. Open the page in a "
                    "new tab to see what it holds now."
                )
        given = change(pack).items()
        files = {name: text for name, text in given if text != pack.files.get(name, "")}
        if not files:
            return pack
        version = max(version, pack.version + 1)
        edit = PackEdited(pack.title, pack.name, version, part, summary, files, now())
        return self._write(head, edit, pack.files)

    def replace(
        self, pack: StoredPack, seen: int, files: Files, summary: str, version: int = 0
    ) -> StoredPack:
        """Store a version that has only these files."""
        return self.edit(
            pack, "", seen, summary, lambda old: dict.fromkeys(old.files, "") | dict(files), version
        )

    def restore(self, pack: StoredPack, seen: int, version: int) -> StoredPack:
        pack = self.stored(pack.title, pack.name)
        if all(edit.version != version for edit in pack.edits):
            raise NotFoundError(f"This pack has no version {version}.")
        return self.replace(pack, seen, pack.files_at(version), f"Went back to version {version}")

    def remove(self, pack: StoredPack) -> None:
        """Remove a pack. Its history stays, and comes back with any pack that takes its name."""
        record = PackRemoved(pack.title, pack.name, now())
        self._log.append(encode_records(self.current()[0], [record]))

    def _write(self, head: StreamHead, edit: PackEdited, before: Files) -> StoredPack:
        # Every command opens the titles, and few edit them.
        from hexreplay.packs.validation.pack import InvalidPackError, validate_pack

        files = {name: without_addresses(text) for name, text in edit.files.items()}
        edit = structs.replace(edit, summary=without_addresses(edit.summary), files=files)
        after = {name: text for name, text in {**before, **files}.items() if text}
        # An upgrade may have made some old value wrong. That must not block every other edit.
        old = {p.message for p in validate_pack(self, edit.title, before)} if before else ()
        if new := [p for p in validate_pack(self, edit.title, after) if p.message not in old]:
            raise InvalidPackError(new)
        self._log.append(encode_records(head, [edit]))
        return self.stored(edit.title, edit.pack)


def _check_name(name: str) -> None:
    if not re.fullmatch(r"[^\W_][\w '’.-]{0,39}", name):
        raise RefusedError(
            "Name the pack with up to 40 letters, digits and spaces, as in “My box”."
        )
    if squashed(name) == squashed(STAND_IN_PACK):
        raise RefusedError("That name is kept for machine-played games. Choose another.")
