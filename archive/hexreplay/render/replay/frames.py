"""A line of play as frames for the browser: small reversible changes, with words and drawings.

The browser holds no rules and no fold. This is the viewer's own format, not part of the API.
Its types are in ``templates/static/js/types/frames.d.ts``.
"""

from collections import defaultdict
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from hexreplay.projections.analysis import measures
from hexreplay.projections.line import InterpretedLine
from hexreplay.projections.redaction import BOOKKEEPING
from hexreplay.render.combat_cards import combat_card
from hexreplay.render.overlays import available_overlays
from hexreplay.render.replay import step_text
from hexreplay.render.replay.annotations import annotations_json, forks, line_json
from hexreplay.render.replay.focus import action_at
from hexreplay.render.sprites import Sprite, Sprites
from hexreplay.render.step_marks import MarkLayers, StepMarks
from hexreplay.render.surfaces import MapSheet, Surface, bounds
from hexreplay.render.svg import concat
from hexreplay.schemas import games
from hexreplay.store.notebooks import Notebook
from hexreplay_engine.analysis.narration import describe
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.referee.findings import DERIVE_AGAIN

Json = dict[str, Any]
Change = tuple[str, Sprite | None, Sprite | None]


class FrameBuilder:
    """Builds the frames of steps in order, beginning with the whole position at the first."""

    def __init__(self, view: InterpretedLine, surface: Surface, first: int) -> None:
        self.sprites = Sprites(view.labels, surface)
        self.sheets: list[MapSheet] = []
        self._view = view
        self._surface = surface
        self._first = first
        self._board = view.board(first - 1) if first else Board()
        self._marks = StepMarks(surface, view.review.combats, first)
        self._sheet_of: dict[object, int] = {}
        self._shown: dict[str, int] = {}
        self._maps = surface.maps
        self._map = self._maps[0]
        self._conditions: dict[str, str] = {}
        self._drag: tuple[ev.Moved, Board] | None = None
        self._starts = dict.fromkeys(view.phase_starts, "phase")
        self._starts |= dict.fromkeys(view.turn_starts, "turn")
        self._forks = forks(view)
        self._losses = defaultdict(list)
        for loss in measures.game_stats(view).losses:
            self._losses[loss.step].append(loss.side)
        self._findings = defaultdict(list)
        for finding in games.findings(view):
            stale = DERIVE_AGAIN in finding.message
            self._findings[finding.step].append(asdict(finding) | {"stale": stale})

    def frame(self, number: int) -> Json:
        """Return the next step's frame, without its empty fields."""
        view, board, step = self._view, self._board, self._view.steps[number]
        lines: list[tuple[str, str | None]] = []
        drawings: list[MarkLayers] = []
        paths: dict[str, tuple[tuple[float, float], ...]] = {}
        for event in step:
            if number and event.source != BOOKKEEPING:
                shown, before = self._whole_drag(number, event)
                drawn = list(self._marks.draw(shown, before))
                drawings += drawn
                if isinstance(event, ev.Moved) and drawn:
                    paths |= dict.fromkeys(event.pieces, tuple(spot[1:] for spot in drawn[0].spots))
                on_card = view.review.combats and step_text.is_on_combat_card(event, step)
                if not on_card and (text := describe(shown, before, view.labels)):
                    lines.append((text, event.derived))
            board.apply(event)
            if number and isinstance(event, ev.MapLaid) and event.map in self._maps:
                self._map = event.map
        # Aircraft are on no map, so it is their target that must be in view.
        signs = view.review.signs.get(number, ())
        overhead = self._surface.spots(sign.where.partition("/")[0] for sign in signs if sign.piece)
        drawings += [MarkLayers([spot]) for spot in overhead]
        turn, phase = view.calendar[number]
        frame = {
            "id": view.step_id(number),
            "kind": step_text.kind_of(step),
            "turn": turn,
            "phase": " · ".join(filter(None, (f"Turn {turn}" if turn else "", phase))),
            "starts": self._starts.get(number),
            "chapter": view.undo_history.chapters.get(number),
            "aside": step_text.skip_reason(view.undo_history, number, step),
            "forks": self._forks.get(number),
            "side": number and (self._side(step) or view.review.rollers.get(number)),
            "source": step_text.source_of_step(step[0].source) if number else "",
            "sourced": number
            and bool(step[0].source.line and view.grid)
            and view.game.lines[view.game.owner(number, view.line)].kind != "variation",
            "findings": self._findings.get(number),
            "changes": self._changes(number),
            "paths": paths,
            "losses": self._losses.get(number),
            "sheets": self._sheet_changes(),
            **step_text.frame_text(view, number, lines, board),
            **self._drawings(drawings, number),
            **self._review_fields(number),
        }
        return {key: value for key, value in frame.items() if value}

    def _whole_drag(self, number: int, event: ev.Event) -> tuple[ev.Event, Board]:
        """Return an event and its board, joining a drag to the move that it carries further."""
        board, undo_history = self._board, self._view.undo_history
        if not isinstance(event, ev.Moved) or not undo_history.stands(number):
            return event, board
        if self._drag:
            earlier, board = self._drag
            event = replace(event, path=earlier.path + event.path)
        else:
            board = Board({unit: board.pieces[unit] for unit in event.pieces}, maps=board.maps)
        self._drag = (event, board) if number in undo_history.dragged_on else None
        return event, board

    def _side(self, step: ev.Step) -> str:
        units = (unit for event in step for unit in ev.pieces_in(event))
        first = step[0]
        if isinstance(first, ev.CombatDeclared) and first.combat in self._view.review.combats:
            return self._view.review.combats[first.combat].side
        return next((self._view.labels.side(self._board.pieces[unit]) for unit in units), "")

    def _changes(self, number: int) -> list[Change]:
        view, before, pieces = self._view, self._conditions, self._board.pieces
        now = self._conditions = view.review.conditions[number] if view.review.conditions else {}
        touched = [unit for event in view.steps[number] for unit in ev.pieces_in(event)]
        touched += [unit for unit, _ in sorted(before.items() ^ now.items()) if unit in pieces]
        signs = view.review.signs.get(number, ())
        if number == self._first:
            # Stacks first, in their own order, since the later lies over the earlier.
            touched = [*(unit for stack in self._board.stacks.values() for unit in stack), *pieces]
        return self.sprites.update(self._board, dict.fromkeys(touched), now, signs)

    def _sheet_changes(self) -> list[Json]:
        changes = []
        for name in self._maps:
            key = (name, self._board.maps.get(name))
            if key not in self._sheet_of:
                self._sheet_of[key] = len(self.sheets)
                self.sheets.append(self._surface.sheet(name, self._board))
            if self._shown.get(name) != self._sheet_of[key]:
                before, self._shown[name] = self._shown.get(name), self._sheet_of[key]
                changes.append({"map": name, "before": before, "after": self._shown[name]})
        return changes

    def _drawings(self, drawings: list[MarkLayers], number: int) -> Json:
        drawings = [each for each in drawings if each.spots]
        # A roll or a remark has no place of its own, so a link to it is given that of the action.
        needs_place = self._surface.needs_focus and not drawings
        place = action_at(self._view, number) if needs_place else None
        if near := self._surface.spot(place) if place else None:
            self._map = near.map if number == self._first else self._map
            return {"map": self._map, "near": near._asdict()}
        self._map = drawings[0].spots[-1].map if drawings else self._map
        here = [each for each in drawings if each.spots[-1].map == self._map]
        return {
            "map": self._map,
            "under": concat(each.svg for each in here if not each.over),
            "over": concat(each.svg for each in here if each.over),
            "focus": here and here[0].spots[-1][1:],
            "box": here and bounds(spot for each in here for spot in each.spots),
        }

    def _review_fields(self, number: int) -> Json:
        view = self._view
        parts = (ev.CombatDeclared, ev.Rolled, ev.CombatResolved)
        fights = (e.combat for e in view.steps[number] if isinstance(e, parts) and e.combat)
        fought = view.review.combats.get(next(fights, 0))
        scores = view.review.standings
        changed = scores and (number == self._first or scores[number] is not scores[number - 1])
        return {
            "card": fought and combat_card(view, fought.number, number),
            "result": fought and fought.decided_at == number and fought.result,
            "score": changed and games.score(view, number),
            "tracks": self._tracks(number),
            "pending": number == view.last and view.review.pending,
        }

    def _tracks(self, number: int) -> list[Json]:
        changes = self._view.review.tracks
        if number == self._first:
            number = max((n for n in changes if n <= number), default=0)
        tracks = changes.get(number, {})
        return [{"side": side, "name": name, "value": tracks[side, name]} for side, name in tracks]


def rolls_are_combats(view: InterpretedLine) -> bool:
    """Return whether a jump to a combat goes to any roll, since no attack is known."""
    return bool(view.interpreter.inference) and not view.review.combats


def build_frames(
    view: InterpretedLine,
    surface: Surface,
    notebook: Notebook | None = None,
    first: int = 0,
    last: int | None = None,
) -> Json:
    """Return the frames of a range of steps, by default all. ``encode_json`` turns it into JSON."""
    steps = range(first, (view.last if last is None else last) + 1)
    ends = view.board(first), view.board(steps.stop - 1)
    surface.prepare([piece for board in ends for piece in board.pieces.values()], Board())
    builder = FrameBuilder(view, surface, first)
    frames = [builder.frame(number) for number in steps]
    return {
        "first": first,
        "last": steps[-1],
        "length": view.last,
        "branch": None if view.line == view.game.main else view.line,
        "line": line_json(view, view.game.lines[view.line]),
        "typed": bool(view.grid),
        "inferred": bool(view.interpreter.inference) and not view.viewer,
        "rollsAreCombats": rolls_are_combats(view),
        "frames": frames,
        "sheets": [sheet._asdict() for sheet in builder.sheets],
        "looks": builder.sprites.looks,
        "stacks": builder.sprites.stacks,
        "hexes": _hexes(view, surface),
        "maps": surface.maps,
        "sides": [{"name": side, "colour": view.colours[side]} for side in view.sides],
        "overlays": available_overlays(view, surface),
        "viewers": view.viewers,
        "note": surface.label,
        "annotations": annotations_json(view, surface, notebook, steps),
    }


def _hexes(view: InterpretedLine, surface: Surface) -> list[Json]:
    """Return each hex that can be named, with where it lies and its terrain."""
    terrain: dict[str, str] = {}
    if view.grid and view.cursor:
        with view.cursor.at(0) as state:
            ground = state.ground
            for label, around in ground.grid.neighbours.items():
                edges = {kind for other in around for kind in ground.between(label, other)}
                kinds = ", ".join([*sorted(ground.terrain(label)), *sorted(edges)])
                terrain[label] = f"{kinds.capitalize()} ({ground.basis.provenance})"
    return [
        {"hex": label, **spot._asdict(), "terrain": terrain.get(label, "")}
        for label, place in view.names_index.hexes.items()
        if (spot := surface.spot(place))
    ]


def encode_json(page: object) -> bytes:
    """Return JSON that is also safe inside a script element."""
    encoded = msgspec.json.encode(page, enc_hook=str.__str__)
    return encoded.replace(b"</", b"<\\/").replace(b"<!", b"\\u003c!")
