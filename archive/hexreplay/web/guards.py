"""Keeps other sites out. There are no logins, so only this computer's own pages may ask."""

from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, request

blueprint = Blueprint("guards", __name__)

LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
READING = ("GET", "HEAD", "OPTIONS")
# Plotly writes styles into the page, but no script is ever inline.
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)


@blueprint.before_app_request
def refuse_other_sites() -> None:
    if urlsplit(request.host_url).hostname not in LOCAL_NAMES:
        abort(400, "This archive answers only to localhost.")
    if request.method not in READING and request.origin not in (None, request.host_url.rstrip("/")):
        abort(403, "Another site cannot change this archive.")


@blueprint.after_app_request
def add_policy(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
