"""Finds the order in which a game's logs were played.

Positions decide: the best order is the one in which the fewest pieces have to be adjusted from
each log's end to the next one's start. Saved dates, zip dates and numbered names each have a vote
too. It counts for little unless the positions bear that source out.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Any

from hexreplay.vassal.game_log import GameLog

OVERLAP = 1.0
"""The cost of beginning within another log and not at its end."""
INEXACT = 4.0
"""The cost of any gap, besides one for each piece. No date outweighs an exact join."""
DOUBTED, TRUSTED = 0.1, 1.2
"""The most that each source adds to the cost of a join."""
_SOURCES = tuple(map(attrgetter, ("saved", "zipped", "numbered_name")))
_FEWEST_TO_TRUST = 4
_LONGEST_RUN_MOVED = 4

_Costs = list[list[float]]


def _position_cost(one: GameLog, other: GameLog) -> float:
    if one.positions.keys[-1] == other.positions.keys[0]:
        return 0
    if one.reaches(other) or (one.positions.keys[-1] in other.passes and one.reached):
        # A reply that repeats a log is the longer of the two.
        return OVERLAP * (1.5 if other.positions.keys[-1] in one.passes else 1)
    if one.replayed_from(other) is not None:
        return 2 * OVERLAP
    # Nothing can come before the log that made its pieces or stacks.
    return (INEXACT + one.gap_to(other)) * (2 if other.passes_ids_to(one) else 1)


def _ranks(logs: Sequence[GameLog], source: Callable[[GameLog], Any]) -> list[int | None]:
    values = [source(part) for part in logs]
    known = [each for at, each in enumerate(values) if each and each not in values[:at]]
    return [sorted(known).index(each) if each else None for each in values]


def _disagreement(one: int | None, other: int | None) -> float:
    if one is None or other is None or other - one in (0, 1):
        return 0
    return 1 if other < one else 0.5


def _total(order: Sequence[int], costs: _Costs) -> float:
    return sum(costs[a][b] for a, b in pairwise(order))


def _chained(costs: _Costs) -> list[int]:
    """Takes the cheapest joins first, wherever they fall in the game."""
    count = len(costs)
    chains = {at: [at] for at in range(count)}
    joins = sorted((costs[a][b], abs(b - a - 1), a, b) for a in chains for b in chains if a != b)
    for *_, a, b in joins:
        if chains[a] is not chains[b] and chains[a][-1] == a and chains[b][0] == b:
            chains[a] += chains[b]
            chains |= dict.fromkeys(chains[b], chains[a])
    return chains[0]


def _moves(order: list[int], costs: _Costs) -> Iterator[tuple[float, int, int, int]]:
    """What each exchange of two neighbouring runs would add, with where they begin and end."""

    def cost(before: int, after: int) -> float:
        return costs[order[before]][order[after]] if before >= 0 and after < len(order) else 0

    # Long runs are cut only at inexact joins, which keeps this quick for hundreds of logs.
    ends = range(len(order) + 1)
    weakest = sorted(ends, key=lambda at: cost(at - 1, at) or 1e9 * (at in (0, len(order))))[-40:]
    weak = sorted(weakest)
    cuts = [(i, j, k) for i in weak for j in weak if i < j for k in weak if j < k]
    for run in range(1, _LONGEST_RUN_MOVED):
        cuts += [(i, i + run, k) for i in ends for k in ends[i + run + 1 :]]
        cuts += [(i, k - run, k) for k in ends for i in ends[: max(k - run, 0)]]
    for i, j, k in cuts:
        old = cost(i - 1, i) + cost(j - 1, j) + cost(k - 1, k)
        yield cost(i - 1, j) + cost(k - 1, i) + cost(j - 1, k) - old, i, j, k


def _improved(order: list[int], costs: _Costs) -> list[int]:
    while (best := min(_moves(order, costs), default=(0, 0, 0, 0)))[0] < -1e-9:
        _, i, j, k = best
        order = order[:i] + order[j:k] + order[i:j] + order[k:]
    return order


def _best(costs: _Costs, proposals: list[list[int]]) -> list[int]:
    orders = sorted([*proposals, _chained(costs)], key=lambda order: _total(order, costs))
    tried = [orders[0], *(each for each in orders[1:2] if each != orders[0])]
    return min((_improved(each, costs) for each in tried), key=lambda each: _total(each, costs))


def _after_their_hosts(order: list[int], logs: Sequence[GameLog]) -> list[int]:
    """A log that branches off another follows it, even if nothing follows on from the branch."""
    for at in list(order):
        hosts = [n for n in order if logs[n].leads_to(logs[at]) and not logs[at].reaches(logs[n])]
        if hosts and order.index(hosts[0]) > order.index(at):
            order.remove(at)
            order.insert(order.index(hosts[0]) + 1, at)
    return order


def order_logs(logs: Sequence[GameLog], fixed: Sequence[str] = ()) -> list[GameLog]:
    """Sort logs into the order of play. Those in ``fixed`` keep its order, with the others among
    them."""
    logs = sorted(logs, key=lambda part: part.rank)
    count = range(len(logs))
    costs = [[0 if a is b else _position_cost(a, b) for b in logs] for a in logs]
    order = _best(costs, [list(count)])
    for ranks in (_ranks(logs, source) for source in _SOURCES):
        votes = [(ranks[a], ranks[b]) for a, b in pairwise(order)]
        known = [(a, b) for a, b in votes if a is not None and b is not None and a != b]
        borne_out = len(known) >= _FEWEST_TO_TRUST and sum(a < b for a, b in known) >= 0.8 * len(
            known
        )
        weight = TRUSTED if borne_out else DOUBTED
        costs = [
            [cost + weight * _disagreement(ranks[a], ranks[b]) for b, cost in enumerate(row)]
            for a, row in enumerate(costs)
        ]
    order = _after_their_hosts(_best(costs, [list(count), order]), logs)
    places = {part.digest: at for at, part in enumerate(logs)}
    if kept := [places[each] for each in fixed if each in places]:
        for at in [each for each in order if each not in kept]:
            choices = ([*kept[:n], at, *kept[n:]] for n in reversed(range(len(kept) + 1)))
            kept = min(choices, key=lambda each: _total(each, costs))
        order = kept
    return [logs[at] for at in order]
