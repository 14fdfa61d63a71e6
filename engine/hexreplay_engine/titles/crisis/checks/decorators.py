"""Narrows a check to one of the title's actions, or to the moves that cost points."""

from collections.abc import Callable
from functools import wraps

from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.rule import Check, Reports
from hexreplay_engine.titles.crisis import actions, terms, unit_moves
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.unit_moves import CrisisUnitMove


def for_actions(*verbs: str) -> Callable[[Callable[[CrisisState, Action], Reports]], Check]:
    """Make a check run only for actions with these verbs."""

    def narrow(check: Callable[[CrisisState, Action], Reports]) -> Check:
        @wraps(check)
        def narrowed(state: CrisisState, event: ev.Acted) -> Reports:
            return check(state, actions.action_of(state, event)) if event.action in verbs else ()

        return narrowed

    return narrow


def for_each_mover(check: Callable[[CrisisState, ev.Moved, CrisisUnitMove], Reports]) -> Check:
    """Make a check run for each unit of a move that costs points."""

    @wraps(check)
    def narrowed(state: CrisisState, event: ev.Moved) -> Reports:
        for move in unit_moves.moves_of(state, event) if event.how in terms.MARCHES else ():
            yield from check(state, event, move)

    return narrowed
