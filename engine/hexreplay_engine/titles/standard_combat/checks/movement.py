"""Paths, movement points, exploitation and stacking."""

from hexreplay_engine.mechanics.movement import out_of_phase, path_faults
from hexreplay_engine.mechanics.stacking import overstacked
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis, Provenance
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.standard_combat import unit_moves
from hexreplay_engine.titles.standard_combat.state import StandardCombatState
from hexreplay_engine.titles.standard_combat.state_data import ScsMoveProgress
from hexreplay_engine.titles.standard_combat.terms import SERIES
from hexreplay_engine.titles.standard_combat.unit_moves import moves_of
from hexreplay_engine.titles.standard_combat.units import ScsUnitProfile, missing_value

rules = Rules()
_NO_MINIMUM = Basis("there being no minimum move of one hex", Provenance.INFERRED)
PINNED = Basis("the series' rule for units that begin in an enemy zone", Provenance.INFERRED)
_NO_ALLOWANCE = missing_value("factors", 'place Israeli 4-3-12 "More/A" waiting', "SCS.movement")


@rules.check("SCS.movement chart.terrain", on=ev.Moved)
def follows_a_legal_path(state: StandardCombatState, event: ev.Moved) -> Reports:
    if event.how in ("exit", "displace"):
        names = listed(map(state.name, event.pieces))
        yield Fault(f"{names} cannot {event.how}: no rule provides for that.", rests_on=(SERIES,))
    for move in moves_of(state, event):
        if move.barred or move.entered & state.occupied(state.enemy(move.unit.side)):
            yield from path_faults(state, move.unit, event.how, move.hexes, move.no_way)


def allowance_faults(
    state: StandardCombatState, unit: Piece, mover: ScsUnitProfile, done: ScsMoveProgress
) -> Reports:
    """Report a unit that has spent more than its movement allowance."""
    if (most := unit_moves.allowance(state, unit, mover)) is None:
        yield _NO_ALLOWANCE
    elif done.spent > most:
        printed, slowed = mover.allowance or 0, most != mover.allowance
        bases = list(state.supply_basis(unit)) if slowed and done.spent <= printed else []
        if done.hexes * state.costs.road <= printed:  # Else no map could make it legal.
            bases += [state.ground.basis, *mover.moves_basis * done.by_class]
        by_tolls = done.spent - done.tolls <= most
        bases += [state.figure(unit_moves.ZONE_COST)[1]] * by_tolls
        bases += [_NO_MINIMUM] * (done.hexes == 1 and not done.overran and printed > 0)
        yield unit_fault(
            unit,
            f"spent {counted(done.spent, 'movement point')}"
            + (f", {done.tolls:g} of them on zones and overruns" if done.tolls else "")
            + f", and has {most:g}{' while it is out of supply' if slowed else ''}.",
            tuple(bases),
            ("SCS.overrun" if done.overran else "SCS.zones") if by_tolls else "SCS.movement",
        )


@rules.check("SCS.movement SCS.zones", on=ev.Moved)
def keeps_to_its_allowance(state: StandardCombatState, event: ev.Moved) -> Reports:
    for move in moves_of(state, event):
        if len(move.hexes) > 1:
            yield from allowance_faults(state, move.unit, move.mover, move.after)


def exploiters(
    state: StandardCombatState, event: ev.Moved | ev.CombatDeclared
) -> list[tuple[Piece, ScsUnitProfile]]:
    """The units that first act in an Exploitation Phase with this event."""
    if not state.exploiting:
        return []
    if isinstance(event, ev.Moved):
        acting = [(move.unit, move.mover) for move in moves_of(state, event)]
    else:
        acting = [(unit, state.mover(unit)) for unit in map(state.unit, event.attackers)]
    fresh = (each for each in acting if each[0].id not in state.phase.progress)
    return [each for each in fresh if state.moving(each[0].side)]


@rules.over(exploiters, "SCS.exploitation", (ev.Moved, ev.CombatDeclared))
def only_the_capable_exploit(
    state: StandardCombatState, unit: Piece, mover: ScsUnitProfile
) -> Reports:
    if mover.exploits is None:
        yield missing_value("exploit boxes", 'place Israeli "More/A" waiting; exploits yes')
    elif not mover.exploits:
        yield unit_fault(
            unit, "acted in an Exploitation Phase, but is not exploit-capable.", (SERIES,)
        )
    if unit.id in state.phase.engaged:
        message = (
            f"{unit.name} began the Exploitation Phase in an enemy zone, so it cannot exploit."
        )
        yield Fault(message, f"{unit.id} pinned", (PINNED,))


def moves_in_its_own_phase(state: StandardCombatState, event: ev.Moved) -> Reports:
    unit = state.unit(event.pieces[0])
    if not state.moving(unit.side) and any(move.entered for move in moves_of(state, event)):
        yield out_of_phase(state, unit, event)


def stays_out_of_closed_ground(state: StandardCombatState, event: ev.Moved) -> Reports:
    if label := next(filter(state.costs.closed.__contains__, event.path), None):
        where = next(name for name in state.closed_regions if label in state.region(name))
        message = f"{listed(map(state.name, event.pieces))} crossed into {where} at {label}."
        yield Fault(message, rests_on=state.by_the_map)


def ends_within_the_stacking_limit(state: StandardCombatState, _moment: PhaseEnded) -> Reports:
    side = state.board.side
    if state.moving(side):
        yield from overstacked(state, state.phase_began * state.exploiting, side)
