"""Finds steps in a game's tree of lines, and adds variations to it, never twice."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.projections.successors import VARIATION
from hexreplay.store.games import GameChange
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Game, Line, LineId
from hexreplay_engine.notation.merger import MOST_PROBLEMS
from hexreplay_engine.notation.revision import TypedOrder, first_difference, play_on, same_orders
from hexreplay_engine.problems import Problem, quoted
from hexreplay_engine.titledata.titles import GameSetup


class OrdersError(RefusedError):
    """Orders that cannot be read."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems[0].message)
        self.problems = problems[:MOST_PROBLEMS]


class BranchPoint(NamedTuple):
    """A step of a line, by its number."""

    line: LineId
    step: int


def line_named(game: Game, line_id: str) -> Line:
    if not (line := game.lines.get(LineId(line_id))):
        raise NotFoundError(f"This game has no line {quoted(line_id)}.")
    return line


def find_step(game: Game, at: str, branch: str | None = None) -> BranchPoint:
    """Find a step by its id, on the line being read if that passes through it."""
    if not (found := game.locate(at)):
        raise NotFoundError(f"This game has no step {quoted(at)}.")
    line, step = found
    read = line_named(game, branch or line)
    passes = step <= read.last_step and game.step_id(step, read.id) == at
    return BranchPoint(read.id if passes else line, step)


def problem_at(source: ev.Source, message: str) -> Problem:
    return Problem(source.file, source.line, message)


def play_orders(
    change: GameChange,
    setup: GameSetup,
    start: BranchPoint,
    entries: Sequence[TypedOrder],
    author: str,
    extend: bool = True,
) -> BranchPoint:
    """Play orders on from a step, along existing lines as far as those have the same orders."""
    game = change.game
    kept = game.steps(start.line)[: start.step + 1]
    # A roll that someone types into a machine-played game is not the machine's.
    revised = play_on(setup, replace(game.header, machine=""), kept, entries)
    problems = [problem_at(entries[at].source, why) for at, why in revised.failed.items()]
    if revised.landed.get(0) == start.step:
        comment = isinstance(entries[0].order, ev.Said)
        problems.insert(0, problem_at(entries[0].source, _NO_ORDER if comment else _SET_UP))
    if problems:
        raise OrdersError(problems)

    reached = _furthest(game, start, revised.steps)
    if reached.step == start.step:
        return add_variation(change, start, revised.steps, author, extend)
    for number in range(start.step + 1, reached.step + 1):
        _add_comments(change, BranchPoint(reached.line, number), revised.steps[number], author)
    rest = [entry for at, entry in enumerate(entries) if revised.landed[at] > reached.step]
    return play_orders(change, setup, reached, rest, author) if rest else reached


_NO_ORDER = "A comment belongs to the order before it. Put an order first."
_SET_UP = "A variation keeps the set-up. Begin with a turn's heading, or correct the set-up."


def add_variation(
    change: GameChange, start: BranchPoint, steps: Sequence[ev.Step], author: str, extend: bool
) -> BranchPoint:
    """Store the steps that follow a position: on the variation that ends there, or on a new one."""
    game = change.game
    first = first_difference(steps, game.steps(start.line)[: start.step + 1])
    parent = game.lines[game.owner(start.step, start.line)]
    line, repeats = parent.id, start.step + 1 - first
    if repeats or not extend or (parent.kind, parent.last_step) != ("variation", start.step):
        line = change.branch(parent.id, first, VARIATION, author)
    change.extend_variation(line, steps, author, repeats)
    return BranchPoint(line, len(steps) - 1)


def continuations(game: Game, start: BranchPoint) -> list[LineId]:
    """Return the lines that go on from a position, the one being read first. What has been
    superseded is left out, unless it is being read."""
    here = game.step_id(start.step, start.line)
    variations = [line for line in game.lines.values() if line.kind == "variation"]
    owner = game.owner(start.step, start.line)
    passing = (start.line, game.main, *(line.id for line in variations if line.id == owner))
    through = (
        line
        for line in passing
        if start.step < game.lines[line].last_step and game.step_id(start.step, line) == here
    )
    forking = (
        line.id
        for line in variations
        if line.first_order == start.step + 1 and game.fork(line) == here
    )
    return list(dict.fromkeys((*through, *forking)))


def _furthest(game: Game, start: BranchPoint, steps: Sequence[ev.Step]) -> BranchPoint:
    for number in range(start.step + 1, len(steps)):
        lines = continuations(game, start)
        same = (line for line in lines if same_orders(game.steps(line)[number], steps[number]))
        if not (line := next(same, None)):
            break
        start = BranchPoint(line, number)
    return start


def _add_comments(change: GameChange, at: BranchPoint, step: ev.Step, author: str) -> None:
    """Add comments to a variation's step. Those of a played step are its players' alone."""
    if not (comments := [event for event in step if isinstance(event, ev.Said)]):
        return
    game = change.game
    owner = game.lines[game.owner(at.step, at.line)]
    known = {e.text for e in game.steps(at.line)[at.step] if isinstance(e, ev.Said)}
    if owner.kind == "variation" and (new := [e for e in comments if e.text not in known]):
        change.add_comments(owner.id, at.step, new, author)
