"""What the terrain costs each kind of unit, and what it closes: 5.2.4, 5.3, 24.3 and 24.4.4."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from hexreplay_engine.mechanics.hexsets import StepMasks, across, either
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titledata.charts import Chart
from hexreplay_engine.titles.sinai.geography import Geography
from hexreplay_engine.titles.sinai.special import ISRAEL

CANAL_COST = 4
UNDIRECTED = "one-way track"
_ONE_WAY = _, _TO_HIGHER_NUMBERS, _TO_LOWER_NUMBERS = (
    UNDIRECTED,
    "one-way track south-east",
    "one-way track north-west",
)
_ROUTES = {
    # In 1956, 1967 and 1973.
    "road": ("road", "road", "road"),
    "later road": ("", "road", "road"),
    "paved track": ("track", "road", "road"),
    "new road": ("", "", "road"),
    "track": ("track", "track", "track"),
    **dict.fromkeys(_ONE_WAY, ("track", "track", "track")),
}


@cache
def routes_in(year: int) -> dict[str, str]:
    """Return what each kind of route on the map counts as in a year."""
    era = (1956, 1967, 1973).index(year)
    return {kind: eras[era] for kind, eras in _ROUTES.items()}


class MovementClass(NamedTuple):
    """All about a unit that its movement costs depend on."""

    mechanized: bool
    israeli: bool
    entrucked: bool = False
    bridges_down: bool = False
    tracing: bool = False
    """A supply line, which from 1973 ignores the Canal."""


class SinaiStepCost(NamedTuple):
    """The cost of one step, or the rule that forbids it."""

    points: int = 1
    rule: str = ""
    """The rule that forbids the step, if one does."""
    why: str = ""
    rests_on: tuple[Basis, ...] = ()
    missing: tuple[str, ...] = ()

    def plus(self, other: "SinaiStepCost") -> "SinaiStepCost":
        if self.rule or other.rule:
            return self if self.rule else other
        bases, missing = self.rests_on + other.rests_on, self.missing + other.missing
        return SinaiStepCost(self.points + other.points, rests_on=bases, missing=missing)


def missing_cost(what: str, rule: str) -> MissingData:
    """Return the report that a value of the Terrain Effects Chart is missing."""
    return MissingData(
        what, "It is on the game's Terrain Effects Chart, and a pack can supply it.", rule
    )


class SinaiCosts:
    """What terrain costs each class of unit, and what it closes."""

    def __init__(self, geography: Geography, charts: Mapping[str, Chart]) -> None:
        self.geography: Geography = geography
        self._ground = geography.ground
        self._special = geography.special
        self._charts = charts
        self._cell, self.ways = cache(self._read), cache(self._ways)
        self.terrain, self.best_route = cache(self._terrain), cache(self._best_route)
        self.step, self.exits, self.lines = (
            cache(self._step),
            cache(self._exits),
            cache(self._lines),
        )

    def _terrain(self, label: Hex) -> str:
        kinds = self._ground.terrain(label)
        return next((kind for kind in ("sea", "rough", "swamp", "sand") if kind in kinds), "clear")

    def route(self, here: Hex, there: Hex, mover: MovementClass | None = None) -> str:
        """``road``, ``track`` or nothing. A bridge carries a road, even when it is down."""
        kinds, routes = self._ground.between(here, there), routes_in(self._special.year)
        if not kinds:
            return ""
        if mover:
            against = _TO_LOWER_NUMBERS if here < there else _TO_HIGHER_NUMBERS
            kinds = kinds.difference(_ONE_WAY if mover.entrucked else (against,))
        found = {routes.get(kind) for kind in kinds}
        return "road" if "road" in found or "bridge" in kinds else "track" * ("track" in found)

    def _best_route(self, label: Hex) -> str:
        found = {self.route(label, other) for other in self._ground.grid.neighbours[label]}
        return "road" if "road" in found else "track" * ("track" in found)

    def _read(self, mover: MovementClass, row: str, least: int = 1) -> SinaiStepCost:
        who = "mechanized" if mover.mechanized else "non-mechanized"
        if not (cell := self._charts["Terrain"].cell(row, mover.mechanized)):
            return SinaiStepCost(least, missing=(f"the cost of {row} to {who} units",))
        basis: tuple[Basis, ...] = (Basis(f"the cost of {row}", cell.provenance),)
        if cell.value == "P":
            return SinaiStepCost(least, "5.2.4", f"{row} is closed to {who} units", basis)
        if "(" in cell.value and self._special.parentheses and not mover.israeli:
            note = self._charts["Parentheses"].cell("Before 1973", 0)
            if note and row != "rough":  # That one is shown by the example in 12.1.3.
                basis += (Basis("what the chart's parentheses mean", note.provenance),)
            return SinaiStepCost(least, "5.2.4", f"{row} is closed to Arab {who} units", basis)
        points = 0 if cell.value == "NA" else int(cell.value.strip("()"))
        return SinaiStepCost(max(points, least), rests_on=basis)

    def entering(self, mover: MovementClass, label: Hex, route: str = "") -> SinaiStepCost:
        kind = self.terrain(label)
        if kind == "sea":
            return SinaiStepCost(1, "5.2.5", "that hex is all sea")
        plain = self._cell(mover, kind)
        no_tracks = mover.israeli and kind == "sand" and not self._special.sand_tracks
        if kind == "clear" or not route or (route == "track" and no_tracks):
            return plain
        at_home = mover.israeli and self.geography.country.get(label) == ISRAEL
        if (kind, route) == ("rough", "road") and self._special.year > 1967 and at_home:
            return SinaiStepCost(1)
        along = self._cell(mover, f"{kind}/{route}")
        return plain if along.rule else along

    def _exits(self, mover: MovementClass, here: Hex) -> list[tuple[Hex, int]]:
        """Each neighbour that the terrain lets a unit enter, with its cost."""
        steps = ((h, self._step(mover, here, h)) for h in self._ground.grid.neighbours[here])
        return [(there, step.points) for there, step in steps if not step.rule]

    def _step(self, mover: MovementClass, here: Hex, there: Hex) -> SinaiStepCost:
        kinds, route = self._ground.between(here, there), self.route(here, there, mover)
        if "water" in kinds:
            return SinaiStepCost(1, "5.2.5", "that hexside is all sea")
        if "canal" in kinds or "crossing" in kinds:
            return self._over_the_canal(mover, there, "crossing" in kinds)
        kind = self.terrain(here)
        confined = kind not in ("clear", "sea") and self._cell(mover, kind).rule
        if confined and self.entering(mover, here, route).rule and self.best_route(here):
            bases = self._cell(mover, kind).rests_on
            return SinaiStepCost(
                1, "5.3.2", f"it can leave {kind} only by the road or track", bases
            )
        cost = self.entering(mover, there, route)
        wet = "river" in kinds or "bridge" in kinds
        if wet and ("bridge" not in kinds or mover.bridges_down):
            cost = cost.plus(self._cell(mover, "river", 0))
        return cost

    def by_ferry(self, here: Hex, there: Hex) -> bool:
        return self._special.ferries and "crossing" in self._ground.between(here, there)

    def _over_the_canal(self, mover: MovementClass, there: Hex, crossing: bool) -> SinaiStepCost:
        special, route = self._special, self.best_route(there)
        if mover.israeli and not special.canal_open:
            return SinaiStepCost(1, "5.2.2", "Israeli units may not cross the Suez Canal")
        firm = self.terrain(there) == "sand" and route
        landing = (
            SinaiStepCost(1) if firm else self.entering(mover, there, route if crossing else "")
        )
        if mover.tracing and special.canal_open:
            return landing
        if crossing and special.ferries:
            return landing.plus(self._cell(mover, "crossing", 0))
        if not special.canal_open:
            return SinaiStepCost(
                1, "5.3.3", "the Suez Canal is crossed only at its crossing points"
            )
        return landing.plus(SinaiStepCost(CANAL_COST - 1))

    def _ways(self, mover: MovementClass) -> dict[int, StepMasks]:
        def price(here: Hex, there: Hex) -> int | None:
            step = self._step(mover, here, there)
            return None if step.rule else step.points

        sets, land = self.geography.sets, self.geography.land
        return sets.priced((h for h in self._ground.featured if sets.bit[h] & land), price)

    def _lines(self, *routes: str) -> StepMasks:
        """The steps of a supply line that keeps to some of ``clear``, ``road`` and ``track``."""
        geography, sets = self.geography, self.geography.sets
        kinds = [kind for kind, now in routes_in(self._special.year).items() if now in routes]
        ferries = across(self._ground, "crossing")
        along = across(self._ground, "bridge", *kinds)
        rugged = sets.of(
            h for kind in ("sand", "rough", "swamp") for h in self._ground.having(kind)
        )
        level = geography.land & ~rugged if "clear" in routes else 0
        ways = either(along, sets.between(level, level))
        if self._special.canal_open:
            # A road on either bank carries the line over.
            firm = level | sets.spread(sets.every, along)
            over = zip(
                across(self._ground, "canal", "crossing"), sets.between(firm, firm), strict=True
            )
            ferries = tuple(canal & both for canal, both in over)
        crossed = zip(ways, geography.short_of_the_canal, ferries, strict=True)
        return tuple(way & dry | ferry for way, dry, ferry in crossed)
