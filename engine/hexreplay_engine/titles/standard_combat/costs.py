"""Reads a title's terrain chart: what a step costs, and what the ground does to an attack."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

from hexreplay_engine.mechanics.hexsets import StepMasks, hex_sets
from hexreplay_engine.mechanics.paths import LegCosts
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titledata.charts import Chart

LEG, MECH, EFFECT, RETREAT = range(4)
PROHIBITED = "P"


class TerrainRow(NamedTuple):
    """A row of the terrain chart, as it applies to one hex or hexside."""

    kind: str
    """What the map or the chart calls it."""
    friendly: bool = False
    """Of two costs, the second applies."""
    protects: bool = True


class Multiplier(NamedTuple):
    """A factor on a combat strength, and its reason."""

    why: str
    by: Fraction


class ScsCosts:
    """What terrain costs to cross, and what it does to an attack."""

    def __init__(
        self, ground: MapState, charts: Mapping[str, Chart], closed: frozenset[Hex]
    ) -> None:
        self.ground, self.closed = ground, closed
        self.sets = hex_sets(ground.grid)
        self.shut = self.sets.of(closed)
        chart = charts["Terrain"]
        self._cells = {
            kind: [cell.value if (cell := chart.cell(row, at)) else "ne" for at in range(4)]
            for row in chart.rows
            for kind in row.split("/")
        }
        forced = charts["Limits"].cell("Attack along a road into P", 0)
        self._along_a_road = _multiple(forced.value if forced else "", "A")
        self.road = float(Fraction(self._cells["road"][MECH]))
        self.attack_scale, self.defense_scale = (
            cache(self._attack_scale),
            cache(self._defense_scale),
        )
        self.steps, self.legs = cache(self._steps), cache(self._legs)

    def crossed(self, here: Hex, there: Hex, side: str) -> Iterator[TerrainRow]:
        """The chart's rows for a hexside. A title adds those that depend on who crosses it."""
        kinds = self.ground.between(here, there)
        spanned = {"road", "bridge", *(["river"] if "bridge" in kinds else [])}
        return (TerrainRow(kind) for kind in sorted(kinds - spanned) if kind in self._cells)

    def entered(self, label: Hex) -> list[TerrainRow]:
        return [
            TerrainRow(kind) for kind in sorted(self.ground.terrain(label)) if kind in self._cells
        ]

    def _points(self, row: TerrainRow, mech: bool) -> float:
        text = self._cells[row.kind][MECH if mech else LEG]
        if text in (PROHIBITED, "ne"):
            return math.inf if text == PROHIBITED else 0
        return int(text.split("/")[-row.friendly])

    def off_road(self, here: Hex, there: Hex, mech: bool, side: str) -> float:
        """Return a step's cost off a road: the hex's dearest terrain plus the hexside's."""
        entry = max((self._points(row, mech) for row in self.entered(there)), default=0)
        crossing = (self._points(row, mech) for row in self.crossed(here, there, side))
        return (entry or self._points(TerrainRow("clear"), mech)) + max(crossing, default=0)

    def has_road(self, here: Hex, there: Hex) -> bool:
        return "road" in self.ground.between(here, there)

    def _steps(self, here: Hex, mech: bool | None, side: str) -> dict[Hex, float]:
        """Each neighbour that can be entered, with its cost: the least, if the class is unknown."""
        legs, around = self.legs(bool(mech), side), self.ground.grid.neighbours[here]
        return {there: legs[here, there] for there in around if legs[here, there] < math.inf}

    def _legs(self, mech: bool, side: str) -> LegCosts:
        def price(here: Hex, there: Hex) -> float:
            return (
                self.road if self.has_road(here, there) else self.off_road(here, there, mech, side)
            )

        return LegCosts(self.ground.grid, price)

    def obstacle(self, here: Hex, there: Hex, mech: bool | None, side: str) -> str:
        rows = (*self.crossed(here, there, side), *self.entered(there))
        return next((row.kind for row in rows if self._points(row, bool(mech)) == math.inf), "")

    def _ways(self, mech: bool, backwards: bool) -> StepMasks:
        barred = {kind for kind, cells in self._cells.items() if PROHIBITED in cells[: MECH + 1]}
        places = (where for kind in barred for where in self.ground.having(kind))

        def price(here: Hex, there: Hex) -> int:
            here, there = (there, here) if backwards else (here, there)
            return there in self.steps(here, mech, "")

        return self.sets.priced((h for where in places for h in where.split("/")), price)[1]

    @cached_property
    def on_foot(self) -> StepMasks:
        """The steps that some unit could take, which is where a zone of control reaches."""
        return self._ways(mech=False, backwards=False)

    @cached_property
    def from_a_source(self) -> StepMasks:
        """The steps of a supply line, taken backwards."""
        return self._ways(mech=True, backwards=True)

    def _attack_scale(
        self, here: Hex, there: Hex, mech: bool | None, side: str
    ) -> Multiplier | None:
        """The one effect that is worst for an attacker."""
        rows = (row for row in self.crossed(here, there, side) if row.protects)
        scales = [
            Multiplier(row.kind, _multiple(self._cells[row.kind][EFFECT], "A")) for row in rows
        ]
        bridged = "bridge" in self.ground.between(here, there)
        if forced := "bridge" if bridged else self.obstacle(here, there, mech, side):
            scales.append(Multiplier(forced, self._along_a_road))
        return min((each for each in scales if each.by != 1), key=lambda s: s.by, default=None)

    def _defense_scale(self, label: Hex) -> Multiplier | None:
        rows = self.entered(label)
        scales = (
            Multiplier(row.kind, _multiple(self._cells[row.kind][EFFECT], "D")) for row in rows
        )
        return max((each for each in scales if each.by != 1), key=lambda s: s.by, default=None)

    def lets_stand(self, label: Hex, attacked_from: list[Hex], attacker: str) -> bool:
        """Whether a defender here may ignore a retreat."""
        crossed = (row for here in attacked_from for row in self.crossed(here, label, attacker))
        rows = (*self.entered(label), *(row for row in crossed if row.protects))
        return any(self._cells[row.kind][RETREAT] == "yes" for row in rows)


def _multiple(effect: str, whose: str) -> Fraction:
    """Of ``Ax1/2`` or ``Dx3``."""
    return Fraction(effect[2:]) if effect.startswith(f"{whose}x") else Fraction(1)
