"""A game turn by turn: its score and its losses."""

from collections import Counter

from msgspec import Struct

from hexreplay.projections.analysis import measures
from hexreplay.projections.line import InterpretedLine
from hexreplay_engine.referee.score import Standing

IF_ENDED, EARNED = "if_ended", "earned"


class TurnScore(Struct, frozen=True):
    """One figure of a side's score at the end of a turn."""

    side: str
    measure: str
    """``if_ended``, ``earned``, or the name of a goal."""
    value: float
    estimated: bool


class TurnEnd(Struct, frozen=True):
    """The scores and losses at the end of a turn."""

    turn: int
    """0 for the set-up."""
    step: int
    scores: list[TurnScore]
    losses: dict[str, int]
    """The units that each side has lost so far. Pieces of no known side are under ``""``."""


def series_name(side: str, measure: str) -> str:
    return {IF_ENDED: f"{side} total", EARNED: f"{side} earned"}.get(measure, measure)


def _scores(standing: Standing, sides: tuple[str, ...]) -> list[TurnScore]:
    if standing.goals:
        return [TurnScore(g.side, g.name, g.value, g.estimated) for g in standing.goals]
    unsure = {each.side for each in standing.points if each.estimated and each.step is not None}
    return [
        *(TurnScore(s, IF_ENDED, standing.if_ended(s), standing.estimated(s)) for s in sides),
        *(TurnScore(s, EARNED, standing.earned(s), s in unsure) for s in sides),
    ]


def turn_ends(view: InterpretedLine) -> list[TurnEnd]:
    """Return how the game stood at the set-up, and at the last step of each turn."""
    dates = enumerate(view.calendar)
    last_steps = {0: 0} | {turn: step for step, (turn, _) in dates if turn > 0 and step}
    lost, standings, ends = measures.game_stats(view).losses, view.review.standings, []
    for turn, step in sorted(last_steps.items()):
        scores = _scores(standings[step], view.scorers) if standings else []
        toll = Counter(loss.side for loss in lost if loss.step <= step)
        ends.append(TurnEnd(turn, step, scores, dict(toll)))
    return ends
