"""The words and printed figures of Heights of Courage."""

from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.standard_combat.terms import (
    COMBAT,
    EXPLOITATION,
    MOVEMENT,
    REINFORCEMENT,
    SUPPLY,
)
from hexreplay_engine.titles.standard_combat.units import arm

SYRIAN, ISRAELI = "Syrian", "Israeli"

AIR_POINT, RECOVERY, CEASE_FIRE = "Air Point", "Artillery Recovery", "Cease-Fire"
FIRST_EXPLOITATION, SECOND_EXPLOITATION = f"First {EXPLOITATION}", f"Second {EXPLOITATION}"
FIRST_SUPPLY, SECOND_SUPPLY = f"First {SUPPLY}", f"Second {SUPPLY}"
SEQUENCE = (
    ("", AIR_POINT),
    *((SYRIAN, phase) for phase in (RECOVERY, REINFORCEMENT, MOVEMENT, FIRST_SUPPLY)),
    (ISRAELI, FIRST_EXPLOITATION),
    *((SYRIAN, phase) for phase in (COMBAT, EXPLOITATION, SECOND_SUPPLY)),
    *((ISRAELI, phase) for phase in (RECOVERY, REINFORCEMENT, MOVEMENT, COMBAT)),
    *((ISRAELI, phase) for phase in (SECOND_EXPLOITATION, SUPPLY)),
    ("", CEASE_FIRE),
)

TEMPO, FAST, SLOW = "tempo", "fast", "slow"
FAST_ONLY = (COMBAT, EXPLOITATION, SECOND_EXPLOITATION, SECOND_SUPPLY)
TEMPO_FROM, SLOW_REPLACEMENTS = 11, 4

HALFTRACK, AIRLIFT, DISLODGE = "halftrack", "airlift", "dislodge"
RELOCATE, REBUILD = "relocate", "rebuild"
HALFTRACKS_FROM, HALFTRACKS, HALFTRACK_ALLOWANCE = 5, 4, 12
AIRLIFTS_FROM, AIRLIFTS = 7, 2

BARRAGE, FPF, AIR, FPF_AIR = "barrage", "FPF", "air", "FPF air"
REPLACEMENTS, CEASE_FIRE_VALUE = "replacements", "cease-fire"
CEASE_FIRE_FROM = 8

ZVIKA_ROLL, ZVIKA_LOST_ON = "Zvika roll", 2
COMMITMENT, COMMITMENT_ROLL, COMMITMENT_TURN = "commitment", "commitment roll", 2

ENTRY_AREAS = {ISRAELI: ("Area A", "Area B", "Area C"), SYRIAN: ("Area D", "Area E")}
RESERVE_AREA = "Reserve Area"


def is_headquarters(unit: Piece) -> bool:
    return unit.type.endswith("headquarters")


def is_artillery(unit: Piece) -> bool:
    return arm(unit) == "artillery"


def is_strongpoint(unit: Piece) -> bool:
    return unit.type.endswith("strongpoint")


def is_raider(unit: Piece) -> bool:
    """Whether a unit is of commandos or paratroops, who need no supply."""
    return arm(unit) in ("commando", "airborne")


def is_zvika(unit: Piece) -> bool:
    return unit.side == ISRAELI and "zvika" in unit.counter.designation.lower()
