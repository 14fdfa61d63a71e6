"""Finds dead piles, the units that are lost for good, and those that are swapped for others."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from hexreplay_engine.inference.evidence import Evidence, Shift, words_in
from hexreplay_engine.inference.sides import Role
from hexreplay_engine.model.pieces import ELIMINATED, PieceId, Point

_DEAD = re.compile(r"\b(?:dead\w*|elim\w*|destroyed|casualt\w+|kia|killed|graveyard|losses|sunk)\b")
REMNANT = re.compile(r"\b(?:remnants?|rmnt|cadre)\b")
REDUCED = re.compile(r"\b(?:reduced|flipped|back|rev|depleted|damaged)\b")
SWAPPED_WITHIN = 3
"""The most steps between one counter's leaving a hex and another's taking its place."""


class Swap(NamedTuple):
    """One counter of a unit that is put in place of another."""

    old: PieceId
    new: PieceId
    left: int
    arrived: int
    """The steps at which the one leaves, and the other comes."""
    reduces: bool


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


def _weakness(evidence: Evidence, piece: PieceId) -> int:
    about = evidence.pieces[piece]
    words = " ".join(words_in(" ".join((about.name, *about.palette, *about.hints[-2:]))))
    return 2 * bool(REMNANT.search(words)) + bool(REDUCED.search(words))


def find_swaps(
    evidence: Evidence, roles: Mapping[PieceId, Role], maps: frozenset[str]
) -> list[Swap]:
    """Return where a unit leaves the map as a remnant or reduced counter takes its place, or
    the other way about."""
    played, leaving, coming = set(evidence.played), list[Shift](), defaultdict(list)
    for shift in (each for each in evidence.shifts if each.step in played):
        was, now = (
            isinstance(place, Point)
            and (place.map in maps or not maps)
            and bool(evidence.spacing(place, shift.maps))
            for place in (shift.start, shift.end)
        )
        if was and not now:
            leaving.append(shift)
        elif now and not was:
            coming[shift.end].append(shift)
    pairs = [
        Swap(old.piece, new.piece, old.step, new.step, change > 0)
        for old in leaving
        for new in coming[old.start]
        if abs(new.step - old.step) <= SWAPPED_WITHIN
        if len({roles[old.piece].side, roles[new.piece].side} - {""}) < 2
        or evidence.pieces[old.piece].name in evidence.pieces[new.piece].name
        if (change := _weakness(evidence, new.piece) - _weakness(evidence, old.piece))
    ]

    def likeness(swap: Swap) -> float:
        old, new = (evidence.pieces[piece].name for piece in (swap.old, swap.new))
        return SequenceMatcher(None, old, new).ratio() - abs(swap.left - swap.arrived)

    found: list[Swap] = []
    for swap in sorted(pairs, key=likeness, reverse=True):
        if not any(
            (s.old, s.left) == (swap.old, swap.left)
            or (s.new, s.arrived) == (swap.new, swap.arrived)
            for s in found
        ):
            found.append(swap)
    # A remnant that has many like it passes for a marker until it is seen to stand for a unit.
    units, of_units = {name for name, role in roles.items() if role.kind == "unit"}, []
    for swap in sorted(found, key=lambda each: each.left):
        if swap.old in units:
            units.add(swap.new)
            of_units.append(swap)
    return of_units


def lost_units(
    evidence: Evidence,
    roles: Mapping[PieceId, Role],
    piles: frozenset[str],
    maps: frozenset[str],
    swaps: Sequence[Swap],
) -> dict[PieceId, int]:
    """Return the step at which each unit is lost, leaving out those that are put back.

    A unit that is deleted comes back as a new piece, which is known by being its only namesake.
    One that is deleted from a tray was never in play.
    """
    lost, seen = dict[PieceId, int](), set[PieceId]()
    swapped = {(each.old, each.left) for each in swaps}
    namesakes: dict[tuple[str, Role], set[PieceId]] = defaultdict(set)
    for number, _, name, _, end, laid in evidence.shifts:
        if roles[name].kind != "unit":
            continue
        on_map = end.map if isinstance(end, Point) else ""
        if end == ELIMINATED or (piles and piles & {on_map, evidence.locate(end, laid)[2]}):
            if name in seen and (name, number) not in swapped:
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
