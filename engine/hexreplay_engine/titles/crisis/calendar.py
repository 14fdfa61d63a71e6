"""The order of the phases, who goes first, and the date."""

from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titledata.scenarios import CUSTOM
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.crisis import tables, terms
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI, SIDES

Stage: TypeAlias = tuple[str, str]
"""A side, empty for a step that both share, and a phase."""

UNDATED = MissingData(
    "the date", "Before the first turn, add a line such as “date October 15 night”."
)
_FIRST_DAY = 6


def half_day_of(day: int, night: bool = False) -> int:
    """Count the turns from the daylight of October 6 to a date."""
    return 2 * (day - _FIRST_DAY) + night


def _order(first: str) -> list[Stage]:
    opening = (("", step) for step in (terms.POLITICAL, terms.MAINTENANCE, terms.INITIATIVE))
    turns = product((first, _other(first)), terms.PLAYER_TURN)
    return [*opening, *((whose_turn(*each), each[1]) for each in turns), ("", terms.ADVANCEMENT)]


def _other(side: str) -> str:
    return ISRAELI if side == EGYPTIAN else EGYPTIAN


def whose_turn(side: str, phase: str) -> str:
    """Return whose player-turn a phase is in. Reserves are withheld until the enemy's."""
    return _other(side) if phase == terms.WITHHELD else side


ORDER = {side: _order(side) for side in SIDES}


@dataclass
class Calendar:
    """A scenario's date for each turn, and who goes first in it."""

    first: str = ""
    """Empty until the data or the log tells."""
    initiative: int = 0
    """The turn in which the Israelis gained it."""
    opening: int | None = None
    """The half-day of the first turn that is played."""
    first_turn: int = 1
    rests_on: tuple[Basis, ...] = ()

    @classmethod
    def of(cls, setup: GameSetup) -> "Calendar":
        row = setup.scenario.based_on or setup.scenario.id
        first, begins = (
            tables.look_up(setup.title.charts["Scenarios"], row, column)
            for column in ("First", "Begins")
        )
        scenario = setup.scenario
        known = scenario.first_is_known and scenario.id != CUSTOM
        found = cls(scenario.first if known else first.value if first else "")
        if begins:
            day, _, half = begins.value.partition("-")
            found.opening, found.rests_on = half_day_of(int(day), half == "night"), begins.rests_on
        return found

    def first_in(self, turn: int) -> str:
        return ISRAELI if 0 < self.initiative <= turn else self.first

    def order(self, turn: int, side: str = "", phase: str = "") -> list[Stage]:
        """Return a turn's phases. While nobody is known to be first, whoever is asked about is."""
        return ORDER[self.first_in(turn) or whose_turn(side, phase) or EGYPTIAN]

    def half(self, turn: int) -> int | None:
        return None if self.opening is None else self.opening + max(turn - self.first_turn, 0)

    def row(self, turn: int) -> str:
        """Return a turn's date, such as ``7 night``; empty if it is not known."""
        if (half := self.half(turn)) is None:
            return ""
        return f"{half // 2 + _FIRST_DAY} {'night' if half % 2 else 'day'}"
