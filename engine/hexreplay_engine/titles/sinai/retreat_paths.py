"""Where a unit can retreat, and which way it must prefer: 6.4, 9.1 to 9.5, 24.4.2 and 24.5.2."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from hexreplay_engine.model.hexes import Hex, coordinates
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.sinai import borders
from hexreplay_engine.titles.sinai.costs import SinaiStepCost
from hexreplay_engine.titles.sinai.special import ISRAELI
from hexreplay_engine.titles.sinai.stacking import STACK, mixing_fault, stack_size
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import is_sam, is_supply, profile

_MOST_TRIES = 20_000


class RetreatPath(NamedTuple):
    """A path of retreat, with its rating. The lesser of two is the one that 9.4 prefers."""

    crowded: bool
    short: bool
    cost: int
    path: tuple[Hex, ...]
    """From the hex that was attacked."""


class RetreatFinder:
    """Searches for one unit's legal retreats from a combat."""

    def __init__(
        self, state: SinaiState, unit: Piece, combat: Combat, on_foot: bool = False, ahead: int = 0
    ) -> None:
        """``ahead`` is how many others go the same way before it, in the same order."""
        self._state, self._unit, self._combat, self._ahead = state, unit, combat, ahead
        # A unit that is attacked gets out of its trucks (15.3).
        self._mover = state.mover(unit, on_foot or not profile(unit).mechanized)
        enemy = state.enemy(unit.side)
        friendly = state.occupied(unit.side) | state.strongholds(unit.side, "Bar Lev hex")
        waived = state.vacated_by(combat.units("waive")) if combat.support else 0
        self._held = state.occupied(enemy)
        self._zone = state.controlled_without(enemy, waived) & ~friendly
        crossing = (combat.number, "retreat", combat.start.get(unit.id, ""))
        self._may_cross = not (ahead or crossing in state.phase.over_the_canal)
        self._onward: dict[Hex, list[tuple[Hex, int]]] = {}

    def step(self, here: Hex, there: Hex) -> SinaiStepCost:
        state, bit = self._state, self._state.sets.bit[there]
        if bit & self._held:
            return SinaiStepCost(1, "9.1", "the enemy holds that hex")
        if bit & self._zone:
            return SinaiStepCost(1, "6.4", "that hex is in an enemy zone")
        step = borders.step_for(state, self._unit, self._mover, here, there, retreating=True)
        if not (step.rule or self._may_cross) and (here, there) in state.geography.canal_steps:
            return SinaiStepCost(1, "24.4.2", "only one unit from a hex may retreat over the Canal")
        return step

    def onward(self, here: Hex) -> list[tuple[Hex, int]]:
        """Return each hex that may be entered next, with its cost."""
        if here not in self._onward:
            state, unit, bit = self._state, self._unit, self._state.sets.bit
            if bit[here] & state.geography.banks:  # The Canal has rules of its own.
                steps = ((h, self.step(here, h)) for h in state.ground.grid.neighbours[here])
                found = [(there, step.points) for there, step in steps if not step.rule]
            else:
                start = state.geography.country.get(here, "")
                shut = borders.closed_to(state, state.home(unit), start, retreating=True)
                shut |= self._held | self._zone
                found = [e for e in state.costs.exits(self._mover, here) if not bit[e[0]] & shut]
            if is_sam(unit):
                nearer = [each for each in found if self._to_edge(each[0]) < self._to_edge(here)]
                found = nearer or (found if self._to_edge(here) else [])
            self._onward[here] = found
        return self._onward[here]

    def _to_edge(self, label: Hex) -> int:
        grid, (column, row) = self._state.ground.grid, coordinates(label)
        return min(column - 1, grid.columns - column, row - 1, grid.rows - row)

    def full(self, label: Hex) -> bool:
        state, unit = self._state, self._unit
        if len(state.board.stacks.get(label, ())) + self._ahead < STACK:
            return False
        return stack_size(state, label, unit.side, unit.id) + self._ahead >= STACK

    def _others(self, label: Hex) -> list[Piece]:
        stack = self._state.board.at(label)
        return [unit for unit in stack if unit.id != self._unit.id and not is_supply(unit)]

    def _is_welcome(self, label: Hex) -> bool:
        others = self._others(label)
        return not (others and mixing_fault(self._state, [self._unit, *others]))

    def _can_end(self, label: Hex) -> bool:
        """In a full hex, only if one of its units can be pushed out (9.2)."""
        pushed = (RetreatFinder(self._state, other, self._combat) for other in self._others(label))
        room = not self.full(label) or any(ways.room_around(label) for ways in pushed)
        return room and self._is_welcome(label)

    def room_around(self, label: Hex) -> list[Hex]:
        """Return the neighbours that have room.

        Not a hex under attack: its units are leaving, and with them its cover from zones.
        """
        around = (h for h, _ in self.onward(label) if h not in self._combat.targets)
        return [h for h in around if not self.full(h) and self._is_welcome(h)]

    def rated(self, path: tuple[Hex, ...]) -> RetreatPath:
        cost = sum([self.step(here, there).points for here, there in pairwise(path)])
        short = self._state.ground.grid.distance(path[0], path[-1]) < len(path) - 1
        return RetreatPath(any(map(self.full, path[1:])), short, cost, path)

    def _straight(
        self, trail: tuple[Hex, ...], length: int, crowded: bool
    ) -> Iterator[RetreatPath]:
        distance, start = self._state.ground.grid.distance, trail[0]
        ring = {trail[-1]: (0, trail)} if distance(start, trail[-1]) == len(trail) - 1 else {}
        for far in range(len(trail), length + 1):
            inner, ring = ring, {}
            for here, (cost, path) in inner.items():
                for there, points in self.onward(here):
                    if distance(start, there) == far and (crowded or not self.full(there)):
                        longer = (cost + points, (*path, there))
                        ring[there] = min(ring.get(there, longer), longer)
        before = self.rated(trail).cost
        return (
            RetreatPath(any(map(self.full, path[1:])), False, before + cost, path)
            for cost, path in ring.values()
            if path[-1] not in self._state.board.stacks or self._can_end(path[-1])
        )

    def _winding(
        self, trail: tuple[Hex, ...], length: int, crowded: bool, goal: Hex
    ) -> Iterator[RetreatPath]:
        """Each is cheaper than the last."""
        distance = self._state.ground.grid.distance
        best, stack = 999, [(0, trail)]
        for _ in range(_MOST_TRIES):
            if not stack:
                return
            cost, path = stack.pop()
            left = length + 1 - len(path)
            if cost + left >= best or (goal and distance(path[-1], goal) > left):
                continue
            if left:
                stack += [
                    (cost + points, (*path, there))
                    for there, points in self.onward(path[-1])
                    if there not in path and (crowded or not self.full(there))
                ]
            elif self._can_end(path[-1]):
                best = cost
                yield self.rated(path)

    def best(self, trail: tuple[Hex, ...], length: int, goal: Hex = "") -> RetreatPath | None:
        for crowded in (False, True):
            straight = [
                w for w in self._straight(trail, length, crowded) if goal in ("", w.path[-1])
            ]
            if ways := straight or list(self._winding(trail, length, crowded, goal)):
                return min(ways)
        return None

    def off_the_map(self, trail: tuple[Hex, ...], length: int) -> tuple[Hex, ...]:
        """The shortest way to an edge that leaves a hex of the retreat for going over it."""
        paths, seen = [trail], set(trail)
        for _ in range(length + 1 - len(trail)) if self._state.special.free_exit else ():
            if found := next((path for path in paths if not self._to_edge(path[-1])), None):
                return found
            longer = {h: (*p, h) for p in paths for h, _ in self.onward(p[-1]) if h not in seen}
            paths, seen = list(longer.values()), seen | longer.keys()
        return ()


def refuges(state: SinaiState, unit: Piece, combat: Combat) -> list[Hex]:
    """The rough hexes to which a mechanized unit that would otherwise be lost may walk."""
    if not (unit.side == ISRAELI and ISRAELI in state.special.as_infantry):
        return []
    around = RetreatFinder(state, unit, combat, on_foot=True).room_around(unit.hex)
    rough = [label for label in around if state.costs.terrain(label) == "rough"]
    return rough if profile(unit).mechanized and unit.id not in combat.trails else []


def can_retreat(state: SinaiState, unit: Piece, combat: Combat) -> bool:
    ways, length = RetreatFinder(state, unit, combat), combat.must_retreat[unit.id]
    trail = tuple(combat.trail(unit.id))
    return bool(
        ways.best(trail, length) or ways.off_the_map(trail, length) or refuges(state, unit, combat)
    )
