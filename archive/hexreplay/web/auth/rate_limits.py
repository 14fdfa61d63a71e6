"""How often one visitor may ask. Each site process keeps its own count."""

from ipaddress import ip_network

from flask import current_app, request
from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from hexreplay.errors import BusyError
from hexreplay.web.cross_site import site
from hexreplay.web.hosting import as_address
from hexreplay.web.requests import visitor

GUESSES = RateLimitItemPerMinute(5, 15)
GUESSES_FROM_ONE_PLACE = RateLimitItemPerMinute(30, 15)
GUESSES_AT_ONE_NAME = RateLimitItemPerHour(100)
"""High, since anyone can use it to keep a member from signing in."""
COSTLY = {
    *("publishing.diagram", "publishing.preview", "publishing.export", "publishing.bundle"),
    *("articles.export", "packs.export", "uploads.receive", "uploads.store"),
    *("pack_editors.upload_picture", "titles.import_pack"),
}
COSTLY_SHARE = 20
# One replay may need a thousand of these.
PICTURES = {"assets.picture", "listing.thumbnail"}
PICTURES_SHARE = 10


def new_limiter() -> FixedWindowRateLimiter:
    return FixedWindowRateLimiter(MemoryStorage())


def _limiter() -> FixedWindowRateLimiter:
    limiter: FixedWindowRateLimiter = current_app.extensions["limiter"]
    return limiter


def _place() -> str:
    """A home has a whole block of IPv6 addresses."""
    address = as_address(request.remote_addr or "")
    wide = address and address.version == 6 and address.is_global
    return str(ip_network(f"{address}/64", strict=False) if wide else address)


def count_request() -> None:
    account, most, what = visitor(), site().rate, "requests"
    if request.endpoint in COSTLY:
        most, what = max(most // COSTLY_SHARE, 1), "imports, exports and drawings"
    elif request.endpoint in PICTURES:
        most, what = most * PICTURES_SHARE, "pictures"
    if not _limiter().hit(
        RateLimitItemPerMinute(most), what, account.name if account else _place()
    ):
        raise BusyError(f"This is past the limit of {most:,} {what} a minute. Wait a minute.")


def count_guess(name: str) -> None:
    """Before the password is looked at, so that guesses made at once are all counted."""
    counts: list[tuple[RateLimitItem, tuple[str, ...]]] = [
        (GUESSES_FROM_ONE_PLACE, (_place(),)),
        (GUESSES, (_place(), name[:40])),
        (GUESSES_AT_ONE_NAME, (name[:40],)),
    ]
    for limit, keys in counts:
        if not _limiter().hit(limit, "guess", *keys):
            minutes = limit.get_expiry() // 60
            raise BusyError(
                f"This is past the limit of {limit.amount} tries at a password in {minutes} "
                "minutes. Wait, and try again."
            )


def forgive_guesses(name: str) -> None:
    _limiter().clear(GUESSES, "guess", _place(), name[:40])
