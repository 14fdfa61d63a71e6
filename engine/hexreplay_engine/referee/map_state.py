"""The map as it stands in one game: the title's, plus what the log has stated or destroyed."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple, TypeVar

from hexreplay_engine.model.hexes import Hex, Hexside, coordinates, hexside
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.titledata.charts import Terrain
from hexreplay_engine.titledata.maps import Map
from hexreplay_engine.titledata.scenarios import Area

CLEAR = frozenset({"clear"})
_T = TypeVar("_T")


class MapOutline(NamedTuple):
    """What a scenario's rules make of the map, for drawing."""

    sites: Mapping[str, Sequence[Hex]] = {}
    """The hexes of each kind of settlement or fort."""
    countries: Mapping[Hex, str] = {}
    routes: Mapping[str, str] = {}
    """What a kind of route amounts to at the scenario's date: another kind, or nothing."""
    limits: Mapping[str, Sequence[Hexside]] = {}
    """Lines that are no terrain, such as the edge of a zone."""


class MapState:
    """The map's terrain and regions as they stand in one game."""

    def __init__(
        self, game_map: Map, chart: dict[str, Terrain], map_cache: dict[Any, Any] | None = None
    ) -> None:
        self.map_cache = {} if map_cache is None else map_cache
        """What follows from the map and the chart alone. Games share it until they alter either."""
        self.grid = game_map.grid
        self.chart = chart
        self.basis = Basis("the map", game_map.provenance)
        self.stagger = Basis("the stagger of the hex columns", game_map.stagger_provenance)
        self.features = game_map.features
        if "regions" not in self.map_cache:
            named = game_map.regions.items()
            self.map_cache["regions"] = {name: frozenset(text.split()) for name, text in named}
        self.regions: dict[str, frozenset[Hex]] = self.map_cache["regions"]
        self._stated: set[Hex] = set()

    def restaggered(self) -> "MapState":
        other = copy(self)
        other.grid = self.grid.restaggered()
        other.map_cache = self.map_cache.setdefault("restaggered", {})
        return other

    def state(self, where: Hex | Hexside, kind: str) -> None:
        """Record terrain that a log states.

        A hexside can have a river, a bridge and a road at once. What a log states of a hex takes
        the place of the map's terrain.
        """
        self._will_change()
        if kind in self.regions:
            self.regions[kind] |= {where}
        elif "/" in where:
            one, other = where.split("/")
            # A corrected stagger can part two hexes that touched when the log was written.
            if other not in self.grid.neighbours[one]:
                return
            self.features[where] = self.features.get(where, frozenset()) | {kind}
        else:
            mixes = where in self._stated and kind in self.chart and self.chart[kind].mixes
            self.features[where] = self.features[where] | {kind} if mixes else frozenset({kind})
            self._stated.add(where)

    def remove(self, where: Hexside, kinds: set[str]) -> None:
        self._will_change()
        self.features[where] = self.features.get(where, frozenset()) - kinds

    def _will_change(self) -> None:
        """Leave the terrain as it is to whatever has been compiled from it."""
        if self.map_cache:
            self.features, self.regions = dict(self.features), dict(self.regions)
            self.map_cache = {}

    def compiled(self, key: Hashable, build: Callable[["MapState"], _T]) -> _T:
        """Return what is built from the ground alone, once for all the games that share it."""
        if key not in self.map_cache:
            self.map_cache[key] = build(copy(self))
        found: _T = self.map_cache[key]
        return found

    @property
    def featured(self) -> set[Hex]:
        """The hexes that have any terrain, in them or on a side."""
        return {label for where in self.features for label in where.split("/")}

    def terrain(self, label: Hex) -> frozenset[str]:
        return self.features.get(label, CLEAR)

    def between(self, one: Hex, other: Hex) -> frozenset[str]:
        return self.features.get(hexside(one, other), frozenset())

    def having(self, kind: str) -> frozenset[Hex | Hexside]:
        """The hexes, or the hexsides, that have a kind of terrain."""
        found = (where for where, kinds in self.features.items() if kind in kinds)
        return self.compiled(("having", kind), lambda _: frozenset(found))

    def beside(self, kind: str) -> frozenset[Hex]:
        """The hexes that have a kind of hexside: a river's banks, or the hexes of a road."""
        if (found := self.map_cache.get(("beside", kind))) is None:
            ends = (label for side in self.having(kind) for label in side.split("/"))
            found = self.map_cache["beside", kind] = frozenset(ends)
        beside: frozenset[Hex] = found
        return beside

    def hexes_in(self, area: Area) -> frozenset[Hex]:
        """The hexes that meet an area's conditions, its region aside."""

        def fits(label: Hex) -> bool:
            (column, row), centres = coordinates(label), area.hexes.split()
            return (
                (not centres or self.grid.nearest(label, centres) <= area.radius)
                and (not area.columns or area.columns[0] <= column <= area.columns[1])
                and (not area.rows or area.rows[0] <= row <= area.rows[1])
                and (not area.edge or area.edge in self.grid.edges(label))
            )

        return self.compiled(area, lambda _: frozenset(filter(fits, self.grid.hexes)))

    def prohibited(self, one: Hex, other: Hex) -> bool:
        """Whether no unit may ever step from one hex to the other."""
        if (barred := self.map_cache.get((one, other))) is None:
            kinds = self.between(one, other) | self.terrain(other)
            costs = (self.chart[kind].cost for kind in kinds)
            barred = self.map_cache[one, other] = any(c and c.value == math.inf for c in costs)
        return bool(barred)

    def barriers(self) -> frozenset[Hex]:
        """The hexes that are prohibited, or have a hexside that is."""
        return self.compiled("barriers", _barriers)

    def maybe_prohibited(self, label: Hex) -> bool:
        effects = (self.chart[kind] for kind in self.terrain(label))
        return any(effect.maybe_prohibited and not effect.cost for effect in effects)

    def open_from(self, label: Hex) -> list[Hex]:
        """The neighbours that no prohibited ground cuts off: where a zone of control reaches."""
        return [each for each in self.grid.neighbours[label] if not self.prohibited(label, each)]


def _barriers(ground: MapState) -> frozenset[Hex]:
    around = ground.grid.neighbours
    featured = ground.featured & around.keys()
    return frozenset(h for h in featured if any(ground.prohibited(n, h) for n in around[h]))
