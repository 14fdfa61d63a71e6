"""Tells which logs belong to one game. No log says so, and every game of a scenario may begin
with the same pieces, so it takes more than a likeness."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from hexreplay.vassal.game_log import GameLog

_NEAR = 0.25
"""The share of its pieces in which a save may differ from the one before, and still follow it."""


def are_related(one: GameLog, other: GameLog) -> bool:
    """Whether two logs have the same module, and for the most part the same pieces."""
    ours, theirs = one.positions.pieces, other.positions.pieces
    shared = len(ours & theirs)
    return _same_module(one, other) and 2 * shared >= min(len(ours), len(theirs)) and shared > 0


def _same_module(one: GameLog, other: GameLog) -> bool:
    return len({part.header.module.casefold() for part in (one, other)} - {""}) < 2


def _builds_on(one: GameLog, other: GameLog) -> bool:
    """Whether the other begins with a good part of this one's moves made, and few unmade."""
    kept, unmade = (len(each & other.positions.start) for each in (one.reached, one.left))
    return kept > 2 * unmade and 5 * kept >= len(one.reached)


def _other_players(one: GameLog, other: GameLog) -> bool:
    ours, theirs = (dict(part.header.players) for part in (one, other))
    sides = ours.keys() & theirs.keys()
    return bool(sides) and all(ours[side] != theirs[side] for side in sides)


def _rivals(one: GameLog, other: GameLog, logs: Sequence[GameLog]) -> bool:
    """Whether two logs are different games of one set-up, which part at once or for good."""
    ours, theirs = one.course, other.course
    if ours[0] != theirs[0] or ours[-1] in other.passes or theirs[-1] in one.passes:
        return False
    if any(part.comes_before(one) for part in logs):
        return False
    starts = {part.positions.keys[0] for part in logs}
    return ours[1] != theirs[1] or {ours[-1], theirs[-1]} <= starts


def _conflict(one: GameLog, other: GameLog, logs: Sequence[GameLog]) -> bool:
    ways = ((one, other), (other, one))
    if any(a.passes_ids_to(b) or (a.leads_to(b) and are_related(a, b)) for a, b in ways):
        return False
    return _other_players(one, other) or _rivals(one, other, logs)


def _strength(one: GameLog, other: GameLog, together: bool) -> int:
    """How sure it is that the other part comes after this one in the same game. 0 if it is not."""
    if not _same_module(one, other):
        return 0
    if not are_related(one, other):
        # After Refresh Counters no id is the same, and only the moves that were made tell.
        near = 2 * one.gap_to(other) < len(one.reached)
        return 2 if one.leads_to(other) or (near and _builds_on(one, other)) else 0
    if one.passes_ids_to(other) or one.reaches(other):
        return 4
    if _builds_on(one, other) or one.replayed_from(other) is not None:
        return 3
    if len(one.steps) == 1 or len(other.steps) == 1:
        players = set(one.header.players) & set(other.header.players)
        return int(bool(players) and one.gap_to(other) <= _NEAR * len(one.positions.end))
    # Logs that are given together are taken for one game, unless each unmakes the other's moves.
    return int(together and len(one.left & other.positions.start) <= len(one.left) / 2)


def group_logs(fresh: Sequence[GameLog], games: Sequence[Sequence[GameLog]]) -> list[list[GameLog]]:
    """Sort new logs into games, some of which are stored. Two stored games never become one."""
    logs = sorted([*fresh, *(part for game in games for part in game)], key=lambda p: p.rank)
    groups = {part: [part] for part in fresh}
    for game in map(list, games):
        groups |= dict.fromkeys(game, game)
    new = set(fresh)

    def links() -> Iterator[tuple[GameLog, GameLog]]:
        pairs = [pair for pair in combinations(logs, 2) if not new.isdisjoint(pair)]
        exact = (pair for pair in pairs if pair[0].reaches(pair[1]) or pair[1].reaches(pair[0]))
        yield from sorted(
            (pair for pair in exact if are_related(*pair)),
            key=lambda pair: not (GameLog.leads_to(*pair) or GameLog.leads_to(*reversed(pair))),
        )
        # The rest is costly to measure, and by now most pairs are in one group.
        weighed = [
            (-strength, one.gap_to(other), at, one, other)
            for at, pair in enumerate(
                each for each in pairs if groups[each[0]] is not groups[each[1]]
            )
            for one, other in (pair, pair[::-1])
            if (strength := _strength(one, other, new.issuperset(pair)))
        ]
        for *_, one, other in sorted(weighed, key=lambda each: each[:3]):
            # Refreshed pieces are new, so the first log that has them follows no other.
            if are_related(one, other) or not any(p.leads_to(other) for p in groups[other]):
                yield one, other

    for one, other in links():
        ours, theirs = groups[one], groups[other]
        mergeable = ours is not theirs and (new.issuperset(ours) or new.issuperset(theirs))
        if mergeable and _may_merge(one, other, ours, theirs, [*ours, *theirs, *fresh]):
            ours += theirs
            groups |= dict.fromkeys(theirs, ours)
    return list({id(groups[part]): groups[part] for part in logs if part in new}.values())


def _may_merge(
    one: GameLog, other: GameLog, ours: list[GameLog], theirs: list[GameLog], known: list[GameLog]
) -> bool:
    """Whether a link between two logs outweighs whatever tells their two games apart."""
    if one.passes_ids_to(other) or other.passes_ids_to(one):
        return True
    pairs = list(product(ours, theirs))
    if one.leads_to(other) or other.leads_to(one):
        # A player may change his name, but one game cannot have two openings.
        pairs = [(one, other), *((a, b) for a, b in pairs if a.course[0] == b.course[0])]
    return not any(_conflict(a, b, known) for a, b in pairs)
