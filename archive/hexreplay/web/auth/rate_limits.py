"""How often one visitor may ask. Each site process keeps its own count."""

from ipaddress import ip_network
from typing import cast

from flask import current_app, request
from limits import RateLimitItem, RateLimitItemPerHour, RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from hexreplay.errors import BusyError
from hexreplay.web.context import site, visitor
from hexreplay.web.hosting import parse_ip

ATTEMPTS = RateLimitItemPerMinute(5, 15)
ATTEMPTS_FROM_ONE_CLIENT = RateLimitItemPerMinute(30, 15)
ATTEMPTS_AT_ONE_NAME = RateLimitItemPerHour(100)
"""High, since anyone can use it to keep a member from signing in."""
COSTLY = {
    *("publishing.diagram", "publishing.preview", "publishing.export", "publishing.bundle"),
    *("articles.export", "packs.export", "uploads.receive", "uploads.store"),
    *("pack_editors.upload_picture", "titles.import_pack"),
}
COSTLY_SHARE = 20
# One replay may need a thousand of these.
PICTURES = {"assets.picture", "home.thumbnail"}
PICTURES_SHARE = 10


def new_limiter() -> FixedWindowRateLimiter:
    return FixedWindowRateLimiter(MemoryStorage())


def _limiter() -> FixedWindowRateLimiter:
    return cast(FixedWindowRateLimiter, current_app.extensions["limiter"])


def _client() -> str:
    """Return the client's address or, for IPv6, its block, since a home has a whole one."""
    address = parse_ip(request.remote_addr or "")
    wide = address and address.version == 6 and address.is_global
    return str(ip_network(f"{address}/64", strict=False) if wide else address)


def count_request() -> None:
    """Count a request against the visitor's limit for its kind, and refuse it if past that."""
    account, most, what = visitor(), site().rate, "requests"
    if request.endpoint in COSTLY:
        most, what = max(most // COSTLY_SHARE, 1), "imports, exports and drawings"
    elif request.endpoint in PICTURES:
        most, what = most * PICTURES_SHARE, "pictures"
    who = account.name if account else _client()
    if not _limiter().hit(RateLimitItemPerMinute(most), what, who):
        raise BusyError(f"This is past the limit of {most:,} {what} a minute. Wait a minute.")


def count_password_attempt(name: str) -> None:
    """Count an attempt before its password is checked, so that those made at once all count."""
    counts: list[tuple[RateLimitItem, tuple[str, ...]]] = [
        (ATTEMPTS_FROM_ONE_CLIENT, (_client(),)),
        (ATTEMPTS, (_client(), name[:40])),
        (ATTEMPTS_AT_ONE_NAME, (name[:40],)),
    ]
    for limit, keys in counts:
        if not _limiter().hit(limit, "guess", *keys):
            minutes = limit.get_expiry() // 60
            raise BusyError(
                f"This is past the limit of {limit.amount} tries at a password in {minutes} "
                "minutes. Wait, and try again."
            )


def clear_password_attempts(name: str) -> None:
    _limiter().clear(ATTEMPTS, "guess", _client(), name[:40])
