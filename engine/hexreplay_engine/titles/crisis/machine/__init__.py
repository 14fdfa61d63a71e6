"""The machine's way through a whole game."""

from functools import partial
from random import Random

from hexreplay_engine.bots.player import ids, names
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import coordinates, hexside
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.rulebook import OrderWriter
from hexreplay_engine.titles.crisis import (
    air_display,
    arrivals,
    ground_combat,
    organisation,
    politics,
    replacements,
    terms,
)
from hexreplay_engine.titles.crisis.machine import air, attacks
from hexreplay_engine.titles.crisis.machine.moves import CrisisMovePlanner
from hexreplay_engine.titles.crisis.machine.player import CrisisPlayer
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.terms import EGYPTIAN


def play_game(state: CrisisState, writer: OrderWriter, dice: Random) -> None:
    """Play both sides of a whole game of Crisis: Sinai 1973."""
    player = CrisisPlayer(state, writer, dice)
    for unit in state.on_map(EGYPTIAN):
        if state.special.opening and unit.type == "infantry" and state.profile(unit).brigade:
            player.write(f"reduce {names([unit])}")
        elif not state.special.opening and unit.type in terms.EQUIPMENT:
            _span(player, "bridge", unit)
    for turn in range(1, (state.scenario.turns or politics.last_turn(state)) + 1):
        half = state.calendar.half(turn) or 0
        open_question = state.special.campaign and not state.calendar.initiative
        if not half % 2:
            player.begin(turn, "", terms.MAINTENANCE)
            air.maintain(player)
        elif open_question and politics.grounds_for_initiative(state, half).holds:
            player.begin(turn, "", terms.INITIATIVE)
        first = state.calendar.first_in(turn)
        for side in (first, state.enemy(first)):
            _player_turn(player, turn, side)


def _span(player: CrisisPlayer, verb: str, kit: Piece) -> None:
    """Begin or finish a bridge, at the first site with a road on the far bank."""
    banks = (far for far in player.state.costs.far_bank(kit.hex) if far in player.state.costs.roads)
    any(player.do(verb, [kit], hexside(kit.hex, far)) for far in banks)


def _player_turn(player: CrisisPlayer, turn: int, side: str) -> None:
    state, begin = player.state, partial(player.begin, turn, side)
    begin(terms.MOVEMENT)
    _reinforce(player, side)
    CrisisMovePlanner(player, side).everyone()
    if not state.night:
        begin(terms.STRIKE)
        air.strike(player, side)
    begin(terms.BOMBARDMENT)
    attacks.bombard(player, side)
    begin(terms.COMBAT)
    attacks.attack_all(player, side)
    if state.turn.unclaimed:
        begin(terms.EXPLOITATION)
        CrisisMovePlanner(player, side).exploit()
    if ground_combat.obliged(state, side):
        begin(terms.EXPLOITATION_COMBAT)
        attacks.attack_all(player, side)
    begin(terms.END)
    for kit in state.on_map(side):
        if kit.id in state.war.building:
            player.do("bridge", [kit], state.war.building[kit.id][0])
        elif kit.type in terms.EQUIPMENT:
            _span(player, "build", kit)
    for wreck in list(state.war.wrecks):
        if replacements.recovery_number(state, wreck):
            player.do("recover", where=wreck.hex, detail=wreck.side)


def _reinforce(player: CrisisPlayer, side: str) -> None:
    state = player.state
    ground = (unit for unit in state.waiting(side) if unit.type not in terms.AIRCRAFT)
    waiting = [unit for unit in ground if not air_display.box_of(state, unit)]
    if boxes := {arrivals.reserve_box(state, unit) for unit in waiting} - {"", *state.war.released}:
        player.do("release", detail=min(boxes).upper())
    hqs = (u for u in state.board.pieces.values() if u.side == side and u.type in terms.HQS)
    entries = sorted(state.region(f"{side} entry"), key=lambda h: (abs(coordinates(h)[1] - 24), h))
    for unit in (*waiting, *(hq for hq in hqs if hq.status == "eliminated")):
        boarding = ev.Moved((unit.id,), (terms.box(terms.AIR_TRANSPORT),), "send")
        if unit.type == "commando" and player.allows(boarding):
            player.write(f"send {names([unit])} to {terms.AIR_TRANSPORT}")
        else:
            any(player.go([unit], [label], "enter") for label in entries)
    air.airlift(player, side)
    for unit in map(state.unit, ids(state.on_map(side))):
        if unit.face and unit.hex:
            _refit(player, unit)


def _refit(player: CrisisPlayer, unit: Piece) -> None:
    state, stack = player.state, player.state.friends_at(unit.hex, unit.side)
    tanks = (u for u in stack if organisation.listing(u) == "tank 2-15" and not u.face)
    if unit.side == EGYPTIAN and any(player.do("absorb", [unit, each]) for each in tanks):
        return
    stocked = state.war.stocks[unit.side, replacements.kind_for(unit)]
    if stocked and player.allows(ev.Flipped(unit.id, unit.face - 1)):
        player.write(f"restore {names([unit])}")
