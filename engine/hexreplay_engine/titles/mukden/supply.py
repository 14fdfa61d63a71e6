"""Each side's lines of supply: section 16."""

from functools import cached_property

from hexreplay_engine.mechanics.hexsets import HexSet, hex_sets, passable
from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titles.mukden.special import CHINESE, SOVIET

OFF_ROAD_LIMIT = 11


class Supply:
    """Where one side can draw supply. A unit's own hex neither blocks its line nor counts in it."""

    def __init__(self, state: MechanicsState, side: str, through: HexSet) -> None:
        self._state, self._side, self._through = state, side, through
        self._ways = passable(state.ground)
        if side == CHINESE:
            self._sources = state.ground.compiled("Chinese sources", _chinese_sources)
        else:
            self._sources = state.sets.of(state.setup.map.landmark("Soviet supply"))
        self._roads = state.ground.compiled("supply roads", _roads) | self._sources

    @cached_property
    def open_hexes(self) -> HexSet:
        """The hexes that a line can pass through. For the Soviets, any length of road is free."""
        state, sets, through, ways = self._state, self._state.sets, self._through, self._ways
        if self._side == CHINESE:
            return state.line(CHINESE, self._sources & through, through, ways)
        roads = self._roads & through
        found = state.line(SOVIET, self._sources & through, roads, ways)
        for _ in range(OFF_ROAD_LIMIT):
            front = sets.spread(found, ways) & through & ~found
            found |= front
            if (cut_off := roads & ~found) and (rejoined := sets.spread(front, ways) & cut_off):
                found |= sets.flood(rejoined, cut_off, ways)
        return found

    @cached_property
    def reached(self) -> HexSet:
        """The hexes in which a unit is in supply."""
        return self._sources | self._state.sets.leading_to(self.open_hexes, self._ways)


def _roads(ground: MapState) -> HexSet:
    return hex_sets(ground.grid).of(ground.beside("road") | ground.having("city"))


def _chinese_sources(ground: MapState) -> HexSet:
    south, grid = ground.regions["south of the Hun-Ho"], ground.grid
    edges = (
        label
        for label in grid.hexes
        if "south" in grid.edges(label) or (grid.edges(label) - {"north"} and label in south)
    )
    return hex_sets(grid).of((*ground.having("city"), *edges))
