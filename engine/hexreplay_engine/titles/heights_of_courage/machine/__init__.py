"""The machine's way through a whole game."""

from itertools import product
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


def play_game(state: HeightsState, writer: OrderWriter, dice: Random) -> None:
    """Play both sides of a whole game of Heights of Courage."""
    player = HeightsPlayer(state, writer, dice)
    for side in (ISRAELI, SYRIAN):
        deployment.set_up(player, side)
    for turn, (side, phase) in product(range(state.scenario.turns or 0), state.sequence):
        skipped = phase in terms.FAST_ONLY and state.turn.tempo.get(side) == terms.SLOW
        if not (skipped or state.war.cease_fire):
            _phase(player, turn + 1, side, phase)


def _phase(player: HeightsPlayer, turn: int, side: str, phase: str) -> None:
    state = player.state
    if phase.endswith((REINFORCEMENT, COMBAT, terms.CEASE_FIRE, *state.movement_phases)):
        player.begin(turn, side, phase)
    if phase == REINFORCEMENT:
        if turn >= terms.TEMPO_FROM:
            player.write(f"{terms.TEMPO} {player.dice.choice((terms.FAST, terms.SLOW))}")
        if arrivals.is_time_to_commit(state) and arrivals.awaits_commitment(state):
            player.write(f"{terms.COMMITMENT_ROLL} {player.roll()}")
        deployment.arrive(player, side)
        deployment.replace_losses(player, side)
    elif phase == COMBAT:
        attack_all(player, side)
    elif phase.endswith(state.movement_phases):
        if phase == MOVEMENT:
            deployment.fly(player, side)
        move_all(player, side)
    elif phase == terms.CEASE_FIRE and terms.CEASE_FIRE_FROM <= turn != state.scenario.turns:
        player.write(player.spelled(player.roll_dice(2)))
