"""Files served from installed packages and stored modules. Nothing comes from another host."""

from importlib.resources import files

import fontpkg
from flask import Blueprint, Response, send_file

from hexreplay.errors import NotFoundError
from hexreplay.web.requests import archive

blueprint = Blueprint("assets", __name__)
DAY = 24 * 60 * 60


@blueprint.get("/assets/plotly.min.js")
def plotly() -> Response:
    script = files("plotly") / "package_data" / "plotly.min.js"
    return send_file(str(script), mimetype="text/javascript", max_age=DAY)


@blueprint.get("/assets/source-sans-<any(normal, italic):style>.ttf")
def font(style: str) -> Response:
    return send_file(fontpkg.path("Source Sans 3", style=style), mimetype="font/ttf", max_age=DAY)


@blueprint.get("/modules/<module>/images/<path:name>")
def picture(module: str, name: str) -> Response:
    stored = archive().modules.get(module)
    if not stored or not (found := stored.picture(name)):
        raise NotFoundError("There is no such picture.")
    # A module's SVG, opened by itself, must not run script or fetch anything.
    policy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    headers = {
        "Content-Security-Policy": policy,
        "Cache-Control": f"private, max-age={365 * DAY}, immutable",
    }
    return Response(stored.picture_data(found), mimetype=found.media_type, headers=headers)
