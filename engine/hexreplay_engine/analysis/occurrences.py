"""An index of a line's events by unit and by hex, so that no history has to fold the whole line."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec import Struct

from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId, Place

_Track = tuple[tuple[str, str], int | str]


class Occurrence(Struct, gc=False):
    """An event, with its pieces as they were before it and after it."""

    number: int
    """Its place among all of the line's."""
    step: int
    event: ev.Event
    before: list[Piece]
    after: list[Piece]
    setting: Board
    """The turn, maps and decks. Neighbours share one."""
    tracks_set: int


class Occurrences:
    """The events of a line that concern a piece or a hex."""

    def __init__(self, steps: Sequence[ev.Step], labels: Labels) -> None:
        self.labels = labels
        self.results: dict[int | None, str] = {}
        self.declarations: dict[int | None, Occurrence] = {}
        self.by_unit: dict[PieceId, list[Occurrence]] = defaultdict(list)
        self._all: list[Occurrence] = []
        self._tracks: list[_Track] = []
        board, setting = Board(), Board()
        for step, events in enumerate(steps):
            for event in events:
                if isinstance(event, ev.Said) or (isinstance(event, ev.Stacked) and not event.deck):
                    continue
                units = ev.pieces_in(event)
                before = [board.pieces[unit] for unit in units if unit in board.pieces]
                board.apply(event)
                if isinstance(event, ev.Stacked | ev.MapLaid | ev.PhaseBegan):
                    setting = Board(decks=dict(board.decks), maps=dict(board.maps), turn=board.turn)
                elif isinstance(event, ev.TrackSet):
                    self._tracks.append(((event.side or event.scope, event.track), event.value))
                elif isinstance(event, ev.CombatResolved):
                    self.results[event.combat] = event.result
                else:
                    after = [board.pieces[unit] for unit in units]
                    about = (before, after, setting, len(self._tracks))
                    self._add(Occurrence(len(self._all), step, event, *about), units)

    def _add(self, occurrence: Occurrence, units: Iterable[PieceId]) -> None:
        self._all.append(occurrence)
        for unit in dict.fromkeys(units):
            self.by_unit[unit].append(occurrence)
        if isinstance(occurrence.event, ev.CombatDeclared):
            self.declarations[occurrence.event.combat] = occurrence

    def board(self, occurrence: Occurrence) -> Board:
        """Return as much of the board before an event as it takes to put the event in words."""
        setting, tracks = occurrence.setting, dict(self._tracks[: occurrence.tracks_set])
        pieces = {piece.id: piece for piece in occurrence.before}
        return Board(pieces, {}, setting.decks, maps=setting.maps, tracks=tracks, turn=setting.turn)

    def of_units(self, units: Iterable[PieceId]) -> list[Occurrence]:
        """Return what concerns any of some units, in the order of play."""
        found = {each.number for unit in units for each in self.by_unit.get(unit, ())}
        return [self._all[number] for number in sorted(found)]

    @cached_property
    def by_hex(self) -> dict[Hex | None, list[Occurrence]]:
        found: dict[Hex | None, list[Occurrence]] = defaultdict(list)
        for each in self._all:
            places = (*(piece.place for piece in each.before), *_places_in(each.event))
            for label in {self.labels.hex(place, each.setting) for place in places}:
                found[label].append(each)
        return dict(found)


def _places_in(event: ev.Event) -> Sequence[Place]:
    match event:
        case ev.Moved():
            return event.path
        case ev.Placed():
            return (event.place,)
        case ev.CombatDeclared():
            return event.ground
        case ev.GroundMarked():
            return event.where.split("/")
        case ev.Acted():
            return event.where
    return ()
