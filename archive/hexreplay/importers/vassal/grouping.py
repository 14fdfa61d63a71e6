"""Tells which logs belong to one game. No log says so, but piece ids are good evidence."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from hexreplay.importers.vassal.parts import Part


def related(one: Part, other: Part) -> bool:
    """The same module, and for the most part the same pieces."""
    modules = {part.header.module.casefold() for part in (one, other)} - {""}
    ours, theirs = one.positions.pieces, other.positions.pieces
    shared = len(ours & theirs)
    return len(modules) < 2 and 2 * shared >= min(len(ours), len(theirs)) and shared > 0


def _leads_to(one: Part, other: Part) -> bool:
    """Whether the other begins at a position that it took play in this part to reach."""
    return one.reaches(other) and one.positions.keys[0] != other.positions.keys[0]


def _other_players(one: Part, other: Part) -> bool:
    ours, theirs = (dict(part.header.players) for part in (one, other))
    sides = ours.keys() & theirs.keys()
    renamed = bool(sides) and all(ours[side] != theirs[side] for side in sides)
    return renamed and not (_leads_to(one, other) or _leads_to(other, one))


def _rivals(one: Part, other: Part, parts: Sequence[Part]) -> bool:
    """Two games of one set-up begin in the same position, and part at once or for good."""
    ours, theirs = one.course, other.course
    if ours[0] != theirs[0] or ours[-1] in other.passes or theirs[-1] in one.passes:
        return False
    if any(_leads_to(part, one) for part in parts):
        return False
    starts = {part.positions.keys[0] for part in parts}
    return ours[1] != theirs[1] or {ours[-1], theirs[-1]} <= starts


def _distance(one: Part, other: Part) -> int | None:
    """How near two parts come to joining; None if they should not be joined on that evidence."""
    if not related(one, other):
        return None
    if one.reaches(other) or other.reaches(one):
        return 0
    gap = min(one.gap_to(other), other.gap_to(one))
    # Nobody said that a new log has to do with a stored game, so it must clearly follow on.
    apart = len(one.positions.start ^ other.positions.start)
    return gap if (one.digest and other.digest) or 2 * gap < apart else None


def group(parts: Sequence[Part], homes: dict[Part, Part]) -> list[list[Part]]:
    """Join the nearest parts first, but never two that cannot be of one game.

    A part with no digest is a whole stored game. ``homes`` gives the logs known to be in one.
    """
    groups = {part: [part] for part in parts}
    pairs = list(combinations(sorted(parts, key=lambda part: part.rank), 2))
    apart = {
        frozenset(pair)
        for pair in pairs
        if not (pair[0].digest or pair[1].digest) or _other_players(*pair) or _rivals(*pair, parts)
    }

    def links() -> Iterator[tuple[Part, Part]]:
        yield from homes.items()
        yield from (p for p in pairs if (p[0].reaches(p[1]) or p[1].reaches(p[0])) and related(*p))
        # Gaps are costly to measure, and by now most pairs are in one group.
        left = (pair for pair in pairs if groups[pair[0]] is not groups[pair[1]])
        near = [(distance, pair) for pair in left if (distance := _distance(*pair)) is not None]
        yield from (pair for _, pair in sorted(near, key=lambda each: each[0]))

    for one, other in links():
        ours, theirs = groups[one], groups[other]
        if ours is not theirs and (
            homes.get(one) is other
            or not any(frozenset((a, b)) in apart for a in ours for b in theirs)
        ):
            ours += theirs
            groups |= dict.fromkeys(theirs, ours)
    distinct = {id(each): each for each in groups.values() if any(part.digest for part in each)}
    return list(distinct.values())
