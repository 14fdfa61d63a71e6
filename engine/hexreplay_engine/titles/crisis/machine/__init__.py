"""The machine's way through a whole game."""

from random import Random

from hexreplay_engine.bots.player import names
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hexside, coordinates, hexside
from hexreplay_engine.model.pieces import OffMap, Piece
from hexreplay_engine.referee.rulebook import OrderWriter
from hexreplay_engine.titles.crisis import (
    air_display,
    arrivals,
    ground_combat,
    odds,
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


class CrisisMachine:
    """Plays both sides of a whole game of Crisis: Sinai 1973."""

    def __init__(self, state: CrisisState, writer: OrderWriter, dice: Random) -> None:
        self._state, self._writer = state, writer
        self._player = CrisisPlayer(state, writer, dice)

    def play_game(self) -> None:
        self._set_up()
        last = self._state.scenario.turns or politics.last_turn(self._state)
        self._player.play_turns(self._turn, last)

    def _turn(self, turn: int) -> None:
        state = self._state
        half = state.calendar.half(turn) or 0
        if not half % 2:
            self._writer.write(f"Turn {turn} {terms.MAINTENANCE}")
            air.maintain(self._player)
        elif (
            state.special.campaign
            and not state.calendar.initiative
            and politics.grounds_for_initiative(state, half).holds
        ):
            self._writer.write(f"Turn {turn} {terms.INITIATIVE}")
        first = state.calendar.first_in(turn)
        for side in (first, state.enemy(first)):
            self._player_turn(turn, side)

    def _set_up(self) -> None:
        state = self._state
        for unit in state.on_map(EGYPTIAN):
            if state.special.opening and unit.type == "infantry" and state.profile(unit).brigade:
                self._writer.write(f"reduce {names([unit])}")
            elif not state.special.opening and unit.type in terms.EQUIPMENT:
                any(self._player.do("bridge", [unit], site) for site in self._sites(unit))

    def _sites(self, kit: Piece) -> list[Hexside]:
        costs = self._state.costs
        return [hexside(kit.hex, far) for far in costs.far_bank(kit.hex) if far in costs.roads]

    def _player_turn(self, turn: int, side: str) -> None:
        state, player = self._state, self._player

        def begin(phase: str) -> None:
            self._writer.write(f"Turn {turn} {side} {phase}")

        begin(terms.MOVEMENT)
        self._reinforce(side)
        march = CrisisMovePlanner(player, side)
        march.ferry()
        march.everyone()
        if not state.night:
            begin(terms.STRIKE)
            air.strike(player, side)
        begin(terms.BOMBARDMENT)
        attacks.bombard(player, side)
        begin(terms.COMBAT)
        attacks.attack_all(player, side)
        if state.turn.unclaimed:
            begin(terms.EXPLOITATION)
            self._exploit(side)
        if ground_combat.obliged(state, side):
            begin(terms.EXPLOITATION_COMBAT)
            attacks.attack_all(player, side)
        begin(terms.END)
        self._end(side)

    def _exploit(self, side: str) -> None:
        state, march = self._state, CrisisMovePlanner(self._player, side)
        for fight in list(state.turn.unclaimed):
            winners = odds.fighters(state, fight.attack)
            if stack := [unit for unit in winners if unit.hex == winners[0].hex]:
                march.advance(stack)

    def _reinforce(self, side: str) -> None:
        state, player = self._state, self._player
        waiting = [
            u for u in state.board.pieces.values() if u.side == side and u.status == "waiting"
        ]
        waiting = [
            u for u in waiting if not air_display.box_of(state, u) and u.type not in terms.AIRCRAFT
        ]
        if boxes := sorted(
            {arrivals.reserve_box(state, u) for u in waiting} - {"", *state.war.released}
        ):
            player.do("release", detail=boxes[0].upper())
        lost = [
            u for u in state.board.pieces.values() if u.side == side and u.status == "eliminated"
        ]
        for unit in (*waiting, *(u for u in lost if u.type in terms.HQS)):
            boarding = ev.Moved((unit.id,), (OffMap("waiting", terms.AIR_TRANSPORT),), "send")
            if unit.type == "commando" and player.allows(boarding):
                self._writer.write(f"send {names([unit])} to {terms.AIR_TRANSPORT}")
            else:
                entries = sorted(
                    state.region(f"{side} entry"), key=lambda h: (abs(coordinates(h)[1] - 24), h)
                )
                any(player.go([unit], [label], "enter") for label in entries)
        air.airlift(player, side)
        for unit in state.on_map(side):
            self._refit(state.unit(unit.id))

    def _refit(self, unit: Piece) -> None:
        state, player = self._state, self._player
        if not (unit.face and unit.hex):
            return
        stack = state.friends_at(unit.hex, unit.side)
        tanks = (
            each for each in stack if organisation.listing(each) == "tank 2-15" and not each.face
        )
        if unit.side == EGYPTIAN and any(player.do("absorb", [unit, each]) for each in tanks):
            return
        if state.war.stocks[unit.side, replacements.kind_for(unit)] and player.allows(
            ev.Flipped(unit.id, unit.face - 1)
        ):
            self._writer.write(f"restore {names([unit])}")

    def _end(self, side: str) -> None:
        state, player = self._state, self._player
        for kit in state.on_map(side):
            if kit.id in state.war.building:
                player.do("bridge", [kit], state.war.building[kit.id][0])
            elif kit.type in terms.EQUIPMENT:
                any(player.do("build", [kit], site) for site in self._sites(kit))
        for wreck in list(state.war.wrecks):
            if replacements.recovery_number(state, wreck):
                player.do("recover", where=wreck.hex, detail=wreck.side)
