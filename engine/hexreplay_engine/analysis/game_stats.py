"""One pass over a line of play, for what every unit did and what each side had left."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId, Place

DistanceFunction: TypeAlias = Callable[[Place, Place, Board], int | None]
"""The hexes from one place to another; None unless both are on one hex grid."""
StrengthFunction: TypeAlias = Callable[[Piece, Board], int]
"""What a piece adds to its side's strength on the map: nothing, if it is not on it."""


class UnitLoss(NamedTuple):
    """A unit that was lost, with when and where."""

    step: int
    turn: int
    side: str
    unit: PieceId
    name: str
    hex: Hex | None


@dataclass
class UnitStats:
    """How far one unit moved, how often it fought, and the losses that it dealt."""

    distance: int = 0
    by_ends: bool = False
    """Some moves were given only by their ends, so the distance is the least that it can be."""
    combats: set[int] = field(default_factory=set)
    dealt: int = 0
    """Enemy units eliminated in the combats that it took part in."""


@dataclass
class GameStats:
    """Every unit's statistics, the losses, and each side's strength and the turn at each step."""

    units: dict[PieceId, UnitStats] = field(default_factory=lambda: defaultdict(UnitStats))
    losses: list[UnitLoss] = field(default_factory=list)
    reductions: list[UnitLoss] = field(default_factory=list)
    """Each step of strength that a unit lost by being flipped."""
    strengths: dict[int, dict[str, int]] = field(default_factory=dict)
    """Each side's strength on the map, at step 0 and each step that changes it."""
    turns: list[int] = field(default_factory=list)
    phasing: list[str] = field(default_factory=list)
    """For each step, the side whose phase it is, if that is known."""
    measured: bool = False
    """Whether any move was made on a hex grid."""


def _reduces(event: ev.Event, before: list[Piece]) -> bool:
    if isinstance(event, ev.Flipped):
        return event.face > before[0].face
    return isinstance(event, ev.TraitsChanged) and event.combat is not None


class StatsCollector:
    """Gathers a ``GameStats`` from the steps of a line."""

    def __init__(self, labels: Labels, ruler: DistanceFunction, scales: StrengthFunction) -> None:
        self._labels, self._ruler, self._scales = labels, ruler, scales
        self._board = Board()
        self._stats = GameStats()
        self._weights: dict[PieceId, int] = {}
        self._strength: Counter[str] = Counter()
        self._fighting: dict[int | None, set[PieceId]] = defaultdict(set)

    def read(self, steps: Sequence[ev.Step], undone: Container[int] = ()) -> GameStats:
        board, stats, strength = self._board, self._stats, None
        for number, step in enumerate(steps):
            fallen, reduced = list[Piece](), list[Piece]()
            for event in step:
                units = ev.pieces_in(event)
                before = [board.pieces[unit] for unit in units if unit in board.pieces]
                board.apply(event)
                if number and number not in undone:
                    fallen += self._follow(event, before)
                    reduced += before if _reduces(event, before) else ()
                for unit in units:
                    self._reweigh(board.pieces[unit])
            stats.turns.append(board.turn)
            stats.phasing.append(board.side)
            stats.losses += (self._loss(number, piece) for piece in fallen)
            stats.reductions += (self._loss(number, piece) for piece in reduced)
            if number not in undone and self._strength != strength:
                strength = self._strength.copy()
                stats.strengths[number] = dict(strength)
        stats.units = {unit: stats.units[unit] for unit in board.pieces}
        return stats

    def _reweigh(self, piece: Piece) -> None:
        weight = self._scales(piece, self._board)
        if change := weight - self._weights.get(piece.id, 0):
            self._strength[self._labels.side(piece)] += change
            self._weights[piece.id] = weight

    def _dead(self, piece: Piece) -> bool:
        return self._labels.status(piece, self._board) == "eliminated"

    def _follow(self, event: ev.Event, before: list[Piece]) -> list[Piece]:
        """Returns the pieces that the event destroyed, as they last stood."""
        pieces, units, side = self._board.pieces, self._stats.units, self._labels.side
        if isinstance(event, ev.CombatDeclared | ev.SupportGiven) and event.combat is not None:
            for piece in before:
                units[piece.id].combats.add(event.combat)
                self._fighting[event.combat].add(piece.id)
        if isinstance(event, ev.Moved):
            for piece in before:
                self._travel(piece, event)
        fallen = [each for each in before if self._dead(pieces[each.id]) and not self._dead(each)]
        for piece in fallen:
            for unit in self._fighting.get(event.combat, ()):
                units[unit].dealt += side(pieces[unit]) != side(piece)
        return fallen

    def _travel(self, piece: Piece, move: ev.Moved) -> None:
        unit_stats = self._stats.units[piece.id]
        for here, there in pairwise((piece.place, *move.path)):
            if (hexes := self._ruler(here, there, self._board)) is not None:
                unit_stats.distance += hexes
                unit_stats.by_ends |= hexes > 1
                self._stats.measured = True

    def _loss(self, step: int, piece: Piece) -> UnitLoss:
        labels = self._labels
        where = labels.hex(piece.place, self._board)
        turn = self._stats.turns[step]
        return UnitLoss(step, turn, labels.side(piece), piece.id, labels.name(piece), where)
