"""What each step of a move costs, and where a unit can get to."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from hexreplay_engine.mechanics.paths import NextSteps, Reach, reach, unavoidable
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, hexside
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis, Provenance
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
        return Cost(
            self.points + other.points,
            self.sure + other.sure,
            self.rests_on + other.rests_on,
            self.missing + other.missing,
        )


class ModernBattlesCosts:
    """The prices that one unit pays, with the board as it stands."""

    def __init__(self, state: ModernBattlesState, unit: Piece) -> None:
        self._state = state
        self._unit = unit
        self._ground = state.ground
        special = state.special_costs(unit)
        self._special = dict(special)
        self._bridged = state.bridged(unit.side)
        self._tolls = state.tolls(unit.side)
        self._known: dict[tuple[Hex, Hex], Cost] = state.ground.map_cache.setdefault(
            ("costs", special, self._bridged), {}
        )

    @property
    def least(self) -> float:
        """The least that a hex could cost on any map."""
        return self._of("road").points

    def affords(self, path: Sequence[Hex], points: float) -> bool:
        """Whether a walk from hex to neighbouring hex is within the points, beyond question."""
        neighbours = self._ground.grid.neighbours
        for here, there in pairwise(path):
            if there not in neighbours[here] or (cost := self.step(here, there)).missing:
                return False
            points -= cost.points
        return points >= 0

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

    def _crossing(self, here: Hex, there: Hex) -> Cost:
        kinds = self._ground.between(here, there)
        routes = [self._of(kind) for kind in kinds if self._ground.chart[kind].route]
        if routes:
            return min(routes)
        cost = self._inside(there)
        if "bridge" not in kinds and hexside(here, there) not in self._bridged:
            for kind in sorted(kinds):
                cost = cost.plus(self._of(kind))
        return cost

    def step(self, here: Hex, there: Hex) -> Cost:
        cost = self._known.get((here, there))
        if cost is None:
            cost = self._known[here, there] = self._crossing(here, there)
        toll = self._tolls.get(there)
        return cost.plus(Cost(toll, toll)) if toll else cost

    def off_the_edge(self, label: Hex) -> Cost:
        """To pass between an edge hex and the imaginary hex beyond it, which is like it."""
        routes = [kind for kind in ("road", "trail") if label in self._ground.beside(kind)]
        return self._of(routes[0]) if routes else self._inside(label)

    def entry(self, label: Hex) -> Cost:
        """To arrive in a hex, behind the units that have already come in by it this phase."""
        if not self._ground.grid.edges(label):
            return Cost()
        queue = self._state.phase.entered[label]
        waiting = queue * (self.least if label in self._ground.beside("road") else 1)
        extra = waiting + self._tolls.get(label, 0)
        return self.off_the_edge(label).plus(Cost(extra, extra))

    def reach(
        self,
        start: Hex,
        limit: float = math.inf,
        goal: Hex | None = None,
        disregard: tuple[Hindrance, ...] = (),
    ) -> Reach:
        """Search by legal steps, not asking if the unit may leave the start or enter the goal."""
        return reach({start: 0}, self._steps(start, goal, disregard), limit, goal)

    def surely_crossed(self, event: ev.Moved, among: Collection[Hex]) -> Iterator[Hex]:
        """Yield those of some hexes that a move's path leaves out, though no legal path does."""
        places, points = (self._unit.place, *event.path), self._state.allowance(self._unit)[0]
        for at in event.by_ends if among and event.how in MARCHES else ():
            start, goal = places[at : at + 2]
            if isinstance(start, str) and isinstance(goal, str):
                steps = self._steps(start, goal, ("unknown",))
                yield from unavoidable(start, goal, steps, points, among)

    def _steps(self, start: Hex, goal: Hex | None, disregard: tuple[Hindrance, ...]) -> NextSteps:
        state, unit = self._state, self._unit
        enemy = state.enemy(unit.side)
        stops = frozenset() if "zones" in disregard else state.zone(enemy) - {start}
        held = {each.hex for each in state.on_map(enemy) if state.holds_ground(each)} - {goal}
        if "enemies" in disregard:
            held = set()
        barriers, unknown = "barriers" not in disregard, "unknown" in disregard
        unsure = "unsure" in disregard
        neighbours = self._ground.grid.neighbours

        def steps(here: Hex) -> Iterator[tuple[Hex, float]]:
            for there in () if here in stops else neighbours[here]:
                cost = self.step(here, there)
                if there in held or (cost.missing and not unknown):
                    continue
                if not (barriers and state.barrier(unit, here, there, "move")):
                    points = cost.sure if unsure else cost.points
                    yield there, points if points < math.inf else 1

        return steps
