"""A replay for another site to show in a frame. It can be read, and changes nothing."""

from flask import Blueprint, Response, render_template

from hexreplay.publishing import offline
from hexreplay.publishing.captions import caveats
from hexreplay.web.context import archive, game_and_step
from hexreplay.web.cross_site import CONTENT_POLICY
from hexreplay.web.pages import surface_of

blueprint = Blueprint("embed", __name__)


@blueprint.get("/embed/<game>")
def show(game: str) -> Response:
    view, step = game_and_step(game)
    surface = surface_of(view)
    page = render_template(
        "embed.html",
        game=view.summary,
        step=step or 0,
        at=view.game.step_id(step or 0, view.line),
        cautions=caveats(view, surface),
        frames=offline.frames_json(view, surface, archive().notebook(game), 0, view.last),
    )
    policy = CONTENT_POLICY.replace("; frame-ancestors 'none'", "")
    return Response(page, headers={"Content-Security-Policy": policy})
