"""Changes what a VASSAL game is taken to mean: dead piles, hex numbers, and its title."""

import dataclasses
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.errors import ArchiveError, RefusedError
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.understanding import inference_of
from hexreplay.resources import shipped_library
from hexreplay.store import records, streams
from hexreplay.store.games import StoredGame
from hexreplay.vassal.labels import VassalLabels
from hexreplay.vassal.settings import VassalSettings
from hexreplay.vassal.unit_matching import PieceSighting, first_seen, propose_matches
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.notation.header import find_scenario
from hexreplay_engine.notation.lines import squashed
from hexreplay_engine.problems import UnreadableError, quoted, unknown_word
from hexreplay_engine.titles.registry import RULEBOOKS


def with_dead_piles(
    settings: VassalSettings, names: Iterable[str], view: InterpretedLine
) -> VassalSettings:
    """Return settings in which the pieces in these maps, zones and decks count as eliminated."""
    chosen, known = tuple(dict.fromkeys(names)), inference_of(view).regions
    for name in (each for each in chosen if each not in known):
        raise RefusedError(str(unknown_word("a map or zone of this game", name, known)))
    corrections = replace(settings.corrections, no_dead_piles=not chosen)
    return replace(settings, dead_piles=chosen, corrections=corrections)


def save_settings(archive: Archive, stored: StoredGame, settings: VassalSettings) -> None:
    if settings != stored.settings:
        archive.log.append(streams.encode_records(stored.head, [records.SettingsChanged(settings)]))


class SettingsDraft:
    """Settings being edited: each change is checked at once, and stored only on saving."""

    def __init__(self, archive: Archive, game: str) -> None:
        self._archive = archive
        self._stored = archive.stored(game)
        self.view = archive.view(game)
        if not self.view.interpreter.inference:
            raise ArchiveError("Only a VASSAL game has settings: a typed log says all this itself.")

    @property
    def settings(self) -> VassalSettings:
        return self.view.settings

    @property
    def _labels(self) -> VassalLabels:
        assert isinstance(self.view.labels, VassalLabels)
        return self.view.labels

    def _change(self, **changes: object) -> None:
        view = self.view
        settings = replace(view.settings, **changes)
        if settings != view.settings:
            self.view = dataclasses.replace(view, settings=settings, store=None)

    def pieces(self) -> dict[PieceId, PieceSighting]:
        return self.view.remembered("first seen", lambda: first_seen(self.view.steps, self._labels))

    def set_dead_piles(self, names: Iterable[str]) -> None:
        settings = with_dead_piles(self.settings, filter(None, names), self.view)
        self._change(dead_piles=settings.dead_piles, corrections=settings.corrections)

    def number_hexes(self, labels: Mapping[PieceId, str]) -> None:
        """Number a map, given some pieces, each with the hex that it is first seen in."""
        pieces = self.pieces()
        points = [
            (self._piece(name, pieces).piece.place, text.strip()) for name, text in labels.items()
        ]
        self._change(hexes=tuple(points))
        self._labels.grids.check()

    def bind(self, title: str, scenario: str) -> None:
        """Set the title and scenario, and propose its units afresh. An empty title unbinds."""
        if not title:
            self._change(title="", scenario="", units=())
            return
        by_name = {squashed(shipped_library().title(each).name): each for each in RULEBOOKS}
        title = by_name.get(squashed(title), title)
        if title not in RULEBOOKS:
            raise unknown_word("a title", title, RULEBOOKS)
        data = shipped_library().title(title)
        if (scenario := find_scenario(data, scenario)) not in data.scenarios:
            raise unknown_word("a scenario that has units", scenario, data.scenarios)
        if (title, scenario) != (self.settings.title, self.settings.scenario):
            self._change(title=title, scenario=scenario, units=())
            assert self.view.setup
            self._change(units=tuple(propose_matches(self.view.setup, self.pieces()).items()))

    def match(self, choices: Mapping[PieceId, PieceId]) -> None:
        """Set the piece that stands for each unit. An empty id leaves a unit with none."""
        roster, pieces = self.view.setup.roster if self.view.setup else {}, self.pieces()
        given = [piece for piece in choices.values() if piece]
        for unit, piece in choices.items():
            if unit not in roster:
                raise unknown_word("a unit of this game's scenario", unit, roster)
            if piece and given.count(self._piece(piece, pieces).piece.id) > 1:
                raise UnreadableError(f"Piece {piece} is chosen for two units. Choose it for one.")
        kept = {
            p: unit for p, unit in self.settings.units if unit not in choices and p not in given
        }
        self._change(units=tuple((kept | {p: u for u, p in choices.items() if p}).items()))

    def _piece(self, name: str, pieces: dict[PieceId, PieceSighting]) -> PieceSighting:
        if name not in pieces:
            raise UnreadableError(f"No piece {quoted(name)} is ever on a map in this game.")
        return pieces[name]

    def save(self) -> None:
        save_settings(self._archive, self._stored, self.settings)
