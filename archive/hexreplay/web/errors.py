"""Errors: on the form that was refused, as a page that says what to do next, or as JSON."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import Blueprint, Response, g, render_template
from flask.typing import RouteCallable
from werkzeug.exceptions import HTTPException

from hexreplay import errors
from hexreplay.packs.validation.pack import InvalidPackError
from hexreplay.schemas.refusals import refusal
from hexreplay.web.context import visitor, wants_json
from hexreplay.web.responses import json_response
from hexreplay_engine import limits
from hexreplay_engine.problems import UnreadableError

blueprint = Blueprint("errors", __name__)

MOST_FILES = 1000
_STATUS = {
    errors.ForbiddenError: 403,
    errors.NotFoundError: 404,
    errors.ConflictError: 409,
    errors.RefusedError: 422,
    UnreadableError: 422,
    errors.BusyError: 429,
}
_MESSAGES = {
    404: "There is no page at this address.",
    413: f"That is past the limit of {limits.UPLOAD.name}, {limits.TEXT_FILE.name}, or "
    f"{MOST_FILES:,} files at once. Send more files than that as one zip.",
    500: "Something went wrong in hexreplay. Your games are unharmed.",
}


def status_of(error: Exception) -> int:
    return next((each for kind, each in _STATUS.items() if isinstance(error, kind)), 503)


def causes_of(error: Exception) -> list[str]:
    """Return why a form was refused."""
    if isinstance(error, InvalidPackError):
        return [problem.message for problem in error.problems]
    return [str(error)]


def refused_on(page: Callable[..., str]) -> Callable[[Callable[..., Any]], RouteCallable]:
    """Answer a refused form with its page, which shows ``g.refusal`` and what was typed."""

    def decorate(view: Callable[..., Any]) -> RouteCallable:
        @wraps(view)
        def answer(**arguments: object) -> Any:
            try:
                return view(**arguments)
            except (errors.ConflictError, errors.RefusedError, UnreadableError) as error:
                g.refusal = causes_of(error)
                return page(**arguments), status_of(error)

        return answer

    return decorate


def _error_response(message: str, status: int) -> Response:
    if wants_json():
        response = json_response(refusal(message), status)
    else:
        page = render_template("error.html", message=message, status=status)
        response = Response(page, status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif status == 429:
        response.headers["Retry-After"] = "60"
    return response


@blueprint.app_errorhandler(errors.ArchiveError)
def archive_error(error: errors.ArchiveError) -> Response:
    return _error_response(str(error), status_of(error))


@blueprint.app_errorhandler(HTTPException)
def http_error(error: HTTPException) -> Response:
    status = error.code or 500
    message = _MESSAGES.get(status, error.description or "")
    if status == 413 and g.get("hosted") and not visitor():
        message = "That is more than this page takes from someone who has not signed in."
    response = _error_response(message, status)
    response.headers.extend(each for each in error.get_headers() if each[0] != "Content-Type")
    return response
