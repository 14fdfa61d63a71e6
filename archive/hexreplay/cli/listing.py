"""Commands that find and describe games."""

import click

from hexreplay.cli.common import (
    json_option,
    opened_archive,
    print_json,
    print_table,
    say,
)


@click.command("list")
@click.argument("query", nargs=-1)
@json_option
def list_(query: tuple[str, ...], as_json: bool) -> None:
    """List the games, or those that match every word of a query."""
    with opened_archive() as archive:
        games = archive.catalogue.search(" ".join(query))
    if as_json:
        print_json(games)
    elif games:
        rows = [(game.id, game.steps, game.played_with, game.name) for game in games]
        print_table([("ID", "STEPS", "TITLE", "NAME"), *rows])
    else:
        say("No game matches." if query else "No games yet. Add one with: hexreplay import FILE")


COMMANDS = (list_,)
