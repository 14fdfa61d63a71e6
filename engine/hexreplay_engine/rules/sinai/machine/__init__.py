"""The machine's way through a whole game."""

from random import Random

from hexreplay_engine.rules.rulebook import Pen
from hexreplay_engine.rules.sinai import chronicle
from hexreplay_engine.rules.sinai.checks.sequence import FREE_TO_ASK_AFTER, may_ask
from hexreplay_engine.rules.sinai.machine.deploying import arrive, set_up
from hexreplay_engine.rules.sinai.machine.fighting import fight
from hexreplay_engine.rules.sinai.machine.marching import Marching
from hexreplay_engine.rules.sinai.machine.staff import Staff
from hexreplay_engine.rules.sinai.play import Sinai
from hexreplay_engine.rules.sinai.special import (
    ARAB,
    CEASEFIRE,
    COMBAT,
    COMMAND,
    ISRAELI,
    PARTICIPATION,
)

TURNS_BEFORE_ASKING = 6


class Machine:
    def __init__(self, play: Sinai, pen: Pen, dice: Random) -> None:
        self._play = play
        self._staff = Staff(play, pen, dice)
        self._marching = Marching(self._staff)

    def play_game(self) -> None:
        play, staff, turn = self._play, self._staff, 1
        set_up(staff)
        while turn <= (play.scenario.turns or turn) and not self._ceasefire(turn):
            for side, phase in play.sequence:
                self._phase(turn, side, phase)
            turn += 1
        staff.pen.settle()
        staff.pen.write(f"Result: {play.standing().verdict}")

    def _ceasefire(self, turn: int) -> bool:
        play, staff = self._play, self._staff
        if not play.special.ceasefire or turn <= TURNS_BEFORE_ASKING:
            return False
        staff.pen.write(f"Turn {turn} {CEASEFIRE}")
        awaited = turn < FREE_TO_ASK_AFTER and any(
            unit.status == "waiting" and play.due(unit) for unit in play.board.pieces.values()
        )
        if not awaited and (side := next((s for s in (ARAB, ISRAELI) if may_ask(play, s)), "")):
            staff.pen.write(f"request {side}; roll {staff.roll()}")
        return play.ceasefire

    def _phase(self, turn: int, side: str, phase: str) -> None:
        play, staff = self._play, self._staff
        heading = f"Turn {turn} {side} {phase}"
        if phase in play.movement_phases:
            staff.pen.write(heading)
            arrive(staff, side)
            if play.moving(side):
                self._marching.phase(side)
        elif phase == COMBAT and play.has_phase(side, phase):
            staff.pen.write(heading)
            fight(staff, side)
        elif side == ARAB and (
            (phase == COMMAND and 0 < play.special.command_from <= turn)
            or (phase == PARTICIPATION and chronicle.jordan_rolls(play))
        ):
            staff.pen.write(heading)
            staff.pen.write(f"roll {staff.roll()}")
