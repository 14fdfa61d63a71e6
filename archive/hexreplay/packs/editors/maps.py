"""What the map editor is given, and what it saves."""

from typing import Any

import msgspec
from msgspec.structs import replace

from hexreplay.errors import RefusedError
from hexreplay.packs.repository import TitleRepository
from hexreplay.packs.toml_files import to_toml
from hexreplay.render import terrain
from hexreplay.store.packs import StoredPack
from hexreplay_engine.titledata.maps import Map
from hexreplay_engine.titledata.packs import MAP_FILE
from hexreplay_engine.titledata.titles import Title

VOUCHED = "The archive's owner supplied this map, and vouches that it matches the printed one."
DRAFT = "The archive's owner is still working on this map, and has not vouched for it."


def editor_data(title: Title) -> dict[str, Any]:
    """Return the map editor's JSON: the map, the shipped sketch, and a brush for each terrain."""

    def brush(kind: str) -> dict[str, Any]:
        effect, fill = title.terrain[kind], terrain.fill_of(kind)
        shape = "route" if effect.route else "hexside" if effect.hexside else "hex"
        return {
            "kind": kind,
            "shape": shape,
            "colour": fill.colour,
            "textured": bool(fill.texture),
            "strokes": terrain.strokes_of(kind),
        }

    return {
        "map": msgspec.to_builtins(title.map),
        "sketch": None if title.own else msgspec.to_builtins((title.shipped or title).map),
        "brushes": [brush(kind) for kind in title.terrain],
    }


def save_map(titles: TitleRepository, pack: StoredPack, seen: int, given: Map) -> StoredPack:
    if given.scan and not titles.files.path(given.scan.file):
        raise RefusedError("The map's picture is not in this archive. Upload it again.")
    title = titles.title_with(pack)
    vouched = given.provenance.trusted
    game_map = replace(given, note="" if title.own else VOUCHED if vouched else DRAFT)
    news = "Map, vouched for" if vouched else "Map, no longer vouched for"
    summary = "Map" if vouched == title.map.provenance.trusted else news
    return titles.edit(pack, "map", seen, summary, lambda _: {MAP_FILE: to_toml(game_map)})
