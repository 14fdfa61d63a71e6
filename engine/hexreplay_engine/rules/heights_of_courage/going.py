"""The ground whose effect depends on who crosses it and which way, and Kuneitra."""

from collections.abc import Iterator, Mapping, Sequence

from hexreplay_engine.data.charts import Chart
from hexreplay_engine.hexes import Hex, numbers
from hexreplay_engine.rules.ground import Ground
from hexreplay_engine.rules.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.rules.standard_combat.going import Going, Row

FORTIFICATION = "fortification"
_RISES_WITH_THE_NUMBERS = {"uphill south-east": True, "uphill north-west": False}


class GolanGoing(Going):
    def __init__(
        self,
        ground: Ground,
        charts: Mapping[str, Chart],
        closed: frozenset[Hex],
        open_city: Sequence[Hex],
    ) -> None:
        super().__init__(ground, charts, closed)
        self._open_city = open_city

    def crossed(self, here: Hex, there: Hex, side: str) -> Iterator[Row]:
        for row in super().crossed(here, there, side):
            yield self._fortification(here, there, side) if row.kind == FORTIFICATION else row
        for kind in sorted(self.ground.between(here, there) & _RISES_WITH_THE_NUMBERS.keys()):
            up = (numbers(there) > numbers(here)) == _RISES_WITH_THE_NUMBERS[kind]
            yield Row("up slope" if up else "down slope")

    def _fortification(self, here: Hex, there: Hex, side: str) -> Row:
        """Without a flag on either side, it is taken to face the unit that crosses it."""
        leaving = bool(flag_at(self.ground, here)) and not flag_at(self.ground, there)
        owner = flag_at(self.ground, here if leaving else there)
        return Row(FORTIFICATION, friendly=bool(owner) and owner == side, protects=not leaving)

    def entered(self, label: Hex) -> list[Row]:
        rows = super().entered(label)
        return [row for row in rows if row.kind != "town"] if label in self._open_city else rows


def flag_at(ground: Ground, label: Hex) -> str:
    return next((side for side in (SYRIAN, ISRAELI) if label in ground.regions[f"{side} flag"]), "")
