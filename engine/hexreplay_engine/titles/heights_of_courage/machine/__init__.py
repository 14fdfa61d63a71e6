"""The machine's way through a whole game."""

from random import Random

from hexreplay_engine.referee.rulebook import OrderWriter
from hexreplay_engine.titles.heights_of_courage import terms
from hexreplay_engine.titles.heights_of_courage.checks import arrivals
from hexreplay_engine.titles.heights_of_courage.machine import deployment
from hexreplay_engine.titles.heights_of_courage.machine.player import HeightsPlayer
from hexreplay_engine.titles.heights_of_courage.state import HeightsState
from hexreplay_engine.titles.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.titles.standard_combat.machine.attacks import attack_all
from hexreplay_engine.titles.standard_combat.machine.moves import move_all
from hexreplay_engine.titles.standard_combat.terms import COMBAT, MOVEMENT, REINFORCEMENT


class HeightsMachine:
    """Plays both sides of a whole game of Heights of Courage."""

    def __init__(self, state: HeightsState, writer: OrderWriter, dice: Random) -> None:
        self._state = state
        self._player = HeightsPlayer(state, writer, dice)

    def play_game(self) -> None:
        state, player = self._state, self._player
        for side in (ISRAELI, SYRIAN):
            deployment.set_up(player, side)
        play_turn, last = player.each_phase(self._phase), state.scenario.turns or 0
        player.play_turns(play_turn, last, lambda _turn: bool(state.war.cease_fire))

    def _phase(self, turn: int, side: str, phase: str) -> None:
        state, player = self._state, self._player
        if phase in terms.FAST_ONLY and state.turn.tempo.get(side) == terms.SLOW:
            return
        if phase.endswith((REINFORCEMENT, COMBAT, terms.CEASE_FIRE, *state.movement_phases)):
            player.writer.write(" ".join(filter(None, (f"Turn {turn}", side, phase))))
        if phase == REINFORCEMENT:
            self._reinforce(side)
        elif phase == COMBAT:
            attack_all(player, side)
        elif phase.endswith(state.movement_phases):
            if phase == MOVEMENT:
                deployment.fly(player, side)
            move_all(player, side)
        elif phase == terms.CEASE_FIRE and terms.CEASE_FIRE_FROM <= turn != state.scenario.turns:
            player.writer.write(player.spelled(player.roll_dice(2)))

    def _reinforce(self, side: str) -> None:
        state, player = self._state, self._player
        if state.board.turn >= terms.TEMPO_FROM:
            player.writer.write(f"{terms.TEMPO} {player.dice.choice((terms.FAST, terms.SLOW))}")
        if arrivals.is_time_to_commit(state) and arrivals.awaits_commitment(state):
            player.writer.write(f"{terms.COMMITMENT_ROLL} {player.roll()}")
        deployment.arrive(player, side)
        deployment.replace_losses(player, side)
