"""Commands that look at stored games: show, history, stats."""

from collections import Counter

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


COMMANDS = (show, history, stats)
