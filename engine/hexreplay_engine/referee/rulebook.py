"""How a title plugs in: its words, its rules, and the state that they consult."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any, Literal, Protocol, TypeAlias

from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.chance import Chance
from hexreplay_engine.referee.conventions import Conventions
from hexreplay_engine.referee.map_state import MapOutline, MapState
from hexreplay_engine.referee.rule import Check, Rule, RuleIndex
from hexreplay_engine.referee.score import VictoryLevels
from hexreplay_engine.referee.state import GameState
from hexreplay_engine.referee.vocabulary import Vocabulary
from hexreplay_engine.titledata.titles import GameSetup, Title

Coverage: TypeAlias = Literal["checked", "needs_data", "recorded", "not_covered"]


class OrderWriter(Protocol):
    """What a machine player writes its log with."""

    def write(self, line: str) -> None:
        """Add an order to the log and carry it out."""

    def settle(self, side: str | None = None) -> None:
        """Carry out the losses that the rules force and that the log has not stated."""


@dataclass(frozen=True)
class Rulebook:
    """All that a title gives the engine: its words, state, rules, scoring and machine player."""

    vocabulary: Vocabulary
    begin: Callable[[GameSetup, Vocabulary], GameState]
    rules: Sequence[Rule]
    recorded: str
    """The numbers of rules that leave nothing to check: notes, definitions and permissions."""
    machine: Callable[[Any, OrderWriter, Random], None]
    """Plays a whole game but for its result line, given what ``begin`` returned."""
    shown_by_moves: Sequence[Check]
    """The rules that can be judged from moves alone, as a VASSAL log gives them."""
    shown_by_attacks: Sequence[Rule]
    """The rules that can be judged once a VASSAL log's attacks have been inferred."""
    combat: str = "7.0"
    """The section on combat."""
    renumbered: dict[str, str] = field(default_factory=dict)
    """This book's own section numbers, for shared rules that name their section by a word."""
    levels: Callable[[GameSetup], VictoryLevels | None] = lambda _setup: None
    """The levels of victory, for a scenario that is decided by points."""
    chance: Chance = field(default_factory=Chance)
    conventions: Conventions = field(default_factory=Conventions)
    strength: Callable[[Piece], int] | None = None
    """A unit's combat strength as one figure. Without it, units are simply counted."""
    outline: Callable[[GameSetup, MapState], MapOutline] = lambda _setup, _ground: MapOutline()

    @cached_property
    def index(self) -> RuleIndex:
        return RuleIndex(self.rules)

    def new_state(self, setup: GameSetup) -> GameState:
        return self.begin(setup, self.vocabulary)

    def cite(self, number: str) -> str:
        """Return a rule's number as this title's book prints it."""
        section, _, case = number.partition(".")
        return f"{self.renumbered.get(section, section)}.{case}"

    def coverage(self, title: Title) -> dict[str, Coverage]:
        """Return, for each numbered rule of a title, whether it is checked."""
        known: dict[str, Coverage] = {self.cite(each): "recorded" for each in self.recorded.split()}
        for rule in self.rules:
            for number in rule.numbers:
                lacking = number in rule.needs and not rule.needs[number](title)
                known[self.cite(number)] = "needs_data" if lacking else "checked"
        return {
            number: known.get(number) or _of_heading(number, known, title.rule_numbers)
            for number in title.rule_numbers
        }


def _of_heading(heading: str, known: dict[str, Coverage], numbers: Sequence[str]) -> Coverage:
    """A heading such as 5.1 is covered as its cases are."""
    stem = heading.removesuffix("0") if heading.endswith(".0") else heading
    if any(number.count(".") > 1 for number in numbers):
        stem = stem.rstrip(".") + "."  # In such a book 24.10 follows 24.9, and is no case of 24.1.
    cases = [number for number in numbers if number.startswith(stem) and number != heading]
    statuses = {known.get(case) or _of_heading(case, known, numbers) for case in cases}
    order: tuple[Coverage, ...] = ("not_covered", "checked", "needs_data", "recorded")
    return next((status for status in order if status in statuses), "not_covered")
