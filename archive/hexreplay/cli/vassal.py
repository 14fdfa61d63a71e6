"""Commands for a VASSAL game: logs, settings, understood."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from hexreplay.cli.common import json_option, opened_archive, print_json, print_table, say, warn
from hexreplay.errors import RefusedError
from hexreplay_engine.problems import listed, unknown_word

if TYPE_CHECKING:
    from hexreplay.schemas.inference import InferenceChanges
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
            raise unknown_word("a log of this game", name, order)
        for name, place in moves:
            if not 1 <= place <= len(order):
                raise RefusedError(f"There is no place {place}: they run from 1 to {len(order)}.")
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
    warn(f"{a.file}: {b}" for a in joins for b in (a.warning, a.assumption) if b)
    warn(notes)


def _pairs(texts: Sequence[str], form: str) -> dict[str, str]:
    given = [text for text in texts if text]
    if any("=" not in text for text in given):
        raise click.UsageError(f"Write {form}.")
    return {key: value for key, _, value in (text.rpartition("=") for text in given)}


def _figures(texts: Sequence[str], form: str) -> dict[str, int]:
    return {key: click.INT(text) for key, text in _pairs(texts, form).items()}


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
        if piles:
            draft.set_dead_piles(piles)
        if hexes:
            draft.number_hexes(_pairs(hexes, "--hex PIECE=NUMBER"))
        if bind:
            draft.bind(*bind)
        if units:
            draft.match(_pairs(units, "--unit UNIT=PIECE"))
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


@click.command()
@click.argument("game")
@click.option("--side", "sides", multiple=True, metavar="GROUP=SIDE", help="Or =(markers).")
@click.option("--turn-marker", metavar="PIECE", help="'' for none.")
@click.option("--score-source", "sources", multiple=True, metavar="KEY=SIDE", help="'' for none.")
@click.option("--unit-value", "values", multiple=True, metavar="GROUP=POINTS", help="Of each loss.")
@click.option("--objective", "objectives", multiple=True, metavar="HEX=POINTS", help="'' for none.")
@click.option(
    "--score-complete/--score-incomplete",
    "complete",
    default=None,
    help="Whether all that the title's score leaves out has been entered.",
)
@click.option("--confirm", is_flag=True, help="Mark the game as looked over.")
@click.option("--step", type=int, help="The step that the options below correct.")
@click.option("--attacker", "attackers", multiple=True, metavar="PIECE", help="Of an attack there.")
@click.option("--defender", "defenders", multiple=True, metavar="PIECE", help="Of that attack.")
@click.option("--odds", default="", help="Of that attack.")
@click.option("--result", default="", help="Of that attack.")
@click.option("--no-attack", is_flag=True, help="Strike out the attack there.")
@click.option("--turn", metavar="NAME", help="Begin a turn there; '' for one with no name.")
@click.option("--no-turn", is_flag=True, help="Have no turn begin there.")
@click.option("--points", multiple=True, metavar="SIDE=POINTS", help="Enter points there.")
@click.option("--reason", default="", help="What the points are for.")
@click.option("--reset", is_flag=True, help="Take back all that was entered there.")
@json_option
def understood(game: str, step: int | None, as_json: bool, **given: Any) -> None:
    """Show or correct a VASSAL game's sides, turns, attacks and points."""
    from hexreplay.editing.inference import InferenceEditor
    from hexreplay.schemas import inference

    with opened_archive() as archive:
        editor = InferenceEditor(archive, game)
        editor.apply(_changes(step, given))
        editor.save()
        now = inference.understood(archive.view(game))
    if as_json:
        print_json(now)
        return
    print_table([("GROUP", "SIDE", "PIECES"), *((g.name, g.side, g.pieces) for g in now.groups)])
    say("")
    print_table([("TURN", "STEP", "NAME"), *((t.turn, t.step, t.name) for t in now.turns)])
    if now.attacks:
        say("")
        rows = [(a.step, " ".join(a.attackers), " ".join(a.defenders), a.odds) for a in now.attacks]
        print_table([("STEP", "ATTACKERS", "DEFENDERS", "ODDS"), *rows])
    for entry in now.points:
        say(f"Step {entry.step}: {entry.side} {entry.points:+}, {entry.reason}")
    for what in () if now.score_complete else now.not_counted:
        say(f"Not counted: {what}.")


def _changes(step: int | None, given: Mapping[str, Any]) -> InferenceChanges:
    """Return what the options of ``understood`` ask for."""
    from hexreplay.schemas import inference

    attack = [given[name] for name in ("attackers", "defenders", "odds", "result", "no_attack")]
    turn = given["turn"] is not None or given["no_turn"]
    if step is None and (any(attack) or turn or given["points"] or given["reset"]):
        raise click.UsageError("Say which step to correct, with --step.")
    if (any(attack[:-1]) and given["no_attack"]) or (given["turn"] and given["no_turn"]):
        raise click.UsageError("Give an attack or a turn, or strike it out, but not both.")
    at, sources, objectives = step or 0, given["sources"], given["objectives"]
    return inference.InferenceChanges(
        reset=(at,) * given["reset"],
        sides=_pairs(given["sides"], "--side GROUP=SIDE"),
        turn_marker=given["turn_marker"],
        score_sources=_pairs(sources, "--score-source KEY=SIDE") if sources else None,
        unit_values=_figures(given["values"], "--unit-value GROUP=POINTS"),
        objectives=_figures(objectives, "--objective HEX=POINTS") if objectives else None,
        attacks=(inference.AttackChange(at, *attack),) * any(attack),
        turns=(inference.TurnChange(at, given["turn"] or "", given["no_turn"]),) * turn,
        points=tuple(
            inference.EnteredPoints(at, side, points, given["reason"])
            for side, points in _figures(given["points"], "--points SIDE=POINTS").items()
        ),
        score_complete=given["complete"],
        confirm=given["confirm"],
    )


COMMANDS = (logs, settings, understood)
