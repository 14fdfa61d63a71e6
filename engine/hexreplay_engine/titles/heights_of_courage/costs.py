"""The ground whose effect depends on who crosses it and which way, and Kuneitra."""

from collections.abc import Iterator, Mapping, Sequence

from hexreplay_engine.model.hexes import Hex, coordinates
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titledata.charts import Chart
from hexreplay_engine.titles.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.titles.standard_combat.costs import ScsCosts, TerrainRow

FORTIFICATION = "fortification"
_RISES_WITH_THE_NUMBERS = {"uphill south-east": True, "uphill north-west": False}


class HeightsCosts(ScsCosts):
    """The series' costs, with the Golan's slopes, fortifications and Kuneitra."""

    def __init__(
        self,
        ground: MapState,
        charts: Mapping[str, Chart],
        closed: frozenset[Hex],
        open_city: Sequence[Hex],
    ) -> None:
        super().__init__(ground, charts, closed)
        self._open_city = open_city

    def crossed(self, here: Hex, there: Hex, side: str) -> Iterator[TerrainRow]:
        for row in super().crossed(here, there, side):
            yield self._fortification(here, there, side) if row.kind == FORTIFICATION else row
        for kind in sorted(self.ground.between(here, there) & _RISES_WITH_THE_NUMBERS.keys()):
            up = (coordinates(there) > coordinates(here)) == _RISES_WITH_THE_NUMBERS[kind]
            yield TerrainRow("up slope" if up else "down slope")

    def _fortification(self, here: Hex, there: Hex, side: str) -> TerrainRow:
        """Without a flag on either side, it is taken to face the unit that crosses it."""
        leaving = bool(flag_at(self.ground, here)) and not flag_at(self.ground, there)
        owner = flag_at(self.ground, here if leaving else there)
        return TerrainRow(
            FORTIFICATION, friendly=bool(owner) and owner == side, protects=not leaving
        )

    def entered(self, label: Hex) -> list[TerrainRow]:
        rows = super().entered(label)
        return [row for row in rows if row.kind != "town"] if label in self._open_city else rows


def flag_at(ground: MapState, label: Hex) -> str:
    """Return the side whose flag is printed in a hex, if any."""
    return next((side for side in (SYRIAN, ISRAELI) if label in ground.regions[f"{side} flag"]), "")
