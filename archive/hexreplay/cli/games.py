"""Commands about stored games: list, details, show, history, stats."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from hexreplay.cli.common import (
    branch_option,
    json_option,
    opened_archive,
    print_json,
    print_table,
    say,
    step_option,
)
from hexreplay_engine.problems import counted, listed


@click.command("list")
@click.argument("query", nargs=-1)
@click.option("--title", metavar="ID", help="A title, or vassal:MODULE.")
@click.option("--scenario", metavar="ID")
@click.option("--player", metavar="NAME")
@click.option("--result", metavar="WINNER", help="A side, or won, draw, unfinished or unclear.")
@click.option("--tag", metavar="TAG")
@click.option("--since", metavar="DATE", help="Such as 2024, 2024-03 or 2024-03-15.")
@click.option("--until", metavar="DATE")
@click.option("--played-by", type=click.Choice(["people", "machine"]))
@click.option("--withdrawn", is_flag=True, help="The withdrawn games instead.")
@click.option("--sort", type=click.Choice(["changed", "date", "name"]))
@json_option
def list_games(query: tuple[str, ...], as_json: bool, **filters: Any) -> None:
    """List the games, or those that match every word of a query and every filter."""
    from hexreplay.projections.catalogue.types import GameFilter
    from hexreplay.schemas.archive import listed_game

    given = {name: value for name, value in filters.items() if value}
    with opened_archive() as archive:
        entries = archive.catalogue.entries(GameFilter(" ".join(query), **given))
    if as_json:
        print_json(list(map(listed_game, entries)))
    elif entries:
        games = (entry.summary for entry in entries)
        rows = [
            (game.id, game.steps, game.played_with, game.name + " (machine)" * game.machine_played)
            for game in games
        ]
        print_table([("ID", "STEPS", "TITLE", "NAME"), *rows])
    elif query or given:
        say("No game matches.")
    else:
        say("No games yet. Add one with: hexreplay import FILE")


@click.command()
@click.argument("game")
@click.option("--name", metavar="TEXT")
@click.option("--player", multiple=True, metavar="SIDE=NAME", help="SIDE= leaves a side with none.")
@click.option("--date", metavar="TEXT")
@click.option("--tags", metavar="A,B")
@click.option("--result", metavar="TEXT", help="The result's wording.")
@click.option(
    "--outcome",
    type=click.Choice(["unfinished", "won", "draw", "unclear"]),
    help="How it is counted, whatever the wording. unclear: it ended with no winner.",
)
@click.option("--winner", metavar="SIDE", help="Count it as won by this side.")
@click.option(
    "--reset",
    type=click.Choice(["name", "players", "date", "tags", "result", "outcome", "winner", "all"]),
    is_flag=False,
    flag_value="all",
    multiple=True,
    help="Go back to what the log says, in one field or in all.",
)
@click.option("--reveal/--no-reveal", "revealed", default=None, help="Show all hidden pieces.")
@click.option("--withdraw/--restore", "withdrawn", default=None, help="Take it out of the lists.")
@json_option
def details(
    game: str,
    player: tuple[str, ...],
    reset: tuple[str, ...],
    withdrawn: bool | None,
    as_json: bool,
    **given: str | bool | None,
) -> None:
    """Show or change a game's name, players, date, tags and result; withdraw or restore it."""
    from hexreplay.editing.detail_fields import FIELDS, LOGGED_FIELDS, format_field
    from hexreplay.editing.details import DetailsEditor

    if any("=" not in each for each in player):
        raise click.UsageError('Write --player SIDE=NAME, such as --player "Israeli=Player A".')
    if given["winner"] and given["outcome"] not in (None, "won"):
        raise click.UsageError("Only a game that was won has a winner. Leave out --outcome.")
    changes: dict[str, Any] = dict.fromkeys(FIELDS if "all" in reset else reset)
    if changes.keys() & {"result", "outcome", "winner"}:
        changes |= {"outcome": None, "winner": None}
    changes |= {k: [v] if k == "tags" else v for k, v in given.items() if v is not None}
    with opened_archive() as archive:
        editor = DetailsEditor(archive, game)
        if player:
            known = (editor.logged if "players" in changes else editor.current)["players"]
            changes["players"] = _replace_players(known, player)
        editor.edit(changes, withdrawn=withdrawn)
        now = DetailsEditor(archive, game).as_json()
    if as_json:
        print_json(now)
        return
    rows = [(f"{f.capitalize()}:", format_field(f, getattr(now, f))) for f in LOGGED_FIELDS]
    counted = f"Won by {now.winner}" if now.winner else now.outcome.capitalize()
    rows += [
        ("Outcome:", counted + " (from the wording)" * (not now.outcome_chosen)),
        ("Hidden pieces:", "Open to all" if now.open_to_all else "Concealed"),
        ("State:", format_field("withdrawn", now.withdrawn)),
    ]
    print_table(rows)


def _replace_players(known: list[tuple[str, str]], options: Sequence[str]) -> list[tuple[str, str]]:
    """Give the named sides new players. The others keep theirs, and all their order."""
    given = [each.partition("=")[::2] for each in options]
    named = {side.strip().casefold() for side, _ in given}
    order = {side.casefold(): at for at, (side, _) in enumerate(known)}
    players = [pair for pair in known if pair[0].casefold() not in named] + given
    return sorted(players, key=lambda pair: order.get(pair[0].strip().casefold(), len(known)))


@click.command()
@click.argument("game")
@step_option
@branch_option
@json_option
def show(game: str, step: int | None, branch: str | None, as_json: bool) -> None:
    """Show the board and the score at a step."""
    from hexreplay.schemas import games

    with opened_archive() as archive:
        board = games.stored_position(archive.view(game, branch), step)
    if as_json:
        print_json(board)
        return
    phase = " ".join(filter(None, (board.side, board.phase)))
    say(f"Step {board.step} of {board.steps}" + (phase and f": turn {board.turn}, {phase}"))
    for side, score in board.score.items():
        estimate = " (estimated)" if score.estimated else ""
        say(f"{side}: {score.earned} earned, {score.if_ended} if the game ended now{estimate}")
        for goal in score.progress:
            say(f"  {goal.goal}: {goal.value}, target {goal.target}")
    rows: list[tuple[str | None, ...]] = [("ID", "SIDE", "UNIT", "WHERE")]
    for unit in board.units:
        point = unit.at and f"{unit.at.map} ({unit.at.x}, {unit.at.y})"
        named = unit.place if unit.at and unit.place != "offboard" else None
        rows.append((unit.id, unit.side, unit.name, unit.hex or named or point or unit.status))
    print_table(rows)


@click.command()
@click.argument("game")
@click.argument("unit")
@branch_option
@json_option
def history(game: str, unit: str, branch: str | None, as_json: bool) -> None:
    """Tell one unit's life. `show` lists the units' ids."""
    from hexreplay.schemas import games

    with opened_archive() as archive:
        moments = games.unit_history(archive.view(game, branch), unit)
    if as_json:
        print_json(moments)
    else:
        rows = [(each.step, each.turn, each.hex, each.what) for each in moments]
        print_table([("STEP", "TURN", "HEX", "WHAT"), *rows])


@click.command()
@click.argument("game")
@branch_option
@json_option
def stats(game: str, branch: str | None, as_json: bool) -> None:
    """Give a game's dice, luck and losses."""
    from hexreplay.projections.analysis import luck
    from hexreplay.schemas import analysis

    with opened_archive() as archive:
        view = archive.view(game, branch)
        report, found = analysis.stats(view), luck.luck_of(view)
    if as_json:
        print_json(report)
        return
    say(
        f"Rolls: {report.rolls}"
        + f", besides {report.rolls_undone} undone" * bool(report.rolls_undone)
        + f". Left out, as their dice are not known: {found.unread}" * bool(found.unread)
    )
    for tally in found.tallies:
        dice = f"{tally.dice}{' (assumed)' * tally.assumed}"
        say(f"{tally.by or luck.UNNAMED}, {dice}: {luck.VERDICTS[tally.verdict].lower()}")
        say(f"  {luck.describe_dice(tally)}")
        print_table([("  Roll", *tally.counts), ("  Times", *tally.counts.values())])
    if found.net:
        say("")
        say(f"{luck.headline(found)}. {luck.describe_combat_luck(found.net, found.yardstick)}")
        signed = luck.format_signed
        rows = [
            (each.side, each.combats, signed(each.expected), each.got, signed(each.luck))
            for each in found.attacks
        ]
        print_table([("ATTACKER", "COMBATS", "EXPECTED", "GOT", "LUCK"), *rows])
        say(f"Results are valued by hexreplay's own convention. {found.convention}")
        if found.rests_on:
            say(f"This rests on {listed(map(str, found.rests_on))}.")
    for reason, number in found.reasons.items():
        say(f"Left out: {counted(number, 'combat')} where {reason}.")
    lost = Counter(loss.side or "pieces" for loss in report.losses)
    say("")
    say(f"Losses: {listed(f'{number} {side}' for side, number in lost.items()) or 'none'}")


COMMANDS = (list_games, details, show, history, stats)
