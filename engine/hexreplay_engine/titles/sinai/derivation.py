"""What a log may leave out, because it follows from what the log says."""

from collections.abc import Iterator, Sequence

from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import EXITED
from hexreplay_engine.model.provenance import Provenance, weakest
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.sinai import aftermath, odds
from hexreplay_engine.titles.sinai.special import (
    AIR_STRIKE,
    ARAB,
    DESTROYED,
    ENTRUCKED,
    ISRAELI,
    JORDAN,
    UNMOBILIZED,
)
from hexreplay_engine.titles.sinai.state import SinaiState

_SURE = Provenance.PRINTED


def follows(state: SinaiState, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
    """Yield the events that follow at once from a step."""
    first, combat = step[0], state.combat_of(step[-1])
    match first:
        case ev.Moved():
            if state.unit(first.pieces[0]).side == ISRAELI:
                yield from _after_an_israeli_move(state, first)
        case ev.Acted(action="entruck" | "detruck"):
            on = first.action == "entruck"
            yield from (ev.Marked(unit, ENTRUCKED, on, derived=_SURE) for unit in first.pieces)
        case ev.PhaseBegan():
            for where, marker in sorted(state.board.ground_markers):
                if marker == AIR_STRIKE and not state.air.strikes[where]:
                    yield ev.GroundMarked(where, marker, False, derived=_SURE)
        case ev.CombatDeclared() | ev.SupportGiven() | ev.Rolled() | ev.CombatResolved() if combat:
            yield from _in_combat(state, combat, step)
    if not first.derived and state.occupied(ISRAELI, UNMOBILIZED):
        for unit in state.on_map(ISRAELI, UNMOBILIZED):
            if unit.id not in state.asleep:
                yield ev.Marked(unit.id, UNMOBILIZED, False, derived=_SURE)


def _after_an_israeli_move(state: SinaiState, event: ev.Moved) -> Iterator[ev.Event]:
    geography, sure = state.geography, state.ground.basis.provenance
    for label in event.hexes:
        rebuilt = geography.strongholds.get(label) == ("Bar Lev hex", ISRAELI)
        if rebuilt and not state.stronghold(label):
            yield ev.GroundMarked(label, DESTROYED, False, derived=sure)
    for unit in state.on_map(ARAB) if state.jordan.front is not None else ():
        if state.home(unit) == JORDAN and geography.country.get(unit.hex) != JORDAN:
            yield ev.Moved((unit.id,), (EXITED,), "exit", derived=sure)


def _in_combat(state: SinaiState, combat: Combat, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
    for unit in odds.victims(state, combat):
        if ENTRUCKED in unit.markers:
            yield ev.Marked(unit.id, ENTRUCKED, False, derived=_SURE)
    if isinstance(step[-1], ev.CombatResolved):
        for label in aftermath.destroyed_strongholds(state, combat):
            yield ev.GroundMarked(label, DESTROYED, derived=weakest(combat.result_basis))
    else:
        yield from MechanicsState.follows(state, step)
