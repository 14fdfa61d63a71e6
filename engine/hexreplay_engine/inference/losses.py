"""Finds dead piles, and the units that are lost for good."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from hexreplay_engine.inference.evidence import Evidence, words_in
from hexreplay_engine.inference.sides import Role
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Piece, PieceId, Point

_DEAD = re.compile(r"\b(?:dead\w*|elim\w*|destroyed|casualt\w+|kia|killed|graveyard|losses|sunk)\b")


def dead_piles(evidence: Evidence) -> tuple[str, ...]:
    """Return the maps, zones and decks that are named like a dead pile."""
    return tuple(name for name in evidence.regions if _DEAD.search(" ".join(words_in(name))))


def battle_maps(evidence: Evidence, roles: Mapping[PieceId, Role]) -> frozenset[str]:
    """Return the maps on which units move from hex to hex. Empty if there are none."""
    moves: Counter[str] = Counter()
    for _, event, board in evidence.replayed():
        if isinstance(event, ev.Moved) and roles[event.pieces[0]].kind == "unit":
            ends = (board.pieces[event.pieces[0]].place, end := event.path[-1])
            if isinstance(end, Point) and all(evidence.spacing(each, board) for each in ends):
                moves[end.map] += 1
    return frozenset(name for name in moves if 20 * moves[name] >= max(moves.values()))


def lost_units(
    evidence: Evidence, roles: Mapping[PieceId, Role], piles: frozenset[str], maps: frozenset[str]
) -> dict[PieceId, int]:
    """Return the step at which each unit is lost, leaving out those that are put back.

    A unit that is deleted comes back as a new piece, which is known by being its only namesake.
    One that is deleted from a tray was never in play.
    """
    board, lost, seen = Board(), dict[PieceId, int](), set[PieceId]()
    namesakes: dict[tuple[str, Role], set[PieceId]] = defaultdict(set)

    def is_dead(piece: Piece) -> bool:
        if not isinstance(place := piece.place, Point):
            return piece.status == "eliminated"
        return bool(piles and piles & {place.map, evidence.locate(place, board)[2]})

    for number, step in enumerate(evidence.steps):
        for event in step:
            board.apply(event)
            if not isinstance(event, ev.Moved | ev.Placed | ev.Eliminated):
                continue
            for name in (each for each in ev.pieces_in(event) if roles[each].kind == "unit"):
                piece = board.pieces[name]
                if is_dead(piece):
                    if name in seen:
                        lost.setdefault(name, number)
                    continue
                lost.pop(name, None)
                if not maps or getattr(piece.place, "map", "") in maps:
                    seen.add(name)
                alike = namesakes[evidence.pieces[name].name, roles[name]]
                if name not in alike and len(alike) == 1 and alike <= lost.keys():
                    lost.pop(alike.pop())
                alike.add(name)
    return lost
