"""What was inferred of a game, laid out for its user to confirm or change."""

from collections import Counter, defaultdict
from typing import NamedTuple

from hexreplay.errors import NotFoundError
from hexreplay.projections.line import InterpretedLine
from hexreplay.resources import shipped_library
from hexreplay.vassal import unit_matching
from hexreplay.vassal.labels import VassalLabels
from hexreplay_engine.inference.corrections import MARKERS
from hexreplay_engine.inference.evidence import words_in
from hexreplay_engine.inference.interpretation import Inference
from hexreplay_engine.model.pieces import Piece, Place

SAMPLES = 5
NEARBY_HEXES, MOST_NEARBY = 2, 60


class Group(NamedTuple):
    """Pieces that are confirmed or changed together."""

    name: str
    side: str
    """That of most of them, or ``MARKERS``."""
    mixed: bool
    size: int
    why: str
    samples: list[Piece]


def inference_of(view: InterpretedLine) -> Inference:
    if not (found := view.interpreter.inference):
        raise NotFoundError("Nothing of this game is inferred: its log says it all.")
    return found


def fitting_title(view: InterpretedLine) -> unit_matching.TitleFit | None:
    """Return the scenario to offer an unbound game, if its module's name and pieces fit one."""
    library, labels = shipped_library(), view.labels
    name = view.module.name if view.module else view.header.module
    titles = unit_matching.titles_named(name, library)
    if view.setup or not titles or not isinstance(labels, VassalLabels):
        return None
    return unit_matching.best_fit(titles, library, unit_matching.first_seen(view.steps, labels))


def groups(view: InterpretedLine) -> list[Group]:
    """Return the groups of pieces side by side, the largest first, and then the markers."""
    roles, members = inference_of(view).roles, defaultdict(list)
    for piece in view.board().pieces.values():
        members[roles[piece.id].group].append(piece)
    found = []
    for name, pieces in members.items():
        own = [roles[piece.id] for piece in pieces]
        sides = Counter(MARKERS if role.kind == "marker" else role.side for role in own)
        why = Counter(role.why for role in own).most_common(1)[0][0]
        unlike = list({view.labels.name(piece): piece for piece in pieces}.values())
        samples = unlike[:: max(len(unlike) // SAMPLES, 1)][:SAMPLES]
        found.append(
            Group(name, sides.most_common(1)[0][0], len(sides) > 1, len(pieces), why, samples)
        )
    order = (*view.sides, "", MARKERS)
    return sorted(found, key=lambda each: (order.index(each.side), -each.size, each.name))


def turn_markers(view: InterpretedLine, most: int = 200) -> list[Piece]:
    """Return the pieces that might be the turn marker, the likeliest first."""
    inference = inference_of(view)
    pieces = [each for each in view.board().on_map() if not view.labels.side(each)]

    def rank(piece: Piece) -> tuple[bool, bool, str]:
        name = view.labels.name(piece)
        return piece.id != inference.turn_marker, "turn" not in words_in(name), name

    return sorted(pieces, key=rank)[:most]


def units_near(view: InterpretedLine, step: int, place: Place | None) -> list[Piece]:
    """Return the units that might have fought at a place, as they stood before a step."""
    board = view.board(max(step - 1, 0))
    fought = (each for each in view.review.combats.values() if each.mark.step == step)
    given = [board.pieces[u] for each in fought for u in (*each.defenders, *each.attackers)]
    near = []
    for piece in board.on_map() if place else ():
        away = view.interpreter.distance(place, piece.place, board) if place else None
        away = 0 if piece.place == place else away
        if away is not None and away <= NEARBY_HEXES and view.labels.kind(piece) == "unit":
            near.append((away, piece))
    nearest = [piece for _, piece in sorted(near, key=lambda each: each[0])[:MOST_NEARBY]]
    return list({piece.id: piece for piece in (*given, *nearest)}.values())
