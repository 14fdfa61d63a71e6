"""Follows a Modern Battles game: joins its state to the rules that update and read it."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Self

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.provenance import weakest
from hexreplay_engine.referee.combat import Combat, CombatOdds
from hexreplay_engine.titles.modern_battles import aftermath, odds
from hexreplay_engine.titles.modern_battles.state import (
    _OF_THE_GROUND,
    _OF_UNITS,
    ModernBattlesPhaseState,
    ModernBattlesState,
)


class ModernBattlesGame(ModernBattlesState):
    """The state of a Modern Battles game, kept up to date event by event."""

    def restaggered(self) -> Self:
        other = super().restaggered()
        other.worked_out = {side: {} for side in self.worked_out}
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
        self.invalidate(*self.setup.title.sides)
        if self.board.phase == "Combat":
            self.shaken[self.board.side] = set()

    def end_phase(self) -> None:
        """Nothing in the standard rules happens as a phase ends."""

    def remember(self, event: ev.Event) -> None:
        combat = self.combat_of(event)
        match event:
            case ev.Moved():
                self._remember_move(event, combat)
            case ev.PhaseBegan():
                self.phase.table = event.option or self.phase.table
            case ev.Eliminated() | ev.Marked() if combat:
                aftermath.note_loss(self, combat, event.piece)
            case ev.CombatResolved() if combat:
                aftermath.note_result(self, combat)
            case ev.Rolled(purpose="") if combat and combat.mark.step == self.step:
                pass  # Its odds were worked out a moment ago.
            case ev.CombatDeclared() | ev.SupportGiven() | ev.Rolled() if combat:
                if self.one_table_a_phase and not self.only_support(combat):
                    self.phase.table = self.phase.table or combat.table
                combat.computed_odds = self.compute_odds(combat)

    def apply(self, event: ev.Event) -> None:
        self._declaring = None
        super().apply(event)
        if isinstance(event, _OF_UNITS):
            for unit in ev.pieces_in(event):
                self.worked_out[self.board.pieces[unit].counter.side] = {}
        elif isinstance(event, _OF_THE_GROUND):
            self.invalidate(*self.setup.title.sides)

    def _remember_move(self, event: ev.Moved, combat: Combat | None) -> None:
        for unit in event.pieces:
            if event.how in ("move", "enter", "exit"):
                self.phase.moved.add(unit)
            if event.how == "enter":
                self.phase.entered[next(each for each in event.path if isinstance(each, str))] += 1
            elif event.how == "advance":
                self.phase.advanced.add(unit)
            elif event.how == "displace":
                self.phase.displaced.add(unit)
            if combat and event.how in ("retreat", "displace"):
                aftermath.note_retreat(self, combat, event, self.unit(unit))

    def compute_odds(self, combat: Combat) -> CombatOdds:
        return odds.compute_odds(self, combat)

    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        combat = self.combat_of(step[-1])
        if combat and not combat.result and (read := self.read_result(combat)):
            yield ev.CombatResolved(read[0], combat=combat.number, derived=weakest(read[1]))

    def forced(self, side: str | None) -> Iterator[ev.Event]:
        yield from self.struck_losses(side)
        for combat in self.phase_combats:
            if combat.result:
                yield from aftermath.forced(self, combat, side)

    def pending(self) -> list[str]:
        return [text for combat in self.phase_combats for text in aftermath.pending(self, combat)]
