"""A line of play as frames for the browser: small reversible changes, with words and drawings.

The browser holds no rules and no fold. This is the viewer's own format, not part of the API.
"""

from collections import defaultdict
from typing import Any

from msgspec.structs import replace

from hexreplay import reports
from hexreplay.drawing.marks import Drawn, StepMarks
from hexreplay.drawing.sprites import Sprites
from hexreplay.drawing.surfaces import Sheet, Surface
from hexreplay.drawing.svg import joined
from hexreplay.importers.vassal.flow import Flow
from hexreplay.importers.vassal.parts import is_adjustment
from hexreplay.views import GameView
from hexreplay_engine import events as ev
from hexreplay_engine.analysis.narration import describe
from hexreplay_engine.board import Board
from hexreplay_engine.problems import counted

Frame = dict[str, Any]
MOST_LINES = 12
_KINDS: tuple[tuple[type[ev.Event], str], ...] = (
    (ev.CombatDeclared, "combat"),
    (ev.Eliminated, "loss"),
    (ev.Moved, "move"),
    (ev.PhaseBegan, "phase"),
    (ev.GameEnded, "phase"),
    (ev.Rolled, "roll"),
)


class _Camera:
    def __init__(self, view: GameView, surface: Surface) -> None:
        self.sprites = Sprites(view, surface)
        self.sheets: list[Sheet] = []
        self.names: dict[str, str] = {}
        self._view = view
        self._surface = surface
        self._board = Board()
        self._marks = StepMarks(surface, view)
        self._sheet_of: dict[object, int] = {}
        self._shown: dict[str, int] = {}
        self._map = surface.maps[0]
        self._conditions: dict[str, str] = {}
        self._drag: tuple[ev.Moved, Board] | None = None
        self._chapter = ""
        self._branches = defaultdict(list)
        for line in view.game.lines.keys() - {view.line}:
            self._branches[view.game.last_shared(line, view.line)].append(line)
        self._findings = defaultdict(list)
        for finding in reports.findings(view):
            self._findings[finding["step"]].append(finding)

    def frame(self, number: int) -> Frame:
        view, board, step = self._view, self._board, self._view.steps[number]
        lines: list[tuple[str, str | None]] = []
        drawings: list[Drawn] = []
        for event in step:
            if number:
                shown, before = self._whole_drag(number, event)
                drawings += self._marks.draw(shown, before)
                if not _on_the_combat_card(event, step) and (
                    text := describe(shown, before, view.labels)
                ):
                    lines.append((text, event.derived))
            board.apply(event)
            if number and isinstance(event, ev.MapLaid) and event.map in self._surface.maps:
                self._map = event.map
        said = [event for event in step if isinstance(event, ev.Said)]
        frame = {
            "id": view.game.step_id(number, view.line),
            "kind": _kind(step),
            "phase": self._phase(number),
            "chapter": view.flow.chapters.get(number),
            "aside": _aside(view.flow, number, step),
            "branches": self._branches.get(number),
            "side": self._side(step) if number else "",
            "source": _source(step[0].source) if number else "",
            "findings": self._findings.get(number),
            "changes": self._changes(number),
            "sheets": self._sheet_changes(),
            **_words(number, lines, said, board),
            **self._drawings(drawings),
            **self._verdicts(number),
        }
        return {key: value for key, value in frame.items() if value}

    def _whole_drag(self, number: int, event: ev.Event) -> tuple[ev.Event, Board]:
        """A drag that carries a move further is shown from where that move began."""
        board, flow = self._board, self._view.flow
        if not isinstance(event, ev.Moved) or not flow.stands(number):
            return event, board
        if self._drag:
            earlier, board = self._drag
            event = replace(event, path=earlier.path + event.path)
        else:
            board = Board({unit: board.pieces[unit] for unit in event.pieces}, maps=board.maps)
        self._drag = (event, board) if number in flow.dragged_on else None
        return event, board

    def _phase(self, number: int) -> str:
        turn, phase = self._view.labels.turn(self._board)
        self._chapter = self._view.flow.chapters.get(number, self._chapter)
        words = " ".join(filter(None, (self._board.side, phase)))
        return " · ".join(filter(None, (f"Turn {turn}" if turn else "", words))) or self._chapter

    def _side(self, step: ev.Step) -> str:
        units = (unit for event in step for unit in ev.pieces_in(event))
        first = step[0]
        if isinstance(first, ev.CombatDeclared) and first.combat in self._view.review.combats:
            return self._view.review.combats[first.combat].side
        return next((self._view.labels.side(self._board.pieces[unit]) for unit in units), "")

    def _changes(self, number: int) -> object:
        view, before = self._view, self._conditions
        now = self._conditions = view.review.conditions[number] if view.setting else {}
        touched = [unit for event in view.steps[number] for unit in ev.pieces_in(event)]
        touched += [unit for unit, _ in sorted(before.items() ^ now.items())]
        for unit in touched:
            if unit not in self.names:
                self.names[unit] = view.labels.name(self._board.pieces[unit])
        return self.sprites.update(self._board, touched, now)

    def _sheet_changes(self) -> list[tuple[str, int | None, int]]:
        changes = []
        for name in self._surface.maps:
            key = (name, self._board.maps.get(name))
            if key not in self._sheet_of:
                self._sheet_of[key] = len(self.sheets)
                self.sheets.append(self._surface.sheet(name, self._board))
            if self._shown.get(name) != self._sheet_of[key]:
                changes.append((name, self._shown.get(name), self._sheet_of[key]))
                self._shown[name] = self._sheet_of[key]
        return changes

    def _drawings(self, drawings: list[Drawn]) -> Frame:
        drawings = [each for each in drawings if each.spots]
        self._map = drawings[0].spots[-1].map if drawings else self._map
        here = [each for each in drawings if each.spots[-1].map == self._map]
        xs, ys = ([spot[axis] for each in here for spot in each.spots] for axis in (1, 2))
        return {
            "map": self._map,
            "under": joined(each.svg for each in here if not each.over),
            "over": joined(each.svg for each in here if each.over),
            "focus": here and here[0].spots[-1][1:],
            "box": here and (min(xs), min(ys), max(xs), max(ys)),
        }

    def _verdicts(self, number: int) -> Frame:
        view = self._view
        if not view.setting:
            return {}
        decided = (e for e in view.steps[number] if isinstance(e, ev.CombatDeclared | ev.Rolled))
        fought = next((view.review.combats[e.combat] for e in decided if e.combat), None)
        standings = view.review.standings
        changed = not number or standings[number] is not standings[number - 1]
        return {
            "combat": fought and reports.combat(view, fought) | {"notes": fought.reckoning.notes},
            "score": changed and reports.score(view, number),
            "pending": number == view.last and view.review.pending,
        }


def _kind(step: ev.Step) -> str:
    if is_adjustment(step):
        return "gap"
    return next((kind for shape, kind in _KINDS for e in step if isinstance(e, shape)), "other")


def _aside(flow: Flow, number: int, step: ev.Step) -> str:
    """Why a step is not part of the main reading, if it is not."""
    if number in flow.undone:
        return "undone roll" if any(isinstance(e, ev.Rolled) for e in step) else "undone"
    return "undo" if number in flow.undos else "part of a move" if number in flow.dragged_on else ""


def _words(
    number: int, lines: list[tuple[str, str | None]], said: list[ev.Said], board: Board
) -> Frame:
    comments = [(each.author, each.text) for each in said if not each.report]
    notices = [each.text for each in said if each.report]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [(f"and {counted(len(lines) - MOST_LINES, 'more change')}", None)]
    if not number:
        title = f"Before play: {counted(len(board.on_map()), 'piece')} on the map"
    elif lines:
        # A phase that the log left out is derived, and is not what the step is about.
        title = lines.pop(next((at for at, line in enumerate(lines) if not line[1]), 0))[0]
    else:
        title = notices.pop(0) if notices else "" if comments else "No visible change"
    return {"title": title, "lines": lines, "comments": comments, "notices": notices}


def _on_the_combat_card(event: ev.Event, step: ev.Step) -> bool:
    """A stated roll or result is shown with the attack's figures, and needs no line too."""
    plain = isinstance(event, ev.CombatResolved) or (
        isinstance(event, ev.Rolled) and not event.purpose
    )
    return plain and not event.derived and any(isinstance(e, ev.CombatDeclared) for e in step)


def _source(source: ev.Source) -> str:
    if source.line:
        return f"{source.file}, line {source.line}"
    return f"{source.file}, step {source.log_step}" if source.log_step else source.file


def film(view: GameView, surface: Surface) -> dict[str, Any]:
    camera = _Camera(view, surface)
    frames = [camera.frame(number) for number in range(view.last + 1)]
    return {
        "frames": frames,
        "sheets": [sheet._asdict() for sheet in camera.sheets],
        "looks": [look.svg for look in camera.sprites.looks],
        "names": camera.names,
        "maps": surface.maps,
        "colours": view.setting.title.colours if view.setting else {},
    }
