"""Each side's lines of supply: section 16."""

from hexreplay_engine.mechanics.paths import connected, reach
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titledata.maps import Map
from hexreplay_engine.titles.mukden.special import CHINESE, SOVIET, is_guerrilla

OFF_ROAD_LIMIT = 11


class Supply:
    """Where one side can draw supply. A unit's own hex neither blocks its line nor counts in it."""

    def __init__(
        self, side: str, ground: MapState, game_map: Map, board: Board, no_zone: set[PieceId]
    ) -> None:
        self._ground = ground
        enemies = [unit for unit in board.on_map() if unit.side != side]
        self._closed = {unit.hex for unit in enemies}
        for unit in enemies:
            if is_guerrilla(unit):
                self._closed.update(ground.grid.neighbours[unit.hex])  # Its zone of delay.
            elif unit.id not in no_zone:
                self._closed.update(ground.open_from(unit.hex))
        sources = set(game_map.landmark("Soviet supply")) if side == SOVIET else self._chinese()
        self._sources = sources
        self.open_hexes = self._flood(sources) if side == CHINESE else self._measure(sources)

    def _chinese(self) -> set[Hex]:
        ground = self._ground
        if "Chinese sources" not in ground.cache:
            south, grid = ground.regions["south of the Hun-Ho"], ground.grid
            ground.cache["Chinese sources"] = ground.having("city") | {
                label
                for label in grid.hexes
                if "south" in grid.edges(label)
                or (grid.edges(label) - {"north"} and label in south)
            }
        return set(ground.cache["Chinese sources"])

    def _onward(self, here: Hex) -> list[Hex]:
        return [there for there in self._ground.open_from(here) if there not in self._closed]

    def _flood(self, sources: set[Hex]) -> set[Hex]:
        return connected(sources - self._closed, self._onward)

    def _measure(self, sources: set[Hex]) -> set[Hex]:
        roads = self._ground.beside("road") | self._ground.having("city") | sources

        def steps(here: Hex) -> list[tuple[Hex, float]]:
            return [(there, there not in roads) for there in self._onward(here)]

        return set(reach(dict.fromkeys(sources - self._closed, 0), steps, OFF_ROAD_LIMIT).costs)

    def reaches(self, label: Hex) -> bool:
        return label in self._sources or not self.open_hexes.isdisjoint(
            self._ground.open_from(label)
        )
