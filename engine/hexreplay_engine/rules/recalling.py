"""A play that keeps what it has worked out from the units, until they change."""

from collections.abc import Callable, Hashable
from typing import Any, Self, TypeVar

from hexreplay_engine.data.titles import Setting
from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.play import Play
from hexreplay_engine.rules.vocabulary import Vocabulary

BOTH = "both"

_T = TypeVar("_T")


class Recalling(Play):
    def __init__(self, setting: Setting, vocabulary: Vocabulary) -> None:
        super().__init__(setting, vocabulary)
        self.known: dict[str, dict[Any, Any]] = {}
        """What has been worked out from the ground (""), from a side's units, or from "both"."""
        self.forget()

    def forget(self, *sides: str) -> None:
        for key in (*(sides or ("", *self.setting.title.sides)), BOTH):
            self.known[key] = {}

    def recall(self, whose: str, what: Hashable, work_out: Callable[[], _T]) -> _T:
        known = self.known[whose]
        if what not in known:
            known[what] = work_out()
        found: _T = known[what]
        return found

    def restaggered(self) -> Self:
        other = super().restaggered()
        other.known = {}
        other.forget()
        return other

    def on_map(self, side: str) -> list[Piece]:
        return self.recall(side, "units", lambda: Play.on_map(self, side))

    def friends_at(self, label: Hex, side: str) -> list[Piece]:
        return [unit for unit in self.board.at(label) if unit.side == side]
