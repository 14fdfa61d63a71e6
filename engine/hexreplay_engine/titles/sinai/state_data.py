"""What the rules remember beyond the board."""

from collections import Counter as Tally
from dataclasses import dataclass, field

from msgspec import Struct

from hexreplay_engine.model.hexes import Hex, Hexside
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.model.provenance import Basis


class SinaiMoveProgress(Struct):
    """How far a unit has got with this phase's move."""

    spent: int = 0
    moved: bool = False
    halted: bool = False
    """It has entered an enemy zone."""
    overran: bool = False
    """It stands where it has just overrun."""
    on_foot: bool = False
    done: str = ""
    """The rule that allows it no further move."""


@dataclass
class SinaiPhaseState:
    """What has happened in the phase under way."""

    unsupplied: frozenset[PieceId] = frozenset()
    """As a Movement Phase began."""
    progress: dict[PieceId, SinaiMoveProgress] = field(default_factory=dict)
    origins: dict[PieceId, Hex] = field(default_factory=dict)
    """Where each unit that has moved set out from; empty for one that arrived."""
    last_movers: tuple[PieceId, ...] = ()
    rolled: bool = False
    asked: bool = False
    """A ceasefire has been requested."""
    fleeing: set[PieceId] = field(default_factory=set)
    """Units out of command that could go further toward their supply."""
    covered: frozenset[Hex] = frozenset()
    """The hexes of the Syrian rim that the Israelis held as the phase began."""
    entries: dict[PieceId, Hex] = field(default_factory=dict)
    driven_back: set[PieceId] = field(default_factory=set)
    advanced: dict[PieceId, int] = field(default_factory=dict)
    over_the_canal: set[tuple[int, str, Hex]] = field(default_factory=set)
    """Each combat, kind of move and attacked hex for which a unit has crossed."""
    tolls_owed: list[int] = field(default_factory=list)
    """The combats, won against the Bar Lev Line, that have yet to cost an Egyptian unit."""


@dataclass
class SinaiTurnState:
    """What has happened in the turn under way."""

    leaderless: dict[PieceId, tuple[Basis, ...]] = field(default_factory=dict)
    """The units that are out of command, each with the data that says so."""
    crossings: Tally[str] = field(default_factory=Tally)
    crossings_at: Tally[tuple[str, Hexside]] = field(default_factory=Tally)


@dataclass
class JordanState:
    """How far Jordan has joined the war."""

    at_war: bool = False
    unrolled: bool = False
    """The log has left out a roll, so Jordan enters the war when it is seen to fight."""
    ones: int = 0
    sent: list[PieceId] = field(default_factory=list)
    raided: bool = False
    """It has attacked a settlement, or a city other than Jerusalem."""
    stood_down: str = ""
    """The rule by which its army has stopped fighting and lost its zones."""
    front: frozenset[Hex] | None = None
    """What Israel held of Jordan when it reached Amman."""


@dataclass
class AirForce:
    """The Israeli air strikes, losses and airmobile flights."""

    strikes: Tally[Hex] = field(default_factory=Tally)
    lost: dict[int, int] = field(default_factory=dict)
    """Each combat that cost a marker, with its turn."""
    flights: dict[PieceId, list[int]] = field(default_factory=dict)
    """The Israeli Movement Phases, counted from the first, in which each unit has flown."""
