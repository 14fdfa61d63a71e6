"""The machine's way through a whole game."""

from itertools import count, islice
from random import Random

from hexreplay_engine.referee.rulebook import OrderWriter
from hexreplay_engine.titles.sinai import updates
from hexreplay_engine.titles.sinai.checks.sequence import FREE_TO_ASK_AFTER, may_ask
from hexreplay_engine.titles.sinai.machine.attacks import fight
from hexreplay_engine.titles.sinai.machine.deployment import arrive, set_up
from hexreplay_engine.titles.sinai.machine.moves import SinaiMovePlanner
from hexreplay_engine.titles.sinai.machine.player import SinaiPlayer
from hexreplay_engine.titles.sinai.special import (
    ARAB,
    CEASEFIRE,
    COMBAT,
    COMMAND,
    ISRAELI,
    PARTICIPATION,
)
from hexreplay_engine.titles.sinai.state import SinaiState

TURNS_BEFORE_ASKING = 6


def play_game(state: SinaiState, writer: OrderWriter, dice: Random) -> None:
    """Play both sides of a whole game of Sinai."""
    player = SinaiPlayer(state, writer, dice)
    set_up(player)
    for turn in islice(count(1), state.scenario.turns or None):
        if state.special.ceasefire and turn > TURNS_BEFORE_ASKING:
            _ask_for_a_ceasefire(player, turn)
        if state.ceasefire:
            return
        for side, phase in state.sequence:
            _phase(player, turn, side, phase)


def _ask_for_a_ceasefire(player: SinaiPlayer, turn: int) -> None:
    state, sides = player.state, (ARAB, ISRAELI)
    player.begin(turn, "", CEASEFIRE)
    awaited = turn < FREE_TO_ASK_AFTER and any(
        state.due(u) for s in sides for u in state.waiting(s)
    )
    if not awaited and (side := next((s for s in sides if may_ask(state, s)), "")):
        player.write(f"request {side}; roll {player.roll()}")


def _phase(player: SinaiPlayer, turn: int, side: str, phase: str) -> None:
    state = player.state
    if phase in state.movement_phases:
        player.begin(turn, side, phase)
        arrive(player, side)
        if state.moving(side):
            SinaiMovePlanner(player).phase(side)
    elif phase == COMBAT and state.has_phase(side, phase):
        player.begin(turn, side, phase)
        fight(player, side)
    elif side == ARAB and (
        (phase == COMMAND and 0 < state.special.command_from <= turn)
        or (phase == PARTICIPATION and updates.jordan_rolls(state))
    ):
        player.begin(turn, side, phase)
        player.write(f"roll {player.roll()}")
