"""What each step of a move costs, and where a unit can get to."""

import math
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from operator import add
from typing import Literal, NamedTuple, TypeAlias

from hexreplay_engine.mechanics.paths import LegCosts, NextSteps, Reach, reach, unavoidable
from hexreplay_engine.mechanics.positions import HOLDS_GROUND
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, Hexside, hexside
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis, Provenance
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

MARCHES = ("move", "enter", "exit")
Hindrance: TypeAlias = Literal["zones", "barriers", "enemies", "unknown", "unsure"]
"""What a search can be told to disregard: ``unknown`` and ``unsure`` are kinds of cost."""


class Cost(NamedTuple):
    """Movement points, how many of them are sure, and what they rest on."""

    points: float = 0
    """With a missing value taken at the least that it could be."""
    sure: float = 0
    """The same, with second-hand values also taken at their least."""
    rests_on: tuple[Basis, ...] = ()
    missing: tuple[str, ...] = ()

    def plus(self, other: "Cost") -> "Cost":
        return Cost(*map(add, self, other))


class TerrainCosts:
    """What the ground costs one class of unit."""

    def __init__(
        self, ground: MapState, special: Mapping[str, float], bridged: frozenset[Hexside]
    ) -> None:
        self._ground, self._special, self._bridged = ground, special, bridged
        self.step = cache(self._step)
        self.sure = LegCosts(ground.grid, self._sure_points)
        self.least = self._of("road").points
        """The least that a hex could cost on any map."""

    def _sure_points(self, here: Hex, there: Hex) -> float:
        cost = self.step(here, there)
        return math.inf if cost.missing else cost.points

    def _of(self, kind: str) -> Cost:
        if kind in self._special:
            return Cost(self._special[kind], self._special[kind])
        effect = self._ground.chart[kind]
        least = 0 if effect.hexside else 1
        if effect.cost is None:
            return Cost(least, least, missing=(kind,))
        value, provenance = effect.cost.value, effect.cost.provenance
        if provenance is Provenance.PRINTED:
            return Cost(value, value)
        basis = Basis(f"the cost of {kind}", provenance)
        return Cost(value, value if provenance.trusted else least, (basis,) if value else ())

    def _inside(self, label: Hex) -> Cost:
        return max(self._of(kind) for kind in sorted(self._ground.terrain(label)))

    def _step(self, here: Hex, there: Hex) -> Cost:
        kinds = self._ground.between(here, there)
        routes = [self._of(kind) for kind in kinds if self._ground.chart[kind].route]
        if routes:
            return min(routes)
        cost = self._inside(there)
        if "bridge" not in kinds and hexside(here, there) not in self._bridged:
            for kind in sorted(kinds):
                cost = cost.plus(self._of(kind))
        return cost

    def off_the_edge(self, label: Hex) -> Cost:
        """To pass between an edge hex and the imaginary hex beyond it, which is like it."""
        routes = [kind for kind in ("road", "trail") if label in self._ground.beside(kind)]
        return self._of(routes[0]) if routes else self._inside(label)


def terrain_costs(state: ModernBattlesState, unit: Piece) -> TerrainCosts:
    """Return what the ground costs a unit, with the bridges that its side has now."""
    key = (state.special_costs(unit), state.bridged(unit.side))
    return state.ground.compiled(key, lambda ground: TerrainCosts(ground, dict(key[0]), key[1]))


class ModernBattlesCosts:
    """The prices that one unit pays, with the board as it stands."""

    def __init__(self, state: ModernBattlesState, unit: Piece) -> None:
        self._state, self._unit, self._ground = state, unit, state.ground
        self.terrain = terrain_costs(state, unit)
        self._tolls = state.tolls(unit.side)

    def sure_cost(self, event: ev.Moved) -> float:
        """Return what a move costs; infinity unless it is from hex to hex, and all is known."""
        start, hexes = self._unit.hex, event.hexes
        if event.by_ends or event.how == "exit":
            return math.inf
        points = self.terrain.sure.total((start, *hexes) if start else hexes)
        if self._tolls:
            points += sum([self._tolls.get(label, 0) for label in hexes[not start :]])
        if start:
            return points
        entry = self.entry(hexes[0])
        return math.inf if entry.missing else points + entry.points

    def step(self, here: Hex, there: Hex) -> Cost:
        cost, toll = self.terrain.step(here, there), self._tolls.get(there)
        return cost.plus(Cost(toll, toll)) if toll else cost

    def entry(self, label: Hex) -> Cost:
        """To arrive in a hex, behind the units that have already come in by it this phase."""
        if not self._state.sets.bit[label] & self._state.sets.rim:
            return Cost()
        queue = self._state.phase.entered[label]
        waiting = queue * (self.terrain.least if label in self._ground.beside("road") else 1)
        extra = waiting + self._tolls.get(label, 0)
        return self.terrain.off_the_edge(label).plus(Cost(extra, extra))

    def reach(self, start: Hex, limit: float) -> Reach:
        return reach({start: 0}, self.steps(start), limit)

    def surely_crossed(self, event: ev.Moved, among: Collection[Hex]) -> Iterator[Hex]:
        """Yield those of some hexes that a move's path leaves out, though no legal path does."""
        places, points = (self._unit.place, *event.path), self._state.allowance(self._unit)[0]
        for at in event.by_ends if among and event.how in MARCHES else ():
            start, goal = places[at : at + 2]
            if isinstance(start, str) and isinstance(goal, str):
                steps = self.steps(start, goal, ("unknown",))
                yield from unavoidable(start, goal, steps, points, among)

    def steps(self, start: Hex, goal: Hex = "", disregard: tuple[Hindrance, ...] = ()) -> NextSteps:
        """The legal steps, not asking if the unit may leave the start or enter the goal."""
        state, unit = self._state, self._unit
        enemy = state.enemy(unit.side)
        stops = frozenset() if "zones" in disregard else state.zone(enemy) - {start}
        foes = () if "enemies" in disregard else state.on_map(enemy, HOLDS_GROUND)
        held = {each.hex for each in foes} - {goal}
        barriers = frozenset() if "barriers" in disregard else state.barriers()

        def steps(here: Hex) -> Iterator[tuple[Hex, float]]:
            for there in () if here in stops else self._ground.grid.neighbours[here]:
                cost = self.step(here, there)
                if there in held or (cost.missing and "unknown" not in disregard):
                    continue
                near = here in barriers or there in barriers
                if not (near and state.barrier(unit, here, there, "move")):
                    points = cost.sure if "unsure" in disregard else cost.points
                    yield there, points if points < math.inf else 1

        return steps
