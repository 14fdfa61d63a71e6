"""The rules' whole opinion of a line of play: findings, combats, and the score at each step."""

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


def review(
    setup: GameSetup,
    steps: Sequence[Step],
    rulebook: Rulebook | None = None,
    assuming: Assumptions | None = None,
) -> Review:
    """Referee and score a whole line of play."""
    referee = Referee(rulebook or rulebook_of(setup.title), setup, assuming)
    state = referee.state
    standings: list[Standing] = []
    turns, conditions, tracks, signs = [], [], {}, {}
    latest = None
    for number, step in enumerate(steps):
        referee.follow(number, step)
        standing = state.standing() if step or not standings else standings[-1]
        # Most steps change nothing, and can share the last one's ledger.
        standings.append(standings[-1] if standings and standing == standings[-1] else standing)
        turns.append(state.board.turn)
        conditions.append(state.conditions())
        if latest != (latest := state.tracks()):
            tracks[number] = latest
        if shown := state.signs():
            signs[number] = shown
    return Review(
        referee.finish(),
        state.combats,
        state.pending(),
        standings,
        turns,
        conditions,
        steps,
        tracks,
        signs,
        state.rollers,
    )
