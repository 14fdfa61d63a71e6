"""Follows a Standard Combat Series game: joins its state to the rules that update and read it."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.combat import Combat, CombatOdds
from hexreplay_engine.titles.standard_combat import losses, odds, resolution
from hexreplay_engine.titles.standard_combat.state import StandardCombatState
from hexreplay_engine.titles.standard_combat.state_data import ScsPhaseState
from hexreplay_engine.titles.standard_combat.unit_moves import moves_of


class StandardCombatGame(StandardCombatState):
    """The state of a Standard Combat Series game, kept up to date event by event."""

    needs_roll, retreat_owed = losses.needs_roll, losses.retreat_owed
    forced, pending_in = losses.forced, losses.pending

    def begin_phase(self) -> None:
        self.phase = ScsPhaseState(self.places())
        if self.moving(self.board.side):
            self.phase.engaged = self.engaged(self.board.side)

    def remember(self, event: ev.Event) -> None:
        if type(event) is ev.Moved:
            for move in moves_of(self, event):
                self.phase.progress[move.unit.id] = move.after
        if combat := self.combat_of(event):
            resolution.remember(self, combat, event)

    def compute_odds(self, combat: Combat) -> CombatOdds:
        return odds.compute_odds(self, combat, self.fights[combat.number]).computed_odds
