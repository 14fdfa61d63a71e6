"""An archive: an event log, a folder of files, and what is built from them.

This is the whole of it, as its keeper sees it. ``club.guarding`` narrows it for one visitor.
"""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from copy import copy
from pathlib import Path
from threading import Lock
from typing import Literal, TypeAlias

from hexreplay import resources
from hexreplay.errors import NotFoundError
from hexreplay.packs.repository import TitleRepository
from hexreplay.projections.catalogue.catalogue import Catalogue
from hexreplay.projections.catalogue.selection import CatalogueEntry
from hexreplay.projections.line import InterpretedLine
from hexreplay.render.thumbnails import draw_thumbnail
from hexreplay.store import games, grants, notebooks
from hexreplay.store.config import StorageConfig
from hexreplay.store.files import FileStore
from hexreplay.store.modules import ModuleStore
from hexreplay_engine.model.game import GameId, LineId
from hexreplay_engine.problems import quoted

VIEWS_KEPT = 16

Right: TypeAlias = Literal["list", "read", "edit", "share"]


class Archive:
    account = ""
    """Whose drafts and jobs these are, in an archive that has accounts."""
    exporting = False

    def __init__(self, folder: Path, database: str = "", read_models: Path | None = None) -> None:
        self.folder = folder
        self.storage = StorageConfig(folder, database, read_models)
        self.log, own_file = self.storage.open()
        self.library = TitleRepository(self.log, FileStore(folder / "files"))
        self.catalogue = Catalogue(own_file, self.log, self.view_of, self.library)
        self.modules = ModuleStore(folder / "modules")
        self._views: OrderedDict[object, tuple[InterpretedLine, int]] = OrderedDict()
        self._lock = Lock()

    def may(self, thing: grants.Thing, right: Right) -> bool:
        return True

    def require(self, thing: grants.Thing, right: Right) -> None:
        """Raises an error that tells no more than the visitor may know."""

    def first_editable(self, known: Iterable[str]) -> GameId | None:
        return next((GameId(game) for game in known if self.may(grants.game(game), "edit")), None)

    def game_with(self, fingerprint: str) -> GameId | None:
        return self.first_editable(self.catalogue.games_with(fingerprint))

    def new_game_id(self, seed: str) -> GameId:
        """The same game gets the same id in every archive, so an import that is cut short and
        made again cannot store it twice."""
        return GameId(games.short_id(seed))

    def stored(self, game_id: str) -> games.StoredGame:
        if not (stored := games.load(self.log, GameId(game_id))):
            raise no_such_game(game_id)
        return stored

    def notebook(self, game_id: str) -> notebooks.Notebook:
        return notebooks.load(self.log, game_id)

    def view_of(
        self, stored: games.StoredGame, line: str | None = None, bare: bool = False
    ) -> InterpretedLine:
        """A ``bare`` view is without the archive's packs and titles."""
        return InterpretedLine(
            stored.game,
            LineId(line) if line else None,
            self.modules.get(stored.module),
            stored.module,
            stored.settings,
            stored.details,
            resources.library() if bare else self.library,
        )

    def view(self, game_id: str, line: str | None = None, bare: bool = False) -> InterpretedLine:
        key = self._key(game_id, line or None, bare)
        view = self._kept(key, lambda: self.view_of(self.stored(game_id), line, bare))
        return view.for_export() if self.exporting else view

    def for_export(self) -> "Archive":
        """The same archive, whose games in play show only what a spectator may see."""
        other = copy(self)
        other.exporting = True
        return other

    def opening(self, game_id: str, last: int, bare: bool = False) -> InterpretedLine | None:
        """A game as far as a step, to show while the whole is refereed. None once it is."""
        whole, _ = self._views.get(self._key(game_id, None, bare), (None, 0))
        if (whole and whole.is_reviewed) or (entry := self.catalogue.entry(game_id)).hides:
            return None

        def read() -> InterpretedLine:
            if not (stored := games.beginning(self.log, GameId(game_id), last)):
                raise no_such_game(game_id)
            return self.view_of(stored, None, bare).as_opening_of(entry.summary)

        return self._kept(self._key(game_id, last, bare), read)

    def _key(self, game_id: str, *kind: object) -> object:
        latest = self.log.last(games.game_stream(game_id))
        return game_id, latest and latest.originator_version, *kind

    def _kept(self, key: object, make: Callable[[], InterpretedLine]) -> InterpretedLine:
        """Recent views are kept, with their checkpoints and findings, until their game changes."""
        with self._lock:
            view, revision = self._views.get(key, (None, 0))
        if not view or revision != self.library.revision(view.header):
            view = make()
            revision = self.library.revision(view.header)
        with self._lock:
            self._views[key] = (view, revision)
            self._views.move_to_end(key)
            if len(self._views) > VIEWS_KEPT:
                self._views.popitem(last=False)
        return view

    def thumbnail(self, entry: CatalogueEntry, opening: bool) -> bytes:
        """Of the last position or the first."""

        def draw() -> bytes:
            view = self.view_of(self.stored(entry.summary.id))
            return draw_thumbnail(view.for_export(), 0 if opening else view.last)

        return self.catalogue.thumbnail(entry, f"{opening}", draw)

    def close(self) -> None:
        self.log.close()


def no_such_game(game_id: str) -> NotFoundError:
    return NotFoundError(f"There is no game {quoted(game_id)} in this archive.")
