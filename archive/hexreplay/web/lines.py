"""The routes that add, label and list a game's variations and corrections."""

from flask import Blueprint, Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from hexreplay.editing import corrections, variations
from hexreplay.editing.branching import OrdersError
from hexreplay.errors import RefusedError
from hexreplay.schemas import variations as shapes
from hexreplay.web.context import archive, body
from hexreplay.web.openapi import operation
from hexreplay.web.responses import json_response
from hexreplay_engine.model.game import LineId
from hexreplay_engine.model.pieces import Point

blueprint = Blueprint("lines", __name__)


@blueprint.errorhandler(OrdersError)
def refuse_orders(error: OrdersError) -> Response:
    can_drop = isinstance(error, corrections.LaterStepsError)
    return json_response({"problems": error.problems, "can_drop": can_drop}, 422)


@blueprint.post("/games/<game>/variations")
def add_variation(game: str) -> Response:
    sent = body(shapes.VariationRequest, long=True)
    where = (archive(), game, sent.at, sent.branch, sent.author)
    if not sent.drag:
        return json_response(variations.play(*where, sent.orders or ""))
    if sent.orders:
        raise RefusedError("Give orders or a drag, not both.")
    to = sent.drag.to
    place = to if isinstance(to, str) else Point(to.map, round(to.x), round(to.y))
    return json_response(variations.drag(*where, sent.drag.unit, place))


@blueprint.get("/games/<game>/order")
def order(game: str) -> Response:
    """Give a step in the notation, for its correction to begin from."""
    at, branch = request.args.get("at", ""), request.args.get("branch")
    return json_response({"order": corrections.order_at(archive(), game, at, branch)})


@blueprint.post("/games/<game>/corrections")
def add_correction(game: str) -> Response:
    sent = body(shapes.CorrectionRequest, long=True)
    if sent.derive == (sent.orders is not None):
        raise RefusedError("Give either the corrected orders, empty to delete the step, or derive.")
    target = corrections.correct(archive(), game, sent.at, sent.author, sent.orders, sent.drop)
    return json_response(target)


@blueprint.post("/games/<game>/variations/<line>")
def label(game: str, line: str) -> Response:
    sent = body(shapes.LabelRequest, long=True)
    variations.label_line(archive(), game, line, sent.name, sent.hidden)
    view = archive().view(game)
    return json_response(shapes.branch(view, view.game.lines[LineId(line)]))


@blueprint.get("/api/v1/games/<game>/branches")
@operation()
def branches(game: str) -> list[shapes.Branch]:
    """List a game's lines of play."""
    view = archive().view(game)
    return [shapes.branch(view, line) for line in view.game.lines.values()]


@blueprint.get("/v/<line>")
def short_link(line: str) -> ResponseReturnValue:
    game, found = variations.find_line(archive(), line)
    step = min(found.first_order, found.last_step)
    return redirect(url_for("games.replay", game=game, branch=line, step=step))
