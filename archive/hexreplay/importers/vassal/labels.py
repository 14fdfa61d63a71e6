"""Names and hex labels for a VASSAL game: projected from its pixels and traits, never stored."""

from hexreplay.importers.vassal.grids import Location
from hexreplay.importers.vassal.module import Module
from hexreplay.importers.vassal.traits import Face, face
from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.board import Board
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece, Place, Point


def face_of(piece: Piece) -> Face:
    return face(piece.counter.traits, piece.states)


class VassalLabels(Labels):
    def __init__(self, module: Module | None) -> None:
        self._module = module
        self._located: dict[object, Location] = {}

    def _locate(self, place: Place, board: Board) -> Location:
        if not self._module or not isinstance(place, Point):
            return Location()
        panels = board.maps.get(place.map)
        if (place, panels) not in self._located:
            self._located[place, panels] = self._module.locate(place.map, panels, place.x, place.y)
        return self._located[place, panels]

    def name(self, piece: Piece) -> str:
        return face_of(piece).name

    def hex(self, place: Place, board: Board) -> Hex | None:
        return self._locate(place, board).hex

    def place(self, place: Place, board: Board) -> str:
        return self._locate(place, board).name or super().place(place, board)

    def change(self, before: Piece, after: Piece) -> str:
        old, new = face_of(before), face_of(after)
        if old.name != new.name:
            return f"becomes {new.name}"
        if [each.image for each in old.layers] != [each.image for each in new.layers]:
            return "changes its face"
        return "turns" if old.layers != new.layers else ""
