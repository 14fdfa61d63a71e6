"""What the series' rules remember of a phase."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece, PieceId
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.titles.standard_combat.costs import Multiplier
from hexreplay_engine.titles.standard_combat.terms import ScsCombatResult


class ScsMoveProgress(Struct, frozen=True):
    """How far a unit has got with this phase's move."""

    spent: float = 0
    tolls: float = 0
    """The part of that which is for zones and overruns."""
    hexes: int = 0
    halted: bool = False
    """It has entered a zone that ends its move."""
    overran: bool = False
    by_class: bool = False
    """A unit on foot might have spent less."""


@dataclass
class ScsPhaseState:
    """What has happened in the phase under way."""

    starts: dict[PieceId, Hex] = field(default_factory=dict)
    engaged: frozenset[PieceId] = frozenset()
    """The moving side's units that began it in an enemy zone."""
    progress: dict[PieceId, ScsMoveProgress] = field(default_factory=dict)


class ColumnShift(NamedTuple):
    """A shift of the odds column, and its reason."""

    why: str
    columns: int
    """In the attacker's favour."""
    rests_on: tuple[Basis, ...] = ()


@dataclass
class SideLosses:
    """One side's losses in one combat."""

    units: list[Piece]
    """As they stood when it was declared."""
    owed: int = 0
    zones: dict[Hex, bool] = field(default_factory=dict)
    """The hexes of enemy zone that it retreated into, and whether a friend stood in each."""
    least: int = 0
    most: float = 0
    """Steps paid. A unit that is eliminated with its steps unknown may have had any number."""
    gone: set[PieceId] = field(default_factory=set)
    touched: list[PieceId] = field(default_factory=list)
    retreat: int = 0
    may_stand: bool = False

    def pay(self, unit: PieceId, steps: int | None, counts: bool = True) -> None:
        """Count a loss. One that has another cause as well may or may not be meant as payment."""
        self.least += (steps or 1) if counts else 0
        self.most += steps or math.inf
        self.touched += [unit] * counts


@dataclass
class ScsCombatState:
    """What the series' rules remember of one combat."""

    target: Hex
    attacker: SideLosses
    defender: SideLosses
    scales: dict[PieceId, list[Multiplier]] = field(default_factory=dict)
    """What multiplies each unit's strength, besides the terrain chart."""
    shifts: list[ColumnShift] = field(default_factory=list)
    """Those that are settled when it is declared."""
    weakened: Piece | None = None
    """A unit that loses a step before the odds are worked out."""
    result: ScsCombatResult | None = None
    advanced: bool = False

    def account_of(self, unit: PieceId) -> SideLosses | None:
        for account in (self.attacker, self.defender):
            if unit in [each.id for each in account.units]:
                return account
        return None
