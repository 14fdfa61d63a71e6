"""What a user says a VASSAL game means. It is stored as an event; the game's facts never change."""

from msgspec import Struct
from msgspec.structs import replace

from hexreplay_engine.inference.corrections import Corrections
from hexreplay_engine.model.game import Header
from hexreplay_engine.model.pieces import PieceId, Point


class VassalSettings(Struct, frozen=True, omit_defaults=True):
    dead_piles: tuple[str, ...] = ()
    """Maps and zones whose pieces count as eliminated."""
    hexes: tuple[tuple[Point, str], ...] = ()
    """Places whose hex numbers are known, from which the rest of their map is numbered."""
    title: str = ""
    scenario: str = ""
    units: tuple[tuple[PieceId, PieceId], ...] = ()
    """Each piece that stands for a unit of the scenario, with that unit's id."""
    corrections: Corrections = Corrections()

    def applied_to(self, header: Header) -> Header:
        return replace(header, title=self.title, scenario=self.scenario) if self.title else header
