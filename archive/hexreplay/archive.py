"""An archive: one folder, holding the event log and what is built from it."""

from collections import OrderedDict
from pathlib import Path
from threading import Lock

from hexreplay.errors import ArchiveError, NotFoundError
from hexreplay.packs import library_of
from hexreplay.store import games, notebooks
from hexreplay.store.catalogue import Catalogue
from hexreplay.store.event_log import EventLog
from hexreplay.store.modules import ModuleStore
from hexreplay.views import GameView
from hexreplay_engine.game import GameId, LineId
from hexreplay_engine.problems import quoted

EVENTS_FILE = "events.sqlite"
READ_MODELS_FILE = "read-models.sqlite"
VIEWS_KEPT = 16


class Archive:
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ArchiveError(f"{folder} cannot hold an archive: {error.strerror}.") from error
        self.folder = folder
        self.log = EventLog(folder / EVENTS_FILE)
        self.library = library_of(self.log, folder)
        self.catalogue = Catalogue(folder / READ_MODELS_FILE, self.log, self.view_of)
        self.modules = ModuleStore(folder / "modules")
        self._views: OrderedDict[object, tuple[GameView, int]] = OrderedDict()
        self._lock = Lock()

    def stored(self, game_id: str) -> games.StoredGame:
        if not (stored := games.load(self.log, GameId(game_id))):
            raise NotFoundError(f"There is no game {quoted(game_id)} in this archive.")
        return stored

    def notebook(self, game_id: str) -> notebooks.Notebook:
        return notebooks.load(self.log, game_id)

    def view_of(self, stored: games.StoredGame, line: str | None = None) -> GameView:
        return GameView(
            stored.game,
            LineId(line) if line else None,
            self.modules.get(stored.module),
            stored.module,
            stored.settings,
            stored.details,
            self.library,
        )

    def view(self, game_id: str, line: str | None = None) -> GameView:
        """Recent views are kept, with their checkpoints and findings, until their game changes."""
        latest = self.log.last(games.game_stream(game_id))
        key = (game_id, line or None, latest and latest.originator_version)
        with self._lock:
            view, revision = self._views.pop(key, (None, 0))
        if not view or revision != self.library.revision(view.header):
            view = self.view_of(self.stored(game_id), line)
            revision = self.library.revision(view.header)
        with self._lock:
            self._views[key] = (view, revision)
            if len(self._views) > VIEWS_KEPT:
                self._views.popitem(last=False)
        return view

    def close(self) -> None:
        self.log.close()
