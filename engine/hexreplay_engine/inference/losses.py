"""Finds dead piles, and the units that are lost for good."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from hexreplay_engine.inference.evidence import Evidence, words_in
from hexreplay_engine.inference.sides import Role
from hexreplay_engine.model.pieces import ELIMINATED, PieceId, Point

_DEAD = re.compile(r"\b(?:dead\w*|elim\w*|destroyed|casualt\w+|kia|killed|graveyard|losses|sunk)\b")


def dead_piles(evidence: Evidence) -> tuple[str, ...]:
    """Return the maps, zones and decks that are named like a dead pile."""
    return tuple(name for name in evidence.regions if _DEAD.search(" ".join(words_in(name))))


def battle_maps(evidence: Evidence, roles: Mapping[PieceId, Role]) -> frozenset[str]:
    """Return the maps on which units move from hex to hex. Empty if there are none."""
    moves: Counter[str] = Counter()
    for _, _, piece, start, end, maps in evidence.drags:
        between_hexes = evidence.spacing(end, maps) and evidence.spacing(start, maps)
        if between_hexes and isinstance(end, Point) and roles[piece].kind == "unit":
            moves[end.map] += 1
    return frozenset(name for name in moves if 20 * moves[name] >= max(moves.values()))


def lost_units(
    evidence: Evidence, roles: Mapping[PieceId, Role], piles: frozenset[str], maps: frozenset[str]
) -> dict[PieceId, int]:
    """Return the step at which each unit is lost, leaving out those that are put back.

    A unit that is deleted comes back as a new piece, which is known by being its only namesake.
    One that is deleted from a tray was never in play.
    """
    lost, seen = dict[PieceId, int](), set[PieceId]()
    namesakes: dict[tuple[str, Role], set[PieceId]] = defaultdict(set)
    for number, _, name, _, end, laid in evidence.shifts:
        if roles[name].kind != "unit":
            continue
        on_map = end.map if isinstance(end, Point) else ""
        if end == ELIMINATED or (piles and piles & {on_map, evidence.locate(end, laid)[2]}):
            if name in seen:
                lost.setdefault(name, number)
            continue
        lost.pop(name, None)
        if not maps or on_map in maps:
            seen.add(name)
        alike = namesakes[evidence.pieces[name].name, roles[name]]
        if name not in alike and len(alike) == 1 and alike <= lost.keys():
            lost.pop(alike.pop())
        alike.add(name)
    return lost
