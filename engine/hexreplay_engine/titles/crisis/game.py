"""Follows a game of Crisis: Sinai 1973: joins its state to the rules that update and read it."""

from collections.abc import Iterator, Sequence

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import weakest
from hexreplay_engine.referee.findings import StepSource
from hexreplay_engine.referee.score import Standing
from hexreplay_engine.referee.state import MapSign, SupplyStatus
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.crisis import (
    actions,
    air_defences,
    arrivals,
    calendar,
    display,
    ground_combat,
    losses,
    retreats,
    supply,
    terms,
    updates,
    victory,
    zones,
)
from hexreplay_engine.titles.crisis.state import CrisisState


class CrisisGame(CrisisState):
    """The state of a game of Crisis: Sinai 1973, kept up to date event by event."""

    def __init__(self, setup: GameSetup, vocabulary: Vocabulary) -> None:
        super().__init__(setup, vocabulary)
        self.defences = air_defences.tracks_of(setup)

    def begin_phase(self) -> None:
        updates.begin_phase(self)

    def end_phase(self) -> None:
        updates.end_phase(self)

    def remember(self, event: ev.Event) -> None:
        updates.before_event(self, event, self.is_routine(event))

    def apply(self, event: ev.Event) -> None:
        if self.step != self.mark.step:
            self._routine.clear()
        self.mark = StepSource(self.step, event.source)
        if isinstance(event, ev.PhaseBegan):
            self._keep_calendar(event)
        named = ev.pieces_in(event)
        first = self.board.pieces.get(named[0]) if named else None
        super().apply(event)
        if event.derived and (done := ev.unsourced(event)) in self._routine:
            self._routine.remove(done)
        if isinstance(event, ev.TerrainStated | ev.Placed):
            self._profiles.clear()
            self.presences.clear()
            self.invalidate()
        if any(self.unit(unit).counter.type in terms.AIRCRAFT for unit in named):
            self.aircraft.clear()
        self.invalidate(*{self.unit(unit).side for unit in named} or ("",))
        updates.after_event(self, event, first.hex if first else "")

    def _keep_calendar(self, heading: ev.PhaseBegan) -> None:
        dates = self.calendar
        dates.first = dates.first or calendar.whose_turn(heading.side, heading.phase)
        if not self.board.turn and self.setup.custom:
            dates.first_turn = heading.turn

    def follows(self, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
        combat = self.combat_of(step[-1])
        rolled = isinstance(step[-1], ev.Rolled | ev.SupportGiven)
        if (
            combat
            and rolled
            and not combat.result
            and (found := ground_combat.read_result(self, combat))
        ):
            yield ev.CombatResolved(
                found.value, combat=combat.number, derived=weakest(found.rests_on)
            )
        yield from actions.unstated_outcome(self)
        # Each is struck off as it is applied, perhaps by a call that this one leads to.
        yield from (event for event in list(self._routine) if event in self._routine)

    def forced(self, side: str | None) -> Iterator[ev.Event]:
        yield from losses.forced(self, side)
        yield from retreats.forced(self, side)
        yield from losses.forced(self, side)

    def pending(self) -> list[str]:
        owed = (*losses.overdue(self), *retreats.outstanding(self))
        return [text for _, text in owed]

    def expected(self, unit: Piece, label: Hex) -> tuple[bool, bool]:
        force = arrivals.force_of(self, unit)
        fits = not force or not force.areas or self.within(label, force.areas)
        return (arrivals.due(self, unit) or 0) <= self.board.turn, fits

    def standing(self) -> Standing:
        return victory.standing(self)

    def conditions(self) -> dict[PieceId, str]:
        return display.conditions(self)

    def tracks(self) -> dict[tuple[str, str], int | str]:
        return display.tracks(self)

    def signs(self) -> tuple[MapSign, ...]:
        return display.signs(self)

    def zone(self, side: str) -> frozenset[Hex]:
        return zones.presence(self, side).zone

    def supply_status(self, side: str) -> SupplyStatus:
        return supply.supply_status(self, side)
