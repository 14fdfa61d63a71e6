"""The switches and figures of a Mukden scenario, and the kinds of unit that its rules name."""

from msgspec import Struct

from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis

SOVIET = "Soviet"
CHINESE = "Chinese"
GUERRILLA = "guerrilla"


class Breakthrough(Struct, frozen=True, forbid_unknown_fields=True):
    """Any one of these numbers of units wins the game for the Soviets."""

    south_of_sha_ho: int
    deep: int
    depth: int
    """How many hexes south of the Hun-Ho a unit must be to count as deep."""
    exited: int


class RaidPoints(Struct, frozen=True, forbid_unknown_fields=True):
    """The Guerrilla scenario's victory points for each achievement."""

    soviet_unit: int
    airfield: int
    bridge: int
    road: int
    road_needs: int
    chinese_units: dict[str, int]
    headquarters: int


class MukdenSpecialRules(Struct, frozen=True, forbid_unknown_fields=True):
    """A Mukden scenario's special rules."""

    nuclear: bool = False
    demolition: bool = False
    entry_by_turn: bool = False
    """Where a Chinese unit may arrive depends on the turn it comes, not the turn it was due."""
    breakthrough: Breakthrough | None = None
    garrison_at_most: int | None = None
    raids: RaidPoints | None = None


def is_guerrilla(unit: Piece) -> bool:
    return GUERRILLA in unit.markers


def is_a(unit: Piece, *types: str) -> bool:
    """Whether a unit is of one of some types, and has not turned guerrilla."""
    return unit.type in types and not is_guerrilla(unit)


def is_airborne(unit: Piece) -> bool:
    return unit.side == SOVIET and is_a(unit, "paratroop")


def can_turn_guerrilla(unit: Piece) -> bool:
    return unit.side == CHINESE and is_a(unit, "militia", "infantry", "paratroop")


def type_basis(unit: Piece) -> Basis:
    """Return what it rests on that a unit is of its type."""
    counter = unit.counter
    return Basis(f"{counter.factors} being {counter.type}", counter.type_provenance)
