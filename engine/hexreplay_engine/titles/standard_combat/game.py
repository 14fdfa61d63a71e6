"""Follows a Standard Combat Series game: joins its state to the rules that update and read it."""

from collections.abc import Iterator, Sequence

from hexreplay_engine.model import events as ev
from hexreplay_engine.titles.standard_combat import losses, resolution
from hexreplay_engine.titles.standard_combat.state import StandardCombatState
from hexreplay_engine.titles.standard_combat.state_data import ScsPhaseState
from hexreplay_engine.titles.standard_combat.unit_moves import moves_of


class StandardCombatGame(StandardCombatState):
    """The state of a Standard Combat Series game, kept up to date event by event."""

    def begin_phase(self) -> None:
        starts = {unit.id: unit.hex for unit in self.board.on_map()}
        movers = self.on_map(self.board.side) if self.moving(self.board.side) else ()
        engaged = frozenset(unit.id for unit in movers if self.in_enemy_zone(unit.hex, unit.side))
        self.phase = ScsPhaseState(self.step, starts, engaged)

    def end_phase(self) -> None:
        """Nothing lapses but what the next phase replaces."""

    def remember(self, event: ev.Event) -> None:
        if isinstance(event, ev.Moved) and event.how in self.marches:
            for move in moves_of(self, event):
                self.phase.progress[move.unit.id] = move.after
        elif isinstance(event, ev.Placed):
            self._profiles.clear()
        if combat := self.combat_of(event):
            resolution.remember(self, combat, event)

    def apply(self, event: ev.Event) -> None:
        super().apply(event)
        if isinstance(event, ev.TerrainStated):
            self.invalidate()
        elif isinstance(event, ev.Moved | ev.Placed | ev.Eliminated | ev.Flipped | ev.Marked):
            self.invalidate(*{self.unit(unit).side for unit in ev.pieces_in(event)})

    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        return resolution.follows(self, step)

    def forced(self, side: str | None) -> Iterator[ev.Event]:
        return losses.forced(self, side)

    def pending(self) -> list[str]:
        return [text for combat in self.phase_combats for text in losses.pending(self, combat)]
