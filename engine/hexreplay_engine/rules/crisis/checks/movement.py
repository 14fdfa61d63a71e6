"""Who may move when, how far, and through what (3.3, 6.0, 8.0)."""

from collections.abc import Iterator

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.rules.crisis import (
    arrivals,
    calendar,
    command,
    fights,
    supply,
    tables,
    terms,
    trips,
    zones,
)
from hexreplay_engine.rules.crisis.checks.triggers import about, on_the_march
from hexreplay_engine.rules.crisis.memory import Errand
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI, SIDES
from hexreplay_engine.rules.crisis.trips import Trip
from hexreplay_engine.rules.findings import Fault, Gap, Mark
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules, SetUpEnded

rules = Rules()
_SHY = (*terms.EQUIPMENT, "Gilowa")


def _exploits(play: Crisis, event: ev.Moved, unit: Piece) -> bool:
    """Whether a unit broke through itself, and is not just with a headquarters that did."""
    movers = list(map(play.unit, event.pieces))
    marked = unit.id in play.turn.breakthru and unit.counter.type not in terms.HQS
    fight = fights.breakthru_for(play, movers)
    return marked or bool(
        fight and (unit.id in fight.attack.units or not play.profile(unit).attacks)
    )


@rules.check("3.3.1 3.3.5 3.3.6 3.6.2 9.3.3", on=ev.Moved)
@on_the_march
def moves_in_its_phase(play: Crisis, event: ev.Moved, trip: Trip) -> Reports:
    board, unit = play.board, trip.unit
    if event.how == terms.RESERVE:
        return
    own = unit.side == board.side
    if board.phase == terms.INITIATIVE:
        if unit.side != EGYPTIAN or not (unit.hex or trips.is_rebuilt(unit)):
            yield Fault(
                "Only Egyptians who are on the map move before the Israelis go first.",
                unit.id,
                rule="3.6.2",
            )
    elif (
        not own
        or board.phase not in (*terms.MOVING, terms.WITHHELD)
        or (not unit.hex and board.phase != terms.MOVEMENT)
    ):
        yield Fault(f"{trip.name} moved in {play.phase_name}.", unit.id)
    elif board.phase != terms.MOVEMENT and not (
        board.phase == terms.EXPLOITATION and _exploits(play, event, unit)
    ):
        start = play.phase.starts.get(unit.id, unit.hex)
        marked = (
            hq for hq in command.headquarters(play, unit.side) if hq.id in play.turn.breakthru
        )
        if not any(hq.hex == start for hq in marked):
            message = f"{trip.name} has no Breakthru marker, nor has a headquarters in its hex."
            yield Fault(
                message, unit.id, rule="3.3.5" if board.phase == terms.WITHHELD else "3.3.6"
            )


@rules.check("8.0 8.1 8.2 8.3", on=ev.Moved)
@on_the_march
def reserves_keep_their_limits(play: Crisis, event: ev.Moved, trip: Trip) -> Reports:
    unit, phase, profile = trip.unit, play.board.phase, play.profile(trip.unit)
    following = phase == terms.EXPLOITATION and not _exploits(play, event, unit)
    if not (event.how == terms.RESERVE or phase == terms.WITHHELD or following):
        return
    rule = "8.1" if event.how == terms.RESERVE else "8.3" if following else "8.2"
    start, side, ground = play.phase.starts.get(unit.id, unit.hex), unit.side, (play.ground.basis,)
    senders = [hq for hq in command.headquarters(play, side, *terms.HIGHER_HQS) if hq.hex == start]
    if side == EGYPTIAN and profile.dedicated:
        senders = [hq for hq in senders if play.profile(hq).name == profile.hq]
    if profile.kind in terms.HQS or not senders:
        yield Fault(f"{trip.name} is not with a higher headquarters that may dispatch it.", unit.id)
    elif all((why := supply.unfit(play, hq, in_command=False))[0] for hq in senders):
        yield Fault(
            f"{senders[-1].counter.name} is {why[0]}, and cannot dispatch reserves.",
            unit.id,
            why[1],
        )
    barred = terms.HQS if following else terms.HIGHER_HQS
    for label in trip.hexes[1:] if following else trip.hexes[-1:]:
        if label != start and any(u.counter.type in barred for u in play.friends_at(label, side)):
            yield Fault(
                f"As a reserve, {trip.name} cannot join the headquarters at {label}.",
                unit.id,
                rule=rule,
            )
    now = fights.current(play) if rule == "8.1" else None
    for label in trip.hexes[1:]:
        foes = zones.exerting(play, label, side)
        if foes and not (now and any(foe.id in now[0].attackers for foe in foes)):
            yield Fault(
                f"As a reserve, {trip.name} cannot enter the enemy zone at {label}.",
                unit.id,
                ground,
                rule,
            )


@rules.check("6.0 6.3 6.4.3 15.1.2 17.1.3 17.3 2.2.2 5.2", on=ev.Moved)
@on_the_march
def follows_a_legal_path(play: Crisis, event: ev.Moved, trip: Trip) -> Reports:
    unit, ground = trip.unit, (play.ground.basis,)
    enemy, moves = zones.presence(play, play.enemy(unit.side)), trips.gait(play, unit)
    for here, there in trip.no_way:
        yield Fault(f"{trip.name} has no way from {here} to {there}.", unit.id, ground)
    for here, there in trip.legs:
        if there not in play.ground.grid.neighbours[here]:
            yield Fault(f"{trip.name} jumps from {here} to {there}, which do not touch.", unit.id)
        elif not play.going.price(here, there, moves):
            kind = trips.vehicle(play, unit).counter.type
            rule = "6.3" if kind == "bus" else "15.1.2" if kind in terms.EQUIPMENT else ""
            why = "It keeps to the roads." if rule else "The ground is prohibited."
            yield Fault(
                f"{trip.name} cannot go from {here} to {there}. {why}", unit.id, ground, rule
            )
    for label in trip.hexes[bool(unit.hex) :]:
        unarmed = not any(play.profile(play.unit(each)).armed for each in event.pieces)
        if label in enemy.solid or (
            unarmed and label not in enemy.armed and play.friends_at(label, play.enemy(unit.side))
        ):
            yield Fault(f"{trip.name} enters {label}, which the enemy holds.", unit.id)


@rules.check("6.2.1 6.2 17.1.1", on=ev.Moved)
@on_the_march
def respects_zones(play: Crisis, event: ev.Moved, trip: Trip) -> Reports:
    unit, ground, profile = trip.unit, (play.ground.basis,), play.profile(trip.unit)
    zone = zones.presence(play, play.enemy(unit.side)).zone
    entered = trip.hexes[bool(unit.hex) :]
    gripped = [label for label in entered if label in zone]
    if not profile.slippery:
        if trip.before.halted or zone.intersection(entered[:-1]):
            where = unit.hex if trip.before.halted else gripped[0]
            yield Fault(f"{trip.name} had to stop in the enemy zone at {where}.", unit.id, ground)
        elif unit.hex in zone and entered and entered[0] in zone:
            yield Fault(
                f"{trip.name} goes straight from one enemy zone into another, at {entered[0]}.",
                unit.id,
                ground,
            )
    if not gripped:
        return
    company = (*map(play.unit, event.pieces), *play.friends_at(gripped[0], unit.side))
    if play.board.phase == terms.INITIATIVE:
        yield Fault(
            f"In this move, {trip.name} cannot enter the zone at {gripped[0]}.",
            unit.id,
            ground,
            "3.6.2",
        )
    elif profile.kind in _SHY:
        yield Fault(
            f"{trip.name} may never enter an enemy zone, as at {gripped[0]}.", unit.id, ground
        )
    elif unit.counter.factors.startswith("(") and not any(play.profile(u).attacks for u in company):
        yield Fault(
            f"{trip.name} cannot enter the enemy zone at {gripped[0]} unescorted.", unit.id, ground
        )


@rules.check(
    "6.0 4.0 4.2 4.2.1 4.3 4.3.1 4.3.2 5.1 6.4.2 7.0 7.1 7.1.1 7.1.2 7.1.3 15.3 17.1.2",
    on=ev.Moved,
    needs=tables.needs(Terrain="6.0", Bridges="15.3"),
)
@on_the_march
def keeps_within_its_allowance(play: Crisis, _event: ev.Moved, trip: Trip) -> Reports:
    before, after, unit = trip.before, trip.after, trip.unit
    yield from before.gaps
    if not after.exact:
        yield Gap(
            "some costs of movement",
            "Enter the Terrain Effects Chart and the bridges' markers in a pack.",
        )
    if before.done or unit.counter.type == "garrison":
        rule = before.done or "16.2"
        yield Fault(
            f"{trip.name} {'may not move again in this phase' if before.done else 'never moves'}.",
            unit.id,
            rule=rule,
        )
    elif trip.limit is not None and after.spent > trip.limit:
        printed = play.profile(trips.vehicle(play, unit)).allowance
        least = "" if after.exact else "at least "
        why = f", which is down from {printed}" if printed and trip.limit < printed else ""
        yield Fault(
            f"{trip.name} spends "
            f"{least}{counted(after.spent, 'movement point')} of {trip.limit}{why}.",
            unit.id,
            (play.ground.basis, *before.rests_on),
        )


def _newly_filled(play: Crisis) -> Iterator[tuple[Hex, list[Piece], Mark]]:
    """The hexes that units have come to in this phase, each with the last arrival."""
    starts = play.phase.starts
    for label, stack in play.board.stacks.items():
        if isinstance(label, str) and any(starts.get(unit) != label for unit in stack):
            yield label, play.board.at(label), max((play.arrived[u] for u in stack), key=_order)


def _order(mark: Mark) -> tuple[int, int]:
    return mark.step, mark.source.line or 0


@rules.check("6.1", on=(PhaseEnded, SetUpEnded))
def ends_within_the_stacking_limit(play: Crisis, _moment: object) -> Reports:
    for label, stack, mark in _newly_filled(play):
        for side in SIDES:
            if why := zones.excess(play, (unit for unit in stack if unit.side == side)):
                yield Fault(f"{label} holds {why}.", label, at=mark)


@rules.check("17.1.3 6.4.3", on=PhaseEnded)
def stops_where_it_may(play: Crisis, _moment: object) -> Reports:
    for label, stack, mark in _newly_filled(play):
        if len({unit.side for unit in stack if play.profile(unit).armed}) > 1:
            yield Fault(
                f"Units may pass through enemy commandos, but not stop at {label}.", label, at=mark
            )
        if label in play.going.water:
            yield Fault(
                f"No unit may stop on the water at {label}.",
                label,
                (play.ground.basis,),
                "6.4.3",
                mark,
            )


@rules.check("5.1", on=PhaseEnded)
def commanders_stay_near(play: Crisis, _moment: object) -> Reports:
    for unit in play.on_map(play.board.side) if play.board.phase in terms.MOVING else ():
        own = command.own_headquarters(play, unit) if unit.counter.type == "commander" else []
        astray = own and not any(command.reaches(play, hq, unit.hex) for hq in own)
        if astray and unit.id in play.phase.progress and play.profile(unit).hq:
            before = play.phase.starts.get(unit.id, unit.hex)
            if play.ground.grid.distance(unit.hex, own[0].hex) >= play.ground.grid.distance(
                before, own[0].hex
            ):
                message = (
                    f"{unit.counter.name} has moved beyond the reach of {own[0].counter.name}."
                )
                yield Fault(message, unit.id, command.basis(play, own[0]), at=play.arrived[unit.id])


@rules.check("5.4", on=ev.Acted)
@about("relieve")
def magen_takes_over_at_the_headquarters(play: Crisis, _errand: Errand) -> Reports:
    magen, hq = arrivals.magen_and_his_division(play)
    if not (magen and hq) or {magen.id, hq.id} & play.phase.progress.keys():
        yield Fault("Magen must begin the phase in the hex of a division headquarters.")


@rules.check("6.4.4", on=ev.Moved)
def lands_from_the_sea(play: Crisis, event: ev.Moved) -> Reports:
    if event.how != terms.SAIL:
        return
    landmark, ground, beach = play.setting.map.landmark, (play.ground.basis,), event.path[-1]
    ports = {
        "Mediterranean coast": {*landmark("Port Said"), *play.region("Port Fuad")},
        "Gulf coast": {*landmark("Suez"), *landmark("Port Tewfik"), *play.region("Adabiya")},
    }
    if play.war.naval_landings + len(event.pieces) > 2:
        yield Fault("The Egyptians have two naval landings in a game.", "number")
    if play.half is None:
        yield calendar.UNDATED
    elif not play.night or play.half >= calendar.half_of(10):
        yield Fault(
            "Naval landings are made on the nights before October 10.",
            "date",
            play.calendar.rests_on,
        )
    for unit in map(play.unit, event.pieces):
        fresh = (play.board.side, play.board.phase) == (
            EGYPTIAN,
            terms.MOVEMENT,
        ) and unit.id not in play.phase.progress
        if (unit.side, unit.counter.type) != (EGYPTIAN, "commando") or not fresh:
            yield Fault(
                "A landing is an Egyptian commando's whole move in its Movement Phase.", unit.id
            )
        elif play.friends_at(str(beach), ISRAELI):
            yield Fault(f"The Israelis hold {beach}.", unit.id)
        elif not any(unit.hex in port and beach in play.region(sea) for sea, port in ports.items()):
            yield Fault(f"{unit.hex} is not a port on the same sea as {beach}.", unit.id, ground)
