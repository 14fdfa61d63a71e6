"""Commands that look at stored games: show, history."""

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


COMMANDS = (show, history)
