"""Takes note of moves, losses and phases, for the rules that later ask about them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex, hexside
from hexreplay_engine.pieces import OffMap, Piece
from hexreplay_engine.provenance import Provenance
from hexreplay_engine.rules.combat import AFTERMATH
from hexreplay_engine.rules.crisis import (
    ambushes,
    arrivals,
    bridges,
    debts,
    defences,
    errands,
    fights,
    hangars,
    replacements,
    retreats,
    sudden_death,
    terms,
    trips,
    victory,
    zones,
)
from hexreplay_engine.rules.crisis.memory import Debt, Phase, PlayerTurn, Wreck
from hexreplay_engine.rules.crisis.terms import EGYPTIAN, ISRAELI, SIDES
from hexreplay_engine.rules.crisis.trips import Crossing, Trip

if TYPE_CHECKING:
    from hexreplay_engine.rules.crisis.play import Crisis


def begin_phase(play: Crisis) -> None:
    board, war = play.board, play.war
    if not war.holders:
        victory.take_stock(play)
    everyone = board.on_map()
    play.phase = Phase(
        starts={unit.id: unit.hex for unit in everyone},
        engaged=frozenset(u.id for u in everyone if zones.threatened(play, u.hex, u.side)),
        israelis_across=bool(arrivals.israelis_west(play)),
    )
    play.errand = play.mission = None
    if board.phase == terms.POLITICAL:
        play.stated.clear()
    elif board.phase == terms.MAINTENANCE and not play.night:
        hangars.dawn(play)
        for side in SIDES:
            replacements.receive(play, side, replacements.PERISHABLE)
    elif board.phase == terms.INITIATIVE:
        play.calendar.initiative = play.calendar.initiative or board.turn
    elif board.phase == terms.MOVEMENT:
        _begin_player_turn(play, board.side)
    elif board.phase == terms.EXPLOITATION:
        war.hasty -= play.turn.breakthru


def _begin_player_turn(play: Crisis, side: str) -> None:
    war = play.war
    play.turn = PlayerTurn(airlanded=play.turn.airlanded)
    war.hasty = {unit for unit in war.hasty if play.unit(unit).side != side}
    for bridge in war.bridges.values():
        bridge.turned = 0 if bridge.side == side else bridge.turned
    replacements.receive(play, side, replacements.GROUND)
    war.stocks[side, replacements.TRANSPORT] = 1


def end_phase(play: Crisis) -> None:
    board, war, turn = play.board, play.war, play.turn
    if not board.turn:
        return
    victory.count_ground(play)
    if board.phase == terms.MAINTENANCE:
        replacements.lapse(play)
    elif board.phase in terms.FIGHTING:
        # Only an attack that follows the move is hasty.
        war.hasty -= {u for combat in play.phase_combats for u in combat.attackers}
    elif board.phase in (terms.WITHHELD, terms.END):
        turn.fired.clear()
        turn.committed.clear()
    elif board.phase == terms.ADVANCEMENT:
        turn.airlanded.clear()
    if board.phase == terms.END:
        victory.count_the_cut_off(play, board.side)
        sudden_death.end_player_turn(play, board.side)
        war.wrecks.clear()
        turn.breakthru.clear()
        turn.unclaimed.clear()
    if play.special.campaign:
        war.met = {side: sudden_death.met(play, side) for side in SIDES}
        war.sudden_winner = war.sudden_winner or sudden_death.winner(play)


def before(play: Crisis, event: ev.Event, routine: bool) -> None:
    """``routine`` is for what only carries out a deed that has been noted already."""
    combat = play.combat_of(event)
    match event:
        case ev.Moved() if not routine:
            _moved(play, event)
        case ev.Flipped() | ev.Eliminated() if not routine and play.board.turn:
            _changed(play, event)
        case ev.Placed() if not routine:
            _placed(play, event)
        case ev.TrackSet() if isinstance(event.value, int):
            _tracked(play, event, event.value)
        case ev.CombatDeclared() if combat:
            play.errand = play.mission = None
            fights.declare(play, combat)
        case ev.SupportGiven() if combat:
            fights.support(play, combat, event)
            fights.refresh(play, combat)
        case ev.Rolled() if combat:
            play.errand = play.mission = None
            fights.refresh(play, combat)
        case ev.CombatResolved() if combat:
            play.mission = None
            fights.decide(play, combat)
        case ev.Acted() | ev.Rolled():
            errands.remember(play, event)


def after(play: Crisis, event: ev.Event, origin: Hex) -> None:
    """``origin`` is where the event's first unit stood."""
    war = play.war
    if isinstance(event, ev.Moved | ev.Eliminated | ev.Placed):
        changed = list(map(play.unit, ev.pieces_in(event)))
        war.in_play.update(unit.id for unit in changed if unit.hex)
        for rider, carrier in list(war.riders.items()):
            if not play.unit(rider).hex or play.unit(rider).hex != play.unit(carrier).hex:
                del war.riders[rider]
        if origin in war.bridgeheads and not play.friends_at(origin, war.bridgeheads[origin][0]):
            del war.bridgeheads[origin]
        for side in SIDES if war.bridges else ():
            bridges.capture(play, side, zones.presence(play, side).armed)
    if isinstance(event, ev.Moved) and event.how == terms.RESERVE:
        fights.join_reserves(play, event, origin)
    if isinstance(event, ev.Eliminated) and play.board.turn and (left := play.board.at(origin)):
        fallen = play.unit(event.piece).side
        friends = [unit for unit in left if unit.side == fallen]
        if all(unit.counter.type == "commander" for unit in friends):
            debts.doom(play, "5.2", "the loss of every unit with him", friends)
    if not isinstance(event, ev.CombatDeclared | ev.SupportGiven) and (now := fights.current(play)):
        fights.refresh(play, now[0])


def _placed(play: Crisis, event: ev.Placed) -> None:
    kind = event.counter.type
    if kind in play.phase.awaited and event.place == play.phase.awaited_at:
        play.phase.awaited.remove(kind)
    elif kind == "Prefab" and play.board.turn:
        play.war.idle_until[event.counter.id] = play.board.turn + terms.PREFAB_TURNS
    elif play.board.turn and isinstance(event.place, str):
        play.phase.entered[event.counter.id] = event.place
        victory.count_arrival(play, Piece(event.counter, event.place))


def _tracked(play: Crisis, event: ev.TrackSet, value: int) -> None:
    if event.track in play.defences:
        play.defences[event.track].set_to(max(value, 0))
    elif event.track in (*replacements.GROUND, *replacements.PERISHABLE):
        stock = (event.side or play.board.side, event.track)
        play.war.stocks[stock] = value
        play.war.uncounted.discard(stock)
    elif event.track == terms.VP_TOTAL:
        return  # It is only checked. “vp” changes the score.
    elif event.track == terms.SAM_REPLACEMENTS:
        play.war.stocks[event.side, "SAM"] = value
        play.war.uncounted.discard((event.side, "SAM"))
    else:
        play.stated[event.track] = value


def _changed(play: Crisis, event: ev.Flipped | ev.Eliminated) -> None:
    unit, steps = play.unit(event.piece), debts.steps_in(play, event)
    if isinstance(event, ev.Flipped) and event.face < unit.face:
        replacements.absorb(play, unit)
    if steps == 0:
        return
    kind, combat = unit.counter.type, play.combat_of(event)
    debts.pay(play, unit, steps)
    victory.count_loss(play, unit, steps)
    if kind in terms.TANKS and (label := (combat and combat.start.get(unit.id)) or unit.hex):
        play.war.wrecks += [Wreck(label, unit.side, replacements.kind_for(unit))] * (steps or 1)
    if carrier := play.war.riders.get(unit.id):
        debts.owe(play, Debt("6.3.2", "its riders' losses", play.mark, [carrier], steps or 1))
    if kind in terms.HQS:
        play.war.idle_until[unit.id] = play.board.turn + 1
    play.war.building.pop(unit.id, None)


def _moved(play: Crisis, event: ev.Moved) -> None:
    movers, how = list(map(play.unit, event.pieces)), event.how
    if how != terms.LAND:
        play.errand = play.mission = None
    for unit in movers:
        if trips.is_rebuilt(unit):
            replacements.rebuild(play, unit)
            play.phase.rebuilt_tanks[str(event.path[0])] += unit.counter.type in terms.TANKS
        elif not unit.hex and unit.id not in play.war.in_play and isinstance(event.path[-1], str):
            victory.count_arrival(play, unit)
        if not unit.hex and isinstance(first := event.path[0], str):
            play.phase.entered[unit.id] = first
    if how == "send":
        if event.path[-1] == OffMap("waiting", terms.GOLAN):
            play.phase.to_golan.update(event.pieces)
        return
    if how in terms.MARCHES:
        if play.board.phase == terms.EXPLOITATION and movers[0].id not in play.turn.breakthru:
            fights.claim_breakthru(play, movers)
        journeys = [(trip.unit, trip.hexes, trip.crossings) for trip in _marched(play, event)]
    else:
        crosser = trips.Crosser(play, event)
        paths = [(unit, path_of(play, event, unit)) for unit in movers]
        journeys = [
            (u, path, crosser.crossings(u, path if how in AFTERMATH else [])) for u, path in paths
        ]
        _carried(play, event, movers)
    bridges.interrupt(play, movers)
    for unit, hexes, crossings in journeys:
        _passed(play, unit, hexes[bool(unit.hex) :])
        _crossed(play, unit, hexes, crossings)
    if not ambushes.may_slip_away(play, movers[0]):
        play.phase.last_move, play.phase.ambush = event, None


def path_of(play: Crisis, event: ev.Moved, unit: Piece) -> list[Hex]:
    """For a move that costs no points."""
    return list(filter(None, retreats.path_of(play, play.combat_of(event), event, unit)))


def _marched(play: Crisis, event: ev.Moved) -> list[Trip]:
    made = trips.of(play, event)
    for trip in made:
        unit, after = trip.unit, trip.after
        play.phase.progress[unit.id] = after
        play.turn.moved.add(unit.id)
        play.war.dispatched.discard(unit.id)
        if event.how == terms.RESERVE or play.board.phase == terms.WITHHELD:
            play.war.dispatched.add(unit.id)
        if trips.is_hasty(play, trip):
            play.war.hasty.add(unit.id)
        if after.patron and after.spent > (after.unaided or 0):
            play.phase.favoured[after.patron] = frozenset(event.pieces)
    return made


def _carried(play: Crisis, event: ev.Moved, movers: Sequence[Piece]) -> None:
    combat = play.combat_of(event)
    if event.how == "retreat" and combat:
        retreats.remember(play, combat, event)
    elif event.how == "advance" and combat:
        play.fights[combat.number].advanced.update(event.pieces)
    for unit in movers:
        if event.how == terms.SAIL:
            play.war.naval_landings += 1
            trips.halt(play, unit, "6.4.4")
        elif event.how == terms.LAND:
            trips.halt(play, unit, "18.9")
            play.turn.airlanded |= {unit.id} if unit.counter.type in terms.AIRBORNE else set()
            if play.mission:
                play.mission.landed.append(unit.id)


def _passed(play: Crisis, unit: Piece, entered: Sequence[Hex]) -> None:
    profile, enemy = play.profile(unit), zones.presence(play, play.enemy(unit.side))
    if profile.kind != "commando" and unit.side == ISRAELI:
        defences.ruin(play, entered)
    if not profile.armed:
        return
    bridges.capture(play, unit.side, entered)
    for label in entered:
        if profile.kind != "commando":
            play.war.last_in[label] = unit.side
        if label not in enemy.armed:
            overrun = play.friends_at(label, play.enemy(unit.side))
            debts.doom(play, "2.2.2", "being overrun with no Combat Factor", overrun)


def _crossed(
    play: Crisis, unit: Piece, hexes: Sequence[Hex], crossings: Sequence[Crossing]
) -> None:
    for crossing in crossings:
        if crossing.means == "bridge":
            play.war.bridges[hexside(crossing.here, crossing.there)].turned += bridges.weight(
                play, unit
            )
        elif crossing.ferry:
            play.turn.ferries.add(crossing.ferry)
            bridges.interrupt(play, [play.unit(crossing.ferry)])
        if unit.side == EGYPTIAN and crossing.there in play.going.west:
            play.turn.withdrawn += withdrawal_share(play, unit)
    if len(hexes) > 1 and unit.counter.type not in ("engineer", "commando", "commander"):
        last, here = hexes[-2:]
        if play.ground.between(last, here) & {"canal", "water"} or last in play.going.water:
            play.war.bridgeheads[here] = (unit.side, last)


def withdrawal_share(play: Crisis, unit: Piece) -> float:
    """How much of the one brigade a turn that may cross back a unit uses up (6.5.2)."""
    profile = play.profile(unit)
    broken_down = profile.size == "battalion" and unit.counter.provenance is Provenance.PRINTED
    return 1 if profile.brigade else 0.25 * broken_down
