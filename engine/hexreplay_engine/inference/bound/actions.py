"""Reduces a log to what players did with a scenario's units, with markers and with dice."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple, TypeAlias

from hexreplay_engine.inference.evidence import Evidence, shows_factors, words_in
from hexreplay_engine.inference.interpretation import Inference
from hexreplay_engine.inference.losses import REDUCED, REMNANT
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex, hexside
from hexreplay_engine.model.pieces import ELIMINATED, WAITING, Piece, PieceId, Place, Point
from hexreplay_engine.referee.conventions import Conventions, Marker
from hexreplay_engine.titledata.titles import GameSetup

PUT_BACK_WITHIN = 12
"""A unit that is back in its hex within so many steps was removed by mistake."""
_CONDITION = re.compile(
    r"\b(?:disrupt\w*|dg|oos|\w*suppl\w+|command|fired|moved|hasty|\w*truck\w*)\b"
)


class Drag(NamedTuple):
    """Units that go together from one place to another, which may be the dead pile."""

    step: int
    units: tuple[PieceId, ...]
    start: Place
    end: Place
    by: str = ""
    """The side of the player who dragged them, where the log tells the players apart."""
    adjusted: bool = False
    """It is a difference between two logs, and no move of either."""


class Flip(NamedTuple):
    """A unit that shows another strength, by being turned over or swapped for another piece."""

    step: int
    unit: PieceId
    face: int
    piece: PieceId
    """The one that stands for the unit from now on."""

    @property
    def units(self) -> tuple[PieceId, ...]:
        return (self.unit,)


class Roll(NamedTuple):
    step: int
    event: ev.Rolled
    by: str


Action: TypeAlias = Drag | Flip | Roll | Marker


def marker_kind(conventions: Conventions, name: str) -> str:
    """Return the kind of marker that a piece's name makes it, if any."""
    words = " ".join(words_in(name))
    return next((kind for kind, each in conventions.markers.items() if re.search(each, words)), "")


class _Reader:
    def __init__(
        self,
        setup: GameSetup,
        conventions: Conventions,
        evidence: Evidence,
        inference: Inference,
        units: Mapping[PieceId, PieceId],
    ) -> None:
        self._setup, self._conventions, self._evidence = setup, conventions, evidence
        self.units = dict(units)
        for swap in (each for each in inference.swaps if each.old in self.units):
            self.units[swap.new] = self.units[swap.old]
        self._first_looks: dict[PieceId, object] = {}
        self._piles = frozenset(inference.dead_piles)
        self._swapped_in = {(each.new, each.arrived) for each in inference.swaps}
        self._swapped_out = {(each.old, each.left) for each in inference.swaps}
        first = {p: p == each.new for each in reversed(inference.swaps) for p in each[:2]}
        self._idle = {piece for piece in first if first[piece]}
        """The counters that are not their units' present ones."""
        self._table = Board()
        self._places: dict[PieceId, Place] = {}
        self._faces: dict[PieceId, int] = {}
        self._looks: dict[PieceId, dict[tuple[str, ...], int]] = defaultdict(dict)
        """For each piece, the steps lost that each of its looks stands for."""
        self._texts: dict[PieceId, str] = {}
        self._markers: dict[PieceId, Marker] = {}
        self._spacing = 0.0
        self._after_a_roll = False
        events = (event for step in evidence.steps for event in step)
        names = {event.by for event in events if isinstance(event, ev.Moved | ev.Rolled)}
        players = {name: inference.players[name] for name in names & inference.players.keys()}
        # Where one player moves for both sides, a name tells nothing.
        self._players = players if len(set(players.values())) > 1 else {}

    def _hex(self, place: Place) -> Hex:
        label = self._evidence.locate(place, self._table)[1]
        return (label and self._setup.map.grid.find(label)) or ""

    def _place(self, piece: Piece) -> Place:
        place = piece.place
        if not isinstance(place, Point):
            return place
        if self._piles & {place.map, self._evidence.locate(place, self._table)[2]}:
            return ELIMINATED
        if label := self._hex(place):
            self._spacing = self._spacing or self._evidence.spacing(place, self._table)
        flies = self._setup.roster[self.units[piece.id]].counter.type in self._conventions.aircraft
        return label if label and not flies else WAITING

    def _face(self, piece: Piece, unit: PieceId) -> int:
        """Return the steps that a unit has lost, going by how its piece looks."""
        name, images = self._evidence.face(piece)
        known, counter = self._looks[piece.id], self._setup.roster[unit].counter
        text = " ".join((name, *images))
        earlier, face = self._texts.get(piece.id, ""), self._faces.get(unit, 0)
        self._texts[piece.id] = text
        if images not in known:
            words, before = (" ".join(words_in(each)) for each in (text, earlier))
            shown = [
                at
                for at, factors in enumerate((counter.factors, *counter.reduced))
                if factors and shows_factors(text, factors) and not shows_factors(earlier, factors)
            ]
            said = bool(REDUCED.search(words)) + 2 * bool(REMNANT.search(words))
            if not known:
                known[images] = max([said, *shown[:1]])
            elif len(shown) == 1:
                known[images] = shown[0]
            elif change := bool(REDUCED.search(words)) - bool(REDUCED.search(before)):
                known[images] = face + change
            else:
                other = _CONDITION.findall(words) != _CONDITION.findall(before)
                known[images] = face + (self._after_a_roll and not other)
        rules = self._conventions
        backs = len(counter.reduced) or int(bool(rules.inverted) or counter.type in rules.aircraft)
        return min(max(known[images], 0), backs)

    def _hexside(self, place: Point) -> str:
        """Return the hexside that a marker lies on, going by the hexes on either side of it."""
        neighbours = self._setup.map.grid.neighbours
        for angle in map(math.radians, (0, 60, 120)):
            dx, dy = (round(0.4 * self._spacing * part(angle)) for part in (math.cos, math.sin))
            one, other = (
                self._hex(Point(place.map, place.x + way * dx, place.y + way * dy))
                for way in (1, -1)
            )
            if one and other in neighbours[one]:
                return hexside(one, other)
        return ""

    def _carrier(self, marker: Piece, number: int) -> PieceId:
        """Return the unit that a marker is put on: the one that it next moves with, if any."""
        stack = self._table.stacks.get(marker.place, ())
        later = (s.event for s in self._evidence.drags if s.piece == marker.id and s.step > number)
        company = next(map(ev.pieces_in, later), ())
        under = [each for each in stack if each in self.units]
        return next((self.units[p] for p in reversed([*under, *company]) if p in under), "")

    def _marker(self, piece: Piece, number: int, moved: set[PieceId]) -> Iterator[Marker]:
        name = self._evidence.pieces[piece.id].name
        if not (kind := marker_kind(self._conventions, name)):
            return
        old = self._markers.get(piece.id)
        if old and old.unit in moved and kind in self._conventions.carried:
            return
        place, new = piece.place, None
        if isinstance(place, Point) and (where := self._hexside(place) or self._hex(place)):
            new = Marker(number, kind, name, where, self._carrier(piece, number))
        if old and not (new and new.where == old.where):
            yield self._markers.pop(piece.id)._replace(step=number, on=False)
        if new and piece.id not in self._markers:
            yield self._markers.setdefault(piece.id, new)

    def _adopt(self, piece: Piece, number: int) -> None:
        """A new counter that comes on in the likeness of a lost one is that unit again."""
        look = self._first_looks.setdefault(piece.id, self._evidence.face(piece))
        if piece.id not in self.units and self._hex(piece.place):
            for other, unit in list(self.units.items()):
                if self._first_looks.get(other) == look and self._places.get(unit) == ELIMINATED:
                    self.units[piece.id] = unit
                    self._swapped_in.add((piece.id, number))
                    self._idle.add(other)
                    return

    def _step(self, number: int, step: ev.Step) -> Iterator[Action]:
        rolls = [event for event in step if isinstance(event, ev.Rolled)]
        for roll in rolls[:1]:
            self._after_a_roll = True
            yield Roll(number, roll, self._players.get(roll.by, ""))
        touched = [self._table.pieces[p] for p in dict.fromkeys(chain(*map(ev.pieces_in, step)))]
        for piece in touched:
            self._adopt(piece, number)
        drags: dict[tuple[Place, Place, str], list[PieceId]] = defaultdict(list)
        for piece in (each for each in touched if each.id in self.units):
            unit, place = self.units[piece.id], self._place(piece)
            swapped = (piece.id, number) in self._swapped_in
            self._idle -= {piece.id} if swapped else set()
            self._idle |= {piece.id} if (piece.id, number) in self._swapped_out else set()
            if piece.id in self._idle:
                continue
            face = self._face(piece, unit)
            if face != self._faces.get(unit, 0) or swapped:
                self._faces[unit] = face
                yield Flip(number, unit, face, piece.id)
            if place != self._places.get(unit, WAITING):
                side = self._setup.roster[unit].counter.side
                drags[self._places.get(unit, WAITING), place, side].append(unit)
                self._places[unit] = place
        mover = next((event.by for event in step if isinstance(event, ev.Moved)), "")
        for (start, end, _), units in drags.items():
            adjusted = number in self._evidence.adjustments
            self._after_a_roll &= not isinstance(end, str)
            yield Drag(number, tuple(units), start, end, self._players.get(mover, ""), adjusted)
        moved = {unit for units in drags.values() for unit in units}
        for piece in (each for each in touched if each.id not in self.units):
            yield from self._marker(piece, number, moved)

    def read(self) -> Iterator[Action]:
        standing = {0, *self._evidence.played, *self._evidence.adjustments}
        for number, step in enumerate(self._evidence.steps):
            for event in step:
                self._table.apply(event)
            if number in standing:
                yield from self._step(number, step)


def _spare_replaced_units(actions: list[Action], setup: GameSetup, types: tuple[str, ...]) -> None:
    """A unit that gives way to a marker is no loss, wherever its counter is put."""
    for at, marker in enumerate(list(actions)):
        if not (isinstance(marker, Marker) and marker.on):
            continue
        for index, each in islice(enumerate(actions), max(at - 2, 0), at + 3):
            if (
                isinstance(each, Drag)
                and each.start in marker.where.split("/")
                and not isinstance(each.end, str)
                and setup.roster[each.units[0]].counter.type in types
            ):
                # The rules find the unit by its hex, so the marker comes before it goes.
                first, second = sorted((at, index))
                actions[first] = marker._replace(step=actions[first].step)
                actions[second] = each._replace(
                    step=actions[second].step, end=WAITING, adjusted=True
                )
                break


def read_actions(
    setup: GameSetup,
    conventions: Conventions,
    evidence: Evidence,
    inference: Inference,
    units: Mapping[PieceId, PieceId],
) -> tuple[list[Action], dict[PieceId, PieceId]]:
    """Return a log's actions in order, and ``units`` with the pieces that take others' places."""
    actions, reader = list[Action](), _Reader(setup, conventions, evidence, inference, units)
    for action in reader.read():
        if isinstance(action, Drag) and action.start == ELIMINATED:
            mistakes = [
                each
                for each in actions[-PUT_BACK_WITHIN:]
                if isinstance(each, Drag) and (each.units, each.start) == (action.units, action.end)
                if each.end == ELIMINATED and action.step - each.step <= PUT_BACK_WITHIN
            ]
            if mistakes:
                actions.remove(mistakes[-1])
                continue
        actions.append(action)
    _spare_replaced_units(actions, setup, conventions.replaced)
    return actions, reader.units
