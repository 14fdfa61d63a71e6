"""Plays a title that has no rules: it follows the log, and scores what the players award."""

from collections.abc import Iterator, Sequence
from random import Random

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import UnreadableError, listed
from hexreplay_engine.referee.rulebook import OrderWriter, Rulebook
from hexreplay_engine.referee.score import Standing
from hexreplay_engine.referee.state import GameState
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.own_titles import FACTORS
from hexreplay_engine.titledata.titles import Title


class NoRulesState(GameState):
    """The state of a game whose title has no rules."""

    def ordinal(self, turn: int, side: str, phase: str) -> int:
        # A stored game may name a phase that its title has since dropped.
        place = self.sequence.index((side, phase)) if (side, phase) in self.sequence else 0
        return (turn - 1) * len(self.sequence) + place

    def phases_up_to(self, heading: ev.PhaseBegan) -> list[ev.PhaseBegan]:
        """Phases come in whatever order the log gives them."""
        now = (self.board.turn, self.board.side, self.board.phase)
        return [] if (heading.turn, heading.side, heading.phase) == now else [heading]

    def _enemy(self, side: str) -> str:
        """Among several sides, the one whose phase it is."""
        others = [other for other in self.setup.title.sides if other != side]
        return self.board.side if self.board.side in others else next(iter(others), side)

    def remember(self, event: ev.Event) -> None:
        """The board is all that there is to know."""

    def expected(self, unit: Piece, label: Hex) -> tuple[bool, bool]:
        if not (entry := self.setup.roster.get(unit.id)):
            return True, True
        force = entry.force
        return force.turn <= self.board.turn, not force.areas or self.within(label, force.areas)

    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        return iter(())

    def forced(self, side: str | None) -> Iterator[ev.Event]:
        return iter(())

    def pending(self) -> list[str]:
        return []

    def standing(self) -> Standing:
        points = Standing(tuple(self.earned_points))
        totals = {side: points.earned(side) for side in self.setup.title.sides}
        ahead = [side for side, total in totals.items() if total == max(totals.values())]
        verdict = f"{listed(ahead)} {'ahead' if len(ahead) == 1 else 'level'} on points"
        return points._replace(verdict=verdict if self.earned_points else "")


def _no_machine(state: GameState, writer: OrderWriter, dice: Random) -> None:
    raise UnreadableError("The machine cannot play a title that has no rules.")


def rulebook(title: Title) -> Rulebook:
    """Build a rulebook that has an owner's title's words, and no checks."""
    vocabulary = Vocabulary(
        phases=title.phases,
        opening_phases=title.opening_phases,
        results=title.results,
        factors=f"({FACTORS})?",
        unit_support=("barrage", "support"),
        point_support=("air",),
        leading_support=("barrage", "air"),
    )
    return Rulebook(vocabulary, NoRulesState, (), "", _no_machine, (), ())
