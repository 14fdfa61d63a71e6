"""What a log may leave out, because it follows from what the log says."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from hexreplay_engine import events as ev
from hexreplay_engine.pieces import EXITED
from hexreplay_engine.provenance import Provenance, weakest
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.sinai import aftermath, reckoning
from hexreplay_engine.rules.sinai.special import (
    AIR_STRIKE,
    ARAB,
    DESTROYED,
    ENTRUCKED,
    ISRAELI,
    JORDAN,
    UNMOBILIZED,
)

if TYPE_CHECKING:
    from hexreplay_engine.rules.sinai.play import Sinai

_SURE = Provenance.PRINTED


def follows(play: Sinai, step: Sequence[ev.Event]) -> Iterator[ev.Event]:
    first, combat = step[0], play.combat_of(step[-1])
    match first:
        case ev.Acted(action="entruck" | "detruck"):
            on = first.action == "entruck"
            yield from (ev.Marked(unit, ENTRUCKED, on, derived=_SURE) for unit in first.pieces)
        case ev.PhaseBegan():
            for where, marker in sorted(play.board.ground_markers):
                if marker == AIR_STRIKE and not play.air.strikes[where]:
                    yield ev.GroundMarked(where, marker, False, derived=_SURE)
        case ev.Moved():
            yield from _after_a_move(play, first)
        case ev.CombatDeclared() | ev.SupportGiven() | ev.Rolled() | ev.CombatResolved() if combat:
            yield from _in_combat(play, combat, isinstance(step[-1], ev.CombatResolved))
    if not first.derived:
        for unit in play.on_map(ISRAELI):
            if UNMOBILIZED in unit.markers and unit.id not in play.asleep:
                yield ev.Marked(unit.id, UNMOBILIZED, False, derived=_SURE)


def _after_a_move(play: Sinai, event: ev.Moved) -> Iterator[ev.Event]:
    if play.unit(event.pieces[0]).side != ISRAELI:
        return
    geography, sure = play.geography, play.ground.basis.provenance
    for label in (place for place in event.path if isinstance(place, str)):
        rebuilt = geography.strongholds.get(label) == ("Bar Lev hex", ISRAELI)
        if rebuilt and not play.stronghold(label):
            yield ev.GroundMarked(label, DESTROYED, False, derived=sure)
    for unit in play.on_map(ARAB) if play.jordan.front is not None else ():
        if play.home(unit) == JORDAN and geography.country.get(unit.hex) != JORDAN:
            yield ev.Moved((unit.id,), (EXITED,), "exit", derived=sure)


def _in_combat(play: Sinai, combat: Combat, resolved: bool) -> Iterator[ev.Event]:
    for unit in reckoning.victims(play, combat):
        if ENTRUCKED in unit.markers:
            yield ev.Marked(unit.id, ENTRUCKED, False, derived=_SURE)
    if resolved:
        for label in aftermath.falling(play, combat):
            yield ev.GroundMarked(label, DESTROYED, derived=weakest(combat.result_basis))
    elif not combat.result and (read := reckoning.read_result(play, combat)):
        yield ev.CombatResolved(read[0], combat=combat.number, derived=weakest(read[1]))


def forced(play: Sinai, side: str | None) -> Iterator[ev.Event]:
    for unit, provenance in list(play.struck.items()):
        if side in (None, play.unit(unit).side):
            yield ev.Eliminated(unit, derived=provenance)
    for combat in play.phase_combats:
        yield from aftermath.forced(play, combat, side)
