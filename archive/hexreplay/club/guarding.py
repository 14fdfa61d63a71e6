"""An archive as one visitor has it.

Pages, pictures, exports and jobs are all made from one of these, so none has a check of its own
to forget. What may not be read is not there, and a write that is not allowed fails at the log.
"""

from collections.abc import Sequence
from functools import cache

from eventsourcing.persistence import StoredEvent

from hexreplay.archive import Archive, Right, no_such_game
from hexreplay.catalogue.selection import Entry
from hexreplay.club import curtains, rights
from hexreplay.club.accounts import Account
from hexreplay.club.shelves import GuardedShelf
from hexreplay.drawing.thumbnails import draw_thumbnail
from hexreplay.errors import ForbiddenError, NotFoundError
from hexreplay.importers.vassal.module import Module
from hexreplay.store import games, grants, notebooks, packs
from hexreplay.store.access_records import Grant
from hexreplay.store.event_log import EventLog
from hexreplay.store.format import Head, decode
from hexreplay.store.modules import ModuleStore
from hexreplay.viewing.views import GameView
from hexreplay_engine.model.game import GameId, Header
from hexreplay_engine.problems import quoted
from hexreplay_engine.titledata.titles import OWN_PREFIX

STILL_HIDDEN = (
    "This game has hidden pieces and is not over, so only its replay is open to you. The rest "
    "opens when it has a result."
)
_OF_A_GAME = ("g", "n", "s")


class GuardedArchive(Archive):
    """It lasts for one request or one job, and so may remember what it has decided."""

    def __init__(self, whole: Archive, visitor: Account | None) -> None:
        self.whole, self.visitor = whole, visitor
        self.account = visitor.name if visitor else ""
        self.folder, self.housing = whole.folder, whole.housing
        self._grants: dict[grants.Thing, Grant] = {}
        self._hides: dict[str, bool] = {}
        self.log = _GuardedLog(self)
        self.library = GuardedShelf(whole.library, self.log, self.may, bool(visitor))
        everything = visitor and visitor.admin
        self.catalogue = whole.catalogue.listing_for(None if everything else self.account)
        self.modules = _GuardedModules(self)

    def grant(self, thing: grants.Thing) -> Grant:
        if thing not in self._grants:
            self._grants[thing] = grants.load(self.whole.log, thing)[1]
        return self._grants[thing]

    def forget_grants(self) -> None:
        self._grants.clear()
        self._hides.clear()

    def may(self, thing: grants.Thing, right: Right) -> bool:
        if not rights.allows(self.grant(thing), self.visitor, right):
            return False
        game = thing.rpartition(":")[2]
        return not (right == "edit" and thing == grants.game(game) and self.is_curtained(game))

    def require(self, thing: grants.Thing, right: Right) -> None:
        _, kind, name = thing.split(":", 2)
        if not self.may(thing, "read"):
            raise NotFoundError(f"There is no {kind} {quoted(name)} in this archive.")
        if not self.may(thing, right):
            hidden = right == "edit" and rights.allows(self.grant(thing), self.visitor, right)
            who = "its owner" if right == "share" else "its owner and co-editors"
            raise ForbiddenError(
                STILL_HIDDEN if hidden else f"Only {who} can do that with this {kind}."
            )

    def is_curtained(self, game_id: str) -> bool:
        if rights.sees_hidden_pieces(self.grant(grants.game(game_id)), self.visitor):
            return False
        if game_id not in self._hides:
            self._hides[game_id] = self.whole.catalogue.hides(game_id)
        return self._hides[game_id]

    def require_whole(self, game_id: str) -> None:
        self.require(grants.game(game_id), "read")
        if self.is_curtained(game_id):
            raise ForbiddenError(STILL_HIDDEN)

    def new_game_id(self, seed: str) -> GameId:
        """A member's copy must not meet another member's, nor give its address away."""
        return GameId(games.short_id(f"{seed} {self.account}"))

    def notebook(self, game_id: str) -> notebooks.Notebook:
        self.require(grants.game(game_id), "read")
        if self.is_curtained(game_id):
            return notebooks.Notebook(Head(notebooks.notes_stream(game_id)), ())
        return self.whole.notebook(game_id)

    def _lacks_pack(self, header: Header) -> bool:
        name = "" if header.title.startswith(OWN_PREFIX) else header.pack
        return bool(self.whole.library.find(header.title, name)) and not self.library.find(
            header.title, name
        )

    def view_of(
        self, stored: games.StoredGame, line: str | None = None, bare: bool = False
    ) -> GameView:
        view = self.whole.view_of(stored, line, bare)
        return self.whole.view_of(stored, line, True) if self._lacks_pack(view.header) else view

    def view(self, game_id: str, line: str | None = None, bare: bool = False) -> GameView:
        if not self.may(thing := grants.game(game_id), "read"):
            raise no_such_game(game_id)
        main = self.whole.view(game_id)
        bare = bare or self._lacks_pack(main.header)
        if not self.is_curtained(game_id):
            return self.whole.view(game_id, line, bare)
        if line not in (None, "", main.game.main):
            raise NotFoundError(f"This game has no line {quoted(line or '')}.")
        seat = dict(self.grant(thing).seats).get(self.account, "")
        return curtains.curtained(self.whole.view(game_id, None, bare), seat)

    def opening(self, game_id: str, last: int, bare: bool = False) -> GameView | None:
        header = self.catalogue.entry(game_id).header
        return self.whole.opening(game_id, last, bare or self._lacks_pack(header))

    def thumbnail(self, entry: Entry, opening: bool) -> bytes:
        """Everyone gets the spectator's, so that there are few kinds to keep."""
        bare = self._lacks_pack(entry.header)

        def draw() -> bytes:
            view = self.whole.view_of(self.whole.stored(entry.summary.id), None, bare)
            view = curtains.curtained(view, "") if view.hides else view
            return draw_thumbnail(view, 0 if opening else view.last)

        kind = f"{opening}{' bare' * bare}{' curtained' * entry.hides}"
        return self.catalogue.thumbnail(entry, kind, draw)

    def close(self) -> None:
        """The log is the whole archive's."""


class _GuardedLog(EventLog):
    def __init__(self, archive: GuardedArchive) -> None:
        super().__init__(archive.whole.log.database, archive.folder)
        self._archive = archive

    def stream(self, name: str, most: int | None = None) -> Sequence[StoredEvent]:
        kind, _, rest = name.partition(":")
        if kind in _OF_A_GAME and super().last(games.game_stream(rest)):
            self._archive.require_whole(rest)
        elif kind == "a" and super().last(name):
            self._archive.require(grants.article(rest), "edit")
        return super().stream(name, most)

    def last(self, name: str) -> StoredEvent | None:
        kind, _, rest = name.partition(":")
        hidden = kind == "a" and not self._archive.may(grants.article(rest), "read")
        return None if hidden else super().last(name)

    def append(self, events: Sequence[StoredEvent]) -> None:
        """What is new becomes the visitor's own, and private, in the same transaction."""
        archive, owning = self._archive, list[StoredEvent]()
        if not archive.visitor:
            raise ForbiddenError("Sign in to change this archive.")
        for thing, is_new in self._touched(events).items():
            if is_new:
                owning += grants.granting(Head(thing), Grant(archive.account), archive.account)
            elif thing.startswith("x:pack:") and not archive.may(thing, "read"):
                raise ForbiddenError("Another member has used that name. Choose another.")
            else:
                archive.require(thing, "edit")
        super().append([*events, *owning])
        archive.forget_grants()

    def _touched(self, events: Sequence[StoredEvent]) -> dict[grants.Thing, bool]:
        """Each thing that is written to, and whether this begins it."""
        touched: dict[grants.Thing, bool] = {}
        whole = self._archive.whole
        for stream, event in {str(each.originator_id): each for each in events}.items():
            kind, _, rest = stream.partition(":")
            if kind in _OF_A_GAME:
                touched[grants.game(rest)] = not whole.log.last(games.game_stream(rest))
            elif kind == "a":
                touched[grants.article(rest)] = not whole.log.last(stream)
            elif stream == packs.STREAM:
                record = decode(event)[1]
                known = whole.library.ever_had(record.title, record.pack)
                touched[grants.pack(record.title, record.pack)] = not known
            elif kind not in (
                "l",
                "t",
                "articles",
            ):  # These only ever go with their game or article.
                raise ForbiddenError("That cannot be changed from here.")
        return touched


class _GuardedModules(ModuleStore):
    """A module may be seen by whoever may read a game that was played with it."""

    def __init__(self, archive: GuardedArchive) -> None:
        super().__init__(archive.folder / "modules")
        self._in_sight = cache(archive.catalogue.has_module)

    def get(self, module_id: str) -> Module | None:
        return super().get(module_id) if self._in_sight(module_id) else None
