"""For whoever runs the site: a health check, and a line of log for each request."""

import logging
import time
from urllib.parse import quote

from flask import Blueprint, Response, g, request
from flask.typing import ResponseReturnValue

from hexreplay.errors import ArchiveError
from hexreplay.web.context import visitor, whole_archive

blueprint = Blueprint("monitoring", __name__)
_LOGGER = logging.getLogger("hexreplay.requests")
_SECRET_ARGUMENTS = ("code", "job")


@blueprint.get("/health")
def health() -> ResponseReturnValue:
    """Say whether the archive can be read and written, and nothing of what it holds."""
    archive = whole_archive()
    try:
        archive.catalogue.catch_up()
        archive.storage.check_disk_space()
    except ArchiveError as error:
        _LOGGER.error("%s", error)
        return {"status": "failing"}, 503
    return {"status": "ok"}


@blueprint.before_app_request
def start_timer() -> None:
    g.began = time.perf_counter()


@blueprint.after_app_request
def log_request(response: Response) -> Response:
    """Log a request, without its query, which holds searches, or any code that opens something."""
    path, account = request.script_root + request.path, visitor()
    for secret in filter(None, map((request.view_args or {}).get, _SECRET_ARGUMENTS)):
        path = path.replace(secret, "-")
    who = (request.remote_addr, account.name if account else "-")
    taken = 1000 * (time.perf_counter() - g.began)
    what = (quote(request.method), quote(path[:300]), response.status_code, taken)
    _LOGGER.info("%s %s %s %s %d %.0fms", *who, *what)
    return response
