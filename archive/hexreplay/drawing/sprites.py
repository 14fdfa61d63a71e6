"""Each piece's place and look on the page, kept up to date one step at a time."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from markupsafe import Markup

from hexreplay.drawing.surfaces import Surface
from hexreplay_engine.board import Board
from hexreplay_engine.pieces import Piece, PieceId, Place

DEEPEST_SHOWN = 4


class Sprite(NamedTuple):
    map: str
    x: float
    y: float
    look: int
    """An index into the looks."""
    level: int
    """Its height in its stack, from 1; 0 for a piece that lies flat on the map."""


class Sprites:
    def __init__(self, surface: Surface) -> None:
        self.current: dict[str, Sprite] = {}
        self.looks: list[Markup] = []
        self._surface = surface
        self._look_of: dict[object, int] = {}
        self._places: dict[PieceId, Place] = {}

    def _look(self, piece: Piece, condition: str) -> int:
        key = (piece.counter, piece.face, piece.markers, piece.concealment, piece.states, condition)
        if key not in self._look_of:
            self._look_of[key] = self._numbered(self._surface.look(piece, condition))
        return self._look_of[key]

    def _numbered(self, svg: Markup) -> int:
        if svg not in self._look_of:
            self._look_of[svg] = len(self.looks)
            self.looks.append(svg)
        return self._look_of[svg]

    def update(
        self, board: Board, touched: Iterable[PieceId], conditions: Mapping[PieceId, str]
    ) -> list[tuple[str, Sprite | None, Sprite | None]]:
        """What changed, as a name with its sprite before and after, so that it can be undone."""
        fresh: dict[str, Sprite | None] = {}
        places: dict[Place, None] = {}
        for unit in touched:
            fresh[unit], place = None, board.pieces[unit].place
            places |= dict.fromkeys((self._places.get(unit, place), place))
            self._places[unit] = place
        for place in places:
            if not (spot := self._surface.spot(place)):
                continue
            level = 0
            for piece in board.at(place):
                flat = self._surface.lies_flat(piece)
                shift = (
                    0
                    if flat
                    else min(level, DEEPEST_SHOWN) * min(self._surface.size(piece) / 10, 6)
                )
                level += not flat
                look = self._look(piece, conditions.get(piece.id, ""))
                x, y = round(spot.x + shift, 1), round(spot.y - shift, 1)
                fresh[piece.id] = Sprite(spot.map, x, y, look, 0 if flat else level)
        for where, _ in board.ground_markers:
            if marker := self._surface.ground_marker(where):
                fresh[f"#{where}"] = Sprite(*marker[0], self._numbered(marker[1]), 0)
        changes = [(name, self.current.get(name), now) for name, now in fresh.items()]
        for name, _, now in changes:
            if now:
                self.current[name] = now
            else:
                self.current.pop(name, None)
        return [change for change in changes if change[1] != change[2]]
