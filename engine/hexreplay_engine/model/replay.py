"""Seeking: the board at any step of a line of play."""

from collections.abc import Sequence
from itertools import chain
from threading import Lock

from hexreplay_engine.model.board import Board
from hexreplay_engine.model.events import Step

CHECKPOINT_INTERVAL = 100


class Replay:
    """Gives the board at any step, by folding from the nearest checkpoint.

    Checkpoints are laid down as they are first passed.
    """

    def __init__(self, steps: Sequence[Step], interval: int | None = None) -> None:
        self.steps = steps
        self._checkpoints = [Board().after(steps[0])]
        # A checkpoint costs as much as its pieces, so with many of them there are fewer.
        pieces = len(self._checkpoints[0].pieces)
        self._interval = interval or max(CHECKPOINT_INTERVAL, pieces // 5)
        self._lock = Lock()

    @property
    def last(self) -> int:
        return len(self.steps) - 1

    def board(self, step: int) -> Board:
        """The board after a step. It is the caller's own, to keep or change."""
        if not 0 <= step <= self.last:
            raise IndexError(f"There is no step {step}: the steps run from 0 to {self.last}.")
        wanted = step // self._interval
        with self._lock:
            while (known := len(self._checkpoints)) <= wanted:
                self._checkpoints.append(self._from(known - 1, known * self._interval))
        return self._from(wanted, step)

    def _from(self, checkpoint: int, step: int) -> Board:
        since = self.steps[checkpoint * self._interval + 1 : step + 1]
        return self._checkpoints[checkpoint].after(chain.from_iterable(since))
