"""The machine's way through a whole game."""

from random import Random

from hexreplay_engine import events as ev
from hexreplay_engine.data.charts import Chart as Chart
from hexreplay_engine.data.entries import Valid as Valid
from hexreplay_engine.data.scenarios import Force as Force
from hexreplay_engine.data.titles import Setting as Setting
from hexreplay_engine.data.titles import Title as Title
from hexreplay_engine.data.titles import unit_id as unit_id
from hexreplay_engine.hexes import Hex as Hex
from hexreplay_engine.hexes import Hexside, hexside, numbers
from hexreplay_engine.pieces import Counter as Counter
from hexreplay_engine.pieces import OffMap, Piece
from hexreplay_engine.pieces import PieceId as PieceId
from hexreplay_engine.problems import counted as counted
from hexreplay_engine.problems import listed as listed
from hexreplay_engine.provenance import Basis as Basis
from hexreplay_engine.provenance import Provenance as Provenance
from hexreplay_engine.provenance import doubtful as doubtful
from hexreplay_engine.provenance import weakest as weakest
from hexreplay_engine.rules import conduct as conduct
from hexreplay_engine.rules.combat import Combat as Combat
from hexreplay_engine.rules.combat import Reckoning as Reckoning
from hexreplay_engine.rules.crisis import (
    arrivals,
    fights,
    hangars,
    odds,
    organisation,
    politics,
    replacements,
    terms,
)
from hexreplay_engine.rules.crisis.machine import fighting, flying
from hexreplay_engine.rules.crisis.machine.marching import March
from hexreplay_engine.rules.crisis.machine.staff import Staff, names
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.terms import EGYPTIAN
from hexreplay_engine.rules.crisis.terms import Result as Result
from hexreplay_engine.rules.findings import Fault as Fault
from hexreplay_engine.rules.findings import Gap as Gap
from hexreplay_engine.rules.findings import Mark as Mark
from hexreplay_engine.rules.ground import Ground as Ground
from hexreplay_engine.rules.ground import Outline as Outline
from hexreplay_engine.rules.hexsets import HexSet as HexSet
from hexreplay_engine.rules.hexsets import Ways as Ways
from hexreplay_engine.rules.hexsets import hex_sets as hex_sets
from hexreplay_engine.rules.paths import Reach as Reach
from hexreplay_engine.rules.paths import Steps as Steps
from hexreplay_engine.rules.paths import reach as reach
from hexreplay_engine.rules.play import Lifeline as Lifeline
from hexreplay_engine.rules.play import Sign as Sign
from hexreplay_engine.rules.rule import PhaseEnded as PhaseEnded
from hexreplay_engine.rules.rule import Reports as Reports
from hexreplay_engine.rules.rule import Rules as Rules
from hexreplay_engine.rules.rule import SetUpEnded as SetUpEnded
from hexreplay_engine.rules.rule import allows as allows
from hexreplay_engine.rules.rulebook import Pen
from hexreplay_engine.rules.score import Band as Band
from hexreplay_engine.rules.score import Levels as Levels
from hexreplay_engine.rules.score import Points as Points
from hexreplay_engine.rules.score import Standing as Standing
from hexreplay_engine.rules.vocabulary import OUTCOME as OUTCOME
from hexreplay_engine.rules.vocabulary import Vocabulary as Vocabulary


class Machine:
    def __init__(self, play: Crisis, pen: Pen, dice: Random) -> None:
        self._play, self._pen = play, pen
        self._staff = Staff(play, pen, dice)

    def play_game(self) -> None:
        play = self._play
        self._set_up()
        for turn in range(1, (play.scenario.turns or politics.last_turn(play)) + 1):
            half = play.calendar.half(turn) or 0
            if not half % 2:
                self._pen.write(f"Turn {turn} {terms.MAINTENANCE}")
                flying.maintain(self._staff)
            elif (
                play.special.campaign
                and not play.calendar.initiative
                and politics.grounds_for_initiative(play, half).holds
            ):
                self._pen.write(f"Turn {turn} {terms.INITIATIVE}")
            first = play.calendar.first_in(turn)
            for side in (first, play.enemy(first)):
                self._player_turn(turn, side)
        self._pen.write(f"Result: {play.standing().verdict}")

    def _set_up(self) -> None:
        play = self._play
        for unit in play.on_map(EGYPTIAN):
            if (
                play.special.opening
                and unit.counter.type == "infantry"
                and play.profile(unit).brigade
            ):
                self._pen.write(f"reduce {names([unit])}")
            elif not play.special.opening and unit.counter.type in terms.EQUIPMENT:
                any(self._staff.do("bridge", [unit], site) for site in self._sites(unit))

    def _sites(self, kit: Piece) -> list[Hexside]:
        going = self._play.going
        return [hexside(kit.hex, far) for far in going.far_bank(kit.hex) if far in going.roads]

    def _player_turn(self, turn: int, side: str) -> None:
        play, staff = self._play, self._staff

        def begin(phase: str) -> None:
            self._pen.write(f"Turn {turn} {side} {phase}")

        begin(terms.MOVEMENT)
        self._reinforce(side)
        march = March(staff, side)
        march.ferry()
        march.everyone()
        if not play.night:
            begin(terms.STRIKE)
            flying.strike(staff, side)
        begin(terms.BOMBARDMENT)
        fighting.bombard(staff, side)
        begin(terms.COMBAT)
        fighting.attack_all(staff, side)
        if play.turn.unclaimed:
            begin(terms.EXPLOITATION)
            self._exploit(side)
        if fights.obliged(play, side):
            begin(terms.EXPLOITATION_COMBAT)
            fighting.attack_all(staff, side)
        begin(terms.END)
        self._end(side)

    def _exploit(self, side: str) -> None:
        play, march = self._play, March(self._staff, side)
        for fight in list(play.turn.unclaimed):
            winners = odds.fighters(play, fight.attack)
            if stack := [unit for unit in winners if unit.hex == winners[0].hex]:
                march.advance(stack)

    def _reinforce(self, side: str) -> None:
        play, staff = self._play, self._staff
        waiting = [
            u for u in play.board.pieces.values() if u.side == side and u.status == "waiting"
        ]
        waiting = [
            u
            for u in waiting
            if not hangars.box_of(play, u) and u.counter.type not in terms.AIRCRAFT
        ]
        if boxes := sorted(
            {arrivals.reserve_box(play, u) for u in waiting} - {"", *play.war.released}
        ):
            staff.do("release", detail=boxes[0].upper())
        lost = [
            u for u in play.board.pieces.values() if u.side == side and u.status == "eliminated"
        ]
        for unit in (*waiting, *(u for u in lost if u.counter.type in terms.HQS)):
            boarding = ev.Moved((unit.id,), (OffMap("waiting", terms.AIR_TRANSPORT),), "send")
            if unit.counter.type == "commando" and staff.allows(boarding):
                self._pen.write(f"send {names([unit])} to {terms.AIR_TRANSPORT}")
            else:
                entries = sorted(
                    play.region(f"{side} entry"), key=lambda h: abs(numbers(h)[1] - 24)
                )
                any(staff.go([unit], [label], "enter") for label in entries)
        flying.airlift(staff, side)
        for unit in play.on_map(side):
            self._refit(play.unit(unit.id))

    def _refit(self, unit: Piece) -> None:
        play, staff = self._play, self._staff
        if not (unit.face and unit.hex):
            return
        stack = play.friends_at(unit.hex, unit.side)
        tanks = (
            each for each in stack if organisation.listing(each) == "tank 2-15" and not each.face
        )
        if unit.side == EGYPTIAN and any(staff.do("absorb", [unit, each]) for each in tanks):
            return
        if play.war.stocks[unit.side, replacements.kind_for(unit)] and staff.allows(
            ev.Flipped(unit.id, unit.face - 1)
        ):
            self._pen.write(f"restore {names([unit])}")

    def _end(self, side: str) -> None:
        play, staff = self._play, self._staff
        for kit in play.on_map(side):
            if kit.id in play.war.building:
                staff.do("bridge", [kit], play.war.building[kit.id][0])
            elif kit.counter.type in terms.EQUIPMENT:
                any(staff.do("build", [kit], site) for site in self._sites(kit))
        for wreck in list(play.war.wrecks):
            if replacements.recovery_number(play, wreck):
                staff.do("recover", where=wreck.hex, detail=wreck.side)
