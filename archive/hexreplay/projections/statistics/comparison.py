"""Two games of one scenario, turn by turn."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.projections.analysis.turn_summary import EARNED, TurnEnd, series_name, turn_ends
from hexreplay.projections.catalogue.catalogue import Catalogue
from hexreplay.projections.catalogue.types import KINDS, GameFilter, scenario_key, title_key
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.summaries import GameSummary
from hexreplay_engine.problems import quoted

MOST_OFFERED = 100


class ComparedTurn(Struct, frozen=True):
    """The end of one turn in both games. None for a game that never got to the turn."""

    turn: int
    a: TurnEnd | None
    b: TurnEnd | None


def same_scenario_filter(game: GameSummary) -> GameFilter:
    """Return a filter for the same scenario or, where there is none, the same VASSAL module."""
    return GameFilter(title=title_key(game), scenario=scenario_key(game))


def comparable_games(catalogue: Catalogue, among: GameFilter) -> dict[str, list[GameSummary]]:
    """Return the latest games of each kind, to choose from."""
    kinds = (msgspec.structs.replace(among, played_by=kind) for kind in KINDS)
    found = {each.played_by: catalogue.entries(each, MOST_OFFERED) for each in kinds}
    return {kind: [entry.summary for entry in entries] for kind, entries in found.items()}


class Comparison:
    """The scores and losses of two games of one scenario, turn by turn."""

    def __init__(self, a: InterpretedLine, b: InterpretedLine) -> None:
        self.views = (a, b)
        one, other = (view.summary for view in self.views)
        if same_scenario_filter(one) != same_scenario_filter(other):
            raise RefusedError(
                f"One of these games is {one.played_with}, and the other is {other.played_with}. "
                "Choose two games of the same scenario."
            )
        self.turn_ends = [{end.turn: end for end in turn_ends(view)} for view in self.views]
        first, second = self.turn_ends
        self.pairs = [ComparedTurn(n, first.get(n), second.get(n)) for n in sorted(first | second)]
        ends = [*first.values(), *second.values()]
        named = {side for end in ends for side in end.losses}
        self.sides = [*(one.sides if one.title else ()), *([""] if "" in named else ())]
        """Those whose losses are listed."""
        self.measures = list(dict.fromkeys((s.side, s.measure) for e in ends for s in e.scores))

    def turn(self, asked: str) -> int:
        """Parse the turn that was asked for. By default it is the last that both games got to."""
        if not asked:
            return max(pair.turn for pair in self.pairs if pair.a and pair.b)
        if asked not in (str(pair.turn) for pair in self.pairs):
            raise NotFoundError(f"Neither of these games has a turn {quoted(asked)}.")
        return int(asked)

    def shown(self, turn: int) -> list[TurnEnd]:
        """Return where each game stood at a turn. One that had stopped stays as it was left."""
        return [ends[max(n for n in ends if n <= turn)] for ends in self.turn_ends]

    def columns(self, earned: bool = True) -> list[str]:
        scores = [series_name(*each) for each in self.measures if earned or each[1] != EARNED]
        return [*scores, *(f"{side} losses" if side else "Pieces removed" for side in self.sides)]

    def cells(
        self, end: TurnEnd | None, earned: bool = True
    ) -> Iterator[tuple[float | None, bool]]:
        """Yield the figure under each column, and whether it is an estimate."""
        scores = {(s.side, s.measure): (s.value, s.estimated) for s in end.scores} if end else {}
        yield from (scores.get(m, (None, False)) for m in self.measures if earned or m[1] != EARNED)
        yield from ((end.losses.get(side, 0) if end else None, False) for side in self.sides)
