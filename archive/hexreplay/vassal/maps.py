"""One map of a module: its boards, how pieces lie on it, and what each place is called."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from xml.etree.ElementTree import Element

from hexreplay.vassal import grids
from hexreplay.vassal.chat import report_pattern
from hexreplay.vassal.pictures import Picture
from hexreplay.vassal.sequence_encoding import split, split_fields
from hexreplay.vassal.traits import Colour, int_or, parse_colour
from hexreplay_engine.model import events as ev

_PICKER = "BoardPicker"
_PRIVATE = ("PrivateMap", "PlayerHand")
Panels = tuple[ev.Panel, ...] | None
"""The boards that a map shows. None for the module's own choice."""


@dataclass(frozen=True)
class LaidBoard:
    """A board, with its place and size on its map."""

    element: Element
    picture: Picture | None
    x: int
    y: int
    width: int
    height: int
    reversed: bool

    @property
    def is_missing(self) -> bool:
        """Whether it should have a picture, without which its size is only a guess."""
        return bool(self.element.get("image")) and not self.picture

    def turned(self, x: int, y: int) -> tuple[int, int]:
        """Convert a pixel of the board as it lies to one of its picture, or back."""
        return (self.width - x, self.height - y) if self.reversed else (x, y)


def parse_board_picker(command: str) -> ev.MapLaid | None:
    """Parse the command that chooses a map's boards. None for any other command."""
    if not command.partition("\t")[0].endswith(_PICKER):
        return None
    name, *rest = split(command, "\t")
    panels = []
    for board, column, row in zip(rest[::3], rest[1::3], rest[2::3], strict=False):
        if all(0 <= int_or(each, -1) < 1000 for each in (column, row)):
            title, turned = split_fields(board, "/", 2)
            panels.append(ev.Panel(title, int(column), int(row), turned == "rev"))
    return ev.MapLaid(name.removesuffix(_PICKER), tuple(panels))


class Map:
    def __init__(self, element: Element, picture: Callable[[str], Picture | None]) -> None:
        self.element = element
        self._picture = picture
        self._layouts: dict[Panels, list[LaidBoard]] = {}
        self._locators: dict[Element, grids.Locator] = {}
        self._piles: dict[Panels, dict[tuple[int, int], Element]] = {}
        across, down = (grids.int_attribute(element, f"edge{n}", 0) for n in ("Width", "Height"))
        self.padding = max(across, 0), max(down, 0)
        self.background: Colour | None = parse_colour(element.get("backgroundcolor", ""))
        metrics = self._child("StackMetrics")
        self.stacks = metrics.get("disabled") != "true"
        self.stack_offset = (
            grids.number_attribute(metrics, "unexSepX", 2),
            grids.number_attribute(metrics, "unexSepY", 4),
        )
        layers = self._child("LayeredPieceCollection")
        self.layer_property = layers.get("property", "Layer") if layers.attrib else ""
        self._layers = split(layers.get("layerOrder", ""), ",") if layers.attrib else []

    def _child(self, kind: str) -> Element:
        return next(grids.descendants(self.element, kind), Element(kind))

    def layer(self, name: str) -> int:
        """Return a layer's height, from 0. A piece that names no layer lies over all of them."""
        return self._layers.index(name) if name in self._layers else len(self._layers)

    @cached_property
    def private_to(self) -> tuple[str, ...] | None:
        """The sides that alone may see a hand or a private window. None if everyone may."""
        element = self.element
        private = grids.element_class(element) in _PRIVATE
        private |= {"side", "visible"} <= {*element.attrib}
        if not private or element.get("visible") == "true":
            return None
        return tuple(filter(None, split(element.get("side", ""), ",")))

    @cached_property
    def move_reports(self) -> list[re.Pattern[str]]:
        """What the map says by itself of a piece that is moved or placed."""
        names = ("moveWithinFormat", "moveToFormat", "createFormat")
        return list(filter(None, (report_pattern(self.element.get(name, "")) for name in names)))

    def layout(self, panels: Panels) -> list[LaidBoard]:
        if panels not in self._layouts:
            self._layouts[panels] = self._lay(panels)
        return self._layouts[panels]

    def _lay(self, panels: Panels) -> list[LaidBoard]:
        boards = {each.get("name", ""): each for each in grids.descendants(self.element, "Board")}
        if panels is None:
            setups = grids.descendants(self.element, "setup")
            chosen = filter(None, (parse_board_picker(each.text or "") for each in setups))
            only = tuple(map(ev.Panel, boards)) if len(boards) == 1 else ()
            panels = next((setup.panels for setup in chosen), only)
        sized = []
        for panel in (each for each in panels if each.name in boards):
            board = boards[panel.name]
            picture = self._picture(board.get("image", ""))
            size = (picture.width, picture.height) if picture else _size(board)
            sized.append((panel, picture, *size))
        lefts = _offsets((panel.row, panel.column, width) for panel, _, width, _ in sized)
        tops = _offsets((panel.column, panel.row, height) for panel, _, _, height in sized)
        return [
            LaidBoard(
                boards[panel.name],
                picture,
                self.padding[0] + lefts[panel.row, panel.column],
                self.padding[1] + tops[panel.column, panel.row],
                width,
                height,
                panel.reversed,
            )
            for panel, picture, width, height in sized
        ]

    def board_at(self, panels: Panels, x: int, y: int) -> LaidBoard | None:
        laid = self.layout(panels)
        for board in laid:
            if 0 <= x - board.x < board.width and 0 <= y - board.y < board.height:
                return board
        # Without its picture, nothing says where a map's one board ends.
        lone = len(laid) == 1 and laid[0].is_missing and x >= laid[0].x and y >= laid[0].y
        return laid[0] if lone else None

    def locator(self, board: LaidBoard) -> grids.Locator:
        if board.element not in self._locators:
            size = None if board.is_missing else (board.width, board.height)
            self._locators[board.element] = grids.Locator(board.element, size)
        return self._locators[board.element]

    def locate(self, panels: Panels, x: int, y: int) -> grids.Location:
        if (pile := self.draw_piles(panels).get((x, y))) is not None:
            return grids.Location(pile.get("name", ""), zone=pile.get("name", ""))
        if not (board := self.board_at(panels, x, y)):
            return grids.Location()
        return self.locator(board).locate(*board.turned(x - board.x, y - board.y))

    def snapped(self, panels: Panels, x: int, y: int) -> tuple[int, int]:
        """Return where VASSAL would put a piece that is dropped at a pixel."""
        if not (board := self.board_at(panels, x, y)):
            return x, y
        own = board.turned(x - board.x, y - board.y)
        grid = self.locator(board).grid_at(*own)
        if not grid or grid.element.get("snapTo", grid.element.get("snapto")) == "false":
            return x, y
        across, down = board.turned(*map(round, grid.snapped(*own)))
        return board.x + across, board.y + down

    def is_in_a_zone(self, panels: Panels, x: int, y: int) -> bool:
        """Whether a pixel is in a zone, which may name a place with nothing at all."""
        board = self.board_at(panels, x, y)
        return bool(board and self.locator(board).zone_at(*board.turned(x - board.x, y - board.y)))

    def draw_piles(self, panels: Panels) -> dict[tuple[int, int], Element]:
        """Return the decks that a game on these boards has, by their pixels."""
        if panels not in self._piles:
            corners = {each.element.get("name"): (each.x, each.y) for each in self.layout(panels)}
            boards = {each.get("name") for each in grids.descendants(self.element, "Board")}
            piles: dict[tuple[int, int], Element] = {}
            for pile in grids.descendants(self.element, "DrawPile"):
                board = pile.get("owningBoard", "")
                if board and board in boards and board not in corners:
                    continue
                left, top = corners.get(board, self.padding)
                x, y = (grids.int_attribute(pile, axis, -1) for axis in "xy")
                piles.setdefault((left + x, top + y), pile)
            self._piles[panels] = piles
        return self._piles[panels]


def _size(board: Element) -> tuple[int, int]:
    """Return the size of a board with no picture. One that has lost it at least holds its zones."""
    width, height = (grids.int_attribute(board, side, 500) for side in ("width", "height"))
    corners = grids.zone_and_region_points(board) if board.get("image") else []
    xs, ys = zip((width, height), (1, 1), *corners, strict=True)
    return max(xs), max(ys)


def _offsets(boards: Iterable[tuple[int, int, int]]) -> dict[tuple[int, int], int]:
    """Given each board's line, place in the line and length: how far along each place starts."""
    offsets: dict[tuple[int, int], int] = {}
    reached: Counter[int] = Counter()
    for line, place, length in sorted(boards):
        offsets.setdefault((line, place), reached[line])
        reached[line] += length
    return offsets
