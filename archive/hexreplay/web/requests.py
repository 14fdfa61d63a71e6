"""What a request is asking about."""

import re
from typing import TypeVar

import msgspec
from flask import current_app, g, request

from hexreplay.archive import Archive
from hexreplay.auth.accounts import Account
from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.projections.line import InterpretedLine
from hexreplay_engine.problems import quoted

LARGEST_BODY = 1024 * 1024
_T = TypeVar("_T")


def whole_archive() -> Archive:
    """With nothing kept back. Only what decides on access may use it."""
    whole: Archive = current_app.extensions["archive"]
    return whole


def archive() -> Archive:
    """As the visitor has it."""
    current: Archive = g.archive
    return current


def visitor() -> Account | None:
    account: Account | None = g.get("visitor")
    return account


def wants_json() -> bool:
    return request.path.startswith("/api/") or request.is_json


def whole_number(name: str) -> int | None:
    if (value := request.values.get(name, "")) and not re.fullmatch(r"[0-9]{1,9}", value):
        raise RefusedError(f"“{name}” must be a whole number, not {quoted(value)}.")
    return int(value) if value else None


def switched_on(name: str) -> bool:
    return request.args.get(name, "") not in ("", "0", "false", "no")


def game_view(game: str) -> InterpretedLine:
    return archive().view(game, request.args.get("branch"))


def game_and_step(game: str) -> tuple[InterpretedLine, int | None]:
    """``?at=ID`` names a step for good; ``?step=N`` counts along the main line or a branch."""
    view = game_view(game)
    if permanent := request.args.get("at"):
        if not (found := view.game.locate(permanent)):
            raise NotFoundError(f"This game has no step {quoted(permanent)}.")
        return archive().view(game, found[0]), found[1]
    if not (step := request.args.get("step")):
        return view, None
    if not re.fullmatch(r"[0-9]{1,9}", step) or int(step) > view.last:
        raise NotFoundError(
            f"There is no step {quoted(step)}: the steps run from 0 to {view.last}."
        )
    return view, int(step)


def body(shape: type[_T]) -> _T:
    """The request's JSON, in a given shape."""
    if (request.content_length or 0) > LARGEST_BODY:
        raise RefusedError("This is past the limit of 1 MB for one edit.")
    try:
        return msgspec.json.decode(request.get_data(), type=shape)
    except (msgspec.MsgspecError, UnicodeDecodeError) as error:
        raise RefusedError(f"The request cannot be read: {error}.") from error
