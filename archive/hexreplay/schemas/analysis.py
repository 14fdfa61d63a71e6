"""The analysis as JSON, and as tables for CSV. Add fields freely; rename none."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from hexreplay.errors import NotFoundError
from hexreplay.projections.analysis import formations, histories, luck, measures, turning_points
from hexreplay.projections.line import InterpretedLine
from hexreplay.schemas import games
from hexreplay.schemas.games import Json
from hexreplay_engine.analysis.dice import DiceTally
from hexreplay_engine.analysis.luck import CombatLuck, SideLuck
from hexreplay_engine.analysis.score_changes import held_point_changes
from hexreplay_engine.problems import listed, quoted


def _rounded(value: float) -> float:
    return round(value, 4) + 0.0  # Adding nought turns -0.0 into 0.0.


def _chance(value: float | None) -> float | None:
    return None if value is None else float(f"{value:.4g}")


def _turn(view: InterpretedLine, step: int) -> int | None:
    return measures.chronicle(view).turns[step] or None


def units(view: InterpretedLine) -> list[Json]:
    """What a log cannot show is null: distance without a grid, and combats in VASSAL."""
    board, measured = view.board(), view.typed or measures.chronicle(view).measured
    return [
        games.unit(view, each.piece, board)
        | {
            "distance": each.career.distance if measured else None,
            "distance_is_least": each.career.by_ends,
            "combats": len(each.career.combats) if view.typed else None,
            "losses_dealt": each.career.dealt if view.typed else None,
            "lost_at_step": each.loss.step if each.loss else None,
            "formation": " > ".join(formations.lineage(view, each)) or None,
        }
        for each in histories.order_of_battle(view).values()
    ]


def hex_history(view: InterpretedLine, label: str, on_map: str = "") -> Json:
    told, labels = histories.hex_history(view, label, on_map), view.labels
    return {
        "hex": told.label,
        "map": told.map or None,
        "terrain": histories.terrain(view, told.label),
        "stays": [
            {
                "unit": stay.piece.id,
                "name": labels.name(stay.piece),
                "side": labels.side(stay.piece) or None,
                "arrived": stay.arrived,
                "left": stay.left,
                "lost": stay.lost,
            }
            for stay in told.stays
        ],
        "history": [
            each._asdict() | {"turn": _turn(view, each.step), "side": each.side or None}
            for each in told.happenings
        ],
    }


def _with_nulls(
    rows: Iterable[turning_points.UnitLoss | turning_points.TurningPoint],
) -> list[Json]:
    return [row._asdict() | {"turn": row.turn or None, "side": row.side or None} for row in rows]


def course(view: InterpretedLine) -> Json:
    """What the score page shows besides the points."""
    levels, standings = measures.levels(view), view.review.standings
    report: Json | None = None
    if levels:
        limits = zip(levels.bands, (None, *levels.edges), (*levels.edges, None), strict=True)
        bands = [{"name": band.name, "from": low, "to": high} for band, low, high in limits]
        report = {"rule": levels.rule, "measure": levels.measure, "sides": levels.sides}
        report |= {"bands": bands}
    return {
        "turning_points": _with_nulls(turning_points.turning_points(view)),
        "levels": report,
        "verdicts": [
            {"step": step, "verdict": now.verdict}
            for step, now in enumerate(standings)
            if now.verdict and (not step or now.verdict != standings[step - 1].verdict)
        ],
        "held_points": [each._asdict() for each in held_point_changes(standings)],
        "strength": [
            {"step": step, "turn": _turn(view, step), "side": side or None}
            | {"strength": strengths.get(side, 0)}
            for step, strengths in measures.chronicle(view).strengths.items()
            for side in measures.sides(view) or ("",)
        ],
        "losses": _with_nulls(turning_points.losses(view)),
    }


def _tally(tally: DiceTally) -> Json:
    return {
        "by": tally.by or None,
        "dice": str(tally.dice),
        "assumed": tally.assumed,
        "rolls": tally.rolls,
        "mean": _rounded(tally.mean),
        "fair_mean": tally.dice.mean,
        "totals": [
            {"total": total, "count": tally.counts[total], "expected": _rounded(expected)}
            for total, expected in tally.expected.items()
        ],
        "p_mean": _chance(tally.chance),
        "p_spread": _chance(tally.uneven),
        "verdict": tally.verdict,
    }


def _fortune(fortune: SideLuck) -> Json:
    return {
        "side": fortune.side,
        "combats": fortune.combats,
        "expected": _rounded(fortune.expected),
        "worth": fortune.got,
        "luck": _rounded(fortune.luck),
        "p": _chance(fortune.chance),
        "verdict": fortune.verdict,
    }


def _gamble(view: InterpretedLine, gamble: CombatLuck) -> Json:
    plain = ("side", "hex", "table", "column", "roll", "result", "worth")
    return {
        "step": gamble.step,
        "turn": _turn(view, gamble.step),
        **{name: getattr(gamble, name) for name in plain},
        "offered": [offer.result for offer in gamble.offers],
        "expected": _rounded(gamble.expected),
        "luck": _rounded(gamble.luck),
        "rests_on": list(map(str, gamble.rests_on)),
    }


def stats(view: InterpretedLine) -> Json:
    found = luck.luck_of(view)
    return {
        "rolls": len(found.rolls),
        "rolls_undone": len(games.rolls(view)["undone"]),
        "rolls_left_out": found.unread,
        "dice": list(map(_tally, found.tallies)),
        "luck": _fortune(found.net) if found.net else None,
        "attacks": list(map(_fortune, found.attacks)),
        "combats": [_gamble(view, each) for each in found.gambles],
        "combats_left_out": [each._asdict() for each in found.left_out],
        "convention": found.convention or None,
        "losses": _with_nulls(turning_points.losses(view)),
    }


class Subject(NamedTuple):
    """What a table is about, where that is less than the whole game."""

    unit: str = ""
    hex: str = ""
    map: str = ""


def _rolls(view: InterpretedLine) -> Iterable[Json]:
    for roll in luck.luck_of(view).rolls:
        dice = roll.dice and str(roll.dice)
        yield roll._asdict() | {"turn": _turn(view, roll.step), "dice": dice}


def _scores(view: InterpretedLine) -> Iterable[Json]:
    for moment in games.timeline(view)["timeline"]:
        step = moment["step"]
        when: Json = {"step": step, "turn": _turn(view, step)}
        when |= {"verdict": view.review.standings[step].verdict}
        yield from (when | {"side": side} | score for side, score in moment["score"].items())


_TABLES: dict[str, tuple[str, Callable[[InterpretedLine, Subject], Iterable[Json]]]] = {
    "units": (
        "id name side type factors status hex distance distance_is_least combats losses_dealt "
        "lost_at_step",
        lambda view, _: units(view),
    ),
    "unit": (
        "step turn what hex",
        lambda view, of: (m._asdict() for m in histories.story(view, view.unit(of.unit).id)),
    ),
    "hex": (
        "step turn kind side what",
        lambda view, of: hex_history(view, of.hex, of.map)["history"],
    ),
    "stays": (
        "unit name side arrived left lost",
        lambda view, of: hex_history(view, of.hex, of.map)["stays"],
    ),
    "score": ("step turn side earned if_ended estimated verdict", lambda view, _: _scores(view)),
    "goals": (
        "step turn side goal value target met rule estimated",
        lambda view, _: (row | goal for row in _scores(view) for goal in row["progress"]),
    ),
    "ledger": (
        "side step reason rule points estimated",
        lambda view, _: games.timeline(view)["ledger"],
    ),
    "held-points": (
        "side step reason rule points estimated",
        lambda view, _: course(view)["held_points"],
    ),
    "turning-points": ("step turn side text", lambda view, _: course(view)["turning_points"]),
    "strength": ("step turn side strength", lambda view, _: course(view)["strength"]),
    "losses": ("step turn side unit name hex", lambda view, _: course(view)["losses"]),
    "rolls": ("step turn by purpose dice total", lambda view, _: _rolls(view)),
    "dice": (
        "by dice total count expected",
        lambda view, _: (each | row for each in stats(view)["dice"] for row in each["totals"]),
    ),
    "attacks": (
        "side combats expected worth luck p verdict",
        lambda view, _: stats(view)["attacks"],
    ),
    "combats": (
        "step turn side hex table column offered roll result worth expected luck rests_on",
        lambda view, _: stats(view)["combats"],
    ),
}


def table(
    view: InterpretedLine, name: str, of: Subject
) -> tuple[list[str], list[Sequence[object]]]:
    """A table's columns and rows."""
    if name not in _TABLES:
        names = listed(_TABLES, "or", len(_TABLES))
        raise NotFoundError(f"There is no table {quoted(name)}. Ask for {names}.")
    heading, rows = _TABLES[name]
    columns = heading.split()
    return columns, [
        ["; ".join(cell) if isinstance(cell, list) else cell for cell in map(row.get, columns)]
        for row in rows(view, of)
    ]
