"""The switches that scenarios set. The defaults are the 1967 base rules."""

from typing import Literal

from msgspec import Struct, field

ISRAELI, ARAB = "Israeli", "Arab"
ISRAEL, EGYPT, SYRIA, JORDAN = "Israel", "Egypt", "Syria", "Jordan"
ARAB_COUNTRIES = (EGYPT, SYRIA, JORDAN)

CEASEFIRE, COMMAND, MOVEMENT, COMBAT = "Ceasefire", "Command Control", "Movement", "Combat"
PARTICIPATION, SECOND_MOVEMENT = "Jordanian Participation", "Second Movement"
ENTRUCKED, UNMOBILIZED, DESTROYED, AIR_STRIKE = "entrucked", "unmobilized", "DES", "air strike"
FLIGHTS = ("airlift", "paradrop")
MARCHES = ("move", "enter", "exit", "overrun")


class SinaiSpecialRules(Struct, frozen=True, forbid_unknown_fields=True):
    """A Sinai scenario's special rules."""

    year: int = 1967
    """Which roads, forts and settlements are on the map."""
    occupied: tuple[str, ...] = ()
    """Regions that count as Israel."""
    closed: tuple[str, ...] = ()
    victory: Literal["1956", "1967", "1973", "race"] = "1967"
    shift: int = 0
    """Added to each level of victory."""
    fight_on_until: int = 0
    """The last turn on which Arab armies ignore the Israeli goals."""
    ceasefire: bool = False

    second_movement: bool = False
    opening: Literal["", "surprise", "short"] = ""
    """How turn 1 is cut short: by 24.18.2, or by 25.1."""

    parentheses: bool = True
    """Whether terrain in parentheses is closed to the Arabs."""
    as_infantry: tuple[str, ...] = ()
    """The sides whose mechanized units may go on foot."""
    sand_tracks: bool = True
    free_exit: bool = False
    canal_open: bool = False
    ferries: bool = True
    canal_banks_closed: bool = False
    trans_jordan_closed: bool = True
    sinai_limit: tuple[int, ...] = ()
    """Israeli brigades, then battalions."""
    trucks: dict[str, int] = field(
        default_factory=lambda: {ISRAEL: 6, EGYPT: 1, SYRIA: 1, JORDAN: 1}
    )
    trucks_from: dict[str, int] = {}
    paradrops: int = 0
    immobile: str = ""
    """The hex whose first Egyptian garrison cannot move."""

    jordan: Literal["absent", "rolled", "staged", "willing", "at war"] = "rolled"
    jordan_by: int = 0
    bridges_stand: bool = False
    cooperation: bool = False
    stack_apart: bool = False
    """The non-cooperation of 1973, in place of that of 1967."""
    amman: bool = False

    automatic_supply: int = 6
    always_supplied: str = ""
    supply_by_ground: tuple[str, ...] = ()
    """The sides that trace to any clear or road hex which is linked to a source."""
    arab_supply_eased: bool = False

    fear_retreats: bool = True
    fear_doubles: bool = True
    command_from: int = 1
    """The first turn of Arab command control; 0 for never."""
    first_strike: bool = False
    arab_defense: int = 1
    umbrella: tuple[int, ...] = ()
    """What Arab defense is multiplied by at each distance from a SAM."""
    sams_roam: bool = False
    bar_lev: bool = False
    garrisons: bool = False
    air_strikes: int = 4
    air_from: int = 2

    napping: bool = False
    early_arabs: bool = False
    palestinians_in_gaza: bool = False
    must_hold: str = ""
