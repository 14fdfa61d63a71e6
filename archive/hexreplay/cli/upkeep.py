"""Commands that run and look after an archive: serve, rebuild, verify."""

import click

from hexreplay.cli.common import fail, json_option, opened_archive, print_json, say
from hexreplay_engine.problems import counted

LOOPBACK = ("127.0.0.1", "localhost", "::1")


@click.command()
@click.option("--host", default=LOOPBACK[0], show_default=True, help="A loopback address.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
def serve(host: str, port: int) -> None:
    """Run the site. A new archive gets the sample games."""
    from waitress.server import create_server

    from hexreplay.importing import add_samples
    from hexreplay.publishing.articles.samples import add_sample_articles
    from hexreplay.web import LARGEST_UPLOAD, create_app

    if host not in LOOPBACK:
        raise click.UsageError(
            f"The site has no logins, so it serves only this computer: use --host {LOOPBACK[0]}."
        )
    host = LOOPBACK[0] if host == "localhost" else host
    with opened_archive() as archive:
        try:
            server = create_server(
                create_app(archive),
                host=host,
                port=port,
                threads=8,
                max_request_body_size=LARGEST_UPLOAD,
            )
        except OSError as error:
            fail(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.")
        if not archive.log.end:
            say("Adding the sample games...", err=True)
            for problem in (*add_samples(archive).problems, *add_sample_articles(archive)):
                say(str(problem), err=True)
        address = f"[{host}]" if ":" in host else host
        say(f"Your archive is in {archive.folder}", err=True)
        say(
            f"Open http://{address}:{getattr(server, 'effective_port', port)}/ (Ctrl+C stops it)",
            err=True,
        )
        server.run()


@click.command()
@json_option
def rebuild(as_json: bool) -> None:
    """Build the read models again from the events."""
    with opened_archive() as archive:
        games = archive.catalogue.rebuild()
    if as_json:
        print_json({"games": games})
    else:
        say(f"Rebuilt the read models of {counted(games, 'game')}.")


@click.command()
@json_option
def verify(as_json: bool) -> None:
    """Check that no stored event has been altered or removed."""
    from hexreplay.archive import EVENTS_FILE
    from hexreplay.store.integrity import damage

    with opened_archive() as archive:
        found = list(damage(archive.log))
    if as_json:
        print_json({"problems": [{"file": EVENTS_FILE, "line": None, "message": m} for m in found]})
    else:
        for message in found or ["Every hash chain is whole."]:
            say(message)
    raise SystemExit(1 if found else 0)


COMMANDS = (serve, rebuild, verify)
