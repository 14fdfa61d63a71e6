"""Commands for a VASSAL game: logs, settings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from hexreplay.cli.common import fail, json_option, opened_archive, print_json, print_table, say
from hexreplay_engine.problems import UnreadableError, listed, unknown_word

if TYPE_CHECKING:
    from hexreplay.vassal.joins import Join, Rolls


def print_joins(joins: Sequence[Join]) -> None:
    rows = [(at, each.file, each.date, each.steps, each.words) for at, each in enumerate(joins, 1)]
    print_table([("", "LOG", "SAVED", "STEPS", "JOIN"), *rows])


@click.command("logs")
@click.argument("game")
@click.option(
    "--move",
    "moves",
    type=(str, int),
    multiple=True,
    metavar="LOG PLACE",
    help="Put a log at a place, from 1.",
)
@click.option(
    "--leave-out", "out", multiple=True, metavar="LOG", help="Replay the game without it."
)
@click.option("--put-back", "back", multiple=True, metavar="LOG", help="One that was left out.")
@click.option("--new-rolls", "new", multiple=True, metavar="LOG", help="Its first rolls are new.")
@click.option(
    "--repeated-rolls", "repeated", multiple=True, metavar="LOG", help="They only repeat the last."
)
@click.option("--auto", is_flag=True, help="Let hexreplay find the order again.")
@json_option
def logs(
    game: str,
    moves: Sequence[tuple[str, int]],
    out: Sequence[str],
    back: Sequence[str],
    new: Sequence[str],
    repeated: Sequence[str],
    auto: bool,
    as_json: bool,
) -> None:
    """Show how a VASSAL game's logs are joined, or change it. A LOG is its file's name."""
    from hexreplay.ingest.vassal import main_line
    from hexreplay.schemas import games

    if auto and moves:
        raise click.UsageError("Give --move or --auto, not both.")
    notes: list[str] = []
    with opened_archive() as archive:
        joins, _ = main_line.joins_of(archive, game)
        order = [each.file for each in joins]
        for name in (each for each in (*dict(moves), *back) if each not in order):
            fail(str(unknown_word("a log of this game", name, order)))
        for name, place in moves:
            if not 1 <= place <= len(order):
                fail(f"There is no place {place}: they run from 1 to {len(order)}.")
            order.insert(place - 1, order.pop(order.index(name)))
        if moves or out or back or new or repeated or auto:
            left = [
                each.file for each in joins if each.kind == "left out" and each.file not in back
            ]
            rolls: dict[str, Rolls] = dict.fromkeys(new, "new")
            rolls |= dict.fromkeys(repeated, "repeated")
            chosen = order if moves else [] if auto else None
            _, joins, notes = main_line.rejoin_logs(archive, game, chosen, [*left, *out], rolls)
    if as_json:
        print_json(games.JoinedLogs(games.logs(joins), notes))
        return
    print_joins(joins)
    for note in (
        *(f"{a.file}: {b}" for a in joins for b in (a.warning, a.assumption) if b),
        *notes,
    ):
        say(note, err=True)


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
                draft.set_dead_piles(piles)
            if hexes:
                draft.number_hexes(_pairs(hexes))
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


COMMANDS = (logs, settings)
