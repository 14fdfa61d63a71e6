"""Every hex and unit of a game that can be called by name."""

import re
from collections.abc import Sequence
from functools import cached_property

from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Grid, Hex
from hexreplay_engine.model.pieces import Piece, PieceId, Place, Point


class NameIndex:
    def __init__(
        self, steps: Sequence[ev.Step], labels: Labels, grid: Grid | None, last: Board
    ) -> None:
        self._labels, self._has_grid, self._last = labels, bool(grid), last
        self.hexes: dict[Hex, Place] = {label: label for label in grid.hexes} if grid else {}
        """With no grid, the hexes are those that a piece has stood in."""
        self._on_maps: dict[tuple[Hex, str], Place] = {}
        board, seen = Board(), set[Place]()
        for event in (event for step in (() if grid else steps) for event in step):
            if isinstance(event, ev.MapLaid):
                board.apply(event)
                seen.clear()
            elif isinstance(event, ev.Placed | ev.Moved):
                place = event.place if isinstance(event, ev.Placed) else event.path[-1]
                is_new = place not in seen
                seen.add(place)
                if is_new and isinstance(place, Point) and (label := labels.hex(place, board)):
                    self.hexes.setdefault(label, place)
                    self._on_maps.setdefault((label, place.map), place)

    def place_of(self, label: Hex, on_map: str = "") -> Place | None:
        """Return where a hex is. Several maps may have a hex of one label."""
        if on_map and not self._has_grid:
            return self._on_maps.get((label, on_map))
        return self.hexes.get(label)

    @cached_property
    def units(self) -> dict[str, list[PieceId]]:
        """The units by each thing that they may be called, in lower case."""
        units: dict[str, list[PieceId]] = {}
        for piece in self._last.pieces.values():
            for name in self._names(piece):
                units.setdefault(name.lower(), []).append(piece.id)
        return units

    def _names(self, piece: Piece) -> set[str]:
        full = self._labels.name(piece)
        names = {full, re.sub(r" \([\d/-]+\)$", "", full)}
        names |= {f"{self._labels.side(piece)} {name}".strip() for name in names}
        return names | ({piece.id} if self._has_grid else set())
