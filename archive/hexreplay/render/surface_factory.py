"""Chooses the surface that a game is drawn on."""

from collections.abc import Callable
from functools import cache
from urllib.parse import quote

from hexreplay.projections.line import InterpretedLine
from hexreplay.render.rasters import data_url
from hexreplay.render.surfaces import Surface, TitleSurface
from hexreplay.render.vassal.art import EmbeddedArt, LinkedArt
from hexreplay.render.vassal.rasters import VERSION, rasters_of
from hexreplay.render.vassal.surface import ModuleSurface


def linked_surface(view: InterpretedLine, root: str, art: str = "") -> Surface:
    """Return a game's surface with its pictures served by the site whose pages are at ``root``."""

    def url(name: str) -> str:
        if not view.module:
            return f"{root}/pictures/{name}"
        return f"{root}/modules/{view.module_id}/{quote(name)}?v={VERSION}"

    return surface_for(view, url, art)


def surface_for(
    view: InterpretedLine, url: Callable[[str], str] | None = None, art: str = ""
) -> Surface:
    """Return the surface that a game is drawn on: its title's map, or its module's.

    ``url`` gives the address of a module's picture, or of a pack's scan. Without it, a drawing
    holds its pictures, and can stand alone. A map that has a scan is shown with it, unless ``art``
    is ``drawn``.
    """
    if view.grid and view.setup:
        embedded = cache(lambda name: data_url(*view.library.picture(name)))
        return TitleSurface(view, view.setup, None if art == "drawn" else url or embedded)
    if not view.module:
        return ModuleSurface(view, None)
    pictures = rasters_of(view.module)
    return ModuleSurface(view, LinkedArt(pictures, url) if url else EmbeddedArt(pictures))
