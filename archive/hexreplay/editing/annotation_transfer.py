"""Copies annotations and variations from a superseded line to the one that corrects it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from hexreplay.editing.branching import BranchPoint, add_variation
from hexreplay.projections.step_links import copy_id, note_text_on, rewrite_links
from hexreplay.projections.successors import Successors
from hexreplay.store import records
from hexreplay.store.games import GameChange
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import NoteWritten, Record
from hexreplay.store.streams import now
from hexreplay_engine.model.events import Step
from hexreplay_engine.model.game import Game, Header, Line, LineId, StepId
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.notation.revision import ReplayedStep, play_on
from hexreplay_engine.problems import counted, quoted
from hexreplay_engine.titledata.titles import GameSetup


def renumber_links(text: str, numbers: Mapping[int, int | StepId]) -> str:
    return rewrite_links(text, lambda old: numbers.get(int(old), old) if old.isdecimal() else old)


class _NewPosition(NamedTuple):
    """Where an old step is now, and how the line that it was read on is numbered anew."""

    position: BranchPoint
    old_line: LineId
    numbers: Mapping[int, int]


ReplayResult: TypeAlias = tuple[Sequence[Step], Mapping[int, int]] | str
"""A whole line, with where each of a variation's own steps is in it; or why there can be none."""
VariationReplayer = Callable[[Sequence[Step], Sequence[Step], Sequence[Step]], ReplayResult]
"""Replays a variation, given the steps that it is to follow, those it did, and its own."""


def rules_replayer(
    setup: GameSetup, header: Header, ids: Mapping[PieceId, PieceId]
) -> VariationReplayer:
    """Return a function that replays a variation's orders under its title's rules."""

    def replay(kept: Sequence[Step], before: Sequence[Step], own: Sequence[Step]) -> ReplayResult:
        revised = play_on(setup, header, kept, [ReplayedStep(step) for step in own], before, ids)
        return next(iter(revised.failed.values()), None) or (revised.steps, revised.landed)

    return replay


class AnnotationTransfer:
    """Copies variations and notes to a new main line.

    ``numbers`` gives the new number of each step of the old main line that still stands.
    """

    def __init__(
        self,
        old: Game,
        change: GameChange,
        numbers: Mapping[int, int],
        ids: Mapping[PieceId, PieceId],
    ) -> None:
        self.notes: list[str] = []
        """What the user should be told."""
        self.carried: list[LineId] = []
        self._old = old
        self._change = change
        self._ids = ids
        self._new_positions: dict[StepId, _NewPosition] = {}
        self._left = {old.step_id(n): n for n in range(len(old.steps())) if n not in numbers}
        self._map_steps(old.main, change.game.main, numbers, 0)

    def _map_steps(self, old: LineId, new: LineId, numbers: Mapping[int, int], first: int) -> None:
        for number in (each for each in numbers if each >= first):
            home = BranchPoint(new, numbers[number])
            self._new_positions[self._old.step_id(number, old)] = _NewPosition(home, old, numbers)

    def variations(self, replay: VariationReplayer) -> None:
        """Copy the variations. Parents were opened before their children, and so go first."""
        for line in (each for each in self._old.lines.values() if each.kind == "variation"):
            fork = self._old.fork(line)
            if fork in self._left:
                self._leave(line, "the step that it answers is gone")
            elif fork in self._new_positions:
                start, _, numbers = self._new_positions[fork]
                if self._change.game.step_id(start.step, start.line) != fork:
                    self._copy_variation(line, start, numbers, replay)

    def _copy_variation(
        self, line: Line, start: BranchPoint, numbers: Mapping[int, int], replay: VariationReplayer
    ) -> None:
        game, steps, first = self._change.game, self._old.steps(line.id), line.first_order
        kept = game.steps(start.line)[: start.step + 1]
        if isinstance(replayed := replay(kept, steps[:first], steps[first:]), str):
            self._leave(line, "it no longer reads", f" {replayed}")
            return
        revised, landed = replayed
        copy = add_variation(self._change, start, revised, line.author, extend=False).line
        if line.name or line.hidden:
            self._change.record(records.LineLabelled(copy, now(), line.name, line.hidden))
        own = {first + at: number for at, number in landed.items()}
        earlier = {old: new for old, new in numbers.items() if old < first}
        self._map_steps(line.id, copy, earlier | own, line.first_step)
        self.carried.append(line.id)

    def _leave(self, line: Line, why: str, detail: str = "") -> None:
        name = f" {quoted(line.name)}" if line.name else ""
        self.notes.append(
            f"The variation{name} after step {line.first_order - 1} stays with the old line: "
            f"{why}.{detail}"
        )

    def annotations(self, notebook: Notebook) -> Iterator[Record]:
        """Yield the records that copy notes and accepted findings to their new steps."""
        game, at, before = self._change.game, now(), Successors(self._old)
        positions = {old: new.position for old, new in self._new_positions.items()}
        steps = {old: game.step_id(to.step, to.line) for old, to in positions.items()}
        links: dict[LineId, Mapping[int, int | StepId]] = {}
        for note in (each for each in notebook.notes.values() if each.step in steps):
            step, (position, line, numbers) = steps[note.step], self._new_positions[note.step]
            if line not in links:  # A link to a step that is gone leads to the old line.
                gone = {n: each for each, n in self._left.items() if before.is_on(each, line)}
                links[line] = {**gone, **numbers}
            text = renumber_links(note_text_on(line, note, notebook, before), links[line])
            moved = replace(note, step=step, text=text)
            if step != note.step:
                unit = self._ids.get(note.unit, note.unit)
                moved = replace(moved, id=copy_id(note.id, step), unit=unit)
            if moved != note:
                yield NoteWritten(moved, at, position.line)
        for accepted in notebook.accepted.values():
            if accepted.step in steps and (step := steps[accepted.step]) != accepted.step:
                yield replace(accepted, step=step, at=at)
        for left, number in self._left.items():
            if stay := notebook.at(left):
                verb = "is" if len(stay) == 1 else "are"
                self.notes.append(
                    f"{counted(len(stay), 'note')} on step {number} {verb} now shown at the step "
                    "before it: that step is gone."
                )
