"""What a view reads from its request: the archive, the visitor, arguments and the body."""

import re
from typing import Any, TypeVar

import msgspec
from flask import current_app, g, request

from hexreplay.archive import Archive
from hexreplay.auth.accounts import Account, Accounts
from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.packs import parsers
from hexreplay.projections.catalogue.types import GameFilter
from hexreplay.projections.line import InterpretedLine
from hexreplay.web.hosting import Site
from hexreplay_engine.problems import UnreadableError, quoted

LARGEST_BODY = 1024 * 1024
API_PAGE, LARGEST_API_PAGE = 100, 1000
_T = TypeVar("_T")


def site() -> Site:
    current: Site = current_app.extensions["site"]
    return current


def accounts() -> Accounts:
    current: Accounts = current_app.extensions["accounts"]
    return current


def whole_archive() -> Archive:
    """Return the archive with nothing kept back. Only what decides on access may use it."""
    whole: Archive = current_app.extensions["archive"]
    return whole


def archive() -> Archive:
    """Return the archive as the visitor may see and change it."""
    current: Archive = g.archive
    return current


def visitor() -> Account | None:
    """Return the account that is signed in, if any."""
    account: Account | None = g.get("visitor")
    return account


def wants_json() -> bool:
    return request.path.startswith("/api/") or request.is_json


def whole_number(name: str) -> int | None:
    """Read an optional number from the query or the form."""
    if (value := request.values.get(name, "")) and not re.fullmatch(r"[0-9]{1,9}", value):
        raise RefusedError(f"“{name}” must be a whole number, not {quoted(value)}.")
    return int(value) if value else None


def form_number(name: str, least: int = 0, most: int = 999_999) -> int:
    """Read a required number from the form."""
    try:
        return parsers.parse_integer(request.form.get(name, "").strip(), least, most)
    except UnreadableError as error:
        raise RefusedError(f"{name.capitalize()}: {error}") from error


def switched_on(name: str) -> bool:
    return request.args.get(name, "").strip().lower() not in ("", "0", "false", "no")


def page_number(name: str = "page", default: int = 1, most: int = 999_999) -> int:
    text = request.args.get(name) or str(default)
    if not re.fullmatch(r"[0-9]{1,6}", text) or not 1 <= int(text) <= most:
        raise RefusedError(
            f"{quoted(text)} will not do as {name}. Give a number from 1 to {most:,}."
        )
    return int(text)


def page_and_size() -> tuple[int, int]:
    return page_number(), page_number("per_page", API_PAGE, LARGEST_API_PAGE)


def filter_arguments() -> dict[str, Any]:
    """Return the query's values for a ``GameFilter``, not yet checked."""
    texts = {name: request.args.get(name, "").strip() for name in GameFilter.__struct_fields__}
    return texts | {"withdrawn": switched_on("withdrawn")}


def game_filter() -> GameFilter:
    return GameFilter(**filter_arguments())


def game_view(game: str) -> InterpretedLine:
    """Return the line that ``?branch=`` names, by default the main one."""
    return archive().view(game, request.args.get("branch"))


def game_and_step(game: str) -> tuple[InterpretedLine, int | None]:
    """Return the line and step that ``?at=ID``, or ``?branch=`` and ``?step=N``, name."""
    view = game_view(game)
    if permanent := request.args.get("at"):
        if not (found := view.game.locate(permanent)):
            raise NotFoundError(f"This game has no step {quoted(permanent)}.")
        return archive().view(game, found[0]), found[1]
    if not (step := request.args.get("step")):
        return view, None
    if not re.fullmatch(r"-?[0-9]{1,9}", step):
        raise NotFoundError(f"There is no step {quoted(step)}: give a step's number.")
    return view, view.checked_step(int(step))


def body(shape: type[_T]) -> _T:
    """Decode the request's JSON as a given type, refusing more than one edit needs."""
    if (request.content_length or 0) > LARGEST_BODY:
        raise RefusedError("This is past the limit of 1 MB for one edit.")
    return decode_body(shape)


def decode_body(shape: type[_T]) -> _T:
    try:
        return msgspec.json.decode(request.get_data(), type=shape)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise RefusedError(f"The request cannot be read: {error}.") from error
