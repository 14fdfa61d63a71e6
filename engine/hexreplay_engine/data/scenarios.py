"""A scenario: its forces, when and where they come, and its special rules as switches."""

from typing import Any

from msgspec import Struct

from hexreplay_engine.hexes import Edge
from hexreplay_engine.provenance import Provenance

CUSTOM = "custom"


class Area(Struct, frozen=True, forbid_unknown_fields=True):
    """The hexes that meet every condition given."""

    hexes: str = ""
    region: str = ""
    edge: Edge | None = None
    columns: tuple[int, int] | None = None
    rows: tuple[int, int] | None = None


class Force(Struct, frozen=True, forbid_unknown_fields=True):
    """Units that set up or arrive under the same terms."""

    side: str
    rule: str
    units: dict[str, int | str]
    """Each counter's factors, with how many there are or the hexes that they start in."""
    turn: int = 0
    """The turn of arrival; 0 for the set-up."""
    areas: tuple[Area, ...] = ()
    where: str = ""
    """The areas in words."""
    trigger: str = ""
    """Something in play that can bring the force early."""
    delay: int = 0
    """Turns from the trigger to the arrival."""


class Scenario(Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    name: str
    first: str
    summary: str = ""
    aliases: tuple[str, ...] = ()
    provenance: Provenance = Provenance.PRINTED
    turns: int | None = None
    forces: tuple[Force, ...] = ()
    air: dict[str, tuple[int, ...]] = {}
    """Each side's air points, turn by turn."""
    cites: dict[str, str] = {}
    """The rule numbers of this scenario's own sections, such as ``length`` and ``victory``."""
    special: dict[str, Any] = {}
    """Switches and figures that the title's rules read into a struct of their own."""
