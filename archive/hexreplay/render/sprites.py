"""Tracks each piece's place and look on the page, one step at a time."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, takewhile
from typing import NamedTuple

from markupsafe import Markup
from msgspec import Struct

from hexreplay.projections.redaction import UNSEEN
from hexreplay.render.counters import draw_label
from hexreplay.render.figures import Crop
from hexreplay.render.surfaces import Spot, Surface
from hexreplay.render.svg import INK
from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import OffMap, Piece, PieceId, Place
from hexreplay_engine.referee.state import MapSign

_REACH = 100
"""How far outside a picture an ordinary stack may stand and still show in it."""
OVERHEAD = 99
"""The level of what is drawn above every stack."""


class SpriteImage(Struct, frozen=True):
    """How a piece is drawn and described. Many sprites share one."""

    svg: Markup
    size: float
    reach: tuple[int, ...] = (-160, -160, 160, 160)
    """Left, top, right and bottom of all that it draws. The default holds any sign."""
    name: str = ""
    """Empty for a marker on the ground."""
    side: str = ""
    state: str = ""


class StackPosition(Struct, frozen=True):
    """A place where pieces stand."""

    name: str
    map: str
    x: float
    y: float
    hex: str | None


class Sprite(NamedTuple):
    """A piece or marker as it is shown. Its JSON is an array, since a long game has very many."""

    map: str
    """Empty for a piece that is on no map."""
    x: float
    y: float
    look: int
    """An index into the looks."""
    level: int
    """Its height in its stack, from 1; 0 for a piece that does not stack."""
    stack: int | None = None
    """An index into the stacks."""
    tray: str = ""
    """Where it is listed while it is out of play."""
    layer: int = 0
    """Higher layers lie over lower ones. Layer 0 lies beneath the arrows too."""
    order: int = 0
    """For a piece that is in no stack, a number that is higher the later it was put down."""


class Sprites:
    """The sprites of a board, with the looks and stack positions that they refer to."""

    def __init__(self, labels: Labels, surface: Surface) -> None:
        self.current: dict[str, Sprite] = {}
        self.looks: list[SpriteImage] = []
        self.stacks: list[StackPosition] = []
        self._labels = labels
        self._surface = surface
        self._look_of: dict[object, int] = {}
        self._stack_of: dict[object, int] = {}
        self._marked: frozenset[tuple[str, str]] = frozenset()
        self._sign_of: dict[object, Sprite | None] = {}
        self._signs: dict[str, Sprite] = {}
        self._places: dict[PieceId, Place] = {}
        self._put_down: dict[PieceId, int] = {}
        self._orders = count(1)
        self._dependent: dict[PieceId, object] = {}
        """Pieces whose looks follow global properties, each with what it last took from them."""
        self._tracks: Mapping[tuple[str, str], int | str] = {}

    def _look(self, piece: Piece, condition: str, board: Board) -> int:
        surface, labels = self._surface, self._labels
        if (outside := surface.external_state(piece, board)) is not None:
            self._dependent[piece.id] = outside
        own = (piece.counter, piece.face, piece.markers, piece.concealment, piece.states)
        if (found := self._look_of.get(key := (own, condition, outside))) is None:
            svg, size = surface.look(piece, condition, board), surface.size(piece)
            reach = tuple(map(round, surface.reach(piece, condition, board)))
            state = ", ".join(filter(None, (condition, *piece.markers, piece.concealment)))
            name, side = labels.name(piece, board), labels.side(piece)
            look = SpriteImage(svg, size, reach, name, side, state)
            found = self._look_of[key] = self._numbered(look)
        return found

    def _numbered(self, look: SpriteImage) -> int:
        if look not in self._look_of:
            self._look_of[look] = len(self.looks)
            self.looks.append(look)
        return self._look_of[look]

    def _sign(self, spot: Spot, svg: Markup, level: int = 0) -> Sprite:
        return Sprite(*spot, self._numbered(SpriteImage(svg, 20)), level, layer=min(level, 1))

    def _stack_number(self, place: Place, spot: Spot, board: Board) -> int:
        if (key := (place, board.maps.get(spot.map))) not in self._stack_of:
            self._stack_of[key] = len(self.stacks)
            name, label = self._labels.place(place, board), self._labels.hex(place, board)
            self.stacks.append(StackPosition(name, *spot, label))
        return self._stack_of[key]

    def update(
        self,
        board: Board,
        touched: Iterable[PieceId],
        conditions: Mapping[PieceId, str],
        signs: Sequence[MapSign] = (),
    ) -> list[tuple[str, Sprite | None, Sprite | None]]:
        """Bring the sprites up to date, and return each change as (name, before, after)."""
        fresh: dict[str, Sprite | None] = {}
        places: dict[Place, None] = {}
        if self._dependent and board.tracks != self._tracks:
            self._tracks, taken = dict(board.tracks), self._surface.external_state
            known = self._dependent.items()
            touched = [*touched, *(u for u, was in known if taken(board.pieces[u], board) != was)]
        for piece in (board.pieces[unit] for unit in touched):
            fresh[piece.id], place = None, piece.place
            if isinstance(place, OffMap) and place != UNSEEN:
                look = self._look(piece, "", board)
                fresh[piece.id] = Sprite("", 0, 0, look, 0, tray=place.box or place.status)
            places |= dict.fromkeys((self._places.get(piece.id, place), place))
            self._places[piece.id] = place
        # The pieces that have just been put down are the board's last.
        latest = list(takewhile(fresh.__contains__, reversed(board.stack_ids)))
        self._put_down.update(zip(reversed(latest), self._orders, strict=False))
        for place in places:
            fresh |= self._stack(place, board, conditions)
        if board.ground_markers != self._marked:
            fresh |= {f"#{where} {marker}": None for where, marker in self._marked}
            fresh |= self._ground_markers(board)
            self._marked = board.ground_markers
        fresh |= dict.fromkeys(self._signs)
        self._signs = self._drawn_signs(signs, board)
        fresh |= self._signs
        changes = [(name, self.current.get(name), now) for name, now in fresh.items()]
        for name, _, now in changes:
            if now:
                self.current[name] = now
            else:
                self.current.pop(name, None)
        return [change for change in changes if change[1] != change[2]]

    def _ground_markers(self, board: Board) -> dict[str, Sprite]:
        """Return a sign for each marked hexside, and a word along the foot of each marked hex."""
        sprites, words = {}, Counter[str]()
        for where, marker in sorted(board.ground_markers):
            if "/" in where:
                spot, sign = self._surface.ground_marker(where) or (None, Markup())
            else:
                spot, sign = self._surface.spot(where), draw_label(marker, INK, words[where])
                words[where] += 1
            if spot:
                sprites[f"#{where} {marker}"] = self._sign(spot, sign)
        return sprites

    def _drawn_signs(self, signs: Sequence[MapSign], board: Board) -> dict[str, Sprite]:
        sprites, earlier = {}, Counter[tuple[str, bool]]()
        for sign in signs:
            piece, kind = board.pieces.get(sign.piece), (sign.where, bool(sign.piece))
            key = (sign, earlier[kind], piece and piece.face)
            earlier[kind] += 1
            if key not in self._sign_of:
                drawn = self._surface.sign(sign, key[1], piece)
                level = OVERHEAD if sign.piece or "/" in sign.where else 0
                self._sign_of[key] = drawn and self._sign(*drawn, level)
            if sprite := self._sign_of[key]:
                sprites[f"#{sign.where} sign {sign.piece or key[1]}"] = sprite
        return sprites

    def _stack(
        self, place: Place, board: Board, conditions: Mapping[PieceId, str]
    ) -> dict[str, Sprite]:
        if place not in board.stacks or not (spot := self._surface.spot(place)):
            return {}
        sprites, stack, pieces = {}, self._stack_number(place, spot, board), board.at(place)
        for piece, lies in zip(pieces, self._surface.arranged(pieces, board), strict=True):
            look = self._look(piece, conditions.get(piece.id, ""), board)
            x, y = round(spot.x + lies.x, 1), round(spot.y + lies.y, 1)
            tray = "eliminated" if self._labels.status(piece, board) == "eliminated" else ""
            order = self._put_down.get(piece.id, 0) if lies.loose else 0
            sprite = Sprite(spot.map, x, y, look, lies.level, stack, tray, lies.layer, order)
            sprites[piece.id] = sprite
        return sprites


def placed_pieces(
    surface: Surface, board: Board, name: str, crop: Crop
) -> list[tuple[Piece, Spot]]:
    """Return the pieces that part of a map may show, in drawing order."""
    left, top, width, height = crop
    found, put_down = [], {piece: at for at, piece in enumerate(board.stack_ids)}
    for place in board.stacks:
        if (spot := surface.spot(place)) and spot.map == name:
            pieces = board.at(place)
            beyond = max(left - spot.x, spot.x - left - width, top - spot.y, spot.y - top - height)
            near = beyond < 20 * _REACH
            if beyond < _REACH or (near and beyond < 2 * max(map(surface.size, pieces))):
                for piece, lies in zip(pieces, surface.arranged(pieces, board), strict=True):
                    at = Spot(name, spot.x + lies.x, spot.y + lies.y)
                    found.append((piece, at, lies.layer, put_down[piece.id] if lies.loose else 0))
    return [each[:2] for each in sorted(found, key=lambda each: each[2:])]
