"""Takes note of moves, losses and phases, for the rules that later ask about them."""

from collections.abc import Sequence
from itertools import chain

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.referee.combat import AFTERMATH
from hexreplay_engine.titles.crisis import (
    actions,
    air_defences,
    air_display,
    ambushes,
    bridges,
    ground_combat,
    losses,
    odds,
    replacements,
    retreats,
    sudden_death,
    terms,
    unit_moves,
    victory,
    zones,
)
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import CrisisPhaseState, CrisisTurnState, Wreck
from hexreplay_engine.titles.crisis.terms import ARMED, EGYPTIAN, ISRAELI, SIDES
from hexreplay_engine.titles.crisis.unit_moves import CrisisUnitMove, Crossing


def begin_phase(state: CrisisState) -> None:
    board, war = state.board, state.war
    if not war.holders:
        victory.set_initial_control(state)
    across = bool(state.occupied(ISRAELI) & state.costs.west_bank)
    state.phase = CrisisPhaseState(state.places(), israelis_across=across)
    if board.phase in terms.FIGHTING:
        state.phase.engaged = state.engaged(board.side)
    planes = map(state.unit, chain(*state.aircraft.values()))
    state.reusing("aircraft due", board.turn, lambda: air_display.note_boxes(state, planes))
    state.action = state.mission = None
    if board.phase == terms.POLITICAL:
        state.stated.clear()
    elif board.phase == terms.MAINTENANCE and not state.night:
        air_display.ready_aircraft(state)
        for side in SIDES:
            replacements.receive(state, side, replacements.PERISHABLE)
    elif board.phase == terms.INITIATIVE:
        state.calendar.initiative = state.calendar.initiative or board.turn
    elif board.phase == terms.MOVEMENT:
        _begin_player_turn(state, board.side)
    elif board.phase == terms.EXPLOITATION:
        war.hasty -= state.turn.breakthru


def _begin_player_turn(state: CrisisState, side: str) -> None:
    war = state.war
    state.turn = CrisisTurnState(airlanded=state.turn.airlanded)
    war.hasty = {unit for unit in war.hasty if state.unit(unit).side != side}
    for bridge in war.bridges.values():
        bridge.turned = 0 if bridge.side == side else bridge.turned
    replacements.receive(state, side, replacements.GROUND)
    war.stocks[side, replacements.TRANSPORT] = 1


def end_phase(state: CrisisState) -> None:
    board, war, turn = state.board, state.war, state.turn
    if not board.turn:
        return
    victory.count_ground(state)
    if board.phase == terms.MAINTENANCE:
        replacements.expire(state)
    elif board.phase in terms.FIGHTING:
        # Only an attack that follows the move is hasty.
        war.hasty -= {u for combat in state.phase_combats for u in combat.attackers}
    elif board.phase in (terms.WITHHELD, terms.END):
        turn.fired.clear()
        turn.committed.clear()
    elif board.phase == terms.ADVANCEMENT:
        turn.airlanded.clear()
    if board.phase == terms.END:
        victory.count_unsupplied(state, board.side)
        sudden_death.end_player_turn(state, board.side)
        war.wrecks.clear()
        turn.breakthru.clear()
        turn.unclaimed.clear()
    if state.special.campaign:
        war.met = {side: sudden_death.met(state, side) for side in SIDES}
        war.sudden_winner = war.sudden_winner or sudden_death.winner(state)


def before_event(state: CrisisState, event: ev.Event) -> None:
    """Update the state before an event reaches the board."""
    # A routine event only carries out an action that has been noted already.
    combat, routine = state.combat_of(event), event.derived and state.is_routine(event)
    match event:
        case ev.Moved():
            if not routine:
                _moved(state, event)
        case ev.Acted():
            actions.remember(state, event)
        case ev.Flipped() | ev.Eliminated() if not routine and state.board.turn:
            _changed(state, event)
        case ev.Placed() if not routine:
            _placed(state, event)
        case ev.TrackSet() if isinstance(event.value, int):
            _tracked(state, event, event.value)
        case ev.CombatDeclared() if combat:
            state.action = state.mission = None
            ground_combat.declare(state, combat)
        case ev.SupportGiven() if combat:
            ground_combat.support(state, combat, event)
        case ev.Rolled() if combat:
            state.action = state.mission = None
            fight = state.fights[combat.number]
            combat.computed_odds = odds.with_roll(combat.computed_odds, combat, fight)
        case ev.CombatResolved() if combat:
            state.mission = None
            ground_combat.decide(state, combat)
        case ev.Rolled():
            actions.remember(state, event)


def after_event(state: CrisisState, event: ev.Event, origin: Hex) -> None:
    """Update the state after an event. ``origin`` is where the first of its units stood."""
    war = state.war
    if type(event) in (ev.Moved, ev.Eliminated, ev.Placed):
        units = state.units(ev.pieces_in(event))
        war.in_play.update([unit.id for unit in units if unit.hex])
        air_display.note_boxes(state, units)
        for rider, carrier in list(war.riders.items()):
            if not state.unit(rider).hex or state.unit(rider).hex != state.unit(carrier).hex:
                del war.riders[rider]
        if origin in war.bridgeheads and not state.friends_at(origin, war.bridgeheads[origin][0]):
            del war.bridgeheads[origin]
        for side in SIDES if war.bridges and (origin or units[0].hex) else ():
            bridges.capture(state, side, state.occupied(side, ARMED))
    if type(event) is ev.Moved and event.how == terms.RESERVE:
        ground_combat.join_reserves(state, event, origin)
    if type(event) is ev.Eliminated and state.board.turn and (left := state.board.at(origin)):
        fallen = state.unit(event.piece).side
        friends = [unit for unit in left if unit.side == fallen]
        if all(unit.type == "commander" for unit in friends):
            losses.require_elimination(state, "5.2", "the loss of every unit with him", friends)
    if state.phase_combats and type(event) is not ev.SupportGiven and (now := state.open_attack()):
        state.revise_odds(now[0])


def _placed(state: CrisisState, event: ev.Placed) -> None:
    kind = event.counter.type
    if kind in state.phase.awaited and event.place == state.phase.awaited_at:
        state.phase.awaited.remove(kind)
    elif kind == "Prefab" and state.board.turn:
        state.war.idle_until[event.counter.id] = state.board.turn + terms.PREFAB_TURNS
    elif state.board.turn and isinstance(event.place, str):
        state.phase.entered[event.counter.id] = event.place
        victory.count_arrival(state, Piece(event.counter, event.place))


def _tracked(state: CrisisState, event: ev.TrackSet, value: int) -> None:
    kind = "SAM" if event.track == terms.SAM_REPLACEMENTS else event.track
    if event.track in state.defences:
        state.defences[event.track].set_to(max(value, 0))
    elif kind in (*replacements.GROUND, *replacements.PERISHABLE):
        stock = (event.side or state.board.side, kind)
        state.war.stocks[stock] = value
        state.war.uncounted.discard(stock)
    elif event.track != terms.VP_TOTAL:  # That is only checked. “vp” changes the score.
        state.stated[event.track] = value


def _changed(state: CrisisState, event: ev.Flipped | ev.Eliminated) -> None:
    unit, steps = state.unit(event.piece), losses.steps_in(state, event)
    if isinstance(event, ev.Flipped) and event.face < unit.face:
        replacements.absorb(state, unit)
    if steps == 0:
        return
    kind, combat = unit.type, state.combat_of(event)
    losses.take_loss(state, unit, steps)
    victory.count_loss(state, unit, steps)
    if kind in terms.TANKS and (label := (combat and combat.start.get(unit.id)) or unit.hex):
        state.war.wrecks += [Wreck(label, unit.side, replacements.kind_for(unit))] * (steps or 1)
    if carrier := state.war.riders.get(unit.id):
        state.owe("6.3.2", "its riders' losses", [carrier], steps or 1)
    if kind in terms.HQS:
        state.war.idle_until[unit.id] = state.board.turn + 1
    state.war.building.pop(unit.id, None)


def _moved(state: CrisisState, event: ev.Moved) -> None:
    movers, how = state.units(event.pieces), event.how
    if how != terms.LAND:
        state.action = state.mission = None
    for unit in movers:
        if unit_moves.is_rebuilt(unit):
            replacements.rebuild(state, unit)
            state.phase.rebuilt_tanks[str(event.path[0])] += unit.type in terms.TANKS
        elif not unit.hex and unit.id not in state.war.in_play and isinstance(event.path[-1], str):
            victory.count_arrival(state, unit)
        if not unit.hex and isinstance(first := event.path[0], str):
            state.phase.entered[unit.id] = first
    if how == "send":
        if event.path[-1] == terms.box(terms.GOLAN):
            state.phase.to_golan.update(event.pieces)
        return
    if how in terms.MARCHES:
        if state.board.phase == terms.EXPLOITATION and movers[0].id not in state.turn.breakthru:
            ground_combat.claim_breakthru(state, movers)
        journeys = [(move.unit, move.hexes, move.crossings) for move in _marched(state, event)]
    else:
        journeys = free_moves(state, event)
        _carried(state, event, movers)
    bridges.interrupt(state, movers)
    for unit, hexes, crossings in journeys:
        _passed(state, unit, hexes[bool(unit.hex) :])
        _crossed(state, unit, hexes, crossings)
    if not ambushes.may_withdraw(state, movers[0]):
        state.phase.last_move, state.phase.ambush = event, None


def free_moves(
    state: CrisisState, event: ev.Moved
) -> list[tuple[Piece, list[Hex], list[Crossing]]]:
    """Return each unit of a move that costs no points, with its hexes and its Canal crossings."""
    crosser, combat, found = unit_moves.CrossingPlanner(state, event), state.combat_of(event), []
    for unit in map(state.unit, event.pieces):
        path = list(filter(None, retreats.path_of(state, combat, event, unit)))
        found.append((unit, path, crosser.crossings(unit, path if event.how in AFTERMATH else [])))
    return found


def _marched(state: CrisisState, event: ev.Moved) -> list[CrisisUnitMove]:
    made = [move for _, move in unit_moves.moves_of(state, event)]
    for move in made:
        unit, after = move.unit, move.after
        state.phase.progress[unit.id] = after
        state.turn.moved.add(unit.id)
        state.war.dispatched.discard(unit.id)
        if event.how == terms.RESERVE or state.board.phase == terms.WITHHELD:
            state.war.dispatched.add(unit.id)
        if unit_moves.is_hasty(state, move):
            state.war.hasty.add(unit.id)
        if after.patron and after.spent > (after.unaided or 0):
            state.phase.favoured[after.patron] = frozenset(event.pieces)
    return made


def _carried(state: CrisisState, event: ev.Moved, movers: Sequence[Piece]) -> None:
    combat = state.combat_of(event)
    if event.how == "retreat" and combat:
        retreats.remember(state, combat, event)
    elif event.how == "advance" and combat:
        state.fights[combat.number].advanced.update(event.pieces)
    for unit in movers:
        if event.how == terms.SAIL:
            state.war.naval_landings += 1
            unit_moves.halt(state, unit, "6.4.4")
        elif event.how == terms.LAND:
            unit_moves.halt(state, unit, "18.9")
            state.turn.airlanded |= {unit.id} if unit.type in terms.AIRBORNE else set()
            if state.mission:
                state.mission.landed.append(unit.id)


def _passed(state: CrisisState, unit: Piece, hexes: Sequence[Hex]) -> None:
    profile, enemy, entered = state.profile(unit), state.enemy(unit.side), state.sets.of(hexes)
    if unit.type != "commando" and unit.side == ISRAELI and entered & state.region_set("SAM site"):
        air_defences.destroy_sites(state, hexes)
    if not profile.armed:
        return
    bridges.capture(state, unit.side, entered)
    if profile.kind != "commando":
        zones.pass_through(state, unit.side, hexes)
    unarmed = entered & zones.unarmed(state, enemy)
    for label in (each for each in hexes if state.sets.bit[each] & unarmed) if unarmed else ():
        overrun = state.friends_at(label, enemy)
        losses.require_elimination(state, "2.2.2", "being overrun with no Combat Factor", overrun)


def _crossed(
    state: CrisisState, unit: Piece, hexes: Sequence[Hex], crossings: Sequence[Crossing]
) -> None:
    for crossing in crossings:
        if crossing.means == "bridge":
            state.war.bridges[crossing.where].turned += bridges.weight(state, unit)
        elif crossing.ferry:
            state.turn.ferries.add(crossing.ferry)
            bridges.interrupt(state, [state.unit(crossing.ferry)])
        if unit.side == EGYPTIAN and crossing.there in state.costs.west:
            state.turn.withdrawn += withdrawal_share(state, unit)
    if len(hexes) > 1 and unit.type not in ("engineer", "commando", "commander"):
        last, here = hexes[-2:]
        if state.ground.between(last, here) & {"canal", "water"} or last in state.costs.water:
            state.war.bridgeheads[here] = (unit.side, last)


def withdrawal_share(state: CrisisState, unit: Piece) -> float:
    """How much of the one brigade a turn that may cross back a unit uses up (6.5.2)."""
    profile = state.profile(unit)
    broken_down = profile.size == "battalion" and unit.counter.provenance is Provenance.PRINTED
    return 1 if profile.brigade else 0.25 * broken_down
