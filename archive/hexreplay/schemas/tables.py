"""A game's analysis as flat tables, for CSV."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import to_builtins

from hexreplay.errors import NotFoundError
from hexreplay.projections.analysis import histories, luck
from hexreplay.projections.line import InterpretedLine
from hexreplay.schemas.analysis import course, hex_history, losses, stats, turn_at, units
from hexreplay.schemas.games import timeline
from hexreplay_engine.problems import listed, quoted

Table = tuple[Sequence[str], Iterable[Sequence[object]]]
"""Its columns' names, and its rows."""


class Subject(NamedTuple):
    """What a table is about, where that is less than the whole game."""

    unit: str = ""
    hex: str = ""
    map: str = ""


def tabulate(heading: str, records: Iterable[object]) -> Table:
    """Make a table of the fields that the heading names, from structs or dicts."""
    columns = heading.split()
    rows = (map(to_builtins(each).get, columns) for each in records)
    return columns, (["; ".join(c) if isinstance(c, list) else c for c in row] for row in rows)


def _rolls(view: InterpretedLine, _: Subject) -> Iterable[object]:
    for roll in luck.luck_of(view).rolls:
        dice = roll.dice and str(roll.dice)
        yield roll._asdict() | {"turn": turn_at(view, roll.step), "dice": dice}


def _scores(view: InterpretedLine, _: Subject) -> Iterable[dict[str, Any]]:
    for moment in timeline(view).timeline:
        step = moment.step
        when = {"step": step, "turn": turn_at(view, step)}
        for side, score in to_builtins(moment.score).items():
            yield {**when, "side": side, "verdict": view.review.standings[step].verdict, **score}


_POINTS = "side step reason rule points estimated"
_TABLES: dict[str, tuple[str, Callable[[InterpretedLine, Subject], Iterable[object]]]] = {
    "units": (
        "id name side type factors status hex distance distance_is_least combats losses_dealt "
        "lost_at_step",
        lambda view, _: units(view),
    ),
    "unit": (
        "step turn what hex",
        lambda view, of: (m._asdict() for m in histories.unit_history(view, view.unit(of.unit).id)),
    ),
    "hex": ("step turn kind side what", lambda view, of: hex_history(view, of.hex, of.map).history),
    "stays": (
        "unit name side arrived left lost",
        lambda view, of: hex_history(view, of.hex, of.map).stays,
    ),
    "score": ("step turn side earned if_ended estimated verdict", _scores),
    "goals": (
        "step turn side goal value target met rule estimated",
        lambda view, of: (row | goal for row in _scores(view, of) for goal in row["progress"]),
    ),
    "ledger": (_POINTS, lambda view, _: timeline(view).ledger),
    "held-points": (_POINTS, lambda view, _: course(view).held_points),
    "turning-points": ("step turn side text", lambda view, _: course(view).turning_points),
    "strength": ("step turn side strength", lambda view, _: course(view).strength),
    "losses": ("step turn side unit name hex", lambda view, _: losses(view)),
    "rolls": ("step turn by purpose dice total", _rolls),
    "dice": (
        "by dice total count expected",
        lambda view, _: (of | row for of in to_builtins(stats(view).dice) for row in of["totals"]),
    ),
    "attacks": ("side combats expected worth luck p verdict", lambda view, _: stats(view).attacks),
    "combats": (
        "step turn side hex table column offered roll result worth expected luck rests_on",
        lambda view, _: stats(view).combats,
    ),
}


def table(view: InterpretedLine, name: str, of: Subject) -> Table:
    if name not in _TABLES:
        names = listed(_TABLES, "or", len(_TABLES))
        raise NotFoundError(f"There is no table {quoted(name)}. Ask for {names}.")
    heading, records = _TABLES[name]
    return tabulate(heading, records(view, of))
