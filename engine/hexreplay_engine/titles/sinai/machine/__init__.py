"""The machine's way through a whole game."""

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


class SinaiMachine:
    """Plays both sides of a whole game of Sinai."""

    def __init__(self, state: SinaiState, writer: OrderWriter, dice: Random) -> None:
        self._state = state
        self._player = SinaiPlayer(state, writer, dice)
        self._marching = SinaiMovePlanner(self._player)

    def play_game(self) -> None:
        player, last = self._player, self._state.scenario.turns or None
        set_up(player)
        player.play_turns(player.each_phase(self._phase), last, self._ceasefire)

    def _ceasefire(self, turn: int) -> bool:
        state, player = self._state, self._player
        if not state.special.ceasefire or turn <= TURNS_BEFORE_ASKING:
            return False
        player.writer.write(f"Turn {turn} {CEASEFIRE}")
        awaited = turn < FREE_TO_ASK_AFTER and any(
            unit.status == "waiting" and state.due(unit) for unit in state.board.pieces.values()
        )
        if not awaited and (side := next((s for s in (ARAB, ISRAELI) if may_ask(state, s)), "")):
            player.writer.write(f"request {side}; roll {player.roll()}")
        return state.ceasefire

    def _phase(self, turn: int, side: str, phase: str) -> None:
        state, player = self._state, self._player
        heading = f"Turn {turn} {side} {phase}"
        if phase in state.movement_phases:
            player.writer.write(heading)
            arrive(player, side)
            if state.moving(side):
                self._marching.phase(side)
        elif phase == COMBAT and state.has_phase(side, phase):
            player.writer.write(heading)
            fight(player, side)
        elif side == ARAB and (
            (phase == COMMAND and 0 < state.special.command_from <= turn)
            or (phase == PARTICIPATION and updates.jordan_rolls(state))
        ):
            player.writer.write(heading)
            player.writer.write(f"roll {player.roll()}")
