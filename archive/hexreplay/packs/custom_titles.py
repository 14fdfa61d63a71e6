"""Makes and changes a title of one's own."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from hexreplay.errors import RefusedError
from hexreplay.packs.repository import TitleRepository
from hexreplay.packs.toml_files import to_files
from hexreplay.store.packs import StoredPack
from hexreplay_engine.model.hexes import Grid
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.titledata.charts import Terrain
from hexreplay_engine.titledata.maps import Map
from hexreplay_engine.titledata.own_titles import TERRAIN
from hexreplay_engine.titledata.packs import MAP_FILE, ChartsPart, Pack, TitlePart
from hexreplay_engine.titledata.titles import OWN_PREFIX, slug


class TitleOutline(NamedTuple):
    """The form for a title of one's own, as typed: each list has commas between its words."""

    name: str = ""
    sides: Sequence[tuple[str, str]] = ()
    """Each with its colour. One with no name is left out."""
    phases: str = "Movement, Combat"
    opening_phases: str = ""
    results: str = "Ae, Ar, De, Dr, Ex, NE"
    hex_terrain: str = ""
    hexside_terrain: str = ""


def outline_of(pack: Pack) -> TitleOutline:
    part, terrain = pack.title, pack.charts.terrain
    return TitleOutline(
        part.name,
        [(side, part.colours.get(side, "")) for side in part.sides],
        ", ".join(part.phases),
        ", ".join(part.opening_phases),
        ", ".join(part.results),
        ", ".join(kind for kind, effect in terrain.items() if not effect.hexside),
        ", ".join(kind for kind, effect in terrain.items() if effect.hexside),
    )


def _items(text: str, between: str = r"[,;\n]") -> tuple[str, ...]:
    return tuple(filter(None, (" ".join(item.split()) for item in re.split(between, text))))


def _capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def _phases(text: str) -> tuple[str, ...]:
    return tuple(_capitalised(re.sub(r"(?i) phase$", "", each)) for each in _items(text))


def _parts(outline: TitleOutline, was: Pack) -> tuple[TitlePart, ChartsPart]:
    # A side's name is one word in a log.
    colours = [(_capitalised("-".join(side.split())), colour) for side, colour in outline.sides]
    title = replace(
        was.title,
        name=was.title.name or " ".join(outline.name.split()),
        sides=tuple(side for side, _ in colours if side),
        colours={side: colour for side, colour in colours if side},
        phases=_phases(outline.phases),
        opening_phases=_phases(outline.opening_phases),
        results=_items(outline.results, r"[,;\s]"),
    )
    terrain = {
        kind: was.charts.terrain.get(kind, Terrain(hexside=hexside))
        for text, hexside in ((outline.hex_terrain, False), (outline.hexside_terrain, True))
        for kind in _items(text.lower())
        if kind not in TERRAIN
    }
    return title, ChartsPart(terrain=terrain)


def create_title(titles: TitleRepository, outline: TitleOutline, grid: Grid) -> StoredPack:
    if not slug(outline.name):
        raise RefusedError("Give the title a name.")
    game_map = Map(grid, Provenance.SUPPLIED, Provenance.SUPPLIED)
    files = to_files(Pack(*_parts(outline, Pack()), game_map))
    return titles.begin(OWN_PREFIX + slug(outline.name), "", files, "Began the title")


def change_title(
    titles: TitleRepository, pack: StoredPack, seen: int, outline: TitleOutline
) -> StoredPack:
    """Save a title's outline. A side that is renamed keeps its counters and its forces."""

    def change(now: StoredPack) -> dict[str, str]:
        was = now.data
        title, charts = _parts(outline, was)
        gone = [side for side in was.title.sides if side not in title.sides]
        new = [side for side in title.sides if side not in was.title.sides]
        names = dict(zip(gone, new, strict=True)) if len(gone) == len(new) else {}

        def renamed(side: str) -> str:
            return names.get(side, side)

        counters = {renamed(side): kinds for side, kinds in title.counters.items() if kinds}
        if stranded := [side for side in counters if side not in title.sides]:
            raise RefusedError(f"{stranded[0]} still has counters. Remove them first.")
        scenarios = {
            file: replace(
                each,
                first=renamed(each.first),
                forces=tuple(replace(f, side=renamed(f.side)) for f in each.forces),
            )
            for file, each in was.scenarios.items()
        }
        files = to_files(Pack(replace(title, counters=counters), charts, None, scenarios))
        return dict.fromkeys(now.files.keys() - {MAP_FILE}, "") | files

    return titles.edit(pack, "title", seen, "Sides, phases and terrain", change)
