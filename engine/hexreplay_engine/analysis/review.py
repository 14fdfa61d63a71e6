"""The rules' whole opinion of a line of play: findings, combats, and the score at each step."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass, field

from hexreplay_engine.model.events import Step
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Finding
from hexreplay_engine.referee.referee import Assumptions, Referee
from hexreplay_engine.referee.rulebook import Rulebook
from hexreplay_engine.referee.score import Standing
from hexreplay_engine.referee.state import MapSign
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.registry import rulebook_of


@dataclass(frozen=True)
class Review:
    """A line's findings and combats, with the standing and the rules' state at each step."""

    findings: list[Finding] = field(default_factory=list)
    combats: dict[int, Combat] = field(default_factory=dict)
    pending: list[str] = field(default_factory=list)
    standings: list[Standing] = field(default_factory=list)
    """One for each step; none at all for a game that has no rules."""
    turns: list[int] = field(default_factory=list)
    conditions: list[dict[PieceId, str]] = field(default_factory=list)
    steps: Sequence[Step] = ()
    """As the rules read them, which for a VASSAL game is not as they are stored."""
    tracks: dict[int, dict[tuple[str, str], int | str]] = field(default_factory=dict)
    """At each step where any has changed."""
    signs: dict[int, tuple[MapSign, ...]] = field(default_factory=dict)
    """At each step that has any."""
    rollers: dict[int, str] = field(default_factory=dict)


class Reviewer(Referee):
    """A referee that also notes the score and the rules' state as each step ends."""

    def __init__(
        self, rulebook: Rulebook, setup: GameSetup, assuming: Assumptions | None = None
    ) -> None:
        super().__init__(rulebook, setup, assuming)
        self._review = Review(combats=self.state.combats, rollers=self.state.rollers)
        self._standing = Standing()
        self._conditions: dict[PieceId, str] = {}
        self._tracks: dict[tuple[str, str], int | str] | None = None

    def end_step(self) -> None:
        state, review = self.state, self._review
        # Most steps change nothing, and can share the last one's ledger.
        if (standing := state.standing()) is not self._standing and standing != self._standing:
            self._standing = standing
        if (conditions := state.conditions()) != self._conditions:
            self._conditions = conditions
        if (tracks := state.tracks()) != self._tracks:
            self._tracks = review.tracks[state.step] = tracks
        if signs := state.signs():
            review.signs[state.step] = signs
        review.standings.append(self._standing)
        review.conditions.append(self._conditions)
        review.turns.append(state.board.turn)

    def review(self, steps: Sequence[Step]) -> Review:
        """Return the review of the steps that have been played, once the last has ended."""
        self.state.keep_odds()
        findings, pending = self.finish(), self.state.pending()
        return dataclasses.replace(self._review, findings=findings, pending=pending, steps=steps)


def review(
    setup: GameSetup,
    steps: Sequence[Step],
    rulebook: Rulebook | None = None,
    assuming: Assumptions | None = None,
) -> Review:
    """Referee and score a whole line of play."""
    reviewer = Reviewer(rulebook or rulebook_of(setup.title), setup, assuming)
    for number, step in enumerate(steps):
        reviewer.follow(number, step)
        reviewer.end_step()
    return reviewer.review(steps)
