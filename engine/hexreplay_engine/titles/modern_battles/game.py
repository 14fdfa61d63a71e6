"""Follows a Modern Battles game: joins its state to the rules that update and read it."""

from collections.abc import Iterator
from copy import copy
from typing import Self

from hexreplay_engine.model import events as ev
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.modern_battles import aftermath, odds
from hexreplay_engine.titles.modern_battles.costs import MARCHES
from hexreplay_engine.titles.modern_battles.state import ModernBattlesPhaseState, ModernBattlesState


class ModernBattlesGame(ModernBattlesState):
    """The state of a Modern Battles game, kept up to date event by event."""

    compute_odds = odds.compute_odds
    forced_by = aftermath.forced

    def restaggered(self) -> Self:
        other = super().restaggered()
        # Which guns were adjacent, and so share in a result, hangs on the stagger too.
        redone = {
            combat.number: copy(combat)
            for combat in self.phase_combats
            if combat.result and aftermath.engaged(other, combat) != combat.engaged
        }
        for combat in redone.values():
            aftermath.note_result(other, combat)
        if redone:
            other.combats = self.combats | redone
            other.phase_combats = [other.combats[each.number] for each in self.phase_combats]
        return other

    def begin_phase(self) -> None:
        self.phase = ModernBattlesPhaseState(self.board.copy())
        if self.board.phase == "Combat":
            self.shaken[self.board.side] = set()

    def remember(self, event: ev.Event) -> None:
        combat = self.combats.get(event.combat or 0)
        if type(event) is ev.Moved:
            self._remember_move(event, combat)
        elif not combat:
            if type(event) is ev.PhaseBegan:
                self.phase.table = event.option or self.phase.table
        elif type(event) is ev.CombatResolved:
            aftermath.note_result(self, combat)
        elif type(event) is ev.CombatDeclared or type(event) is ev.SupportGiven:
            self._remember_attack(combat)
        elif type(event) is ev.Eliminated or type(event) is ev.Marked:
            aftermath.note_loss(self, combat, event.piece)

    def _remember_move(self, event: ev.Moved, combat: Combat | None) -> None:
        phase = self.phase
        if event.how in MARCHES:
            phase.moved.update(event.pieces)
            if event.how == "enter":
                phase.entered[event.hexes[0]] += len(event.pieces)
        elif event.how == "advance":
            phase.advanced.update(event.pieces)
        elif event.how in ("retreat", "displace"):
            phase.displaced.update(event.pieces if event.how == "displace" else ())
            for unit in event.pieces:
                if combat:
                    aftermath.note_retreat(self, combat, event, self.unit(unit))

    def _remember_attack(self, combat: Combat) -> None:
        phase = self.phase
        if combat.table and self.one_table_a_phase and not self.only_support(combat):
            phase.table = phase.table or combat.table
        if combat.kind == "attack":
            phase.have_attacked.update(combat.attackers, combat.units("barrage"))
            phase.were_attacked.update(combat.defenders)

    def pending_in(self, combat: Combat) -> Iterator[str]:
        yield from super().pending_in(combat)
        if owed := aftermath.exchange_owed(self, combat):
            yield f"The {combat.side} player has yet to give up {counted(owed, 'strength point')}."
