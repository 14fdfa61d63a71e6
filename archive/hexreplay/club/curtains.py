"""A game as it is given to someone who may not see its hidden pieces.

``GameView.seen_by`` hides them from the replay, and keeps the truth beside it. A curtained view
is built from the veiled steps alone, so that no page which is made from it can tell more.
"""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace as copy_with
from typing import Any

import msgspec
from msgspec.structs import replace

from hexreplay.viewing import veiling
from hexreplay.viewing.views import GameView
from hexreplay_engine.analysis.review import Review
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.game import Game, Line, LineId
from hexreplay_engine.model.pieces import PieceId

SPECTATOR = "a spectator"
_LISTS = ("pieces", "attackers", "defenders")


def curtained(truth: GameView, viewer: str) -> GameView:
    """Of the main line. A viewer that the game does not know sees nothing that anyone hides."""
    viewer = viewer if viewer in truth.viewers else SPECTATOR
    if viewer not in truth.curtains:
        steps = [_unreported(step) for step in veiling.veiled(truth.steps, viewer, truth.words)]
        if truth.typed:
            names = _aliases(truth, steps)
            steps = [tuple(_renamed(event, names) for event in step) for step in steps]
        about = (truth.module, truth.module_id, truth.settings, truth.details, truth.library)
        view = GameView(_holding(truth.game, steps), None, *about)
        view.viewer, view.curtained = viewer, True
        view.__dict__.update(
            summary=truth.summary,
            setup=truth.setup,
            flow=truth.flow,
            review=_only_the_score(truth.review, steps),
            cursor=None,
            viewers=[],
        )
        truth.curtains[viewer] = view
    return truth.curtains[viewer]


def _unreported(step: ev.Step) -> ev.Step:
    """VASSAL's own reports may name a piece that its player was hiding."""
    kept = tuple(event for event in step if not (isinstance(event, ev.Said) and event.report))
    return kept or tuple(ev.Acted("nothing", source=event.source) for event in step[:1])


def _aliases(truth: GameView, steps: Sequence[ev.Step]) -> dict[PieceId, PieceId]:
    """A typed unit's id tells its type. The order of the aliases cannot be worked back."""
    events = (event for step in steps for event in step if event.source == veiling.VEIL)
    hidden = {event.counter.id for event in events if isinstance(event, ev.Placed)}
    salt = hashlib.sha256(msgspec.json.encode(truth.steps[0])).digest()
    order = sorted(hidden, key=lambda unit: hashlib.sha256(salt + unit.encode()).digest())
    return {unit: f"hidden-unit-{number}" for number, unit in enumerate(order, 1)}


def _renamed(event: ev.Event, names: Mapping[PieceId, PieceId]) -> ev.Event:
    changes: dict[str, Any] = {
        field: tuple(names.get(unit, unit) for unit in getattr(event, field))
        for field in _LISTS
        if hasattr(event, field)
    }
    if piece := getattr(event, "piece", ""):
        changes["piece"] = names.get(piece, piece)
    if isinstance(event, ev.Placed):
        changes["counter"] = replace(
            event.counter, id=names.get(event.counter.id, event.counter.id)
        )
    return replace(event, **changes)


def _holding(game: Game, steps: Sequence[ev.Step]) -> Game:
    """The lines that the main one runs through, so that its steps keep their permanent ids."""
    lines: dict[LineId, Line] = {}
    end, name = len(steps), game.main
    while end or not lines:
        line = game.lines[name]
        first = min(line.first_step, end)
        lines[name] = Line(name, line.parent if first else None, first, tuple(steps[first:end]))
        end, name = first, line.parent or name
    return copy_with(game, lines=lines)


def _only_the_score(review: Review, steps: Sequence[ev.Step]) -> Review:
    """Findings, combats and the reasons for points all name units."""
    plain = {
        id(standing): standing._replace(
            points=tuple(each._replace(reason="") for each in standing.points)
        )
        for standing in {id(each): each for each in review.standings}.values()
    }
    return Review(
        standings=[plain[id(standing)] for standing in review.standings],
        turns=review.turns,
        conditions=[{}] * len(steps),
        steps=steps,
        tracks=review.tracks,
        signs=review.signs,
    )
