"""The command that runs the site."""

import logging
import os
import socket
import sys
from logging.handlers import WatchedFileHandler
from threading import Thread

import click

from hexreplay.cli.common import fail, opened_archive, say, warn


def _log_requests(file: str) -> None:
    try:
        # It opens the file again when logrotate has moved it.
        handler = logging.StreamHandler() if file == "-" else WatchedFileHandler(file, "a", "utf-8")
    except OSError as error:
        fail(f"{file} cannot be written: {error.strerror}.")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
    logger = logging.getLogger("hexreplay.requests")
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False


def _open_browser(address: str) -> None:
    """Show the site, if there is a screen. Without one, a text browser would take the terminal."""
    import webbrowser

    is_desktop = sys.platform in ("win32", "darwin") and "SSH_CONNECTION" not in os.environ
    if is_desktop or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        # Some browsers' commands return only when they are closed.
        Thread(target=webbrowser.open, args=[address], daemon=True).start()


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--url", default="", envvar="HEXREPLAY_URL", help="Its public address, behind a proxy."
)
@click.option("--log", metavar="FILE", help="Log requests here; - is standard error.")
@click.option(
    "--rate", type=click.IntRange(1), metavar="N", help="Requests a minute for each visitor."
)
@click.option("--no-browser", is_flag=True, envvar="HEXREPLAY_NO_BROWSER", help="Do not open one.")
def serve(
    host: str, port: int, url: str, log: str | None, rate: int | None, no_browser: bool
) -> None:
    """Run the site, and open it in your browser. A new archive gets the sample games."""
    from hexreplay.auth.accounts import Accounts
    from hexreplay.errors import RefusedError
    from hexreplay.ingest.samples import add_samples
    from hexreplay.publishing.articles.samples import add_sample_articles
    from hexreplay.web import create_app
    from hexreplay.web.hosting import REQUESTS_A_MINUTE, Site, parse_ip
    from hexreplay.web.server import make_server

    host = "127.0.0.1" if host == "localhost" else host
    is_local = (ip := parse_ip(host)) and ip.is_loopback
    with opened_archive() as archive:
        hosted = Accounts(archive.log).exist()
        try:
            app = create_app(archive, Site.at(url, rate or REQUESTS_A_MINUTE))
        except RefusedError as error:
            raise click.UsageError(str(error)) from error
        if not hosted and (url or not is_local):
            advice = "Leave out --url and HEXREPLAY_URL" if url else "Use --host 127.0.0.1"
            raise click.UsageError(
                f"This archive has no accounts, so it serves only this computer. {advice}, or "
                "first run: hexreplay user add NAME"
            )
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            listener = socket.create_server((host, port), family=family)
        except OSError as error:
            cause = error.strerror
            fail(f"Port {port} of {host} cannot be used ({cause}). Choose another with --port.")
        server = make_server(app, listener)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        if log or hosted:
            _log_requests(log or "-")
        if not archive.log.end:
            say("Adding the sample games...", err=True)
            warn([*add_samples(archive).problems, *add_sample_articles(archive)])
        archive.catalogue.catch_up()
        say(f"Your archive is in {archive.folder}", err=True)
        if hosted and not is_local and not url.startswith("https:"):
            say("Without HTTPS, passwords can be overheard. See /manual/hosting.", err=True)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        aside = f"served at {address}" if url else "Ctrl+C stops it"
        say(f"Open {url or address} ({aside})", err=True)
        if not (no_browser or hosted):
            _open_browser(address)
        server.run()


COMMANDS = (serve,)
