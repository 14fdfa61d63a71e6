"""Where pieces lie on the page and what they look like. One viewer shows every kind of game."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from hexreplay.drawing import counters, hexmap, shapes, signs
from hexreplay.drawing.svg import INK, tag
from hexreplay.viewing.views import GameView
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Piece, Place
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.referee.state import MapSign
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import rulebook_of

MAIN_MAP = "Map"


class Spot(NamedTuple):
    map: str
    x: float
    y: float


class Sheet(NamedTuple):
    """A map with no pieces on it."""

    width: float
    height: float
    svg: Markup


class Surface(ABC):
    maps: list[str]
    label = ""
    note = ""
    """What a reader should know about where the map comes from."""
    has_scan = False
    """Whether the viewer has a choice between a picture of the printed map and the drawn one."""
    shows_scan = False

    @abstractmethod
    def spot(self, place: Place) -> Spot | None: ...

    @abstractmethod
    def sheet(self, name: str, board: Board) -> Sheet: ...

    @abstractmethod
    def look(self, piece: Piece, condition: str = "") -> Markup:
        """The piece, drawn about the origin."""

    def size(self, piece: Piece) -> float:
        return counters.SIZE

    def lies_flat(self, piece: Piece) -> bool:
        """Tiles and overlays go beneath the counters, and are not offset like a stack."""
        return False

    def ground_marker(self, where: str) -> tuple[Spot, Markup] | None:
        return None

    def sign(self, sign: MapSign, earlier: int, piece: Piece | None) -> tuple[Spot, Markup] | None:
        """``earlier`` counts the signs of its kind that are at the same place already."""
        return None

    def legend(self) -> list[tuple[str, Markup]]:
        return []


class TitleSurface(Surface):
    def __init__(
        self, view: GameView, setup: GameSetup, scan_url: Callable[[str], str] | None = None
    ) -> None:
        """The map's scan is shown if there is one, and ``scan_url`` gives its file an href."""
        self._setup = setup
        self._ground = MapState(setup.map, setup.title.terrain)
        for event in view.steps[0]:
            if isinstance(event, ev.TerrainStated):
                for where in event.where:
                    self._ground.state(where, event.terrain)
        self._outline = rulebook_of(setup.title).outline(setup, self._ground)
        self.maps = [MAIN_MAP]
        self.label = f"{setup.map.provenance.capitalize()} map"
        self.note = setup.map.note
        self._scan_url = scan_url
        self.has_scan = setup.map.scan is not None
        self.shows_scan = self.has_scan and scan_url is not None
        if self.shows_scan:
            self.label, self.note = "Scanned map", "A picture that the archive's owner supplied."

    def spot(self, place: Place) -> Spot | None:
        if not isinstance(place, str):
            return None
        return Spot(MAIN_MAP, *shapes.centre(self._ground.grid, place))

    def sheet(self, name: str, board: Board) -> Sheet:
        grid, scan = self._ground.grid, self._setup.map.scan
        if scan and self._scan_url:
            art = hexmap.draw_scan(grid, scan, self._scan_url(scan.file))
        else:
            art = hexmap.draw_map(self._setup.map, self._ground, self._outline)
        return Sheet(*shapes.sheet_size(grid), art)

    def look(self, piece: Piece, condition: str = "") -> Markup:
        title = self._setup.title
        rounded = title.sides.index(piece.side) % 2 == 1
        counter = self._setup.completed(piece.counter)
        nation = counter.type.partition(" ")[0]
        colour = title.colours.get(nation) or title.colours[piece.side]
        name = counter.designation.removeprefix(f"{nation} " * (nation in title.colours))
        piece = replace(piece, counter=replace(counter, designation=name))
        unique = bool(name and {"formation", "hq"} & title.counter_values.keys())
        return counters.draw_counter(piece, colour, condition, rounded, unique)

    def ground_marker(self, where: str) -> tuple[Spot, Markup] | None:
        x, y, _ = hexmap.crossing(self._ground.grid, where)
        cross = tag(
            "path",
            d="M-9 -9L9 9M-9 9L9 -9",
            stroke="#b3261e",
            stroke_width=4,
            stroke_linecap="round",
        )
        return Spot(MAIN_MAP, x, y), cross

    def sign(self, sign: MapSign, earlier: int, piece: Piece | None) -> tuple[Spot, Markup] | None:
        grid, colour = self._ground.grid, self._setup.title.colours.get(sign.side, INK)
        across = "/" in sign.where
        x, y, angle = (
            hexmap.crossing(grid, sign.where) if across else (*shapes.centre(grid, sign.where), 0)
        )
        if piece:
            art = signs.overhead(self.look(piece), earlier, sign.text)
        elif across:
            art = signs.bridge(sign.text, colour, angle)
        else:
            art = signs.label(sign.text, colour, earlier)
        return Spot(MAIN_MAP, x, y), art

    def legend(self) -> list[tuple[str, Markup]]:
        return (
            [] if self.shows_scan else hexmap.legend(self._setup.map, self._ground, self._outline)
        )
