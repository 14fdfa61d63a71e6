"""Chooses the surface that a game is drawn on, and gives exports their pictures."""

import base64
import re
from collections.abc import Callable
from functools import cache

from hexreplay.drawing.surfaces import Surface, TitleSurface
from hexreplay.drawing.vassal_surface import ModuleSurface
from hexreplay.viewing.views import GameView

_REFERENCE = re.compile(rb"""href(?=\s*=(?!\s*["'](?:#|data:image/(?:png|jpeg|gif)[;,])))""")
_MARKUP_IN_AN_ENTITY = re.compile(rb"<!ENTITY[^>]*(?:&#|<|SYSTEM|PUBLIC)")


def surface_for(view: GameView, picture_url: Callable[[str], str], art: str = "") -> Surface:
    """``picture_url`` gives the href of a module's picture, or of a pack's scan.

    A map that has a scan is shown with it, unless ``art`` is ``drawn``.
    """
    if view.typed and view.setup:
        return TitleSurface(view, view.setup, None if art == "drawn" else picture_url)
    return ModuleSurface(view, picture_url)


def embedded_pictures(view: GameView) -> Callable[[str], str]:
    """Pictures as ``data:`` addresses, for a drawing that must stand alone."""

    @cache
    def address(name: str) -> str:
        if view.typed:
            return _embedded(*view.library.picture(name))
        picture = view.module.picture(name) if view.module else None
        if not view.module or not picture:
            return ""
        data = view.module.picture_data(picture)
        if picture.media_type == "image/svg+xml":
            data = _sealed(data)
        return _embedded(data, picture.media_type)

    return address


def _embedded(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def _sealed(svg: bytes) -> bytes:
    """A rasteriser opens the files that an SVG names, so it is left naming none."""
    if _MARKUP_IN_AN_ENTITY.search(svg):
        return b'<svg xmlns="http://www.w3.org/2000/svg"/>'
    return _REFERENCE.sub(b"removed", svg)
