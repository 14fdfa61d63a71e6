"""An archive as one visitor has it: its log, modules, scans and titles.

Pages, pictures, exports and jobs are all made from one of these, so none has a check of its own
to forget. What may not be read is not there, and a write that is not allowed fails at the log.
"""

from __future__ import annotations

import io
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, BinaryIO, cast

from eventsourcing.persistence import StoredEvent

from hexreplay import resources
from hexreplay.archive import Archive
from hexreplay.auth.accounts import Accounts
from hexreplay.auth.visitor_access import PublicAccess, VisitorAccess, pack_named_by
from hexreplay.errors import ForbiddenError, NotFoundError
from hexreplay.packs.repository import Packs, TitleRepository
from hexreplay.projections.catalogue.catalogue import Catalogue
from hexreplay.store import games, grants, packs
from hexreplay.store.access import Right
from hexreplay.store.encoding import StreamHead, decode
from hexreplay.store.event_log import EventLog
from hexreplay.store.files import FileStore, ModuleStore, content_name
from hexreplay.store.packs import StoredPack
from hexreplay.store.records import Grant
from hexreplay.vassal.module import Module
from hexreplay_engine.model.game import GameId
from hexreplay_engine.titledata.titles import OWN_PREFIX, Title

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


NAME_TAKEN = "Another member has used that name for a pack or a title. Choose another."
ROW_BYTES = 100
"""About what the database adds to each event."""
_OF_A_GAME = ("g", "n", "s")


def for_visitor(access: VisitorAccess) -> Archive:
    """Return the archive as a member or a stranger has it."""
    whole, visitor = access.whole, access.visitor
    catalogue = whole.catalogue.visible_to(None if visitor and visitor.admin else access.account)
    log, modules = RestrictedLog(access), RestrictedModules(access, catalogue)
    return whole.narrowed(access, log, RestrictedTitles(access, log), modules, catalogue)


def as_published(whole: Archive) -> Archive:
    """Return the archive as a static site shows it, which cannot ask who is reading."""
    if Accounts(whole.log).exist():
        return for_visitor(VisitorAccess(whole, None))
    access = PublicAccess(whole, None)
    log = RestrictedLog(access)
    return whole.narrowed(
        access, log, RestrictedTitles(access, log), whole.modules, whole.catalogue
    )


class RestrictedLog(EventLog):
    """The event log, checking a visitor's rights at every read and write."""

    def __init__(self, access: VisitorAccess) -> None:
        super().__init__(access.whole.log.database, access.whole.folder)
        self._access = access

    def stream(self, name: str, most: int | None = None) -> Sequence[StoredEvent]:
        kind, _, rest = name.partition(":")
        if kind in _OF_A_GAME and super().last(games.game_stream(rest)):
            self._access.require_whole(rest)
        elif kind == "a" and super().last(name):
            self._access.require(grants.article(rest), "edit")
        return super().stream(name, most)

    def last(self, name: str) -> StoredEvent | None:
        kind, _, rest = name.partition(":")
        hidden = kind == "a" and not self._access.may(grants.article(rest), "read")
        return None if hidden else super().last(name)

    def append(self, events: Sequence[StoredEvent]) -> None:
        """Store events. What is new becomes the visitor's, and private, in the same transaction."""
        access, owning = self._access, list[StoredEvent]()
        quota, owner = access.quota, access.account
        for thing, is_new in self._touched(events).items():
            if is_new:
                owning += grants.grant_events(StreamHead(thing), Grant(owner), owner)
            elif thing.startswith("x:pack:") and not access.may(thing, "read"):
                raise ForbiddenError(NAME_TAKEN)
            else:
                access.require(thing, "edit")
        for stream in {str(each.originator_id) for each in events}:
            if stream.startswith("g:"):
                self._check_pack(GameId(stream.removeprefix("g:")), events)
        with quota.spending(sum(len(each.state) + ROW_BYTES for each in events)):
            super().append([*events, *owning])
        access.forget_grants()

    def _check_pack(self, game: GameId, events: Sequence[StoredEvent]) -> None:
        """A game is shown with its unlisted pack, so it takes the pack's link to name one."""
        stream = games.game_stream(game)
        before = self._access.whole.log.stream(stream)
        after = [*before, *(each for each in events if each.originator_id == stream)]
        pack = _pack_of(game, after)
        if pack and pack != _pack_of(game, before) and self._access.lacks_key(pack):
            raise ForbiddenError(NAME_TAKEN)

    def _touched(self, events: Sequence[StoredEvent]) -> dict[grants.Resource, bool]:
        """Each thing that is written to, and whether this begins it."""
        touched: dict[grants.Resource, bool] = {}
        whole = self._access.whole
        for stream, event in {str(each.originator_id): each for each in events}.items():
            kind, _, rest = stream.partition(":")
            if kind in _OF_A_GAME:
                touched[grants.game(rest)] = not whole.log.last(games.game_stream(rest))
            elif kind == "a":
                touched[grants.article(rest)] = not whole.log.last(stream)
            elif stream == packs.STREAM:
                record = decode(event)[1]
                known = whole.library.ever_existed(record.title, record.pack)
                touched[grants.pack(record.title, record.pack)] = not known
            elif kind not in ("l", "t", "articles"):  # Those go only with their game or article.
                raise ForbiddenError("That cannot be changed from here.")
        return touched


def _pack_of(game: GameId, own_stream: Sequence[StoredEvent]) -> grants.Resource | None:
    stored = games.from_streams(lambda name: own_stream if name.startswith("g:") else (), game)
    return pack_named_by(stored.header) if stored else None


class RestrictedModules(ModuleStore):
    """The modules of the games that a visitor may read."""

    def __init__(self, access: VisitorAccess, catalogue: Catalogue) -> None:
        super().__init__(access.whole.folder / "modules")
        self._access = access
        self._in_sight = cache(catalogue.has_module)

    def get(self, module_id: str) -> Module | None:
        return super().get(module_id) if self._in_sight(module_id) else None

    def add(self, module: Module) -> str:
        if self.file(module.id):
            return module.id
        module.write_stripped(cast(BinaryIO, measure := _ByteCounter()))
        with self._access.quota.spending(measure.size):
            return super().add(module)


class _ByteCounter(io.RawIOBase):
    """A file that keeps nothing but its size."""

    size = 0

    def write(self, data: ReadableBuffer) -> int:
        self.size += (length := memoryview(data).nbytes)
        return length


class RestrictedFiles(FileStore):
    """The stored pictures, counting new ones against a visitor's quota."""

    def __init__(self, access: VisitorAccess) -> None:
        super().__init__(access.whole.folder / "files")
        self._access = access

    def add(self, data: bytes, suffix: str) -> str:
        with self._access.quota.spending(0 if self.path(content_name(data, suffix)) else len(data)):
            return super().add(data, suffix)


class RestrictedTitles(TitleRepository):
    """The library, without the packs and titles that are kept from a visitor."""

    def __init__(self, access: VisitorAccess, log: EventLog) -> None:
        super().__init__(log, RestrictedFiles(access))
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
