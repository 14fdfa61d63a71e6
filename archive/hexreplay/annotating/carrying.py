"""Copies annotations and variations from a superseded line to the one that corrects it."""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from hexreplay.annotating.branching import Position, graft
from hexreplay.store import line_records
from hexreplay.store.games import Change, short_id
from hexreplay.store.note_records import NoteWritten
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import Record
from hexreplay.store.streams import now
from hexreplay_engine.model.game import Game, Line, LineId, StepId
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.notation.revision import ReplayedStep, play_on
from hexreplay_engine.problems import counted, quoted
from hexreplay_engine.titledata.titles import GameSetup

# Code, and the target of a link, are matched only to be passed over.
_REFERENCE = re.compile(r"`[^`]*`|\]\([^)\s]*\)|(?<![\w&/#\\])#([0-9]{1,6})(?!\w)")


def renumbered(text: str, numbers: Mapping[int, int]) -> str:
    def anew(found: re.Match[str]) -> str:
        return f"#{numbers[int(found[1])]}" if found[1] and int(found[1]) in numbers else found[0]

    return _REFERENCE.sub(anew, text)


class Carrier:
    """``numbers`` gives the new number of each step of the old main line that still stands."""

    def __init__(
        self, old: Game, change: Change, numbers: Mapping[int, int], ids: Mapping[PieceId, PieceId]
    ) -> None:
        self.notes: list[str] = []
        """What the user should be told."""
        self.carried: list[LineId] = []
        self._old = old
        self._change = change
        self._ids = ids
        self._homes: dict[StepId, tuple[Position, Mapping[int, int]]] = {}
        """Where each old step is now, with the new numbers of the line that it was read on."""
        self._left = {
            old.step_id(number): number
            for number in range(len(old.steps()))
            if number not in numbers
        }
        self._settle(old.main, change.game.main, numbers, 0)

    def _settle(self, old: LineId, new: LineId, numbers: Mapping[int, int], first: int) -> None:
        for number in (each for each in numbers if each >= first):
            home = Position(new, numbers[number])
            self._homes[self._old.step_id(number, old)] = (home, numbers)

    def variations(self, setup: GameSetup) -> None:
        """Parents were opened before their children, and so are carried first."""
        for line in (each for each in self._old.lines.values() if each.kind == "variation"):
            fork = self._old.fork(line)
            if fork in self._left:
                self._leave(line, "the step that it answers is gone")
            elif fork in self._homes:
                start, numbers = self._homes[fork]
                if self._change.game.step_id(start.step, start.line) != fork:
                    self._carry(line, start, numbers, setup)

    def _carry(
        self, line: Line, start: Position, numbers: Mapping[int, int], setup: GameSetup
    ) -> None:
        game, steps, first = self._change.game, self._old.steps(line.id), line.first_order
        kept = game.steps(start.line)[: start.step + 1]
        entries = [ReplayedStep(step) for step in steps[first:]]
        revised = play_on(setup, game.header, kept, entries, steps[:first], self._ids)
        if revised.failed:
            why = next(iter(revised.failed.values()))
            self._leave(line, "it no longer reads", f" {why}")
            return
        copy = graft(self._change, start, revised.steps, line.author, extend=False).line
        if line.name or line.hidden:
            self._change.record(line_records.LineLabelled(copy, now(), line.name, line.hidden))
        own = {first + at: number for at, number in revised.landed.items()}
        earlier = {old: new for old, new in numbers.items() if old < first}
        self._settle(line.id, copy, earlier | own, line.first_step)
        self.carried.append(line.id)

    def _leave(self, line: Line, why: str, detail: str = "") -> None:
        name = f" {quoted(line.name)}" if line.name else ""
        self.notes.append(
            f"The variation{name} after step {line.first_order - 1} stays with the old line: "
            f"{why}.{detail}"
        )

    def annotations(self, notebook: Notebook) -> Iterator[Record]:
        game, at = self._change.game, now()
        homes = {
            step: (game.step_id(home.step, home.line), numbers)
            for step, (home, numbers) in self._homes.items()
        }
        for note in (each for each in notebook.notes.values() if each.step in homes):
            step, numbers = homes[note.step]
            moved = replace(note, step=step, text=renumbered(note.text, numbers))
            if step != note.step:
                unit = self._ids.get(note.unit, note.unit)
                moved = replace(moved, id=short_id(f"{note.id} {step}"), unit=unit)
            if moved != note:
                yield NoteWritten(moved, at)
        for accepted in notebook.accepted.values():
            if accepted.step in homes and (step := homes[accepted.step][0]) != accepted.step:
                yield replace(accepted, step=step, at=at)
        for gone, number in self._left.items():
            if stay := notebook.at(gone):
                verb = "stays" if len(stay) == 1 else "stay"
                self.notes.append(
                    f"{counted(len(stay), 'note')} on step {number} {verb} with the old line: "
                    "that step is gone."
                )
