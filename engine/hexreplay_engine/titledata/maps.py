"""A title's map. Lists of hexes are written as text, with spaces between."""

from functools import cached_property
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from hexreplay_engine.model.hexes import Grid, Hex, Hexside, hexside
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.titledata.scans import Scan


class Route(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A road, river or the like, as a path of hexes."""

    path: str
    kind: str = "road"
    name: str = ""


class Caption(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A name that is drawn on the map."""

    text: str
    hex: Hex
    style: Literal["place", "water", "region"] = "place"
    angle: int = 0


class Landmark(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Hexes or hexsides that the rulebook names, and that are therefore not guesswork."""

    where: str = ""
    rule: str = ""
    open: bool = False
    """The rulebook does not name them all, so an owner's map may add to them."""


class Map(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, dict=True):
    """A title's grid, with its terrain, regions, routes and landmarks."""

    grid: Grid
    provenance: Provenance
    stagger_provenance: Provenance
    note: str = ""
    terrain: dict[str, str] = {}
    """Each kind of terrain with its hexes or hexsides. Any other hex is clear."""
    regions: dict[str, str] = {}
    routes: tuple[Route, ...] = ()
    captions: tuple[Caption, ...] = ()
    landmarks: dict[str, Landmark] = {}
    scan: Scan | None = None
    checked: str = ""
    """The hexes that an owner has painted or confirmed. Only ``provenance`` makes any trusted."""

    @cached_property
    def features(self) -> dict[Hex | Hexside, frozenset[str]]:
        found: dict[Hex | Hexside, set[str]] = {}
        for kind, places in self.terrain.items():
            for where in places.split():
                place = hexside(*where.split("/")) if "/" in where else where
                found.setdefault(place, set()).add(kind)
        for route in self.routes:
            for pair in pairwise(route.path.split()):
                found.setdefault(hexside(*pair), set()).add(route.kind)
        return {where: frozenset(kinds) for where, kinds in found.items()}

    def landmark(self, name: str) -> list[Hex]:
        return self.landmarks[name].where.split()

    def blank(self) -> "Map":
        """The same grid, all clear. A log that asks for it vouches for it."""
        return Map(
            self.grid,
            Provenance.SUPPLIED,
            Provenance.SUPPLIED,
            note="A blank grid: all clear, except for the terrain that the log states.",
            regions=dict.fromkeys(self.regions, ""),
            landmarks=self.landmarks,
        )
