"""Variations and corrections, as the replay asks for them."""

from typing import Any, TypeVar

import msgspec
from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue
from msgspec import Struct

from hexreplay.editing import corrections, line_tree, variations
from hexreplay.editing.new_lines import OrdersError
from hexreplay.errors import RefusedError
from hexreplay.web.requests import archive
from hexreplay_engine import limits
from hexreplay_engine.model.pieces import Point

blueprint = Blueprint("lines", __name__)

_T = TypeVar("_T")
Json = dict[str, Any]


class _Spot(Struct):
    map: str
    x: float
    y: float


class _Drag(Struct):
    unit: str
    to: str | _Spot


class _Variation(Struct):
    at: str
    branch: str | None = None
    author: str = ""
    orders: str | None = None
    drag: _Drag | None = None


class _Correction(Struct):
    at: str
    author: str = ""
    orders: str | None = None
    derive: bool = False
    drop: bool = False


class _Label(Struct):
    name: str | None = None
    hidden: bool | None = None


def _asked(shape: type[_T]) -> _T:
    request.max_content_length = limits.TEXT_FILE.most
    try:
        return msgspec.json.decode(request.get_data(), type=shape)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise RefusedError(f"The request cannot be read: {error}.") from error


@blueprint.errorhandler(OrdersError)
def unreadable(error: OrdersError) -> ResponseReturnValue:
    can_drop = isinstance(error, corrections.LaterStepsError)
    return {"problems": msgspec.to_builtins(error.problems), "can_drop": can_drop}, 422


@blueprint.post("/games/<game>/variations")
def vary(game: str) -> Json:
    asked = _asked(_Variation)
    where = (archive(), game, asked.at, asked.branch, asked.author)
    if not asked.drag:
        return variations.play(*where, asked.orders or "")._asdict()
    if asked.orders:
        raise RefusedError("Give orders or a drag, not both.")
    to = asked.drag.to
    place = to if isinstance(to, str) else Point(to.map, round(to.x), round(to.y))
    return variations.drag(*where, asked.drag.unit, place)._asdict()


@blueprint.get("/games/<game>/order")
def order(game: str) -> Json:
    at, branch = request.args.get("at", ""), request.args.get("branch")
    return {"order": corrections.order_at(archive(), game, at, branch)}


@blueprint.post("/games/<game>/corrections")
def correct(game: str) -> Json:
    asked = _asked(_Correction)
    where = (archive(), game, asked.at, asked.author)
    if asked.derive == (asked.orders is not None):
        raise RefusedError("Give either the corrected orders, empty to delete the step, or derive.")
    if asked.orders is None:
        return corrections.derive_again(*where, asked.drop)._asdict()
    return corrections.correct(*where, asked.orders, asked.drop)._asdict()


@blueprint.post("/games/<game>/variations/<line>")
def label(game: str, line: str) -> Json:
    asked = _asked(_Label)
    variations.label(archive(), game, line, asked.name, asked.hidden)
    return next(each for each in tree(game) if each["id"] == line)


@blueprint.get("/api/v1/games/<game>/branches")
def tree(game: str) -> list[Json]:
    return line_tree.listed(archive().view(game))


@blueprint.get("/v/<line>")
def short_link(line: str) -> ResponseReturnValue:
    game, found = line_tree.find(archive(), line)
    step = min(found.first_order, found.last_step)
    return redirect(url_for("games.replay", game=game, branch=line, step=step))
