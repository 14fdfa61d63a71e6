"""The machine's way through a whole game."""

from random import Random

from hexreplay_engine.rules.heights_of_courage import terms
from hexreplay_engine.rules.heights_of_courage.checks import arrivals
from hexreplay_engine.rules.heights_of_courage.machine import deploying
from hexreplay_engine.rules.heights_of_courage.machine.staff import GolanStaff
from hexreplay_engine.rules.heights_of_courage.play import Heights
from hexreplay_engine.rules.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.rules.rulebook import Pen
from hexreplay_engine.rules.standard_combat.machine.fighting import attack_all
from hexreplay_engine.rules.standard_combat.machine.marching import move_all
from hexreplay_engine.rules.standard_combat.terms import COMBAT, MOVEMENT, REINFORCEMENT


class Machine:
    def __init__(self, play: Heights, pen: Pen, dice: Random) -> None:
        self._play = play
        self._staff = GolanStaff(play, pen, dice)

    def play_game(self) -> None:
        play, staff = self._play, self._staff
        for side in (ISRAELI, SYRIAN):
            deploying.set_up(staff, side)
        for turn in range(1, (play.scenario.turns or 0) + 1):
            for side, phase in play.sequence:
                self._phase(turn, side, phase)
            if play.war.cease_fire:
                break
        staff.pen.write(f"Result: {play.standing().verdict}")

    def _phase(self, turn: int, side: str, phase: str) -> None:
        play, staff = self._play, self._staff
        if phase in terms.FAST_ONLY and play.turn.tempo.get(side) == terms.SLOW:
            return
        if phase.endswith((REINFORCEMENT, COMBAT, terms.CEASE_FIRE, *play.movement_phases)):
            staff.pen.write(" ".join(filter(None, (f"Turn {turn}", side, phase))))
        if phase == REINFORCEMENT:
            self._reinforce(side)
        elif phase == COMBAT:
            attack_all(staff, side)
        elif phase.endswith(play.movement_phases):
            if phase == MOVEMENT:
                deploying.fly(staff, side)
            move_all(staff, side)
        elif phase == terms.CEASE_FIRE and terms.CEASE_FIRE_FROM <= turn != play.scenario.turns:
            staff.pen.write("roll {}+{}".format(*staff.roll()))

    def _reinforce(self, side: str) -> None:
        play, staff = self._play, self._staff
        if play.board.turn >= terms.TEMPO_FROM:
            staff.pen.write(f"{terms.TEMPO} {staff.dice.choice((terms.FAST, terms.SLOW))}")
        if arrivals.is_time_to_commit(play) and arrivals.awaits_commitment(play):
            staff.pen.write(f"{terms.COMMITMENT_ROLL} {staff.roll(1)[0]}")
        deploying.arrive(staff, side)
        deploying.replace_losses(staff, side)
