"""Where one side's units stand, kept up as they move."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeAlias

from hexreplay_engine.mechanics.hexsets import HexSet, HexSets
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId

Role: TypeAlias = Hashable
"""A class of units that a title's rules ask after, such as those that have a zone of control."""

ANY_UNIT, EXERTS_ZONE, HOLDS_GROUND = "any unit", "exerts a zone", "holds ground"


class Positions:
    """One side's units on the map and their hexes, by role."""

    def __init__(
        self, side: str, board: Board, sets: HexSets, roles_of: Callable[[Piece], Iterable[Role]]
    ) -> None:
        self.hexes: dict[Role, HexSet] = defaultdict(int)
        self._board, self._sets, self._roles_of = board, sets, roles_of
        self._stacked = 0
        self.places: dict[PieceId, Hex] = {}
        self.roles: dict[PieceId, tuple[Role, ...]] = {}
        self.listed: dict[Role, list[Piece]] = {}
        """What ``units`` has found, while it holds."""
        for unit in board.on_map():
            if unit.side == side:
                self.update(unit, moved=False)

    def update(self, unit: Piece, moved: bool) -> None:
        """Take note of a unit that has changed. One that has only moved keeps its roles."""
        hexes, bit, roles = self.hexes, self._sets.bit, self.roles.pop(unit.id, ())
        if roles:
            left = self.places.pop(unit.id)
            rest = self._sets.every ^ bit[left]
            for role in roles:
                hexes[role] &= rest
            self._forget(roles)
            self._stacked &= rest
            if left in self._board.stacks:
                self._restore(left)
        if unit.hex in bit:
            if not (moved and roles):
                self._forget(roles := (ANY_UNIT, *self._roles_of(unit)))
            self.places[unit.id], self.roles[unit.id], here = unit.hex, roles, bit[unit.hex]
            self._stacked |= hexes[ANY_UNIT] & here
            for role in roles:
                hexes[role] |= here

    def _forget(self, roles: tuple[Role, ...]) -> None:
        for role in self.listed.keys() & roles:
            del self.listed[role]

    def _restore(self, label: Hex) -> None:
        """Put back the roles of the units that remain in a hex."""
        here = self._sets.bit[label]
        for name in self._board.stacks[label]:
            if self.places.get(name) == label:
                self._stacked |= self.hexes[ANY_UNIT] & here
                for role in self.roles[name]:
                    self.hexes[role] |= here

    def units(self, role: Role) -> list[Piece]:
        """Return the units of a role, in the order of the board's stacks."""
        if (found := self.listed.get(role)) is None:
            stacks = self._board.stacks.values() if self.hexes[role] else ()
            roles, pieces = self.roles, self._board.pieces
            found = [pieces[u] for stack in stacks for u in stack if role in roles.get(u, ())]
            self.listed[role] = found
        return found

    def count(self, hexes: HexSet, role: Role = ANY_UNIT) -> int:
        """Return how many units of a role stand in some hexes."""
        hexes &= self.hexes[role]
        count = hexes.bit_count()
        for label in self._sets.labels(stacked) if (stacked := hexes & self._stacked) else ():
            count += sum([role in self.roles.get(u, ()) for u in self._board.stacks[label]]) - 1
        return count

    def stacks(self) -> Iterator[Hex]:
        """Yield the hexes that hold more than one unit."""
        return self._sets.labels(self._stacked)
