"""Runs a title's rules over a line of play. The referee reports; it never refuses."""

from collections.abc import Callable, Iterable
from typing import TypeAlias

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.provenance import Basis, doubtful
from hexreplay_engine.model.result_text import says_unfinished
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.findings import Fault, Finding, Level, StepSource
from hexreplay_engine.referee.rule import PhaseEnded, Rule, SetUpEnded
from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.referee.state import GameState
from hexreplay_engine.titledata.titles import GameSetup

Assumptions: TypeAlias = Callable[[GameState, object], Iterable[Basis]]
"""Gives what the verdicts of a moment rest on besides the title's data: how a log was read."""


class Referee:
    """Applies steps to a game's state, running each rule and collecting the findings."""

    def __init__(
        self, rulebook: Rulebook, setup: GameSetup, assuming: Assumptions | None = None
    ) -> None:
        self._assuming = assuming
        self.state = rulebook.new_state(setup)
        self._rulebook = rulebook
        self._findings: list[Finding] = []
        self._missing: set[str] = set()
        self._rules_at = rulebook.index.at

    def follow(self, number: int, step: Iterable[ev.Event]) -> None:
        """Check and apply one step."""
        self.state.step = number
        for event in step:
            self.play(event)

    def play(self, event: ev.Event) -> None:
        """Check and apply one event of the step under way."""
        state, source = self.state, event.source
        if type(event) is ev.GameEnded:
            if says_unfinished(event.result):
                return
            if state.board.turn and not event.conceded:
                self._check(PhaseEnded(state.board.phase), source)
        self._check(event, source)
        if type(event) is ev.PhaseBegan:
            board = state.board
            for phase in state.phases_up_to(event):
                self._check(PhaseEnded(board.phase) if board.turn else SetUpEnded(True), source)
                state.apply(phase)
                if phase is event:
                    return
        state.apply(event)

    def finish(self) -> list[Finding]:
        """Every finding, in the order of play."""
        if not self.state.board.turn:
            self.state.step = 0
            self._check(SetUpEnded(False), ev.NOWHERE)
        unique = dict.fromkeys(self._findings)
        return sorted(unique, key=lambda finding: (finding.step, finding.source.line or 0))

    def _check(self, moment: object, source: ev.Source) -> None:
        state = self.state
        for rule in self._rules_at(moment):
            for report in rule.check(state, moment):
                mark, number = StepSource(state.step, source), report.rule or rule.numbers[0]
                if isinstance(report, Fault):
                    mark, (level, message) = report.at or mark, self._weigh(report, rule, moment)
                elif report.missing in self._missing:
                    continue
                else:
                    self._missing.add(report.missing)
                    level = "unchecked"
                    message = f"Not checked, for want of {report.missing}. {report.advice}"
                self._findings.append(Finding(level, self._rulebook.cite(number), *mark, message))

    def _weigh(self, fault: Fault, rule: Rule, moment: object) -> tuple[Level, str]:
        assumed = self._assuming(self.state, moment) if self._assuming else ()
        unsure = doubtful([*fault.rests_on, *assumed])
        stagger = self.state.ground.stagger
        if not unsure and not stagger.provenance.trusted:
            otherwise = rule.check(self.state.restaggered(), moment)
            if not any(
                isinstance(other, Fault)
                and other.subject == fault.subject
                and not doubtful(other.rests_on)
                for other in otherwise
            ):
                unsure = [stagger]
        if unsure:
            return "doubt", f"{fault.message} This rests on {listed(map(str, unsure))}."
        return "breach", fault.message
