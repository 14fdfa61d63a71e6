"""The catalogue of games: lists, search and sums, from read models that catch up by themselves."""

import json
from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from msgspec.structs import replace
from sqlite_utils import Database

from hexreplay.errors import DiskFullError, NotFoundError
from hexreplay.projections.catalogue import queries, read_models
from hexreplay.projections.catalogue.contributions import review_contributions
from hexreplay.projections.catalogue.projector import Projector, ViewOf, add_contributions
from hexreplay.projections.catalogue.types import (
    Aggregate,
    CatalogueEntry,
    CataloguePage,
    GameFilter,
)
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.summaries import GameSummary
from hexreplay.store import games
from hexreplay.store.event_log import EventLog
from hexreplay_engine.model.game import GameId
from hexreplay_engine.titledata.library import Library

COUNTED_AHEAD = 1000
"""Counting stops this far past the page, so that its cost does not grow with the archive."""
MEASURED_AT_ONCE = (50, 2000)
"""The games, or the steps, after which ``measure`` leaves the rest for another time."""

_T = TypeVar("_T")
_EVERY_GAME = GameFilter()


class Catalogue:
    """Lists, searches and sums an archive's games. Each query first catches up with the log."""

    def __init__(self, path: Path, log: EventLog, view_of: ViewOf, library: Library) -> None:
        self._path = path
        self._projector = Projector(log, view_of, library)
        self._who: queries.Member = None
        self._drawing = Lock()

    def visible_to(self, who: queries.Member) -> "Catalogue":
        """Return a catalogue of only the games that a member may see."""
        other = copy(self)
        other._who = who
        return other

    def search(self, query: str = "") -> list[GameSummary]:
        """Return the games that hold every word of the query, the latest to change first."""
        return [entry.summary for entry in self.entries(GameFilter(query))]

    def entries(self, selection: GameFilter, limit: int = queries.ALL) -> list[CatalogueEntry]:
        return self._read(lambda db: queries.entries(db, self._who, selection, limit))

    def page(self, selection: GameFilter, number: int, size: int) -> CataloguePage:
        def read(db: Database) -> CataloguePage:
            who, offset = self._who, (number - 1) * size
            most = offset + max(COUNTED_AHEAD, 2 * size)
            games, values = queries.selected(who, replace(selection, sort=""))
            query = f"SELECT count(*) FROM (SELECT 1 {games} LIMIT ?)"
            (total,) = db.execute(query, [*values, most + 1]).fetchone()
            found = queries.entries(db, who, selection, size, offset) if total > offset else []
            return CataloguePage(found, number, size, min(total, most), total > most)

        return self._read(read)

    def entry(self, game: str) -> CatalogueEntry:
        if not (found := self._read(lambda db: queries.entry(db, self._who, game))):
            raise games.no_such_game(game)
        return found

    def is_withdrawn(self, game: str) -> bool:
        return read_models.WITHDRAWN in self._column("SELECT status FROM games WHERE id = ?", game)

    def hides(self, game: str) -> bool:
        """Whether a game is unfinished and has pieces that are hidden from someone."""
        return any(self._column("SELECT hides FROM games WHERE id = ?", game))

    def sums(
        self,
        topics: Sequence[str],
        subjects: Sequence[str] = ("",),
        among: GameFilter = _EVERY_GAME,
        limit: int = queries.ALL,
        offset: int = 0,
    ) -> dict[str, list[Aggregate]]:
        """Return each topic's sums by subject and key. ``contributions`` says what the topics are.

        Of ``among``, only ``played_by`` and ``withdrawn`` count.
        """
        where, values = queries.visible(self._who, among)
        query = f"""SELECT topic, subject, key, min(label), sum(total), sum(games) FROM sums
            WHERE topic = ? AND subject IN (SELECT value FROM json_each(?)) AND {where}
            GROUP BY subject, key ORDER BY subject, key LIMIT ? OFFSET ?"""
        rest = [json.dumps(list(subjects)), *values, limit, offset]
        return self._read(
            lambda db: {t: [Aggregate(*r) for r in db.execute(query, [t, *rest])] for t in topics}
        )

    def measure(self, selection: GameFilter) -> None:
        """Referee some of the games whose reviews are not yet in the sums."""
        (most_games, steps), who, measured = MEASURED_AT_ONCE, self._who, []
        games, values = queries.selected(who, selection)
        query = f"SELECT id FROM (SELECT id, measured {games}) WHERE NOT measured LIMIT ?"
        for game in self._column(query, *values, most_games):
            if steps > 0 and (entry := self._read(partial(queries.entry, who=who, game=game))):
                measured.append((entry, list(review_contributions(self._view(entry)))))
                steps -= entry.summary.steps

        def keep(db: Database) -> None:
            for entry, contributions in measured:
                game = entry.summary.id
                claim = "UPDATE games SET measured = TRUE WHERE id = ? AND NOT measured"
                # The game may have changed meanwhile, or been measured by another reader.
                if queries.entry(db, who, game) == entry and db.execute(claim, [game]).rowcount:
                    add_contributions(db, game, contributions, slow=True)

        self._read(keep, writing=True)

    def thumbnail(self, entry: CatalogueEntry, kind: str, draw: Callable[[], bytes]) -> bytes:
        """Return a game's thumbnail of one kind, drawn once and stored until the game changes."""
        key = {"game": entry.summary.id, "kind": kind, "stamp": entry.stamp}
        query = "SELECT picture FROM thumbnails WHERE game = ? AND kind = ? AND stamp = ?"
        if kept := self._column(query, *key.values()):
            return bytes(kept[0])
        with self._drawing:  # A page asks for many at once, and a module's map can be vast.
            picture = draw()
        row = key | {"picture": picture}
        self._read(lambda db: db.table("thumbnails").insert(row, replace=True), writing=True)
        return picture

    def games_with(self, fingerprint: str) -> list[GameId]:
        """Return the games with a fingerprint, withdrawn or not. Each member may have a copy."""
        query = "SELECT game FROM fingerprints WHERE id = ? ORDER BY rowid"
        return self._column(query, fingerprint)

    def has_module(self, module: str) -> bool:
        """Whether a game that may be read was played with it."""
        where, values = queries.readable(self._who)
        query = f"SELECT 1 FROM games WHERE {where} AND module = ? AND module != '' LIMIT 1"
        return any(self._column(query, *values, module))

    def find_module(self, name: str) -> str:
        """Return the id of the last module used of that name; empty if there is none."""
        query = "SELECT module FROM modules WHERE name = ? ORDER BY rowid DESC"
        found = self._column(query, name.strip().casefold())
        return next((each for each in found if self._who is None or self.has_module(each)), "")

    def _column(self, query: str, *values: object) -> list[Any]:
        return self._read(lambda db: [value for (value,) in db.execute(query, values)])

    def catch_up(self) -> None:
        self._read(lambda _db: None)

    def rebuild(self) -> int:
        """Build the read models afresh from the log, and return the number of games."""

        def afresh(db: Database) -> int:
            with read_models.transaction(db):
                read_models.create_tables(db)
            self._projector.catch_up(db)
            return db.table("games").count

        return read_models.run(self._path, afresh)

    def _view(self, entry: CatalogueEntry) -> InterpretedLine:
        if not (stored := games.load(self._projector.log, GameId(entry.summary.id))):
            raise NotFoundError("The read models are another archive's. Run: hexreplay rebuild")
        return self._projector.view_of(stored)

    def _read(self, work: Callable[[Database], _T], writing: bool = False) -> _T:
        def caught_up(db: Database) -> _T:
            self._projector.catch_up(db)
            with read_models.transaction(db, writing):
                return work(db)

        try:
            return read_models.run(self._path, caught_up)
        except DiskFullError:
            return read_models.run_in_memory(self._path, caught_up)
