"""The command that says what a VASSAL game means."""

from collections.abc import Sequence

import click

from hexreplay.cli.common import fail, json_option, opened_archive, print_json, say
from hexreplay_engine.problems import UnreadableError, listed


def _pairs(texts: Sequence[str]) -> dict[str, str]:
    given = [text for text in texts if text]
    if any("=" not in text for text in given):
        raise click.UsageError("Write --hex PIECE=NUMBER, and --unit UNIT=PIECE.")
    return {key: value for key, _, value in (text.partition("=") for text in given)}


@click.command()
@click.argument("game")
@click.option(
    "--dead-pile", "piles", multiple=True, metavar="NAME", help="A map or zone; '' for none."
)
@click.option(
    "--hex", "hexes", multiple=True, metavar="PIECE=NUMBER", help="Where a piece is first seen."
)
@click.option("--bind", nargs=2, metavar="TITLE SCENARIO", help="Score it as this; '' '' to stop.")
@click.option("--unit", "units", multiple=True, metavar="UNIT=PIECE", help="Match a unit by hand.")
@json_option
def settings(
    game: str,
    piles: Sequence[str],
    hexes: Sequence[str],
    bind: tuple[str, str] | None,
    units: Sequence[str],
    as_json: bool,
) -> None:
    """Show or change a VASSAL game's dead piles, hex numbers and title."""
    from hexreplay.editing.settings import SettingsDraft
    from hexreplay.schemas import games

    with opened_archive() as archive:
        draft = SettingsDraft(archive, game)
        try:
            if piles:
                draft.count_as_dead(piles)
            if hexes:
                draft.name_hexes(_pairs(hexes))
            if bind:
                draft.bind(*bind)
            if units:
                draft.match(_pairs(units))
        except UnreadableError as error:
            fail(str(error))
        draft.save()
    now = games.settings(draft.view)
    if as_json:
        print_json(now)
        return
    say(f"Dead piles: {listed(now.dead_piles) or 'none'}")
    say(f"Hexes named: {listed(each.hex for each in now.hexes) or 'none'}")
    say(f"Played as: {draft.view.summary.played_with}")
    if now.title:
        say(f"Units matched: {len(now.units)}. Unmatched: {listed(now.unmatched) or 'none'}")


COMMANDS = (settings,)
