"""Paths, movement points, exploitation and stacking."""

from collections.abc import Iterable

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.provenance import Basis, Provenance
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.rules.standard_combat import trips
from hexreplay_engine.rules.standard_combat.memory import Progress
from hexreplay_engine.rules.standard_combat.play import StandardCombat
from hexreplay_engine.rules.standard_combat.terms import SERIES
from hexreplay_engine.rules.standard_combat.units import Profile, lacking

rules = Rules()
_NO_MINIMUM = Basis("there being no minimum move of one hex", Provenance.INFERRED)
_PINNED = Basis("the series' rule for units that begin in an enemy zone", Provenance.INFERRED)
_NO_ALLOWANCE = lacking("factors", 'place Israeli 4-3-12 "More/A" waiting', "SCS.movement")


def marching(play: StandardCombat, event: ev.Moved) -> list[trips.Trip]:
    return play.trips(event) if event.how in play.marches else []


def path_faults(
    play: StandardCombat, unit: Piece, mover: Profile, legs: Iterable[tuple[Hex, Hex]]
) -> Reports:
    """For a move, a retreat or an advance."""
    name, going = unit.counter.name, play.going
    for here, there in legs:
        if there not in play.ground.grid.neighbours[here]:
            message = f"{name} went from {here} to {there}, which do not touch."
            yield Fault(message, unit.id, rule="SCS.movement")
        elif play.friends_at(there, play.enemy(unit.side)):
            message = f"{name} entered {there}, which the enemy holds."
            yield Fault(message, unit.id, rule="SCS.movement")
        elif there not in going.steps(here, mover.mech, unit.side):
            on_foot = there in going.steps(here, False, unit.side)
            yield Fault(
                f"{name} went from {here} to {there}, but the "
                f"{going.obstacle(here, there, mover.mech, unit.side)} is closed to "
                f"{'mech' if on_foot else 'all'} units except along a road.",
                unit.id,
                (play.ground.basis, *(mover.moves_basis if on_foot else ())),
                "chart.terrain",
            )
        else:
            continue
        return


@rules.check("SCS.movement chart.terrain", on=ev.Moved)
def follows_a_legal_path(play: StandardCombat, event: ev.Moved) -> Reports:
    if event.how in ("exit", "displace"):
        names = listed(map(play.name, event.pieces))
        yield Fault(f"{names} cannot {event.how}: no rule provides for that.", rests_on=(SERIES,))
    for trip in marching(play, event):
        yield from path_faults(play, trip.unit, trip.mover, trip.legs)
        for here, there in trip.no_way:
            message = f"{trip.unit.counter.name} has no open way from {here} to {there}."
            yield Fault(message, trip.unit.id, (play.ground.basis, *trip.mover.moves_basis))


def overspent(play: StandardCombat, unit: Piece, mover: Profile, done: Progress) -> Reports:
    if (most := trips.allowance(play, unit, mover)) is None:
        yield _NO_ALLOWANCE
    elif done.spent > most:
        printed, slowed = mover.allowance or 0, most != mover.allowance
        bases = list(play.supply_basis(unit)) if slowed and done.spent <= printed else []
        if done.hexes * play.going.road <= printed:  # Else no map could make it legal.
            bases += [play.ground.basis, *mover.moves_basis * done.by_class]
        by_tolls = done.spent - done.tolls <= most
        bases += [play.figure(trips.ZONE_COST)[1]] * by_tolls
        bases += [_NO_MINIMUM] * (done.hexes == 1 and not done.overran and printed > 0)
        yield Fault(
            f"{unit.counter.name} spent {counted(done.spent, 'movement point')}"
            + (f", {done.tolls:g} of them on zones and overruns" if done.tolls else "")
            + f", and has {most:g}{' while it is out of supply' if slowed else ''}.",
            unit.id,
            tuple(bases),
            ("SCS.overrun" if done.overran else "SCS.zones") if by_tolls else "SCS.movement",
        )


@rules.check("SCS.movement SCS.zones", on=ev.Moved)
def keeps_to_its_allowance(play: StandardCombat, event: ev.Moved) -> Reports:
    for trip in marching(play, event):
        if len(trip.hexes) > 1:
            yield from overspent(play, trip.unit, trip.mover, trip.after)


def may_exploit(play: StandardCombat, unit: Piece, mover: Profile) -> Reports:
    name = unit.counter.name
    if mover.exploits is None:
        yield lacking("exploit boxes", 'place Israeli "More/A" waiting; exploits yes')
    elif not mover.exploits:
        message = f"{name} acted in an Exploitation Phase, but it is not exploit-capable."
        yield Fault(message, unit.id, (SERIES,))
    if unit.id in play.phase.engaged:
        message = f"{name} began the Exploitation Phase in an enemy zone, so it cannot exploit."
        yield Fault(message, f"{unit.id} pinned", (_PINNED,))


@rules.check("SCS.exploitation", on=(ev.Moved, ev.CombatDeclared))
def only_the_capable_exploit(play: StandardCombat, event: ev.Moved | ev.CombatDeclared) -> Reports:
    for unit, mover in exploiters(play, event):
        yield from may_exploit(play, unit, mover)


def exploiters(
    play: StandardCombat, event: ev.Moved | ev.CombatDeclared
) -> list[tuple[Piece, Profile]]:
    """The units that first act in an Exploitation Phase with this event."""
    if isinstance(event, ev.Moved):
        acting = [(trip.unit, trip.mover) for trip in marching(play, event)]
    else:
        acting = [(unit, play.mover(unit)) for unit in map(play.unit, event.attackers)]
    fresh = (each for each in acting if each[0].id not in play.phase.progress)
    return [each for each in fresh if play.exploiting and play.moving(each[0].side)]


def pinned(play: StandardCombat, unit: Piece) -> Reports:
    if unit.id in play.phase.engaged and not play.exploiting:
        message = f"{unit.counter.name} began the phase in an enemy zone, so it cannot overrun."
        yield Fault(message, f"{unit.id} pinned", (_PINNED,))


def moves_in_its_own_phase(play: StandardCombat, event: ev.Moved) -> Reports:
    unit = play.unit(event.pieces[0])
    if any(len(trip.hexes) > 1 for trip in marching(play, event)) and not play.moving(unit.side):
        yield Fault(f"{unit.side} {unit.counter.name} moved in {play.phase_name}.")


def stays_out_of_closed_ground(play: StandardCombat, event: ev.Moved) -> Reports:
    for label in event.path:
        if isinstance(label, str) and label in play.going.closed:
            where = next(name for name in play.closed_regions if label in play.region(name))
            message = f"{listed(map(play.name, event.pieces))} crossed into {where} at {label}."
            yield Fault(message, rests_on=(play.ground.basis,))
            return


def overstacked(play: StandardCombat, side: str, since: int = 0) -> Iterable[Fault]:
    """A stack is reported once, unless a unit has joined it since."""
    for label in dict.fromkeys(unit.hex for unit in play.on_map(side)):
        units = play.friends_at(label, side)
        if len(units) > 1 and (found := play.stack_fault(units)):
            marks = (play.arrived[unit.id] for unit in units)
            latest = max(marks, key=lambda mark: (mark.step, mark.source.line or 0))
            names = listed(unit.counter.name for unit in units)
            if latest.step >= since:
                yield Fault(f"{names} share {label}. {found[1]}", label, (), found[0], latest)


def ends_within_the_stacking_limit(play: StandardCombat, _moment: PhaseEnded) -> Reports:
    side = play.board.side
    if play.moving(side):
        yield from overstacked(play, side, play.phase.first_step if play.exploiting else 0)
