"""The library as one visitor has it: without the packs and titles that are kept from them."""

from __future__ import annotations

from hexreplay import resources
from hexreplay.auth.visitor_access import VisitorAccess
from hexreplay.errors import NotFoundError
from hexreplay.packs.repository import Packs, TitleRepository
from hexreplay.store import grants
from hexreplay.store.access import Right
from hexreplay.store.event_log import EventLog
from hexreplay.store.files import FileStore
from hexreplay.store.packs import StoredPack
from hexreplay_engine.titledata.titles import OWN_PREFIX, Title


class RestrictedTitles(TitleRepository):
    def __init__(self, access: VisitorAccess, log: EventLog, files: FileStore) -> None:
        super().__init__(log, files)
        self._access, self._whole = access, access.whole.library

    def current(self) -> Packs:
        return self._whole.current()

    def _allowed(self, pack: StoredPack, right: Right) -> bool:
        return self._access.may(grants.pack(pack.title, pack.name), right)

    def stored_packs(self, title_id: str = "") -> list[StoredPack]:
        return [pack for pack in super().stored_packs(title_id) if self._allowed(pack, "read")]

    def listed_packs(self, title_id: str = "") -> list[StoredPack]:
        return [pack for pack in super().stored_packs(title_id) if self._allowed(pack, "list")]

    def find(self, title_id: str, name: str) -> StoredPack | None:
        found = super().find(title_id, name)
        return found if found and self._allowed(found, "read") else None

    def title(self, title_id: str, pack: str = "") -> Title:
        name = "" if title_id.startswith(OWN_PREFIX) else pack
        kept_back = self._whole.find(title_id, name) and not self.find(title_id, name)
        return (resources.shipped_library() if kept_back else self._whole).title(title_id, pack)

    def picture(self, file: str) -> tuple[bytes, str]:
        """Return a scan, if the visitor may see a pack that has it.

        One that no pack has yet is shown in the editor that has just uploaded it. Its name is its
        hash, so an unlisted pack's needs no key.
        """
        holders = [pack for pack in self.current()[1].values() if file in pack.pictures]
        shown = (
            self._allowed(pack, "read")
            or self._access.lacks_key(grants.pack(pack.title, pack.name))
            for pack in holders
        )
        if not (any(shown) if holders else self._access.visitor):
            raise NotFoundError("There is no such picture in this archive.")
        return super().picture(file)
