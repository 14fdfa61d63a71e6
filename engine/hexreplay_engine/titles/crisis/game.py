"""Follows a game of Crisis: Sinai 1973: joins its state to the rules that update and read it."""

from collections.abc import Iterator, Sequence

from hexreplay_engine.mechanics.positions import EXERTS_ZONE, HOLDS_GROUND, Role
from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.referee.combat import Combat, CombatOdds
from hexreplay_engine.referee.findings import StepSource
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.crisis import (
    actions,
    air_defences,
    arrivals,
    calendar,
    command,
    display,
    ground_combat,
    losses,
    odds,
    retreats,
    supply,
    terms,
    unit_moves,
    updates,
    victory,
    zones,
)
from hexreplay_engine.titles.crisis.state import CrisisState


class CrisisGame(CrisisState):
    """The state of a game of Crisis: Sinai 1973, kept up to date event by event."""

    begin_phase, end_phase, remember = updates.begin_phase, updates.end_phase, updates.before_event
    read_result, barrier = ground_combat.read_result, unit_moves.barrier
    standing, supply_status, stack_fault = victory.standing, supply.supply_status, zones.stack_fault
    conditions, tracks, signs = display.conditions, display.tracks, display.signs

    def __init__(self, setup: GameSetup, vocabulary: Vocabulary) -> None:
        super().__init__(setup, vocabulary)
        self.defences = air_defences.tracks_of(setup)

    def roles(self, unit: Piece) -> list[Role]:
        kind, armed = unit.type, self.profile(unit).armed
        tests = {
            terms.TANK_ZONE if kind in terms.TANKS else EXERTS_ZONE: self.exerts_zone(unit),
            HOLDS_GROUND: self.holds_ground(unit),
            terms.ARMED: armed,
            terms.HOLDING: armed and kind != "commando",
            "commander": kind == "commander",
            terms.UNSUPPLIED: terms.UNSUPPLIED in unit.markers,
        }
        found: list[Role] = [role for role, holds in tests.items() if holds]
        found += filter(None, [supply.source_of(self, unit)])
        return found + command.roles(self, unit) if kind in terms.HQS else found

    def apply(self, event: ev.Event) -> None:
        if self.step != self.mark.step:
            self._routine.clear()
        self.mark = StepSource(self.step, event.source)
        if type(event) is ev.PhaseBegan:
            self._keep_calendar(event)
        named = ev.pieces_in(event)
        first = self.board.pieces.get(named[0]) if named else None
        MechanicsState.apply(self, event)
        if self._routine and event.derived and (done := ev.unsourced(event)) in self._routine:
            self._routine.remove(done)
        updates.after_event(self, event, first.hex if first else "")

    def _keep_calendar(self, heading: ev.PhaseBegan) -> None:
        dates = self.calendar
        dates.first = dates.first or calendar.whose_turn(heading.side, heading.phase)
        if not self.board.turn and self.setup.custom:
            dates.first_turn = heading.turn

    def compute_odds(self, combat: Combat) -> CombatOdds:
        return odds.compute_odds(self, combat, self.fights[combat.number])

    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        if type(step[-1]) in (ev.Rolled, ev.SupportGiven):
            yield from super().follows(step)
        if self.action:
            yield from actions.unstated_outcome(self)
        # Each is struck off as it is applied, perhaps by a call that this one leads to.
        for event in list(self._routine):
            if event in self._routine:
                yield event

    def forced(self, side: str | None) -> Iterator[ev.Event]:
        if self.phase.pending_losses or self.phase_combats:
            yield from losses.forced(self, side)
            yield from retreats.forced(self, side)
            yield from losses.forced(self, side)

    def pending(self) -> list[str]:
        return [text for _, text in losses.overdue(self)] + super().pending()

    def retreat_owed(self, combat: Combat, unit: PieceId) -> int:
        return retreats.owed(self, combat, self.unit(unit))

    def is_due(self, unit: Piece) -> bool:
        return (arrivals.due(self, unit) or 0) <= self.board.turn
