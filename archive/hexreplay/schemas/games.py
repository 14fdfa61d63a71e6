"""The JSON that the command line and the site's API share. Add fields freely; rename none."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import msgspec

from hexreplay import resources
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.redaction import UNSEEN
from hexreplay.store.notebooks import Notebook
from hexreplay.vassal.joins import Join
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Piece, Point
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titledata.library import Library
from hexreplay_engine.titles.registry import rulebook_of

Json: TypeAlias = dict[str, Any]


def unit(view: InterpretedLine, piece: Piece, board: Board) -> Json:
    place = piece.place
    return {
        "id": piece.id,
        "name": view.labels.name(piece, board),
        "side": view.labels.side(piece) or None,
        "status": view.labels.status(piece, board),
        "hex": view.labels.hex(place, board),
        "place": view.labels.location(place, board),
        "at": msgspec.structs.asdict(place) if isinstance(place, Point) else None,
        "type": piece.counter.type or None,
        "factors": piece.factors or None,
        "markers": list(piece.markers),
        "vassal_id": None if view.typed else piece.counter.value("id") or piece.id,
    }


def score(view: InterpretedLine, step: int) -> Json:
    if not view.setup:
        return {}
    standing = view.review.standings[step]
    return {
        side: {
            "earned": standing.earned(side),
            "if_ended": standing.if_ended(side),
            "estimated": standing.estimated(side),
            "progress": [
                {
                    "goal": goal.name,
                    "value": goal.value,
                    "target": goal.target,
                    "met": goal.met,
                    "rule": goal.rule,
                }
                for goal in standing.goals
                if goal.side == side
            ],
        }
        for side in view.setup.title.sides
    }


def position(view: InterpretedLine, step: int | None = None) -> Json:
    board = view.board(step)
    step = view.last if step is None else step
    standings = view.review.standings
    turn, phase = board.turn, board.phase
    return {
        "step": step,
        "steps": view.last,
        "turn": turn or None,
        "side": board.side or None,
        "phase": phase or None,
        "units": [
            unit(view, piece, board) for piece in board.pieces.values() if piece.place != UNSEEN
        ],
        "score": score(view, step),
        "verdict": (standings[step].verdict or None) if standings else None,
    }


def stored_position(view: InterpretedLine, step: int | None = None) -> Json:
    """A position with the permanent names that only a stored game has."""
    report = position(view, step)
    return report | {"id": view.game.step_id(report["step"], view.line), "branch": view.line}


def unit_history(view: InterpretedLine, name: str) -> list[Json]:
    return [
        {"step": each.step, "turn": each.turn or None, "what": each.what, "hex": each.hex}
        for each in view.history(view.unit(name).id)
    ]


def findings(view: InterpretedLine, notebook: Notebook | None = None) -> list[Json]:
    return [
        {
            "level": finding.level,
            "rule": finding.rule,
            "step": finding.step,
            "file": finding.source.file,
            "line": finding.source.line,
            "message": finding.message,
            "accepted": (
                notebook
                and notebook.acceptance(finding.rule, view.game.step_id(finding.step, view.line))
            )
            or None,
        }
        for finding in view.review.findings
    ]


def combat(view: InterpretedLine, fought: Combat) -> Json:
    sums = fought.computed_odds
    charts = view.setup.title.charts if view.setup else {}
    return {
        "step": fought.mark.step,
        "line": fought.mark.source.line,
        "kind": fought.kind,
        "attack": sums.attack,
        "defense": sums.defense,
        "table": sums.tables[0] if len(sums.tables) == 1 else None,
        "column": None if sums.column is None else charts[sums.tables[0]].columns[sums.column],
        "roll": fought.roll,
        "result": fought.result or None,
        "derived": bool(fought.result_basis),
    }


def verdicts(view: InterpretedLine, notebook: Notebook | None = None) -> Json:
    return {
        "findings": findings(view, notebook),
        "combats": [combat(view, fought) for fought in view.review.combats.values()],
        "pending": view.review.pending,
        "rolls": rolls(view),
    }


def rolls(view: InterpretedLine) -> Json:
    """How many rolls stand, and each one that was taken back."""
    made = [(n, e) for n, step in enumerate(view.steps) for e in step if isinstance(e, ev.Rolled)]
    undone = [
        {"step": step, "by": roll.by or None, "total": roll.total, "purpose": roll.purpose}
        for step, roll in made
        if not view.flow.stands(step)
    ]
    return {"standing": len(made) - len(undone), "undone": undone}


def settings(view: InterpretedLine) -> Json:
    chosen = view.settings
    units = {unit: piece for piece, unit in chosen.units}
    return {
        "dead_piles": list(chosen.dead_piles),
        "hexes": [{"at": msgspec.structs.asdict(at), "hex": label} for at, label in chosen.hexes],
        "title": chosen.title or None,
        "scenario": chosen.scenario or None,
        "units": units,
        "unmatched": [u for u in view.setup.roster if u not in units] if view.setup else [],
    }


def logs(joins: Sequence[Join]) -> list[Json]:
    """A VASSAL game's logs in order, each with how it meets those before it."""
    return [
        {
            "file": each.file,
            "date": each.date or None,
            "steps": each.steps,
            "step": each.step,
            "join": each.kind,
            "size": each.size,
            "refreshed": each.refreshed,
            "like_rolls": each.like_rolls,
            "rolls": each.rolls or None,
            "warning": each.warning or None,
        }
        for each in joins
    ]


def timeline(view: InterpretedLine) -> Json:
    """The score at each step where it changes, and every point as the game ends."""
    standings = view.review.standings
    changes = [n for n, now in enumerate(standings) if not n or now != standings[n - 1]]
    return {
        "timeline": [{"step": step, "score": score(view, step)} for step in changes],
        "ledger": [points._asdict() for standing in standings[-1:] for points in standing.points],
    }


def titles(library: Library | None = None) -> list[Json]:
    library = library or resources.library()
    return [
        {
            "id": title.id,
            "name": title.name,
            "scenarios": [{"id": each.id, "name": each.name} for each in title.scenarios.values()],
            "rules": [
                {"rule": rule, "status": status}
                for rule, status in rulebook_of(title).coverage(title).items()
            ],
        }
        for title in library.listed_titles()
    ]
