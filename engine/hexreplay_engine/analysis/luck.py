"""Each combat's result against the results that its column offered."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hexreplay_engine.analysis import significance
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.provenance import Basis, doubtful
from hexreplay_engine.referee.chance import Chance
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.titledata.charts import Chart


class PossibleResult(NamedTuple):
    """What one roll would have brought."""

    roll: int
    result: str
    worth: int
    chance: float


class CombatLuck(NamedTuple):
    """A combat whose whole column is known. Worth is always to the attacker."""

    step: int
    side: str
    hex: Hex
    table: str
    column: str
    roll: int | None
    result: str
    worth: int
    offers: tuple[PossibleResult, ...]
    rests_on: tuple[Basis, ...]
    """The data behind it that is not trusted."""

    def odds(self, sign: int = 1) -> significance.Odds:
        odds: dict[int, float] = defaultdict(float)
        for offer in self.offers:
            odds[sign * offer.worth] += offer.chance
        return odds

    @property
    def expected(self) -> float:
        return significance.mean(self.odds())

    @property
    def luck(self) -> float:
        return self.worth - self.expected


class ExcludedCombat(NamedTuple):
    """A combat whose luck cannot be measured, and why."""

    step: int
    side: str
    reason: str


class SideLuck(NamedTuple):
    """A sum over combats, as one side sees it: what an enemy's attack gains, the side loses."""

    side: str
    combats: int
    expected: float
    got: int
    chance: float

    @property
    def luck(self) -> float:
        return self.got - self.expected

    @property
    def verdict(self) -> significance.Verdict:
        return significance.verdict(self.chance, self.combats)


def combat_luck(
    combat: Combat, charts: Mapping[str, Chart], chance: Chance, board: Board
) -> CombatLuck | ExcludedCombat:
    """Compare a combat's result with the others of its column, or say why that cannot be done."""
    step, sums = combat.decided_at or combat.mark.step, combat.computed_odds

    def left_out(reason: str) -> ExcludedCombat:
        return ExcludedCombat(step, combat.side, reason)

    if not combat.decided:
        return left_out("there is no roll and no result")
    if len(sums.tables) != 1 or sums.tables[0] not in charts:
        return left_out("the table is not known")
    if sums.column is None:
        return left_out("the column is not known")
    chart, offers, bases = charts[sums.tables[0]], [], list(sums.rests_on)
    for roll, likelihood in sorted(significance.odds_of(chance.dice).items()):
        if not (cell := chart.cell(chance.row(combat, roll), sums.column)):
            return left_out("cells of the column are missing")
        if (worth := chance.worth(combat, cell.value, board)) is None:
            return left_out("the results have no set worth")
        offers.append(PossibleResult(roll, cell.value, worth, likelihood))
        bases.append(Basis("cells of the table", cell.provenance))
    # If the players read something else, they were not on the column that was worked out here.
    taken = (each for each in offers if combat.roll in (None, each.roll))
    if not (got := next((each for each in taken if combat.result in ("", each.result)), None)):
        return left_out("the result is not the one that the column gives")
    return CombatLuck(
        step,
        combat.side,
        combat.targets[0],
        sums.tables[0],
        chart.columns[sums.column],
        combat.roll,
        got.result,
        got.worth,
        tuple(offers),
        tuple(doubtful(bases)),
    )


def side_luck(side: str, combats: Sequence[CombatLuck]) -> SideLuck:
    """Add up a side's luck over combats, whether it attacked or defended."""
    signed = [(1 if each.side == side else -1, each) for each in combats]
    draws = [each.odds(sign) for sign, each in signed]
    got = sum(sign * each.worth for sign, each in signed)
    expected = sum(map(significance.mean, draws))
    return SideLuck(side, len(draws), expected, got, significance.chance_of_straying(draws, got))
