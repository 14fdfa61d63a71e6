"""Distances on a VASSAL map, read from the pixels, since labels come in too many styles."""

from hexreplay.vassal import grids
from hexreplay.vassal.fitted_grids import MapKey
from hexreplay.vassal.labels import VassalLabels
from hexreplay.vassal.lattice import Lattice
from hexreplay.vassal.module import Module
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Place, Point


class PixelRuler:
    def __init__(self, labels: VassalLabels, module: Module | None) -> None:
        self._labels, self._module = labels, module
        self._declared: dict[MapKey, Lattice | None] = {}

    def _declared_on(self, sheet: MapKey) -> Lattice | None:
        """The module's own spacing, if all the hex grids of the map agree on it."""
        if sheet not in self._declared:
            boards = self._module.layout(*sheet) if self._module else []
            found = set()
            for grid in (g for each in boards for g in grids.descendants(each.element, "HexGrid")):
                laid = grids.HexGrid(grid, None).lattice
                found.add(Lattice(laid.dx, laid.dy, 0, 0, laid.sideways))
            self._declared[sheet] = found.pop() if len(found) == 1 else None
        return self._declared[sheet]

    def lattice_at(self, place: Place, board: Board) -> Lattice | None:
        """Return the spacing of the hex grid that a place is on, if it is on one."""
        if not isinstance(place, Point):
            return None
        sheet = (place.map, board.maps.get(place.map))
        if lattice := self._declared_on(sheet):
            location = self._labels.locate(place, board)
            # An unnumbered grid names none of its hexes; a zone or a box has a name of its own.
            return lattice if location.hex or not location.name else None
        if self._module and not self._labels.hex(place, board):
            return None
        fitted = self._labels.grids.of(sheet)
        return fitted.lattice if fitted and fitted.lattice.cell(place.x, place.y) else None

    def spacing(self, place: Place, board: Board) -> float:
        """Return the pixels from a place's hex to the next, or 0 if it is in no hex."""
        lattice = self.lattice_at(place, board)
        return lattice.dy if lattice else 0

    def distance(self, here: Place, there: Place, board: Board) -> int | None:
        """Return the hexes between two places; None unless both are on one hex grid."""
        if not isinstance(here, Point) or not isinstance(there, Point) or here.map != there.map:
            return None
        if not (lattice := self.lattice_at(here, board)) or not self.lattice_at(there, board):
            return None
        columns, rows = lattice.offset(there.x - here.x, there.y - here.y)
        return max(abs(columns), abs(rows), abs(columns + rows))
