"""Registers checks of the title's actions, and of each unit in a move that costs points."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.rule import Needs, Registrar, Rules
from hexreplay_engine.titles.crisis import actions, terms, unit_moves
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action


class CrisisRules(Rules):
    """The rules of one module, with the two kinds of check that only this title has."""

    def action(self, numbers: str, *verbs: str, needs: Needs | None = None) -> Registrar:
        """Register a check of the actions that have these verbs."""
        return self.over(_action, numbers, ev.Acted, verbs, needs)

    def mover(self, numbers: str, needs: Needs | None = None) -> Registrar:
        """Register a check of each unit of a move that costs points."""
        return self.over(unit_moves.moves_of, numbers, ev.Moved, terms.MARCHES, needs)


def _action(state: CrisisState, event: ev.Acted) -> list[tuple[Action]]:
    return [(state.facts(event, actions.action_of),)]
