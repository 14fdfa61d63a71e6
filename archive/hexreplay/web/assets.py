"""Files served from installed packages and stored modules. Nothing comes from another host."""

import mimetypes
from importlib.resources import files

import fontpkg
from flask import Blueprint, Response, send_file

from hexreplay.errors import NotFoundError
from hexreplay.render.vassal.art import picture_file
from hexreplay.render.vassal.rasters import rasters_of
from hexreplay.web.context import archive
from hexreplay.web.responses import CACHE_FOREVER

blueprint = Blueprint("assets", __name__)
DAY = 24 * 60 * 60
_STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@blueprint.record
def _state_static_types(_: object) -> None:
    """Overrule Windows' registry, which often calls a script plain text. No browser runs that."""
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)


@blueprint.get("/assets/plotly.min.js")
def plotly() -> Response:
    script = files("plotly") / "package_data" / "plotly.min.js"
    return send_file(str(script), mimetype="text/javascript", max_age=DAY)


@blueprint.get("/assets/source-sans-<any(normal, italic):style>.ttf")
def font(style: str) -> Response:
    return send_file(fontpkg.path("Source Sans 3", style=style), mimetype="font/ttf", max_age=DAY)


@blueprint.get("/modules/<module>/<any(images, atlases, boards):kind>/<path:name>")
def picture(module: str, kind: str, name: str) -> Response:
    """Serve a module's picture, always as pixels, so that its SVG never reaches a browser."""
    if not (stored := archive().modules.get(module)):
        raise NotFoundError("There is no such picture.")
    data, media_type = picture_file(rasters_of(stored), kind, name)
    return Response(data, mimetype=media_type, headers=CACHE_FOREVER)
