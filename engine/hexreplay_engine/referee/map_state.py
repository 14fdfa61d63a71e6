"""The map as it stands in one game: the title's, plus what the log has stated or destroyed."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple, TypeVar

from hexreplay_engine.model.hexes import Hex, Hexside, hexside
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.titledata.charts import Terrain
from hexreplay_engine.titledata.maps import Map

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
        self.cache: dict[Any, Any] = {}
        """For what one game works out from the ground. It is emptied when the ground changes."""

    def restaggered(self) -> "MapState":
        other = copy(self)
        other.grid, other.cache = self.grid.restaggered(), {}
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
            self.features, self.regions, self.map_cache = (
                dict(self.features),
                dict(self.regions),
                {},
            )
        self.cache.clear()

    def compiled(self, key: Hashable, build: Callable[["MapState"], _T]) -> _T:
        """Return what is built from the ground alone, once for all the games that share it."""
        if key not in self.map_cache:
            unchanging = copy(self)
            unchanging.cache = {}
            self.map_cache[key] = build(unchanging)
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
        if ("having", kind) not in self.map_cache:
            found = (where for where, kinds in self.features.items() if kind in kinds)
            self.map_cache["having", kind] = frozenset(found)
        having: frozenset[str] = self.map_cache["having", kind]
        return having

    def beside(self, kind: str) -> frozenset[Hex]:
        """The hexes that have a kind of hexside: a river's banks, or the hexes of a road."""
        if ("beside", kind) not in self.map_cache:
            pairs = (side.split("/") for side in self.having(kind))
            self.map_cache["beside", kind] = frozenset(label for pair in pairs for label in pair)
        beside: frozenset[Hex] = self.map_cache["beside", kind]
        return beside

    def prohibited(self, one: Hex, other: Hex) -> bool:
        """Whether no unit may ever step from one hex to the other."""
        if (barred := self.map_cache.get((one, other))) is None:
            kinds = self.between(one, other) | self.terrain(other)
            costs = (self.chart[kind].cost for kind in kinds)
            barred = self.map_cache[one, other] = any(c and c.value == math.inf for c in costs)
        return bool(barred)

    def maybe_prohibited(self, label: Hex) -> bool:
        effects = (self.chart[kind] for kind in self.terrain(label))
        return any(effect.maybe_prohibited and not effect.cost for effect in effects)

    def open_from(self, label: Hex) -> tuple[Hex, ...]:
        """The neighbours that no prohibited ground cuts off: where a zone of control reaches."""
        return self.openings[label]

    @property
    def openings(self) -> dict[Hex, tuple[Hex, ...]]:
        """``open_from`` for every hex."""
        return self.compiled("open", _Openings)


class _Openings(dict[Hex, tuple[Hex, ...]]):
    def __init__(self, ground: MapState) -> None:
        self._ground = ground

    def __missing__(self, label: Hex) -> tuple[Hex, ...]:
        around = self._ground.grid.neighbours[label]
        self[label] = tuple(each for each in around if not self._ground.prohibited(label, each))
        return self[label]
