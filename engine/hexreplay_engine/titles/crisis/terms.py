"""The game's own words: sides, phases, boxes, kinds of unit, and results."""

import re
from typing import NamedTuple

from hexreplay_engine.model.pieces import OffMap

EGYPTIAN, ISRAELI = SIDES = ("Egyptian", "Israeli")

POLITICAL, MAINTENANCE, INITIATIVE = "Political", "Maintenance", "Initiative"
MOVEMENT, STRIKE, BOMBARDMENT, COMBAT = "Movement", "Strike", "Bombardment", "Combat"
WITHHELD, EXPLOITATION, EXPLOITATION_COMBAT = (
    "Withheld Reserve",
    "Exploitation",
    "Exploitation Combat",
)
END, ADVANCEMENT = "End", "Advancement"
PLAYER_TURN = (
    MOVEMENT,
    STRIKE,
    BOMBARDMENT,
    COMBAT,
    WITHHELD,
    EXPLOITATION,
    EXPLOITATION_COMBAT,
    END,
)
MOVING = (MOVEMENT, EXPLOITATION)
FIGHTING = (COMBAT, EXPLOITATION_COMBAT)

READY_1, READY_2, FLOWN, GOLAN = "Ready 1", "Ready 2", "Flown", "Golan Front"
AIR_TRANSPORT, BREAKDOWN, GHQ_RESERVE = "Air Transport", "Breakdown", "GHQ Reserve"
BRIDGES, SET_ASIDE = "Bridges", "Set aside"

UNSUPPLIED, UNCOMMANDED = "out of supply", "out of command"
SUPPORT, LEADER, COMMAND, COVER, HASTY = "support", "leader", "command", "cover", "hasty"
FERRY, RESERVE, SAIL, LAND, REBUILD = "ferry", "reserve", "sail", "land", "rebuild"
MARCHES = ("move", "enter", FERRY, RESERVE, REBUILD)
"""The kinds of move that go hex by hex and cost movement points."""

TANKS = ("tank", "Ti-67 tank")
MECHANIZED = ("mech", "half-mech", "amphibious mech")
AIRBORNE = ("paratroop", "airmobile")
LEG = ("infantry", *AIRBORNE, "commando", "garrison", "engineer")
INFANTRY = ("infantry", "motorized", *MECHANIZED, *AIRBORNE, "commando", "garrison")
ANTITANK = ("anti-tank", "TOW")
ARTILLERY = ("artillery", "SP artillery")
AMPHIBIOUS = ("amphibious", "amphibious mech")
EQUIPMENT = ("PMP", "TPP", "LPP", "Uniflote", "Prefab")
CARRIERS = ("APC", "halftrack", "truck", "bus")
HIGHER_HQS = ("division HQ", "army HQ", "front HQ")
HQS = ("brigade HQ", *HIGHER_HQS)
MOTORIZED = ("artillery", *ANTITANK, "motorized", *EQUIPMENT, "Gilowa", "truck", "bus")
AIRLIFTERS = ("transport", "helicopter")
WARPLANES = (
    "Phantom",
    "Skyhawk",
    "Mirage",
    "Kfir",
    "Mystere",
    "MiG-21",
    "MiG-17",
    "Su-7",
    "warplane",
)
AIRCRAFT = (*WARPLANES, *AIRLIFTERS)

ARMED, HOLDING, TANK_ZONE = "armed", "holding", "exerts a tank's zone"
"""Roles. An armed unit has a Combat Factor above zero. All but commandos hold their hexes."""
UNMEASURED = "a headquarters whose radius is not known"

ZONES = ("Port Said", "Ismailia", "Suez")
SECTORS = ("port said", "2 army", "3 army")
"""The headquarters of each zone's Command Sector."""

PREFAB_TURNS = 6
SAM_REPLACEMENTS, VP_TOTAL = "SAM replacements", "VP total"

RESULT = r"ROUT|BLAR|BLDR|BKTH|EX2?|[AD](?:\d(?:R\d?)?|R\d?)"


def box(name: str) -> OffMap:
    """Return the place of a unit that waits in a box."""
    return OffMap("waiting", name)


class CrisisCombatResult(NamedTuple):
    """Steps lost and hexes retreated (9.3)."""

    attacker: int = 0
    defender: int = 0
    attacker_retreat: int = 0
    defender_retreat: int = 0
    each: bool = False
    """Every unit loses the steps."""

    @classmethod
    def read(cls, text: str) -> "CrisisCombatResult":
        if text.upper() in _NAMED:
            return _NAMED[text.upper()]
        if not (match := re.fullmatch(r"([AD])(\d?)(R(\d?))?", text.upper())):
            return cls()
        steps, hexes = int(match[2] or 0), int(match[4] or 1) if match[3] else 0
        return cls(steps, 0, hexes, 0) if match[1] == "A" else cls(0, steps, 0, hexes)

    @property
    def worth(self) -> int:
        return 2 * (self.defender - self.attacker) + self.defender_retreat - self.attacker_retreat


_NAMED = {
    "ROUT": CrisisCombatResult(2, 0, 4, 0, each=True),
    "BLAR": CrisisCombatResult(1, 1, 1, 0),
    "EX": CrisisCombatResult(1, 1),
    "EX2": CrisisCombatResult(2, 2),
    "BLDR": CrisisCombatResult(1, 1, 0, 1),
    "BKTH": CrisisCombatResult(0, 2, 0, 4, each=True),
}


class Snafu(NamedTuple):
    """The effects of a snafu check on one side of a combat."""

    coordination: int = 0
    """Columns lost."""
    fire_support: int = 0
    """Shifts for artillery and aircraft that are lost."""
    no_combined_arms: bool = False
    no_reserves: bool = False
    no_supply: bool = False

    @classmethod
    def read(cls, text: str) -> "Snafu":
        figures = re.match(r"(\d)/(\d)", text)
        columns, shifts = map(int, figures.groups()) if figures else (0, 0)
        return cls(columns, shifts, "C" in text, "R" in text, "S" in text)
