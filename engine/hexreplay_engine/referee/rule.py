"""A rule is a small function that carries its rulebook numbers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias, TypeVar

from hexreplay_engine.referee.findings import Fault, MissingData
from hexreplay_engine.titledata.titles import Title

Reports: TypeAlias = Iterable[Fault | MissingData]
Check: TypeAlias = Callable[[Any, Any], Reports]
_Check = TypeVar("_Check", bound=Check)


@dataclass(frozen=True)
class PhaseEnded:
    """A moment that is no event: the current phase is over, and play goes on."""


@dataclass(frozen=True)
class SetUpEnded:
    """A moment that is no event: the set-up is over."""

    play_follows: bool
    """False when the log stops here, so that more units may yet be placed."""


@dataclass(frozen=True)
class Rule:
    """A check, with its rulebook numbers and the moments at which it runs."""

    numbers: tuple[str, ...]
    """The first is cited in findings. The others are cases that the same check enforces."""
    on: tuple[type, ...]
    check: Check
    needs: dict[str, Callable[[Title], bool]] = field(default_factory=dict)
    """Numbers that need data, each with a test of whether a title has it."""


def with_rule_numbers(rules: Iterable[Rule], more: dict[Check, str]) -> list[Rule]:
    """A system's rules, with the numbers of a title's own cases that each of them enforces."""
    return [
        replace(rule, numbers=(*rule.numbers, *more.get(rule.check, "").split())) for rule in rules
    ]


class Rules(list[Rule]):
    """The rules of one module, collected by decoration."""

    def check(
        self,
        numbers: str,
        on: type | tuple[type, ...],
        needs: dict[str, Callable[[Title], bool]] | None = None,
    ) -> Callable[[_Check], _Check]:
        """Register a function as a rule. It gets the state, and the event before it applies."""

        def collect(check: _Check) -> _Check:
            moments = on if isinstance(on, tuple) else (on,)
            self.append(Rule(tuple(numbers.split()), moments, check, needs or {}))
            return check

        return collect


def allows(rules: Iterable[Rule], state: object, event: object) -> bool:
    """Whether no rule would find fault with an event, if it came next."""
    checks = (rule.check for rule in rules if type(event) in rule.on)
    return not any(isinstance(report, Fault) for check in checks for report in check(state, event))
