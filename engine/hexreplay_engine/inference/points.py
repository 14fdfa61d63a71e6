"""Finds victory points: those that the module counts, and those that the user gives values for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from hexreplay_engine.inference.corrections import Corrections
from hexreplay_engine.inference.evidence import Evidence, first_side_named, words_in
from hexreplay_engine.inference.sides import Sides
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.referee.score import Points

_POINT_WORDS = {"vp", "vps", "victory", "score", "pv", "siegpunkte"}
_FIGURE = re.compile(r"[-+]?[0-9]{1,6}")
_TIMES = re.compile(r"(?:[x×*] ?(10{0,2})\b|\b(10{0,2}) ?[x×s]\b)", re.IGNORECASE)


class ScoreSource(NamedTuple):
    """A property or a marker that may count points."""

    key: str
    name: str
    side: str
    """The side that its name or its piece shows; empty if nothing does."""
    values: dict[int, int]
    """At each step where it changes."""


def _counts_points(name: str) -> bool:
    return bool(_POINT_WORDS.intersection(words_in(re.sub(r"VPs\b", "VP", name))))


def _shown_by(piece: Piece, board: Board, evidence: Evidence) -> int | None:
    """Return a marker's own figure or, failing that, the number of the box that it is in."""
    figures, name = evidence.figures(piece), evidence.pieces[piece.id].name
    own = [value for label, value in figures.items() if _counts_points(label)] or [
        *figures.values()
    ]
    if own:
        return own[0]
    place, label, _ = evidence.locate(piece.place, board)
    box = _FIGURE.findall(place) if not label or len(label) < 3 else []
    times = _TIMES.search(name)
    return int(box[0]) * int(times[1] or times[2] if times else 1) if len(box) == 1 else None


def score_sources(evidence: Evidence, sides: tuple[str, ...]) -> list[ScoreSource]:
    """Return the numeric properties and the markers whose names speak of points."""
    markers = {
        name: piece
        for name, piece in evidence.pieces.items()
        if _counts_points(piece.name) and not piece.has_moved_flag
    }
    sources: dict[str, ScoreSource] = {}

    def note(key: str, name: str, hints: tuple[str, ...], step: int, value: int | None) -> None:
        if value is not None:
            side = first_side_named((name, *hints), sides)
            values = sources.setdefault(key, ScoreSource(key, name, side, {})).values
            if next(reversed(values.values()), None) != value:
                values[step] = value

    board = Board()
    for number, step in enumerate(evidence.steps):
        for event in step:
            if markers:
                board.apply(event)
            if isinstance(event, ev.TrackSet) and _counts_points(event.track):
                value = int(event.value) if _FIGURE.fullmatch(str(event.value)) else None
                note(
                    f"property:{event.scope}:{event.track}",
                    event.track,
                    (event.scope,),
                    number,
                    value,
                )
        for name in {n for e in step for n in ev.pieces_in(e) if n in markers} if markers else ():
            marker, value = markers[name], _shown_by(board.pieces[name], board, evidence)
            note(f"marker:{name}", marker.name, (*marker.palette, *marker.hints), number, value)
    return sorted(sources.values())


def chosen_sources(sources: list[ScoreSource]) -> dict[str, str]:
    """Return the sources that count unless the user says otherwise, each with its side.

    Properties come before markers, which often show the same figure. One that never changes is
    the value of some place, and no score. One that is nobody's is scored under its own name.
    """
    changing = [each for each in sources if len(each.values) > 1]
    best = [each for each in changing if each.key.startswith("property")] or changing
    totals = [each for each in best if "total" in words_in(each.name)]
    return {each.key: each.side or each.name for each in totals or best}


def _counted(source: ScoreSource, side: str) -> Iterator[Points]:
    before = 0
    for step, value in source.values.items():
        if value != before:
            yield Points(side, value - before, "", f"“{source.name}” shows {value}", step)
        before = value


def _held(evidence: Evidence, sides: Sides, objectives: Mapping[str, int]) -> Iterator[Points]:
    """An objective is held by the last side to have had a unit in it."""
    holders: dict[str, str] = {}
    played = {0, *evidence.played}
    for number, _, piece, _, end, maps in evidence.shifts if objectives else ():
        label, side = evidence.locate(end, maps)[1] or "", sides.roles[piece].side
        if number in played and label in objectives and side and holders.get(label) != side:
            if before := holders.get(label):
                yield Points(before, -objectives[label], "", f"Lost {label}", number)
            yield Points(side, objectives[label], "", f"Holds {label}", number)
            holders[label] = side


def ledger(
    evidence: Evidence,
    sides: Sides,
    sources: list[ScoreSource],
    counting: Mapping[str, str],
    losses: Mapping[PieceId, int],
    given: Corrections,
    entered: Sequence[Points],
) -> list[Points]:
    """Return every change to the score, in order. ``losses`` has the step of each lost unit."""
    lines = [
        p for each in sources if each.key in counting for p in _counted(each, counting[each.key])
    ]
    lines += _held(evidence, sides, dict(given.objectives))
    values = dict(given.unit_values)
    for unit, step in losses.items():
        role, name = sides.roles[unit], evidence.pieces[unit].name
        worth = values.get(unit, values.get(role.group, 0))
        enemies = [side for side in sides.sides if role.side and side != role.side]
        lines += (Points(side, worth, "", f"{name} is lost", step) for side in enemies if worth)
    return sorted((*lines, *entered), key=lambda each: each.step or 0)
