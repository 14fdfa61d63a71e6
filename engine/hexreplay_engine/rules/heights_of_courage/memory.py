"""What the title's own rules remember of a turn, and of the whole war."""

from collections import Counter as Tally
from dataclasses import dataclass, field

from hexreplay_engine.hexes import Hex
from hexreplay_engine.pieces import PieceId


@dataclass
class Turn:
    tempo: dict[str, str] = field(default_factory=dict)
    """By side: as the log states it, or else as the side's deeds have shown it."""
    stated: dict[tuple[str, str], int] = field(default_factory=dict)
    """The turn track's numbers that the log gives, by side and track."""
    spent: Tally[tuple[str, str]] = field(default_factory=Tally)
    """Air and replacement points, by side and track."""
    halftracks: list[tuple[PieceId, str]] = field(default_factory=list)
    """Each unit that has used them, with the phase."""
    flown: list[PieceId] = field(default_factory=list)
    arrivals: set[PieceId] = field(default_factory=set)
    """The units that entered the game for the first time."""
    zvika_rolls: Tally[str] = field(default_factory=Tally)
    """By the name of the phase."""
    cease_fire_rolled: bool = False


@dataclass
class War:
    fired: set[PieceId] = field(default_factory=set)
    commitment: str = ""
    """The cell of the Commitment Table, once it has been rolled for."""
    crossed: int = 0
    """The turn on which an Israeli unit first entered Syria."""
    holders: dict[Hex, str] = field(default_factory=dict)
    """The side that last had a unit in each star's hex that could trace supply."""
    high_water: int = 0
    cease_fire: int = 0
    """The turn at the end of which it came."""
    zvika_lost: bool = False
