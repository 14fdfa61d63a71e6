"""The HTTP server, which does not take in a large body from a stranger.

Waitress spools a whole body to disk before the site sees its request. So the site is asked who
is sending as soon as the headers are in, and a stranger's request goes on without its body, to
be refused like any other.
"""

import socket
from collections.abc import Mapping

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.server import BaseWSGIServer, create_server
from werkzeug.test import create_environ

from hexreplay.errors import ArchiveError
from hexreplay.web.auth import access
from hexreplay.web.context import LARGEST_BODY
from hexreplay_engine import limits

THREADS = 24
"""More than the jobs that scripts can be waiting for, so that readers are always served."""


def _is_member(app: Flask, headers: Mapping[str, str]) -> bool:
    sent = {
        f"HTTP_{name}": headers[name] for name in ("COOKIE", "AUTHORIZATION") if name in headers
    }
    with app.request_context(create_environ() | sent):
        try:
            return access.is_member()
        except ArchiveError:
            return False  # The site will meet the same error, and tell of it.


def make_server(app: Flask, listener: socket.socket) -> BaseWSGIServer:
    """Build the server of an app, on a socket that is already listening."""

    class Parser(HTTPRequestParser):
        admitted = False

        def received(self, data: bytes) -> int:
            consumed = super().received(data)
            size = max(self.content_length, self.body_bytes_received)  # Chunks give no length.
            if self.completed or self.admitted or size <= LARGEST_BODY:
                return consumed
            self.admitted = _is_member(app, self.headers)
            if self.admitted:
                return consumed
            self.close()
            self.body_rcv, self.completed, self.expect_continue = None, True, False
            self.headers = {**self.headers, "CONTENT_LENGTH": str(size), "CONNECTION": "close"}
            return len(data)  # What is left of the body must not be read as another request.

    class Channel(HTTPChannel):
        parser_class = Parser

    server = create_server(
        app,
        sockets=[listener],
        threads=THREADS,
        inbuf_overflow=2 * LARGEST_BODY,
        # A little over, so that it is the site that refuses, and names the limit.
        max_request_body_size=limits.UPLOAD.most + 64 * limits.MEGABYTE,
        clear_untrusted_proxy_headers=False,
    )
    assert isinstance(server, BaseWSGIServer)
    server.channel_class = Channel
    return server
