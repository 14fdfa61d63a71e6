"""Errors as a page that says what to do next or, under the API, as JSON."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from hexreplay.errors import ArchiveError, ConflictError, NotFoundError, RefusedError
from hexreplay_engine import limits

blueprint = Blueprint("errors", __name__)

_STATUS = ((NotFoundError, 404), (ConflictError, 409), (RefusedError, 422))
_MESSAGES = {
    404: "There is no page at this address.",
    413: f"That upload is past the limit of {limits.MODULE.name}, or {limits.TEXT_FILE.name}.",
    500: "Something went wrong in hexreplay. Your games are unharmed.",
}


def _answer(message: str, status: int) -> ResponseReturnValue:
    if request.path.startswith("/api/") or request.is_json:
        return {"problems": [{"file": None, "line": None, "message": message}]}, status
    return render_template("error.html", message=message, status=status), status


@blueprint.app_errorhandler(ArchiveError)
def archive_error(error: ArchiveError) -> ResponseReturnValue:
    return _answer(str(error), next((s for kind, s in _STATUS if isinstance(error, kind)), 503))


@blueprint.app_errorhandler(HTTPException)
def http_error(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    return _answer(_MESSAGES.get(status, error.description or ""), status)
