"""A rule is a small function that carries its rulebook numbers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, TypeAlias, TypeVar

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, MissingData
from hexreplay_engine.referee.state import GameState
from hexreplay_engine.titledata.titles import Title

Reports: TypeAlias = Iterable[Fault | MissingData]
Check: TypeAlias = Callable[[Any, Any], Reports]
Registrar: TypeAlias = Callable[[Callable[..., Reports]], Check]
Needs: TypeAlias = dict[str, Callable[[Title], bool]]
_Check = TypeVar("_Check", bound=Check)


@dataclass(frozen=True)
class PhaseEnded:
    """A moment that is no event: the current phase is over, and play goes on."""

    phase: str


@dataclass(frozen=True)
class SetUpEnded:
    """A moment that is no event: the set-up is over."""

    play_follows: bool
    """False when the log stops here, so that more units may yet be placed."""


_KINDS: dict[type, str] = {
    ev.Moved: "how",
    ev.Acted: "action",
    ev.CombatDeclared: "kind",
    ev.SupportGiven: "kind",
    ev.Rolled: "purpose",
    ev.Marked: "marker",
    ev.GroundMarked: "marker",
    PhaseEnded: "phase",
}
"""For each moment that comes in kinds, the field that gives its kind."""


@dataclass(frozen=True)
class Rule:
    """A check, with its rulebook numbers and the moments at which it runs."""

    numbers: tuple[str, ...]
    """The first is cited in findings. The others are cases that the same check enforces."""
    on: tuple[type, ...]
    check: Check
    only: tuple[str, ...] = ()
    """The kinds of moment that it is for, such as ``retreat``. With none, it is for all."""
    needs: Needs = field(default_factory=dict)
    """Numbers that need data, each with a test of whether a title has it."""


def with_rule_numbers(rules: Iterable[Rule], more: dict[Check, str]) -> list[Rule]:
    """A system's rules, with the numbers of a title's own cases that each of them enforces."""
    return [
        replace(rule, numbers=(*rule.numbers, *more.get(rule.check, "").split())) for rule in rules
    ]


def needs(**charts: str) -> Needs:
    """Return, by rule number, a test of whether a title has the chart that the rule reads."""

    def has(chart: str) -> Callable[[Title], bool]:
        return lambda title: title.charts[chart.replace("_", " ")].complete

    return {rule: has(chart) for chart, rules in charts.items() for rule in rules.split()}


class Rules(list[Rule]):
    """The rules of one module, collected by decoration."""

    def check(
        self,
        numbers: str,
        on: type | tuple[type, ...],
        only: str | tuple[str, ...] = (),
        needs: Needs | None = None,
    ) -> Callable[[_Check], _Check]:
        """Register a function as a rule. It gets the state, and the event before it applies."""

        def collect(check: _Check) -> _Check:
            moments = on if isinstance(on, tuple) else (on,)
            kinds = only if isinstance(only, tuple) else (only,)
            self.append(Rule(tuple(numbers.split()), moments, check, kinds, needs or {}))
            return check

        return collect

    def over(
        self,
        select: Callable[[Any, Any], Sequence[tuple[Any, ...]]],
        numbers: str,
        on: type | tuple[type, ...],
        only: str | tuple[str, ...] = (),
        needs: Needs | None = None,
    ) -> Registrar:
        """Register a check of each thing that ``select`` finds in a moment."""

        def collect(check: Callable[..., Reports]) -> Check:
            @wraps(check)
            def of_moment(state: GameState, moment: object) -> Reports:
                if len(found := select(state, moment)) == 1:
                    return check(state, *found[0])
                return [report for each in found for report in check(state, *each)]

            return self.check(numbers, on, only, needs)(of_moment)

        return collect

    def each_unit(self, numbers: str, only: str | tuple[str, ...]) -> Registrar:
        """Register a check of each unit of some kinds of move. It gets the unit and the event."""
        return self.over(_movers, numbers, ev.Moved, only)

    def each_combat(self, numbers: str) -> Registrar:
        """Register a check of each of a phase's combats, as the phase ends."""
        return self.over(lambda state, _: [*zip(state.phase_combats)], numbers, PhaseEnded)

    def support(self, numbers: str, only: str | tuple[str, ...] = ()) -> Registrar:
        """Register a check of support. It gets the combat and the event."""
        return self.over(_supported, numbers, ev.SupportGiven, only)

    def decision(self, numbers: str, needs: Needs | None = None) -> Registrar:
        """Register a check of a combat, just before its roll or else its result."""
        return self.over(_decided, numbers, (ev.Rolled, ev.CombatResolved), (), needs)


def _movers(state: GameState, event: ev.Moved) -> list[tuple[Piece, ev.Moved]]:
    return [(state.unit(unit), event) for unit in event.pieces]


def _supported(state: GameState, event: ev.SupportGiven) -> list[tuple[Combat, ev.SupportGiven]]:
    return [(combat, event)] if (combat := state.combat_of(event)) else []


def _decided(state: GameState, event: ev.Rolled | ev.CombatResolved) -> list[tuple[Combat]]:
    return [(combat,)] if (combat := state.deciding(event)) else []


class RuleIndex:
    """Finds the rules that run at a moment, by its type and its kind."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._by_type: dict[type, tuple[str, dict[str | None, list[Rule]], list[Rule]]] = {}
        for moment in {each for rule in rules for each in rule.on}:
            own = [rule for rule in rules if moment in rule.on]
            by_kind: dict[str | None, list[Rule]] = {
                kind: [rule for rule in own if not rule.only or kind in rule.only]
                for kind in {each for rule in own for each in rule.only}
            }
            others = [rule for rule in own if not rule.only]
            self._by_type[moment] = (_KINDS.get(moment, ""), by_kind, others)

    def at(self, moment: object) -> Sequence[Rule]:
        if not (found := self._by_type.get(type(moment))):
            return ()
        name, by_kind, others = found
        return by_kind.get(getattr(moment, name), others) if by_kind else others

    def allow(self, state: object, event: object) -> bool:
        """Whether no rule would find fault with an event, if it came next."""
        return not any(has_fault(rule.check(state, event)) for rule in self.at(event))


def has_fault(reports: Reports) -> bool:
    return any(isinstance(report, Fault) for report in reports)
