"""Begins a title's pack from a game's VASSAL module, which holds the published map."""

import dataclasses
from itertools import pairwise

from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.errors import RefusedError
from hexreplay.packs import module_boards, pictures
from hexreplay.packs.editors.maps import DRAFT
from hexreplay.packs.toml_files import to_toml
from hexreplay.store.packs import StoredPack
from hexreplay_engine.model.hexes import Grid
from hexreplay_engine.titledata.maps import Map
from hexreplay_engine.titledata.packs import MAP_FILE
from hexreplay_engine.titledata.scans import Scan


def _on_grid(sketch: Map, grid: Grid) -> Map:
    """Return a map on another grid, without the hexsides and routes that its stagger lacks."""

    def joined(hexes: list[str]) -> bool:
        return all(there in grid.neighbours[here] for here, there in pairwise(hexes))

    terrain = {
        kind: " ".join(place for place in places.split() if joined(place.split("/")))
        for kind, places in sketch.terrain.items()
    }
    routes = sketch.routes if grid.stagger == sketch.grid.stagger else ()
    return replace(sketch, grid=grid, terrain=terrain, routes=routes)


def begin_from_module(archive: Archive, game: str, name: str) -> StoredPack:
    """Begin a pack with a module's board under the title's sketch.

    The game does not take it up yet, since a grid whose edges are unchecked would move its exits.
    """
    view, library = archive.view(game), archive.library
    if not (view.module and view.setup):
        raise RefusedError("A pack is begun from a game that has both its module and a title.")
    sketch = library.title(view.setup.title.id).map
    picture, grid, pins = module_boards.extract_board(view.module, sketch.grid)
    if not grid:
        raise RefusedError(
            "The module does not number its hexes as this title does. Begin a pack on the "
            "title's page, take the module's board there, and mark three of its hexes."
        )
    # The scenarios name hexes as far out as the sketch goes.
    columns, rows = max(grid.columns, sketch.grid.columns), max(grid.rows, sketch.grid.rows)
    grid = dataclasses.replace(grid, columns=columns, rows=rows)
    file = library.files.add(picture.data, pictures.SUFFIX)
    scan = Scan(file, picture.width, picture.height, pins)
    files = {MAP_FILE: to_toml(replace(_on_grid(sketch, grid), scan=scan, note=DRAFT))}
    return library.begin(view.setup.title.id, name, files, "Began the pack from a VASSAL module")
