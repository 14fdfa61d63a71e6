"""Distances and strengths, for a typed game or a VASSAL one, as far as its data gives them."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from hexreplay.projections.line import InterpretedLine
from hexreplay.vassal import grids
from hexreplay.vassal.fitted_grids import SheetKey
from hexreplay.vassal.labels import VassalLabels
from hexreplay.vassal.lattice import Lattice
from hexreplay.vassal.module import Module
from hexreplay_engine.analysis.game_stats import (
    DistanceFunction,
    GameStats,
    StatsCollector,
    StrengthFunction,
)
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Piece, Place, Point
from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.referee.score import VictoryLevels
from hexreplay_engine.titles.registry import rulebook_of

T = TypeVar("T")


def kept_with_the_view(work: Callable[[InterpretedLine], T]) -> Callable[[InterpretedLine], T]:
    kept: WeakKeyDictionary[InterpretedLine, T] = WeakKeyDictionary()

    @wraps(work)
    def remembered(view: InterpretedLine) -> T:
        if view not in kept:
            kept[view] = work(view)
        return kept[view]

    return remembered


def rulebook(view: InterpretedLine) -> Rulebook | None:
    return rulebook_of(view.setup.title) if view.setup else None


def sides(view: InterpretedLine) -> tuple[str, ...]:
    return view.setup.title.sides if view.setup else ()


def levels(view: InterpretedLine) -> VictoryLevels | None:
    return rulebook_of(view.setup.title).levels(view.setup) if view.setup else None


def passed_over(view: InterpretedLine) -> set[int]:
    """Steps that were undone, and the steps that undid them."""
    return view.flow.undone | view.flow.undos


class _PixelRuler:
    """Labels come in too many styles to subtract, so distance is read from the pixels."""

    def __init__(self, labels: VassalLabels, module: Module | None) -> None:
        self._labels, self._module = labels, module
        self._declared: dict[SheetKey, Lattice | None] = {}

    def _declared_on(self, sheet: SheetKey) -> Lattice | None:
        """The module's own spacing, if all the hex grids of the map agree on it."""
        if sheet not in self._declared:
            boards = self._module.layout(*sheet) if self._module else []
            found = set()
            for grid in (g for each in boards for g in grids.descendants(each.element, "HexGrid")):
                laid = grids.HexGrid(grid, None).lattice
                found.add(Lattice(laid.dx, laid.dy, 0, 0, laid.sideways))
            self._declared[sheet] = found.pop() if len(found) == 1 else None
        return self._declared[sheet]

    def __call__(self, here: Place, there: Place, board: Board) -> int | None:
        if not isinstance(here, Point) or not isinstance(there, Point) or here.map != there.map:
            return None
        sheet, ends = (here.map, board.maps.get(here.map)), (here, there)
        labelled = all(self._labels.hex(end, board) for end in ends)
        if self._module and not labelled:
            return None
        if not (lattice := self._declared_on(sheet)):
            fitted = self._labels.grids.of(sheet)
            if not fitted or not all(fitted.lattice.cell(end.x, end.y) for end in ends):
                return None
            lattice = fitted.lattice
        across, down = there.x - here.x, there.y - here.y
        u, v = (down, across) if lattice.sideways else (across, down)
        columns = round(u / lattice.dx)
        rows = round(v / lattice.dy - columns / 2)
        return max(abs(columns), abs(rows), abs(columns + rows))


def _ruler(view: InterpretedLine) -> DistanceFunction:
    if isinstance(view.labels, VassalLabels):
        return _PixelRuler(view.labels, view.module)
    grid = view.setup.map.grid if view.setup else None

    def between(here: Place, there: Place, _board: Board) -> int | None:
        on_grid = isinstance(here, str) and isinstance(there, str)
        return grid.distance(str(here), str(there)) if grid and on_grid else None

    return between


def _scales(view: InterpretedLine) -> StrengthFunction:
    labels, book = view.labels, rulebook(view)
    roster = view.setup.roster if view.setup else {}
    bound = {piece: roster[unit].counter for piece, unit in view.settings.units if unit in roster}

    def weigh(piece: Piece, board: Board) -> int:
        if labels.status(piece, board) != "on_map":
            return 0
        if not book:
            return 1
        # VASSAL's trays are maps too, so a unit is in play only when it is in a hex.
        if not labels.side(piece) or not labels.hex(piece.place, board):
            return 0
        unit = replace(piece, counter=bound.get(piece.id, piece.counter))
        return book.strength(unit) if book.strength else 1

    return weigh


@kept_with_the_view
def chronicle(view: InterpretedLine) -> GameStats:
    chronicler = StatsCollector(view.labels, _ruler(view), _scales(view))
    told = chronicler.read(view.steps, passed_over(view), view.review.turns)
    if view.setup:
        # Once units are known from markers, a marker that is cleared away is no loss.
        told.losses = [loss for loss in told.losses if loss.side]
    return told
