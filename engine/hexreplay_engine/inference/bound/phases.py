"""Places moves and attacks in a title's sequence of play, within the turns that the log marks."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace

from hexreplay_engine.inference.turns import TurnStart
from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.rule import Rule, RuleIndex
from hexreplay_engine.referee.state import GameState

LAST_TURN = 999


class PhaseFinder:
    """Says which phase comes next. It changes nothing."""

    def __init__(
        self, state: GameState, turns: Sequence[TurnStart], struck: Iterable[int], rules: list[Rule]
    ) -> None:
        self._state, self._struck, self._rules = state, set(struck), RuleIndex(rules)
        # Where the general inference only guessed some turns, its numbers are guesses too.
        self._marked = [] if any(each.guessed for each in turns[1:]) else list(turns)

    def turn_begun_by(self, start: TurnStart) -> int:
        return min(start.number if self._marked else self._state.board.turn + 1, LAST_TURN)

    def _turns(self) -> list[int]:
        """Return the turns that the next phase may be in."""
        state, first = self._state, self._marked[:1]
        turn = state.board.turn or (first[0].number if first and not first[0].guessed else 1)
        later = (each.number - 1 for each in self._marked[1:] if each.step > state.step)
        last = next(later, state.scenario.turns or LAST_TURN)
        return [turn] if turn >= last or state.step in self._struck else [turn, turn + 1]

    def admits(self, phase: ev.PhaseBegan, moves: Iterable[ev.Moved]) -> bool:
        """Return whether a phase is one in which some moves could be made."""
        probe = copy(self._state)
        probe.board = replace(probe.board, turn=phase.turn, side=phase.side, phase=phase.phase)
        return all(self._rules.allow(probe, move) for move in moves)

    def ahead(self, side: str, phases: Sequence[str]) -> list[ev.PhaseBegan]:
        """Return a side's phases of some names that may come next, in order."""
        state = self._state
        found = (ev.PhaseBegan(turn, side, phase) for turn in self._turns() for phase in phases)
        ordinals = {each: state.ordinal(each.turn, side, each.phase) for each in found}
        return sorted(
            (each for each in ordinals if ordinals[each] > state.now), key=ordinals.__getitem__
        )

    def next(
        self, side: str, phases: Sequence[str], moves: Sequence[ev.Moved] = ()
    ) -> ev.PhaseBegan:
        """Return the first such phase that admits some moves. In a turn that is over, go back."""
        ahead = self.ahead(side, phases)
        fitting = (each for each in ahead if self.admits(each, moves))
        return next(
            fitting, ahead[0] if ahead else ev.PhaseBegan(self._turns()[0], side, phases[0])
        )
