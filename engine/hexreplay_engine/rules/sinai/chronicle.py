"""Keeps a game's memory up to date, event by event."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from hexreplay_engine import events as ev
from hexreplay_engine.hexes import Hex, hexside
from hexreplay_engine.pieces import Piece
from hexreplay_engine.provenance import Provenance
from hexreplay_engine.rules.combat import Combat
from hexreplay_engine.rules.sinai import aftermath, flight, reckoning, supply, territory, victory
from hexreplay_engine.rules.sinai.memory import Phase, Progress, Turn
from hexreplay_engine.rules.sinai.special import (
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
from hexreplay_engine.rules.sinai.units import is_supply, profile

if TYPE_CHECKING:
    from hexreplay_engine.rules.sinai.play import Sinai

LAST_TURN_TO_JOIN = HIGHEST_ROLL_TO_JOIN = ONES_TO_JOIN = 4
PHASES_TO_CALL_THE_RESERVE = 2
HIGHEST_ROLL_FOR_A_CEASEFIRE = 3


def jordan_rolls(play: Sinai) -> bool:
    """Whether this turn has a Jordanian Participation Phase."""
    mode, jordan = play.special.jordan, play.jordan
    if jordan.at_war or jordan.stood_down:
        return False
    if mode == "staged":
        return play.jordan_mobilized and not (play.board.turn == 1 and play.special.opening)
    return mode == "rolled" and play.board.turn <= LAST_TURN_TO_JOIN


def _jordan_joins(play: Sinai) -> None:
    play.jordan.at_war = True
    play.forget()


def begin_phase(play: Sinai) -> None:
    board, special = play.board, play.special
    play.phase = Phase(play.step)
    if board.phase == CEASEFIRE:
        play.turn = Turn()
    if special.jordan_by and board.turn >= special.jordan_by:
        play.jordan.at_war = True
    if board.side == ISRAELI:
        play.asleep -= {
            name for name in play.asleep if play.due(unit := play.unit(name)) and play.is_due(unit)
        }
        play.israeli_movements += play.moving(ISRAELI)
    play.forget()
    if play.moving(board.side):
        play.phase.unsupplied = frozenset(unit.id for unit in supply.unsupplied(play))
        if board.side == ARAB:
            units = map(play.unit, play.turn.leaderless)
            play.phase.fleeing = {unit.id for unit in units if flight.must_go_on(play, unit)}
        elif special.garrisons:
            play.phase.covered = frozenset(play.geography.sets.labels(territory.rim_covered(play)))


def end_phase(play: Sinai) -> None:
    board = play.board
    if (board.side, board.phase) == (ARAB, COMBAT):
        play.air.strikes.clear()
    elif (board.side, board.phase) == (ARAB, PARTICIPATION) and not play.phase.rolled:
        play.jordan.unrolled |= jordan_rolls(play)
    elif play.moving(ISRAELI) and play.special.ceasefire:
        over = [unit for unit in play.on_map(ISRAELI) if unit.hex in play.region("Egypt")]
        lodged = any(profile(unit).brigade and supply.in_supply(play, unit) for unit in over)
        play.phases_over_the_canal = (play.phases_over_the_canal + 1) * bool(over)
        play.supplied_phases_over_the_canal = (play.supplied_phases_over_the_canal + 1) * lodged
        play.reserve_called |= play.phases_over_the_canal >= PHASES_TO_CALL_THE_RESERVE


def remember(play: Sinai, event: ev.Event) -> None:
    combat = play.combat_of(event)
    match event:
        case ev.Placed():
            _placed(play, event)
        case ev.Moved():
            _moved(play, event, combat)
        case ev.Eliminated():
            _eliminated(play, event, combat)
        case ev.CombatDeclared() | ev.SupportGiven() | ev.Rolled() if combat:
            if isinstance(event, ev.CombatDeclared):
                _attacked(play, combat)
            if not combat.result:
                combat.reckoning = reckoning.reckon(play, combat)
        case ev.CombatResolved() if combat:
            if combat.roll is None and not combat.meaning:
                combat.reckoning = reckoning.reckon(play, combat)
            aftermath.note_result(play, combat)
        case ev.Rolled():
            _rolled(play, event)
        case ev.Acted(action="request"):
            play.phase.asked = True
        case ev.Acted(action="entruck" | "detruck"):
            for name in event.pieces:
                rule = "15.0" if event.action == "entruck" else "15.1"
                play.phase.progress[name] = play.phase.progress.get(name, Progress())._replace(
                    done=rule
                )
        case ev.Marked(marker=marker) if marker == UNMOBILIZED:
            (play.asleep.add if event.on else play.asleep.discard)(event.piece)
        case ev.GroundMarked(marker=marker) if marker == AIR_STRIKE:
            play.air.strikes[event.where] = (play.air.strikes[event.where] + 1) * event.on
        case ev.GroundMarked():
            play.banked += victory.for_destruction(play, event)


def _placed(play: Sinai, event: ev.Placed) -> None:
    counter = event.counter
    play.homes.pop(counter.id, None)
    if isinstance(label := event.place, str):
        play.starts[counter.id], play.last_in[label] = label, counter.side
        if (label, counter.side) == (play.special.immobile, ARAB) and not play.step:
            play.immobile = play.immobile or counter.id
        if counter.type == "supply" and play.supply_trail is not None:
            play.supply_trail.add(label)
        if (listed := play.setting.roster.get(counter.id)) and listed.force.turn:
            play.asleep |= {counter.id} if play.special.napping else set()


def _opens_the_war(play: Sinai, side: str, here: Hex, there: Hex) -> bool:
    """Whether this crossing of the border is what brings Jordan in."""
    crossing = tuple(map(play.geography.country.get, (here, there)))
    if side == ISRAELI:
        return crossing[1] == JORDAN and play.jordan.unrolled
    return crossing == (JORDAN, ISRAEL) and play.jordan_may_fight


def _moved(play: Sinai, event: ev.Moved, combat: Combat | None) -> None:
    units = [play.unit(name) for name in event.pieces]
    hexes = [place for place in event.path if isinstance(place, str)]
    lead, phase = units[0], play.phase
    if combat := combat or (aftermath.owing(play, lead.id) if event.how == "exit" else None):
        aftermath.note_move(play, combat, event)
    elif event.how in FLIGHTS:
        for unit in units:
            play.air.flights.setdefault(unit.id, []).append(play.israeli_movements)
            phase.progress[unit.id] = Progress(moved=True, done="17.2")
    elif event.how in MARCHES and not event.derived:
        _marched(play, event, units)
    if event.how == "exit":
        play.banked += victory.for_exit(play, units, bool(combat))
    if any(map(is_supply, units)) and play.supply_trail is not None:
        play.supply_trail = None if event.by_ends else play.supply_trail | {*hexes}
    play.last_in |= dict.fromkeys(hexes, lead.side)
    steps = pairwise([lead.hex, *hexes])
    if not play.jordan.at_war and any(_opens_the_war(play, lead.side, *each) for each in steps):
        _jordan_joins(play)
    if lead.side == ARAB:
        play.raided.update(hexes)
        _entered(play, units, hexes)


def _marched(play: Sinai, event: ev.Moved, units: list[Piece]) -> None:
    phase = play.phase
    for unit, trip in zip(units, play.trips(event), strict=True):
        phase.progress[unit.id] = trip.progress
        sure = play.ground.basis.provenance if event.how != "overrun" else Provenance.PRINTED
        play.struck |= dict.fromkeys(trip.victims, sure)
        for crossing in trip.crossings:
            play.turn.crossings[unit.side] += 1
            if crossing:
                play.turn.crossings_at[unit.side, hexside(*crossing)] += 1
        if event.how == "enter" and isinstance(event.path[0], str):
            phase.entries[unit.id] = event.path[0]
    phase.last_movers = event.pieces


def _entered(play: Sinai, units: list[Piece], hexes: list[Hex]) -> None:
    """What Arab units set off by where they go."""
    country, jordan = play.geography.country, play.jordan
    if any(country.get(label) == SYRIA for label in hexes) and not jordan.at_war:
        jordan.sent += [u.id for u in units if play.home(u) == JORDAN and u.id not in jordan.sent]
    invaded = [label for label in hexes if country.get(label, ISRAEL) == ISRAEL]
    grid = play.ground.grid
    if woken := {u for u in play.asleep if grid.nearest(play.unit(u).hex or "0101", invaded) <= 1}:
        play.asleep -= woken
        play.forget(ISRAELI)


def _attacked(play: Sinai, combat: Combat) -> None:
    if play.asleep & {*combat.defenders}:
        play.asleep -= {*combat.defenders}
        play.forget(ISRAELI)
    origins = [combat.start[unit] for unit in combat.attackers]
    pairs = ((origin, target) for origin in origins for target in combat.targets)
    if not play.jordan.at_war and any(_opens_the_war(play, combat.side, *each) for each in pairs):
        _jordan_joins(play)
    jerusalem = play.region("New Jerusalem") | play.region("Old Jerusalem")
    raid = any(play.stronghold(label) and label not in jerusalem for label in combat.targets)
    if raid and any(play.home(play.unit(unit)) == JORDAN for unit in combat.attackers):
        play.jordan.raided = True
        play.forget()


def _eliminated(play: Sinai, event: ev.Eliminated, combat: Combat | None) -> None:
    unit = play.unit(event.piece)
    play.banked += victory.for_loss(play, unit, event)
    play.asleep.discard(unit.id)
    if pays_for_the_line(play, unit):
        play.phase.tolls_owed.pop(0)
    if combat:
        combat.lost.append(unit.id)
    if play.home(unit) == EGYPT:
        play.egyptian_losses += profile(unit).strength


def pays_for_the_line(play: Sinai, unit: Piece) -> bool:
    return bool(play.phase.tolls_owed) and play.home(unit) == EGYPT


def _rolled(play: Sinai, event: ev.Rolled) -> None:
    board, phase, jordan = play.board, play.phase, play.jordan
    if phase.rolled or event.purpose:
        return
    if phase.asked:
        play.ceasefire |= event.total <= HIGHEST_ROLL_FOR_A_CEASEFIRE
    elif (board.side, board.phase) == (ARAB, COMMAND):
        flight.lose_command(play, event.total)
    elif (board.side, board.phase) == (ARAB, PARTICIPATION) and jordan_rolls(play):
        jordan.ones += event.total == 1
        staged = play.special.jordan == "staged"
        if jordan.ones >= ONES_TO_JOIN if staged else event.total <= HIGHEST_ROLL_TO_JOIN:
            _jordan_joins(play)
    phase.rolled = True


def take_stock(play: Sinai, event: ev.Event) -> None:
    """After units have moved or been lost."""
    if isinstance(event, ev.Moved) and play.moving(ARAB):
        for unit in map(play.unit, play.turn.leaderless.keys() & event.pieces):
            fleeing = play.phase.fleeing
            (fleeing.add if flight.must_go_on(play, unit) else fleeing.discard)(unit.id)
    if victory.by_goals(play):
        victory.note_goals(play)
    else:
        territory.note_jordans_defeat(play)
