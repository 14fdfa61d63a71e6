"""What a view reads from its request: the archive, the visitor, arguments and the body."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar, cast

import msgspec
from flask import current_app, g, request

from hexreplay.archive import Archive
from hexreplay.auth.accounts import Account, Accounts
from hexreplay.editing.notes import line_at_step
from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.packs import parsers
from hexreplay.projections.catalogue.types import GameFilter
from hexreplay.projections.line import InterpretedLine
from hexreplay.web.hosting import Site
from hexreplay_engine import limits
from hexreplay_engine.problems import UnreadableError, quoted

LARGEST_BODY = 1024 * 1024
API_PAGE, LARGEST_API_PAGE = 100, 1000
_T = TypeVar("_T")


def site() -> Site:
    return cast(Site, current_app.extensions["site"])


def accounts() -> Accounts:
    return cast(Accounts, current_app.extensions["accounts"])


def whole_archive() -> Archive:
    """Return the archive with nothing kept back. Only what decides on access may use it."""
    return cast(Archive, current_app.extensions["archive"])


def archive() -> Archive:
    """Return the archive as the visitor may see and change it."""
    return cast(Archive, g.archive)


def visitor() -> Account | None:
    """Return the account that is signed in, if any."""
    return cast(Account | None, g.get("visitor"))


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
    """Whether a flag in the query is set."""
    return request.args.get(name, "").strip().lower() not in ("", "0", "false", "no")


def page_number(name: str = "page", default: int = 1, most: int = 999_999) -> int:
    text = request.args.get(name) or str(default)
    if not re.fullmatch(r"[0-9]{1,6}", text) or not 1 <= int(text) <= most:
        advice = f"Give a number from 1 to {most:,}."
        raise RefusedError(f"{quoted(text)} will not do as {name}. {advice}")
    return int(text)


def page_and_size() -> tuple[int, int]:
    return page_number(), page_number("per_page", API_PAGE, LARGEST_API_PAGE)


class Page(NamedTuple):
    """One page of a list."""

    items: Sequence[Any]
    found: int
    number: int
    last: int


def page_of(items: Sequence[Any], size: int) -> Page:
    """Return the page that ``?page=`` names, or the nearest that there is."""
    last = max(math.ceil(len(items) / size), 1)
    number = min(whole_number("page") or 1, last)
    return Page(items[(number - 1) * size : number * size], len(items), number, last)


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
        return line_at_step(archive(), game, permanent)
    if not (step := request.args.get("step")):
        return view, None
    if not re.fullmatch(r"-?[0-9]{1,9}", step):
        raise NotFoundError(f"There is no step {quoted(step)}: give a step's number.")
    return view, view.checked_step(int(step))


def body(shape: type[_T], long: bool = False) -> _T:
    """Decode the request's JSON as a given type. Only a ``long`` one may be as large as a log."""
    if long:
        request.max_content_length = limits.TEXT_FILE.most
    elif (request.content_length or 0) > LARGEST_BODY:
        raise RefusedError("This is past the limit of 1 MB for one edit.")
    try:
        return msgspec.json.decode(request.get_data(), type=shape)
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise RefusedError(f"The request cannot be read: {error}.") from error
