"""How often fair dice would do as much: exact where that is quick, and never a simulation."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, reduce
from typing import Literal, TypeAlias

from hexreplay_engine.referee.chance import Dice

Odds: TypeAlias = Mapping[int, float]
"""Each value that can come up, with its probability."""
Verdict: TypeAlias = Literal["too_few", "ordinary", "unusual", "very_unusual"]

FEWEST = 10
WIDEST_EXACT = 2000
"""A sum that can take more values than this is as good as normal, and slow to work out exactly."""
LEAST_EXPECTED = 5
_ROUNDING = 1e-9


def _added(one: Odds, other: Odds) -> Odds:
    total: dict[int, float] = defaultdict(float)
    for second, likelihood in other.items():
        for first, chance in one.items():
            total[first + second] += chance * likelihood
    return dict(total)


@cache
def odds_of(dice: Dice) -> Odds:
    die: Odds = dict.fromkeys(range(dice.lowest, dice.lowest + dice.faces), 1 / dice.faces)
    return reduce(_added, [die] * dice.number)


def mean(odds: Odds) -> float:
    return math.fsum(value * chance for value, chance in odds.items())


def variance(odds: Odds) -> float:
    centre = mean(odds)
    return math.fsum((value - centre) ** 2 * chance for value, chance in odds.items())


def chance_of_straying(draws: Sequence[Odds], total: int) -> float:
    """That the draws would add up to something at least this far from their mean, either way."""
    centre = math.fsum(map(mean, draws))
    distance = abs(total - centre) - _ROUNDING
    if distance <= 0:
        return 1.0
    if sum(max(each) - min(each) for each in draws) > WIDEST_EXACT:
        spread = math.sqrt(2 * math.fsum(map(variance, draws)))
        return math.erfc(max(distance - 0.5, 0) / spread)
    sums = reduce(_added, draws)
    return min(1.0, math.fsum(p for value, p in sums.items() if abs(value - centre) >= distance))


def chance_of_unevenness(counts: Mapping[int, int], odds: Odds) -> float | None:
    """Pearson's test, with rare totals pooled. None if there are too few rolls for it."""
    rolls = sum(counts.values())
    cells = [[0.0, 0.0]]
    for value in sorted(odds):
        if cells[-1][1] >= LEAST_EXPECTED - _ROUNDING:
            cells.append([0.0, 0.0])
        cells[-1][0] += counts.get(value, 0)
        cells[-1][1] += rolls * odds[value]
    if len(cells) > 1 and cells[-1][1] < LEAST_EXPECTED - _ROUNDING:
        cells[-2:] = [[one + other for one, other in zip(*cells[-2:], strict=True)]]
    if len(cells) < min(len(odds), 6):
        return None
    return chi_squared_tail(sum((seen - due) ** 2 / due for seen, due in cells), len(cells) - 1)


def chi_squared_tail(statistic: float, freedom: int) -> float:
    """By the finite series that whole degrees of freedom allow."""
    half = statistic / 2
    if half <= 0:
        return 1.0
    powers = (n + freedom % 2 / 2 for n in range(freedom // 2))
    series = sum(math.exp(n * math.log(half) - half - math.lgamma(n + 1)) for n in powers)
    return min(1.0, series + freedom % 2 * math.erfc(math.sqrt(half)))


def verdict(chance: float, trials: int) -> Verdict:
    if trials < FEWEST:
        return "too_few"
    return "very_unusual" if chance < 0.01 else "unusual" if chance < 0.05 else "ordinary"


def how_often(chance: float) -> str:
    """``in about 4 games in 10``."""
    if chance >= 0.95:
        return "in nearly every game"
    if chance >= 0.15:
        return f"in about {round(chance * 10)} games in 10"
    if chance < 1e-4:
        return "in fewer than 1 game in 10,000"
    return f"in about 1 game in {round(float(f'{1 / chance:.2g}')):,}"
