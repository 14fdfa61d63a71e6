"""What the ground costs and bars, and which bank of the Canal a hex is on."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import chain
from typing import NamedTuple

from hexreplay_engine.mechanics.hexsets import HexSet, StepMasks, across, hex_sets, without
from hexreplay_engine.mechanics.paths import LegCosts
from hexreplay_engine.model.hexes import Hex, coordinates, hexside
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titledata.charts import Chart
from hexreplay_engine.titles.crisis import tables
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI, SIDES

_WATER = frozenset({"lake", "sea"})
_OBSTACLES = frozenset({"stream", "irrigation canal", "wadi", "cliff"})
_ROUTES = frozenset({"road", "trail"})
_SWIM = 4


class CrisisStepCost(NamedTuple):
    """The cost of one step, and whether it is exact or only the least that it could be."""

    points: float
    exact: bool = True


class CrisisCosts:
    """What terrain costs and bars, and how the hexes lie against the Canal."""

    def __init__(self, ground: MapState, chart: Chart) -> None:
        self.ground, self.grid, self._chart = ground, ground.grid, chart
        self.sets = hex_sets(ground.grid)
        self.canal = ground.having("canal")
        self.banks = ground.beside("canal")
        self.roads = ground.beside("road")
        self.water = ground.having("lake") | ground.having("sea")
        self.afloat = self.sets.of(self.water)
        self.price, self.steps = cache(self._price), cache(self._steps)
        self.legs, self.cover = cache(self._legs), cache(self._cover)

    def _cost(self, kind: str, moves: str, least: float) -> CrisisStepCost | None:
        if not (cell := tables.look_up(self._chart, kind, moves)):
            return CrisisStepCost(least, False)
        return None if cell.value == "P" else CrisisStepCost(float(Fraction(cell.value)))

    def _price(self, here: Hex, there: Hex, moves: str) -> CrisisStepCost | None:
        """Return a step's cost, the Canal aside; None where a unit may not go.

        ``moves`` is a movement class, perhaps after “road” or “swimming”.
        """
        manner, _, moves = moves.rpartition(" ")
        between = self.ground.between(here, there)
        if manner == "road":
            bridged = "canal" in between and there in self.roads
            return self._cost("road", moves, 0) if "road" in between or bridged else None
        if there in self.water:
            return CrisisStepCost(_SWIM) if manner == "swimming" else None
        routes = (self._cost(kind, moves, 0) for kind in between & _ROUTES)
        ways = [*filter(None, routes)]
        if "water" not in between or manner == "swimming":
            # A hex costs at least one point (6.0), but nothing says how little a road does.
            hexes = [self._cost(kind, moves, 1) for kind in self.ground.terrain(there)]
            sides = [self._cost(kind, moves, 0) for kind in between & _OBSTACLES]
            if all(hexes) and all(sides):
                parts = [max(filter(None, hexes)), *filter(None, sides)]
                ways.append(
                    CrisisStepCost(sum(p.points for p in parts), all(p.exact for p in parts))
                )
        return min(ways, default=None)

    def _steps(self, here: Hex, moves: str) -> dict[Hex, CrisisStepCost]:
        around = (h for h in self.grid.neighbours[here] if not self.over_canal(here, h))
        return {there: price for there in around if (price := self.price(here, there, moves))}

    def _legs(self, moves: str) -> LegCosts:
        """The steps that keep to one bank, and whose cost is known."""

        def price(here: Hex, there: Hex) -> float:
            cost = self.steps(here, moves).get(there)
            return cost.points if cost and cost.exact else math.inf

        return LegCosts(self.grid, price)

    def over_canal(self, here: Hex, there: Hex) -> bool:
        return here in self.banks and hexside(here, there) in self.canal

    def far_bank(self, here: Hex) -> list[Hex]:
        return [there for there in self.grid.neighbours[here] if self.over_canal(here, there)]

    @cached_property
    def zone_ways(self) -> dict[bool, StepMasks]:
        """Where a zone of control reaches, by whether it is a tank's."""
        reaches = {tank: partial(self.zone_reaches, tank=tank) for tank in (False, True)}
        return {tank: self.sets.priced(self.ground.featured, reaches[tank])[1] for tank in reaches}

    def zone_reaches(self, here: Hex, there: Hex, tank: bool) -> bool:
        between, terrain = self.ground.between(here, there), self.ground.terrain(there)
        if between & {"canal", "water"} or terrain & _WATER:
            return False
        if "mountain" in terrain:
            return "road" in between
        return not (tank and terrain & {"swamp", "cultivated"}) or bool(between & _ROUTES)

    def halves_attack(self, here: Hex, there: Hex) -> str:
        """Return the kind of hexside that halves an attack between two hexes, if any."""
        between = self.ground.between(here, there)
        return next(
            (k for k in ("canal", "stream", "irrigation canal", "cliff") if k in between), ""
        )

    def _cover(self, label: Hex) -> TableResult | None:
        """The hex's Combat Modifier."""
        kinds = self.ground.terrain(label)
        cells = [tables.look_up(self._chart, kind, "Combat") for kind in sorted(kinds)]
        if not all(cells):
            return None
        best = max(filter(None, cells), key=lambda cell: int(cell.value))
        return TableResult(best.value, (*best.rests_on, self.ground.basis), listed(sorted(kinds)))

    def best_cover(self, hexes: Iterable[Hex]) -> TableResult | None:
        """The highest Combat Modifier of some hexes; None unless all are known."""
        covers = [self.cover(label) for label in hexes]
        best = max(filter(None, covers), key=lambda cover: int(cover.value), default=None)
        return best if all(covers) else None

    @cached_property
    def supply_ways(self) -> StepMasks:
        def passable(here: Hex, there: Hex) -> int:
            return there in self.steps(here, "Motorized")

        # Only a step that touches some feature can be barred.
        return self.sets.priced(self.ground.featured, passable)[1]

    @cached_property
    def dry_ways(self) -> StepMasks:
        """The steps that cross neither the Canal nor other water."""
        return without(self.sets.anywhere, across(self.ground, "canal", "water"))

    @cached_property
    def west_bank(self) -> HexSet:
        return self.sets.of(self.west)

    @cached_property
    def road_ways(self) -> StepMasks:
        return self.sets.across(self.ground.having("road") - self.canal)

    @cached_property
    def west(self) -> frozenset[Hex]:
        """The hexes west of the Canal. Where the map does not say, the nearest stretch does."""
        if drawn := self.ground.regions.get("west bank"):
            return drawn
        banks = [coordinates(min(side.split("/"))) for side in sorted(self.canal)]
        last = {
            row: min(banks, key=lambda bank: abs(bank[1] - row))[0] if banks else 0
            for row in range(1, self.grid.rows + 1)
        }
        return frozenset(h for h in self.grid.hexes if coordinates(h)[0] <= last[coordinates(h)[1]])

    @cached_property
    def near_canal(self) -> frozenset[Hex]:
        """West of the Canal and within five hexes of it, its bank being the first (6.5.1)."""
        near = (self.sets.labels(self.sets.disc(label, 4)) for label in self.banks & self.west)
        return self.west.intersection(chain(*near))

    @cached_property
    def sources(self) -> dict[str, HexSet]:
        """Each side's roads off the map (7.1.2, 7.1.3)."""
        found = dict.fromkeys(SIDES, 0)
        for label in self.roads:
            edges, west = self.grid.edges(label), label in self.west
            if "west" in edges or ("south" in edges and west):
                found[EGYPTIAN] |= self.sets.bit[label]
            elif edges & {"east", "south"}:
                found[ISRAELI] |= self.sets.bit[label]
        return found
