"""An archive: an event log, a folder of files, and what is built from them."""

from collections.abc import Iterable
from copy import copy
from functools import lru_cache
from pathlib import Path

from hexreplay import resources
from hexreplay.errors import NotFoundError
from hexreplay.packs.repository import TitleRepository
from hexreplay.projections import hidden_variations
from hexreplay.projections.catalogue.catalogue import Catalogue
from hexreplay.projections.catalogue.types import CatalogueEntry
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.storage import ProjectionStore
from hexreplay.store import atomic, games, grants, notebooks
from hexreplay.store.access import Access, Right
from hexreplay.store.config import StorageConfig
from hexreplay.store.encoding import StreamHead
from hexreplay.store.event_log import EventLog
from hexreplay.store.files import FileStore, ModuleStore
from hexreplay_engine.model.game import GameId, LineId
from hexreplay_engine.problems import quoted

LINES_IN_MEMORY = 16


class Archive:
    """The games, titles and modules that its ``access`` allows, which is all of them at first."""

    def __init__(self, folder: Path, database: str = "", read_models: Path | None = None) -> None:
        self.folder = folder
        self.storage = StorageConfig(folder, database, read_models)
        self.log, own_file = self.storage.open()
        self.projections_file = own_file.with_name(f"{own_file.stem}-lines.sqlite")
        self.library = TitleRepository(self.log, FileStore(folder / "files"))
        self.modules = ModuleStore(folder / "modules")
        self.catalogue = Catalogue(own_file, self.log, self._interpret, self.library)
        self.access = Access()
        self.whole = self
        """The archive with nothing kept back."""
        self._exporting = False
        self._stored = lru_cache(LINES_IN_MEMORY)(lambda game, _: games.load(self.log, game))
        self._load = lru_cache(LINES_IN_MEMORY)(self._load_line)

    def narrowed(
        self,
        access: Access,
        log: EventLog,
        library: TitleRepository,
        modules: ModuleStore,
        catalogue: Catalogue,
    ) -> "Archive":
        """Return the same archive, as one visitor may read and write it."""
        other = copy(self)
        other.access, other.log, other.library = access, log, library
        other.modules, other.catalogue = modules, catalogue
        return other

    def for_export(self) -> "Archive":
        """Return the same archive, whose games in play show only what a spectator may see."""
        other = copy(self)
        other._exporting = True
        return other

    @property
    def account(self) -> str:
        """Whose drafts and jobs these are, in an archive that has accounts."""
        return self.access.account

    def may(self, thing: grants.Resource, right: Right) -> bool:
        return self.access.may(thing, right)

    def require(self, thing: grants.Resource, right: Right) -> None:
        self.access.require(thing, right)

    def first_editable(self, known: Iterable[str]) -> GameId | None:
        return next((GameId(game) for game in known if self.may(grants.game(game), "edit")), None)

    def game_with(self, fingerprint: str) -> GameId | None:
        return self.first_editable(self.catalogue.games_with(fingerprint))

    def new_game_id(self, seed: str) -> GameId:
        """Return the id for a game, which is the same each time, so that it is stored only once."""
        return GameId(games.short_id(self.access.own_seed(seed)))

    def stored(self, game_id: str) -> games.StoredGame:
        version = len(self.log.stream(games.game_stream(game_id)))  # This checks the reader too.
        if not (stored := self._stored(game_id, version)):
            raise games.no_such_game(game_id)
        self.access.note_opened(stored.header)
        hidden = self.access.hidden_lines(game_id)
        return hidden_variations.stored_without(stored, hidden) if hidden else stored

    def notebook(self, game_id: str) -> notebooks.Notebook:
        self.require(grants.game(game_id), "read")
        if self.access.seat(game_id) is not None:
            return notebooks.Notebook(StreamHead(notebooks.notes_stream(game_id)), ())
        whole = notebooks.load(self.whole.log, game_id)
        if self.may(grants.game(game_id), "edit"):
            return whole
        return hidden_variations.notebook_without(whole, self.access.hidden_lines(game_id))

    def view_of(self, stored: games.StoredGame, line: str | None = None) -> InterpretedLine:
        """Return a line of a game that has been loaded already."""
        return self.whole._interpret(stored, line, self.access.lacks_pack(stored.header))

    def view(self, game_id: str, line: str | None = None) -> InterpretedLine:
        """Return a line of a game, by default the main one, with as much as may be seen of it."""
        if not self.may(grants.game(game_id), "read"):
            raise games.no_such_game(game_id)
        whole = self.whole
        latest = whole.log.last(games.game_stream(game_id))
        versions = (latest and latest.originator_version, whole.library.current()[0].version)
        main = self._load(game_id, None, False, versions)
        without_packs, seat = self.access.lacks_pack(main.header), self.access.seat(game_id)
        line = None if line == main.game.main else line or None
        if seat is not None:
            if line:
                raise NotFoundError(f"This game has no line {quoted(line)}.")
            return self._load(game_id, None, without_packs, versions).restricted_to(seat)
        view = self._load(game_id, line, without_packs, versions)
        if hidden := self.access.hidden_lines(game_id):
            view = hidden_variations.view_without(view, hidden)
        return view.for_export() if self._exporting else view

    def _load_line(
        self, game_id: str, line: str | None, without_packs: bool, versions: object
    ) -> InterpretedLine:
        """``versions`` are those of the game and the packs: a change to either is a new key."""
        return self._interpret(self.stored(game_id), line, without_packs)

    def _interpret(
        self, stored: games.StoredGame, line: str | None = None, without_packs: bool = False
    ) -> InterpretedLine:
        hashes = {name: head.hash for name, head in stored.line_heads.items()}
        return InterpretedLine(
            stored.game,
            LineId(line) if line else None,
            self.modules.get(stored.module),
            stored.module,
            stored.settings,
            stored.details,
            resources.shipped_library() if without_packs else self.library,
            None if without_packs else ProjectionStore(self.projections_file, hashes),
        )

    def thumbnail(self, entry: CatalogueEntry, opening: bool) -> bytes:
        """Return a small PNG of a game's last position, or of its first if ``opening``.

        Everyone gets the spectator's, so that there are few kinds to keep.
        """
        whole, without_packs = self.whole, self.access.lacks_pack(entry.header)

        def draw() -> bytes:
            from hexreplay.render.thumbnails import draw_thumbnail  # Slow to import.

            view = whole._interpret(whole.stored(entry.summary.id), None, without_packs)
            return draw_thumbnail(view.for_export(), 0 if opening else view.last)

        return self.catalogue.thumbnail(entry, f"{opening} {without_packs} {entry.hides}", draw)

    def rebuild(self) -> int:
        """Delete the read models and build the catalogue again. Return the number of games."""
        atomic.delete(self.projections_file)
        return self.catalogue.rebuild()

    def close(self) -> None:
        """Close the event log, unless this is a visitor's share of it."""
        if self.whole is self:
            self.log.close()
