"""An archive as one visitor has it.

Pages, pictures, exports and jobs are all made from one of these, so none has a check of its own
to forget. What may not be read is not there, and a write that is not allowed fails at the log.
"""

from collections.abc import Collection

from hexreplay.archive import Archive, Right, no_such_game
from hexreplay.auth import hidden_variations, link_keys, permissions
from hexreplay.auth.accounts import Account, Accounts
from hexreplay.auth.quotas import Quota
from hexreplay.auth.restricted_stores import RestrictedFiles, RestrictedLog, RestrictedModules
from hexreplay.auth.restricted_titles import RestrictedTitles, header_of, pack_named_by
from hexreplay.errors import ForbiddenError, NotFoundError
from hexreplay.projections.catalogue.selection import CatalogueEntry
from hexreplay.projections.line import InterpretedLine
from hexreplay.render.thumbnails import draw_thumbnail
from hexreplay.store import articles, games, grants, notebooks, streams
from hexreplay.store.access_records import Grant
from hexreplay.store.encoding import StreamHead
from hexreplay.store.hidden_lines import hidden_lines
from hexreplay_engine.model.game import GameId, Header, LineId
from hexreplay_engine.problems import quoted
from hexreplay_engine.titledata.titles import OWN_PREFIX

STILL_HIDDEN = (
    "This game has hidden pieces and is not over, so only its replay is open to you. The rest "
    "opens when it has ended, or its owner reveals them."
)


class VisitorArchive(Archive):
    """It lasts for one request or one job, and so may remember what it has decided."""

    def __init__(self, whole: Archive, visitor: Account | None, keys: Collection[str] = ()) -> None:
        """``keys`` are those of the links to unlisted things that the visitor has followed."""
        self.whole, self.visitor, self.keys = whole, visitor, keys
        self.account = visitor.name if visitor else ""
        self.folder, self.storage = whole.folder, whole.storage
        self._grants: dict[grants.Thing, Grant] = {}
        self._hides: dict[str, bool] = {}
        self._hidden_lines: dict[str, frozenset[LineId]] = {}
        self._packs_in_use: set[grants.Thing] = set()
        """Those of the games that have been opened. A game is shown with its unlisted pack."""
        self.log = RestrictedLog(self)
        self.library = RestrictedTitles(self, RestrictedFiles(self))
        everything = visitor and visitor.admin
        self.catalogue = whole.catalogue.listing_for(None if everything else self.account)
        self.modules = RestrictedModules(self)

    @property
    def quota(self) -> Quota:
        if not self.visitor:
            raise ForbiddenError("Sign in to change this archive.")
        return Quota(self.folder, self.visitor)

    def grant(self, thing: grants.Thing) -> Grant:
        if thing not in self._grants:
            self._grants[thing] = grants.load(self.whole.log, thing)[1]
        return self._grants[thing]

    def forget_grants(self) -> None:
        self._grants.clear()
        self._hides.clear()

    def may(self, thing: grants.Thing, right: Right) -> bool:
        if not permissions.allows(self.grant(thing), self.visitor, right):
            return False
        _, kind, name = thing.split(":", 2)
        if right == "edit" and kind == "game":
            return not self.is_curtained(name)
        if right in ("edit", "share"):
            return True
        article = articles.latest(self.whole.log, name) if kind == "article" else None
        if article and article.content.withdrawn:
            return self.may(thing, "edit")
        return thing in self._packs_in_use or not self.lacks_key(thing)

    def lacks_key(self, thing: grants.Thing) -> bool:
        """Whether the thing is unlisted, and the visitor has its name but not its link."""
        grant = self.grant(thing)
        if grant.visibility != "unlisted" or permissions.allows(grant, self.visitor, "list"):
            return False
        return link_keys.key_of(self.whole.log, thing) not in ("", *self.keys)

    def _lines_kept_back(self, game_id: str) -> frozenset[LineId]:
        if self.may(grants.game(game_id), "edit"):
            return frozenset()
        if game_id not in self._hidden_lines:
            _, history = streams.read(self.whole.log, games.game_stream(game_id))
            self._hidden_lines[game_id] = hidden_lines(history)
        return self._hidden_lines[game_id]

    def require(self, thing: grants.Thing, right: Right) -> None:
        _, kind, name = thing.split(":", 2)
        if not self.may(thing, "read"):
            raise NotFoundError(f"There is no {kind} {quoted(name)} in this archive.")
        if not self.may(thing, right):
            hidden = right == "edit" and permissions.allows(self.grant(thing), self.visitor, right)
            who = "its owner" if right == "share" else "its owner and co-editors"
            raise ForbiddenError(
                STILL_HIDDEN if hidden else f"Only {who} can do that with this {kind}."
            )

    def is_curtained(self, game_id: str) -> bool:
        if permissions.sees_hidden_pieces(self.grant(grants.game(game_id)), self.visitor):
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
        return GameId(games.short_id(Accounts(self.whole.log).signature(f"{seed} {self.account}")))

    def stored(self, game_id: str) -> games.StoredGame:
        stored = super().stored(game_id)
        self._packs_in_use.add(pack_named_by(header_of(stored)))
        hidden = self._lines_kept_back(game_id)
        return hidden_variations.stored_without(stored, hidden) if hidden else stored

    def notebook(self, game_id: str) -> notebooks.Notebook:
        self.require(grants.game(game_id), "read")
        if self.is_curtained(game_id):
            return notebooks.Notebook(StreamHead(notebooks.notes_stream(game_id)), ())
        whole = self.whole.notebook(game_id)
        if self.may(grants.game(game_id), "edit"):
            return whole
        return hidden_variations.notebook_without(whole, self._lines_kept_back(game_id))

    def _lacks_pack(self, header: Header) -> bool:
        self._packs_in_use.add(pack_named_by(header))
        name = "" if header.title.startswith(OWN_PREFIX) else header.pack
        return bool(self.whole.library.find(header.title, name)) and not self.library.find(
            header.title, name
        )

    def view_of(
        self, stored: games.StoredGame, line: str | None = None, bare: bool = False
    ) -> InterpretedLine:
        view = self.whole.view_of(stored, line, bare)
        return self.whole.view_of(stored, line, True) if self._lacks_pack(view.header) else view

    def view(self, game_id: str, line: str | None = None, bare: bool = False) -> InterpretedLine:
        if not self.may(thing := grants.game(game_id), "read"):
            raise no_such_game(game_id)
        main = self.whole.view(game_id)
        bare = bare or self._lacks_pack(main.header)
        if not self.is_curtained(game_id):
            view = self.whole.view(game_id, line, bare)
            hidden = self._lines_kept_back(game_id)
            view = hidden_variations.view_without(view, hidden) if hidden else view
            return view.for_export() if self.exporting else view
        if line not in (None, "", main.game.main):
            raise NotFoundError(f"This game has no line {quoted(line or '')}.")
        seat = dict(self.grant(thing).seats).get(self.account, "")
        return self.whole.view(game_id, None, bare).restricted_to(seat)

    def opening(self, game_id: str, last: int, bare: bool = False) -> InterpretedLine | None:
        header = self.catalogue.entry(game_id).header
        if self._lines_kept_back(game_id):  # The whole view, which this waits for, is not theirs.
            return None
        return self.whole.opening(game_id, last, bare or self._lacks_pack(header))

    def thumbnail(self, entry: CatalogueEntry, opening: bool) -> bytes:
        """Everyone gets the spectator's, so that there are few kinds to keep."""
        bare = self._lacks_pack(entry.header)

        def draw() -> bytes:
            view = self.whole.view_of(self.whole.stored(entry.summary.id), None, bare)
            return draw_thumbnail(view.for_export(), 0 if opening else view.last)

        kind = f"{opening}{' bare' * bare}{' curtained' * entry.hides}"
        return self.catalogue.thumbnail(entry, kind, draw)

    def close(self) -> None:
        """The log is the whole archive's."""


def as_published(whole: Archive) -> VisitorArchive:
    """Return the archive as a static site shows it, which cannot ask who is reading."""
    return VisitorArchive(whole, None) if Accounts(whole.log).exist() else _AllPublic(whole)


class _AllPublic(VisitorArchive):
    """An archive with no accounts, as a stranger would have it if everything were public."""

    def __init__(self, whole: Archive) -> None:
        super().__init__(whole, None)
        self.catalogue, self.modules = whole.catalogue, whole.modules

    def grant(self, thing: grants.Thing) -> Grant:
        return Grant(visibility="public")
