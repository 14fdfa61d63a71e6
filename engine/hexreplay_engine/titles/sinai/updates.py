"""Keeps a game's memory up to date, event by event."""

from collections.abc import Iterable
from itertools import pairwise, product

from msgspec.structs import replace

from hexreplay_engine.mechanics.state import BOTH
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex, hexside
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titles.sinai import aftermath, command_control, supply, territory, victory
from hexreplay_engine.titles.sinai.special import (
    AIR_STRIKE,
    ARAB,
    CEASEFIRE,
    COMBAT,
    COMMAND,
    EGYPT,
    FLIGHTS,
    ISRAEL,
    ISRAELI,
    JORDAN,
    MARCHES,
    PARTICIPATION,
    SYRIA,
    UNMOBILIZED,
)
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.state_data import (
    SinaiMoveProgress,
    SinaiPhaseState,
    SinaiTurnState,
)
from hexreplay_engine.titles.sinai.unit_moves import moves_of
from hexreplay_engine.titles.sinai.units import is_sam, is_supply, profile

LAST_TURN_TO_JOIN = HIGHEST_ROLL_TO_JOIN = ONES_TO_JOIN = 4
PHASES_TO_CALL_THE_RESERVE = 2
HIGHEST_ROLL_FOR_A_CEASEFIRE = 3


def jordan_rolls(state: SinaiState) -> bool:
    """Whether this turn has a Jordanian Participation Phase."""
    mode, jordan = state.special.jordan, state.jordan
    if jordan.at_war or jordan.stood_down:
        return False
    if mode == "staged":
        return state.jordan_mobilized and not (state.board.turn == 1 and state.special.opening)
    return mode == "rolled" and state.board.turn <= LAST_TURN_TO_JOIN


def _wake(state: SinaiState, units: set[PieceId]) -> None:
    if units & state.asleep:
        state.asleep -= units
        state.reset_roles(ISRAELI)


def begin_phase(state: SinaiState) -> None:
    board, special = state.board, state.special
    state.removed_at_the_end, state.known[BOTH] = None, {}
    state.phase = SinaiPhaseState()
    if board.phase == CEASEFIRE:
        state.turn = SinaiTurnState()
    if special.jordan_by and board.turn >= special.jordan_by:
        state.jordan.at_war = True
    if board.side == ISRAELI:
        units = map(state.unit, state.asleep)
        _wake(state, {unit.id for unit in units if state.due(unit) and state.is_due(unit)})
        state.israeli_movements += state.moving(ISRAELI)
    # Zones and borders change with a phase only through these.
    jordan = (state.jordan.at_war, state.jordan.unrolled, state.jordan_may_fight)
    state.reusing("Jordan", jordan, state.invalidate)
    if state.moving(board.side):
        state.phase.unsupplied = frozenset(unit.id for unit in supply.unsupplied(state))
        if board.side == ARAB:
            units = map(state.unit, state.turn.leaderless)
            state.phase.fleeing = {
                unit.id for unit in units if command_control.must_go_on(state, unit)
            }
        elif special.garrisons:
            state.phase.covered = frozenset(state.sets.labels(territory.rim_covered(state)))


def end_phase(state: SinaiState) -> None:
    if state.in_phase(ARAB, COMBAT):
        state.air.strikes.clear()
    elif state.in_phase(ARAB, PARTICIPATION) and not state.phase.rolled:
        state.jordan.unrolled |= jordan_rolls(state)
    elif state.moving(ISRAELI) and state.special.ceasefire:
        over = [unit for unit in state.on_map(ISRAELI) if unit.hex in state.region("Egypt")]
        lodged = any(profile(unit).brigade and supply.in_supply(state, unit) for unit in over)
        state.phases_over_the_canal = (state.phases_over_the_canal + 1) * bool(over)
        state.supplied_phases_over_the_canal = (state.supplied_phases_over_the_canal + 1) * lodged
        state.reserve_called |= state.phases_over_the_canal >= PHASES_TO_CALL_THE_RESERVE


def remember(state: SinaiState, event: ev.Event) -> None:
    """Update the state with an event, just before it reaches the board."""
    combat = state.combat_of(event)
    match event:
        case ev.Moved():
            _moved(state, event, combat)
        case ev.Placed():
            _placed(state, event)
        case ev.Eliminated():
            _eliminated(state, event, combat)
        case ev.CombatDeclared() if combat:
            _attacked(state, combat)
        case ev.CombatResolved() if combat:
            aftermath.note_result(state, combat)
        case ev.Rolled() if not combat:
            _rolled(state, event)
        case ev.Acted(action="request"):
            state.phase.asked = True
        case ev.Acted(action="entruck" | "detruck"):
            for name in event.pieces:
                rule = "15.0" if event.action == "entruck" else "15.1"
                state.phase.progress[name] = replace(state.progress(name), done=rule)
        case ev.Marked(marker=marker) if marker == UNMOBILIZED:
            (state.asleep.add if event.on else state.asleep.discard)(event.piece)
        case ev.GroundMarked(marker=marker) if marker == AIR_STRIKE:
            state.air.strikes[event.where] = (state.air.strikes[event.where] + 1) * event.on
        case ev.GroundMarked():
            victory.score_destruction(state, event)


def _placed(state: SinaiState, event: ev.Placed) -> None:
    counter = event.counter
    state.homes.pop(counter.id, None)
    if isinstance(label := event.place, str):
        state.starts[counter.id], state.last_in[label] = label, counter.side
        if (label, counter.side) == (state.special.immobile, ARAB) and not state.step:
            state.immobile = state.immobile or counter.id
        if counter.type == "supply" and state.supply_trail is not None:
            state.supply_trail.append(label)
        if (listed := state.setup.roster.get(counter.id)) and listed.force.turn:
            state.asleep |= {counter.id} if state.special.napping else set()


def _crossed(state: SinaiState, side: str, steps: Iterable[tuple[Hex, Hex]]) -> None:
    """Bring Jordan into the war, if a move or an attack over its border is what does so."""
    country, jordan = state.geography.country, state.jordan
    if not jordan.at_war and (jordan.unrolled if side == ISRAELI else state.jordan_may_fight):
        crossings = {(country.get(here), country.get(there)) for here, there in steps}
        invaded = any(there == JORDAN for _, there in crossings)
        if invaded if side == ISRAELI else (JORDAN, ISRAEL) in crossings:
            jordan.at_war = True
            state.invalidate()


def _moved(state: SinaiState, event: ev.Moved, combat: Combat | None) -> None:
    units = [state.unit(name) for name in event.pieces]
    hexes = event.hexes
    lead, phase, passed = units[0], state.phase, []
    if combat := combat or aftermath.driven_off_by(state, event):
        aftermath.note_move(state, combat, event)
    elif event.how in FLIGHTS:
        for unit in units:
            state.air.flights.setdefault(unit.id, []).append(state.israeli_movements)
            phase.progress[unit.id] = SinaiMoveProgress(moved=True, done="17.2")
    elif event.how in MARCHES and not event.derived:
        passed = [label for move in moves_of(state, event) for label in move.passed]
        _marched(state, event, units)
    for unit in filter(is_sam, units) if combat and event.how == "exit" else ():
        state.award(ISRAELI, 1, "24.17.1", f"{unit.name} driven off the map")
    if any(map(is_supply, units)) and (trail := state.supply_trail) is not None:
        if event.how in ("retreat", "displace") and event.path[-1] in trail:
            while trail[-1] != event.path[-1]:
                trail.pop()
        else:
            state.supply_trail = None if event.by_ends else trail + hexes
    state.last_in |= dict.fromkeys((*passed, *hexes), lead.side)
    _crossed(state, lead.side, pairwise([lead.hex, *hexes]))
    if lead.side == ARAB:
        state.raided.update(passed, hexes)
        _entered(state, units, hexes)


def _marched(state: SinaiState, event: ev.Moved, units: list[Piece]) -> None:
    phase = state.phase
    for unit, move in zip(units, moves_of(state, event), strict=True):
        phase.progress[unit.id] = move.progress
        phase.origins.setdefault(unit.id, unit.hex)
        sure = state.ground.basis.provenance if event.how != "overrun" else Provenance.PRINTED
        state.struck |= dict.fromkeys(move.victims, sure)
        for crossing in move.crossings:
            state.turn.crossings[unit.side] += 1
            if crossing:
                state.turn.crossings_at[unit.side, hexside(*crossing)] += 1
        if event.how == "enter" and isinstance(event.path[0], str):
            phase.entries[unit.id] = event.path[0]
    phase.last_movers = event.pieces


def _entered(state: SinaiState, units: list[Piece], hexes: list[Hex]) -> None:
    """What Arab units set off by where they go."""
    country, jordan = state.geography.country, state.jordan
    if SYRIA in map(country.get, hexes) and not jordan.at_war:
        jordan.sent += [u.id for u in units if state.home(u) == JORDAN and u.id not in jordan.sent]
    if state.asleep:
        invaded = [label for label in hexes if country.get(label, ISRAEL) == ISRAEL]
        nearest = state.ground.grid.nearest
        _wake(
            state, {u for u in state.asleep if nearest(state.unit(u).hex or "0101", invaded) <= 1}
        )


def _attacked(state: SinaiState, combat: Combat) -> None:
    _wake(state, {*combat.defenders})
    origins = [combat.start[unit] for unit in combat.attackers]
    _crossed(state, combat.side, product(origins, combat.targets))
    jerusalem = state.region("New Jerusalem") | state.region("Old Jerusalem")
    raid = any(state.stronghold(label) and label not in jerusalem for label in combat.targets)
    if raid and any(state.home(state.unit(unit)) == JORDAN for unit in combat.attackers):
        state.jordan.raided = True
        state.invalidate()


def _eliminated(state: SinaiState, event: ev.Eliminated, combat: Combat | None) -> None:
    unit = state.unit(event.piece)
    if territory.is_removed_at_the_end(state, unit):
        state.removed_at_the_end = frozenset(u.id for u in territory.out_of_communication(state))
    victory.score_loss(state, unit, event)
    state.asleep.discard(unit.id)
    if is_bar_lev_loss(state, unit):
        state.phase.tolls_owed.pop(0)
    if combat:
        combat.lost.append(unit.id)
    if state.home(unit) == EGYPT:
        state.egyptian_losses += profile(unit).strength


def is_bar_lev_loss(state: SinaiState, unit: Piece) -> bool:
    """Whether a unit's loss pays for the taking of a Bar Lev hex."""
    return bool(state.phase.tolls_owed) and state.home(unit) == EGYPT


def _rolled(state: SinaiState, event: ev.Rolled) -> None:
    phase, jordan = state.phase, state.jordan
    if phase.rolled or event.purpose:
        return
    if phase.asked:
        state.ceasefire |= event.total <= HIGHEST_ROLL_FOR_A_CEASEFIRE
    elif state.in_phase(ARAB, COMMAND):
        command_control.lose_command(state, event.total)
    elif state.in_phase(ARAB, PARTICIPATION) and jordan_rolls(state):
        jordan.ones += event.total == 1
        staged = state.special.jordan == "staged"
        if jordan.ones >= ONES_TO_JOIN if staged else event.total <= HIGHEST_ROLL_TO_JOIN:
            jordan.at_war = True
            state.invalidate()
    phase.rolled = True


def update_control(state: SinaiState, event: ev.Event) -> None:
    """Update who holds what, after units have moved or been lost."""
    if state.turn.leaderless and isinstance(event, ev.Moved) and state.moving(ARAB):
        for unit in map(state.unit, state.turn.leaderless.keys() & event.pieces):
            fleeing = state.phase.fleeing
            (fleeing.add if command_control.must_go_on(state, unit) else fleeing.discard)(unit.id)
    if victory.by_goals(state):
        victory.note_goals(state)
    else:
        territory.note_jordans_defeat(state)
