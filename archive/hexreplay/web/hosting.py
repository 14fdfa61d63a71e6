"""Where the site is reached: its public address behind a proxy, and its secret key."""

import re
import secrets
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from hexreplay.errors import RefusedError, writing_to
from hexreplay.store import atomic
from hexreplay.store.write_lock import write_lock

KEY_FILE = "secret-key"
LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
REQUESTS_A_MINUTE = 1200
_PORTS = {"http": 80, "https": 443}


class Site(NamedTuple):
    """The site's public address, and how many requests a minute it allows a visitor."""

    scheme: str = "http"
    host: str = ""
    """With its port. Empty for a site that is reached directly."""
    prefix: str = ""
    rate: int = REQUESTS_A_MINUTE

    @classmethod
    def at(cls, url: str, rate: int = REQUESTS_A_MINUTE) -> "Site":
        """Parse a public address. An empty one is a site that is reached directly."""
        if not url:
            return cls(rate=rate)
        shape = r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?((?:/\w[\w.~-]*)*)/?"
        if not (found := re.fullmatch(shape, url.strip(), re.ASCII | re.IGNORECASE)):
            raise RefusedError("Give the address whole, as in https://example.org/wargames.")
        scheme, name, port = found[1].lower(), found[2].lower(), found[3]
        host = name if int(port or _PORTS[scheme]) == _PORTS[scheme] else f"{name}:{port}"
        return cls(scheme, host, found[4], rate)


def hostname_of(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def parse_ip(text: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(text.strip())
    except ValueError:
        return None


def behind_proxy(app: WSGIApplication, site: Site) -> WSGIApplication:
    """Wrap an app so that its links use the site's address, and never a visitor's headers."""

    def proxied(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        path = environ.get("PATH_INFO", "")
        if f"{path}/".startswith(f"{site.prefix}/"):  # Some proxies take it off, and some do not.
            environ["PATH_INFO"] = path.removeprefix(site.prefix) or "/"
        environ.update({"SCRIPT_NAME": site.prefix, "wsgi.url_scheme": site.scheme})
        if hostname_of(environ.get("HTTP_HOST", "")) in (*LOCAL_NAMES, hostname_of(site.host)):
            environ["HTTP_HOST"] = site.host
        # The last address is the one that the proxy saw. A visitor can invent those before it.
        peer = parse_ip(environ.get("REMOTE_ADDR", ""))
        client = parse_ip(environ.get("HTTP_X_FORWARDED_FOR", "").rpartition(",")[2])
        if peer and peer.is_private and client:
            environ["REMOTE_ADDR"] = str(client)
        return app(environ, start)

    return proxied


def secret_key(folder: Path) -> str:
    """Return the key that signs cookies. It is made once, and shared by the archive's sites."""
    path = folder / KEY_FILE
    with writing_to(path):
        if not path.exists():
            with write_lock(path):
                if not path.exists():  # Another process may have been first.
                    with atomic.open_for_writing(path, private=True) as file:
                        file.write(secrets.token_hex(32).encode())
        key = path.read_text(encoding="ascii", errors="replace").strip()
    if len(key) < 32:
        raise RefusedError(f"{path} is damaged. Delete it, and a new one is made.")
    return key
