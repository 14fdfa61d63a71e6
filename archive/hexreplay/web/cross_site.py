"""Keeps other sites out, whether or not the archive has accounts."""

from flask import Blueprint, Response, abort, g, request

from hexreplay.web.context import accounts, site
from hexreplay.web.hosting import LOCAL_NAMES, hostname_of, parse_ip

blueprint = Blueprint("cross_site", __name__)

SAFE_METHODS = ("GET", "HEAD", "OPTIONS")
# Plotly writes styles into the page, but no script is ever inline.
CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
_FORWARDED = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")
_URL_ADVICE = "Its keeper must give its address to “hexreplay serve”, with --url."


def _is_own_host() -> bool:
    """Whether the Host is this site's. Another site can point a name here, but not an address."""
    name = hostname_of(request.host)
    if name in LOCAL_NAMES or (site().host and request.host == site().host):
        return True
    return bool(parse_ip(name)) and accounts().exist()


def _is_cross_site() -> bool:
    """Whether a browser says that another site sent it. A script is silent, and has no victim."""
    own = request.host_url
    if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        return True
    if request.origin is not None:
        return f"{request.origin}/" != own
    return not (request.referrer or own).startswith(own)


@blueprint.before_app_request
def refuse_other_sites() -> None:
    """Refuse an unknown host name, an unannounced proxy, and a write from another site."""
    if request.endpoint == "monitoring.health":  # A monitor may know the machine by any name.
        return
    if not _is_own_host():
        abort(400, f"This archive does not answer to that name. {_URL_ADVICE}")
    if not site().host and any(name in request.headers for name in _FORWARDED):
        abort(400, f"This archive has not been told that it is behind a proxy. {_URL_ADVICE}")
    if request.method not in SAFE_METHODS and _is_cross_site():
        abort(403, "Another site cannot change this archive.")


@blueprint.after_app_request
def add_security_headers(response: Response) -> Response:
    headers = response.headers
    headers.setdefault("Content-Security-Policy", CONTENT_POLICY)
    # Or Back would show a member's page, with their unsaved text, to whoever signs in next.
    is_personal = g.get("visitor") and response.mimetype == "text/html"
    headers.setdefault("Cache-Control", "private, no-store" if is_personal else "private, no-cache")
    headers["X-Content-Type-Options"] = "nosniff"
    headers["Referrer-Policy"] = "same-origin"  # An unlisted thing's address is its secret.
    if "frame-ancestors 'none'" in headers["Content-Security-Policy"]:
        headers["X-Frame-Options"] = "DENY"
    if request.is_secure:
        headers["Strict-Transport-Security"] = "max-age=31536000"
    return response
