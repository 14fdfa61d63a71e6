"""Hex grids fitted to where a game's pieces stand, for maps whose numbering is not known."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple, TypeAlias

from hexreplay.vassal.grid_numbering import DeducedNumbering, deduce_numbering, parse_move_report
from hexreplay.vassal.lattice import Lattice, fit_lattice
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Point
from hexreplay_engine.problems import UnreadableError

MapKey: TypeAlias = tuple[str, tuple[ev.Panel, ...] | None]
"""A map with the boards that it shows. A change of boards is a change of grid."""


class FittedGrid(NamedTuple):
    lattice: Lattice
    numbering: DeducedNumbering | None

    def label(self, x: int, y: int) -> str | None:
        cell = self.lattice.cell(x, y)
        return self.numbering.label(*cell) if cell and self.numbering else None


class _Sightings(NamedTuple):
    points: set[Point]
    reported: dict[Point, str]


class FittedGrids:
    """The grid of each of a game's maps, fitted when it is first asked for."""

    def __init__(self, steps: Sequence[ev.Step], named: Sequence[tuple[Point, str]]) -> None:
        self._steps = steps
        self._named = named
        self._grids: dict[MapKey, FittedGrid | None] = {}

    @cached_property
    def _sightings(self) -> dict[MapKey, _Sightings]:
        seen: dict[MapKey, _Sightings] = defaultdict(lambda: _Sightings(set(), {}))
        panels: dict[str, tuple[ev.Panel, ...]] = {}
        where: dict[str, object] = {}
        for step in self._steps:
            reports = [e.text for e in step if isinstance(e, ev.Said) and e.report]
            ends = [each for each in map(parse_move_report, reports) if each]
            alone = len(ends) == 1 and sum(isinstance(e, ev.Moved) for e in step) == 1
            for event in step:
                if isinstance(event, ev.MapLaid):
                    panels[event.map] = event.panels
                elif isinstance(event, ev.Moved | ev.Placed):
                    pieces = ev.pieces_in(event)
                    end = event.path[-1] if isinstance(event, ev.Moved) else event.place
                    labels = ends[0] if alone and isinstance(event, ev.Moved) else ("", "")
                    for point, label in zip((where.get(pieces[0]), end), labels, strict=True):
                        if isinstance(point, Point) and (label or point is end):
                            sheet = seen[point.map, panels.get(point.map)]
                            sheet.points.add(point)
                            sheet.reported.update({point: label} if label else {})
                    where |= dict.fromkeys(pieces, end)
        return seen

    def named_on(self, sheet: MapKey) -> list[tuple[Point, str]]:
        """Return the hexes that the user has numbered on a map."""
        return [each for each in self._named if each[0] in self._sightings[sheet].points]

    def reported(self, sheet: MapKey, point: Point) -> str:
        """Return what a move's report called a place. Empty if none did."""
        name = self._sightings[sheet].reported.get(point, "")
        return "" if name == "offboard" else name

    def label(self, sheet: MapKey, x: int, y: int) -> str | None:
        """Return a pixel's hex. Fitting is slow, so it is not tried where no number is known."""
        grid = self.of(sheet) if self._sightings[sheet].reported or self.named_on(sheet) else None
        return grid.label(x, y) if grid else None

    def of(self, sheet: MapKey) -> FittedGrid | None:
        """Return a map's grid, or None if its pieces show none."""
        if sheet not in self._grids:
            lattice, numbering = self._lattice(sheet), None
            with suppress(UnreadableError):
                numbering = self._numbering(sheet, lattice) if lattice else None
            self._grids[sheet] = FittedGrid(lattice, numbering) if lattice else None
        return self._grids[sheet]

    def _lattice(self, sheet: MapKey) -> Lattice | None:
        return fit_lattice(sorted((point.x, point.y) for point in self._sightings[sheet].points))

    def _numbering(self, sheet: MapKey, lattice: Lattice) -> DeducedNumbering:
        named = self.named_on(sheet)
        given = named or list(self._sightings[sheet].reported.items())
        known = [
            (cell, label) for point, label in given if (cell := lattice.cell(point.x, point.y))
        ]
        if len(known) < len(named):
            raise UnreadableError(
                "One of those pieces is not in the middle of a hex. Name another."
            )
        return deduce_numbering(known, strict=bool(named))

    def check(self) -> None:
        """Raise, saying what to do, if the hexes that were named do not number their map."""
        for sheet in list(self._sightings):
            if self.named_on(sheet):
                if not (lattice := self._lattice(sheet)):
                    raise UnreadableError(f"The pieces on {sheet[0]} do not show a hex grid.")
                self._numbering(sheet, lattice)
