"""One hex through a game: who stood there, and what was fought over it."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from msgspec.structs import replace

from hexreplay_engine.analysis.narration import describe
from hexreplay_engine.analysis.occurrences import Occurrences
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId, Place, Point

HexEntryKind: TypeAlias = Literal["arrival", "departure", "passage", "combat", "loss", "other"]


class HexHistoryEntry(NamedTuple):
    """One thing that happened in a hex, in words."""

    step: int
    kind: HexEntryKind
    side: str
    """Of the unit concerned; in a combat, the attacker's."""
    what: str
    derived: bool


@dataclass
class Occupation:
    """One unit's time in a hex."""

    piece: Piece
    """As it arrived."""
    arrived: int
    left: int | None = None
    lost: bool = False


def _map_of(place: Place) -> str:
    return place.map if isinstance(place, Point) else ""


class HexHistory:
    """What happened in one hex, and who stood there, through a line of play."""

    def __init__(
        self, index: Occurrences, label: Hex, undone: Container[int] = (), on_map: str = ""
    ) -> None:
        """Several maps may have a hex of one label. The first that is used is the default."""
        self.label, self.map = label, on_map
        self.places: dict[str, Place] = {}
        """A place in the hex, on each map where a piece entered one of this label."""
        self.happenings: list[HexHistoryEntry] = []
        self.stays: list[Occupation] = []
        self._labels, self._board = index.labels, Board()
        self._present: dict[PieceId, Occupation] = {}
        self._results = index.results
        for each in (each for each in index.by_hex.get(label, ()) if each.step not in undone):
            self._board, derived = index.board(each), bool(each.event.derived and each.step)
            told = self._read(each.step, each.event)
            self.happenings += (HexHistoryEntry(each.step, *entry, derived) for entry in told)

    @property
    def climax(self) -> int | None:
        """The step most worth a picture: the last attack on the hex, or else the last arrival."""
        latest = {each.kind: each.step for each in self.happenings}
        return latest.get("combat", latest.get("arrival", latest.get("passage")))

    def _here(self, place: Place) -> bool:
        if self._labels.hex(place, self._board) != self.label:
            return False
        self.places.setdefault(_map_of(place), place)
        self.map = self.map or _map_of(place)
        return _map_of(place) == self.map

    def _read(self, step: int, event: ev.Event) -> Iterator[tuple[HexEntryKind, str, str]]:
        board, labels, units = self._board, self._labels, ev.pieces_in(event)
        kind: HexEntryKind | None = None
        pieces = [board.pieces[unit] for unit in units if unit in board.pieces]
        present = any(unit in self._present for unit in units)
        match event:
            case ev.Placed():
                pieces = [Piece(event.counter, event.place, states=event.states)]
                kind = self._relocate(step, pieces[0], (event.place,))
            case ev.Moved():
                kinds = [self._relocate(step, piece, event.path) for piece in pieces]
                kind = next(filter(None, kinds), None)
            case ev.Eliminated() if present:
                kind = self._leave(step, event.piece, lost=True)
            case ev.CombatDeclared() if self.label in event.ground:
                kind = "combat"
            case ev.CombatDeclared() | ev.SupportGiven() if present:
                defending = isinstance(event, ev.CombatDeclared) and any(
                    unit in self._present for unit in event.defenders
                )
                kind = "combat" if defending else "other"
                pieces = (
                    [] if isinstance(event, ev.CombatDeclared) and not event.attackers else pieces
                )
            case ev.Flipped() | ev.Marked() if present:
                kind = "other"
            case ev.GroundMarked() if self.label in event.where.split("/"):
                kind = "other"
            case ev.Acted() if self.label in event.where:
                kind = "other"
        if kind and (what := describe(event, board, labels)):
            if isinstance(event, ev.CombatDeclared | ev.SupportGiven):
                result = self._results.get(event.combat)
                what += f". Result: {result}" if result else ""
            what += ", passing through" * (kind == "passage")
            yield kind, labels.side(pieces[0]) if pieces else "", what

    def _relocate(self, step: int, piece: Piece, path: Sequence[Place]) -> HexEntryKind | None:
        inside, moved = [self._here(place) for place in path], replace(piece, place=path[-1])
        if piece.id in self._present:
            lost = self._labels.status(moved, self._board) == "eliminated"
            return None if inside[-1] else self._leave(step, piece.id, lost)
        if inside[-1]:
            self._present[piece.id] = Occupation(moved, step)
            self.stays.append(self._present[piece.id])
            return "arrival"
        return "passage" if any(inside) else None

    def _leave(self, step: int, unit: PieceId, lost: bool) -> HexEntryKind:
        stay = self._present.pop(unit)
        stay.left, stay.lost = step, lost
        return "loss" if lost else "departure"
