"""Registers checks of the title's actions, and of each unit in a move that costs points."""

from collections.abc import Callable
from functools import wraps
from typing import TypeAlias

from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.rule import Check, Needs, Reports, Rules
from hexreplay_engine.titles.crisis import actions, terms, unit_moves
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.unit_moves import CrisisUnitMove

ActionCheck: TypeAlias = Callable[[CrisisState, Action], Reports]
MoverCheck: TypeAlias = Callable[[CrisisState, ev.Moved, CrisisUnitMove], Reports]


class CrisisRules(Rules):
    """The rules of one module, with the two kinds of check that only this title has."""

    def action(
        self, numbers: str, *verbs: str, needs: Needs | None = None
    ) -> Callable[[ActionCheck], Check]:
        """Register a check of the actions that have these verbs."""

        def collect(check: ActionCheck) -> Check:
            @wraps(check)
            def of_event(state: CrisisState, event: ev.Acted) -> Reports:
                return check(state, state.facts(event, actions.action_of))

            return self.check(numbers, ev.Acted, verbs, needs)(of_event)

        return collect

    def mover(self, numbers: str, needs: Needs | None = None) -> Callable[[MoverCheck], Check]:
        """Register a check of each unit of a move that costs points."""

        def collect(check: MoverCheck) -> Check:
            @wraps(check)
            def of_event(state: CrisisState, event: ev.Moved) -> Reports:
                for move in unit_moves.moves_of(state, event):
                    yield from check(state, event, move)

            return self.check(numbers, ev.Moved, terms.MARCHES, needs)(of_event)

        return collect
