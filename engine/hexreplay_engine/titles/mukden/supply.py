"""Each side's lines of supply: section 16."""

from functools import lru_cache

from hexreplay_engine.mechanics.hexsets import HexSet, HexSets, StepMasks, hex_sets, passable
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titledata.maps import Map
from hexreplay_engine.titles.mukden.special import CHINESE, is_guerrilla

OFF_ROAD_LIMIT = 11


class Supply:
    """Where one side can draw supply. A unit's own hex neither blocks its line nor counts in it."""

    def __init__(
        self, side: str, ground: MapState, game_map: Map, board: Board, no_zone: set[PieceId]
    ) -> None:
        sets, ways = hex_sets(ground.grid), passable(ground)
        enemies = [unit for unit in board.on_map() if unit.counter.side != side]
        bands = [unit for unit in enemies if unit.markers and is_guerrilla(unit)]
        exerting = (u for u in enemies if u.counter.id not in no_zone and u not in bands)
        delayed = sets.spread(sets.held_by(bands))
        zones = delayed | sets.spread(sets.held_by(exerting), ways)
        through = sets.every & ~(sets.held_by(enemies) | zones)
        if side == CHINESE:
            sources = ground.compiled("Chinese sources", _chinese_sources)
            self.open_hexes = sets.flood(sources & through, through, ways)
        else:
            sources = sets.of(game_map.landmark("Soviet supply"))
            roads = ground.compiled("supply roads", _roads) | sources
            self.open_hexes = _soviet_lines(sets, sources & through, roads & through, through, ways)
        self.sets = sets
        self._reached = sources | sets.leading_to(self.open_hexes, ways)

    def reaches(self, label: Hex) -> bool:
        return bool(self.sets.bit[label] & self._reached)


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


@lru_cache(maxsize=32)
def _soviet_lines(
    sets: HexSets, sources: HexSet, roads: HexSet, through: HexSet, ways: StepMasks
) -> HexSet:
    """Any length of road is free, before or between the hexes off it."""
    found = sets.flood(sources, roads, ways)
    for _ in range(OFF_ROAD_LIMIT):
        front = sets.spread(found, ways) & through & ~found
        found |= front
        if rejoined := sets.spread(front, ways) & roads & ~found:
            found |= sets.flood(rejoined, roads & ~found, ways)
    return found
