"""Where a game was won and lost: its losses, and its turning points in words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hexreplay.projections.analysis import measures
from hexreplay.projections.line import InterpretedLine
from hexreplay_engine.analysis.game_stats import UnitLoss
from hexreplay_engine.analysis.narration import describe
from hexreplay_engine.analysis.score_changes import (
    Swing,
    advantage_measure,
    changes_by_step,
    find_swings,
)
from hexreplay_engine.model import events as ev
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.score import Standing


class TurningPoint(NamedTuple):
    step: int
    turn: int
    """0 if the log does not count turns."""
    side: str
    """The side that it favoured; empty in a game that has no sides."""
    text: str


def losses(view: InterpretedLine) -> list[UnitLoss]:
    """Return every unit eliminated, in order. A loss that was undone is left out."""
    return list(measures.game_stats(view).losses)


def turning_points(view: InterpretedLine, most: int = 5) -> list[TurningPoint]:
    """Return the largest swings of the score, then of losses if there is room, in order."""
    stats, sides = measures.game_stats(view), view.sides
    scored = []
    if len(sides) > 1 and view.review.standings:
        measure = advantage_measure(sides, measures.levels(view), view.review.standings[-1])
        scored = find_swings(changes_by_step(view.review.standings, measure), stats)[:most]
    net_losses: Counter[int] = Counter()
    for loss in stats.losses:
        net_losses[loss.step] += -1 if len(sides) > 1 and loss.side == sides[0] else 1

    def player_turn(swing: Swing) -> tuple[int, str]:
        return stats.turns[swing.step], stats.phasing[swing.step]

    taken = set(map(player_turn, scored))
    costly = [each for each in find_swings(net_losses, stats) if player_turn(each) not in taken]
    points = []
    for swing in [*scored, *costly][:most]:
        side = sides[swing.size < 0] if len(sides) > 1 else ""
        text = _of_the_score(view, swing) if swing in scored else _of_losses(view, swing)
        points.append(TurningPoint(swing.step, stats.turns[swing.step], side, text))
    return sorted(points)


def of_a_side(number: int, side: str, noun: str) -> str:
    """Return “2 Israeli units” or, where the side's name is a plural, “2 units of the Allies”."""
    if side.endswith("s") and not side.endswith(("is", "ss")) and not side.isupper():
        return f"{counted(number, noun)} of the {side}"
    return counted(number, f"{side} {noun}".strip())


def _what_happened(view: InterpretedLine, step: int) -> str:
    if lost := [loss for loss in measures.game_stats(view).losses if loss.step == step]:
        called = (f"{loss.side * bool(view.setup)} {loss.name}".strip() for loss in lost)
        names = listed(called, most=3)
        places = {loss.hex for loss in lost}
        where = f" at {lost[0].hex}" if len(places) == 1 and lost[0].hex else ""
        verb = "lost" if view.sides else "removed"
        return f"{names} {'is' if len(lost) == 1 else 'are'} {verb}{where}"
    for _, event, board in view.events(step, step):
        if words := describe(event, board, view.labels):
            moved = board.pieces[event.pieces[0]] if isinstance(event, ev.Moved) else None
            return f"{view.labels.side(moved)} {words}".strip() if moved else words
    return "Points are counted"


def _differences(then: Standing, now: Standing, sides: Sequence[str]) -> Iterator[str]:
    for old, new in zip(then.goals, now.goals, strict=False):
        if (old.value, old.target) != (new.value, new.target):
            raised = f" and its target to {new.target}" * (old.target != new.target)
            yield f"“{new.name}” from {old.value} to {new.value}{raised}"
    for side in () if now.goals else sides:
        if change := now.if_ended(side) - then.if_ended(side):
            yield f"the {side} score from {then.if_ended(side)} to {then.if_ended(side) + change}"


def _of_the_score(view: InterpretedLine, swing: Swing) -> str:
    standings, sides = view.review.standings, view.sides
    before, after = standings[swing.step - 1], standings[swing.step]
    opening, closing = standings[swing.first - 1], standings[swing.last]
    text = _what_happened(view, swing.step)
    text += f", taking {listed(_differences(before, after, sides))}"
    text += " (estimated)." if any(map(after.estimated, sides)) else "."
    if (opening, closing) != (before, after):
        whole = listed(_differences(opening, closing, sides))
        text += f" In all, steps {swing.first} to {swing.last} take {whole}."
    if opening.verdict != closing.verdict:
        text += f" {opening.verdict} becomes {closing.verdict}."
    return text


def _of_losses(view: InterpretedLine, swing: Swing) -> str:
    text = f"{_what_happened(view, swing.step)}."
    if swing.first == swing.last:
        return text
    lost = (each for each in losses(view) if swing.first <= each.step <= swing.last)
    by_side = Counter(loss.side for loss in lost)
    cost = listed(of_a_side(n, side, "unit" if side else "piece") for side, n in by_side.items())
    verb = "cost" if view.sides else "remove"
    return f"{text} In all, steps {swing.first} to {swing.last} {verb} {cost}."
