"""The switches and figures of a Chinese Farm scenario. The defaults are for a custom position."""

from msgspec import Struct, field

ISRAELI = "Israeli"
EGYPTIAN = "Egyptian"


class PointSchedule(Struct, frozen=True, forbid_unknown_fields=True):
    """A scenario's victory points for each achievement."""

    for_kills: tuple[str, ...] = (ISRAELI, EGYPTIAN)
    """The sides that score for the units they eliminate."""
    armor_across: int = 0
    other_across: int = 0
    ismailia: int = 0
    egyptian_east: int = 0
    exit_west: int = 0
    exit_south: int = 0


class ChineseFarmSpecialRules(Struct, frozen=True, forbid_unknown_fields=True):
    """A Chinese Farm scenario's special rules."""

    active_turns: dict[str, int] = {}
    """How many turns running a side may use the Active table; a side left out may always."""
    egyptians_cross_from: int = 1
    points: PointSchedule = field(default_factory=PointSchedule)
