"""What is known about one combat, gathered from the events that share its number."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hexreplay_engine.model.events import Rolled, SupportGiven
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import PieceId
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.findings import MissingData, StepSource

AFTERMATH = ("retreat", "displace", "advance")


def shift_note(why: str, columns: int) -> str:
    """Return a shift of the odds in words. To the right is in the attacker's favour."""
    return f"{why}: {counted(abs(columns), 'column')} {'right' if columns > 0 else 'left'}"


def fate(attacker: bool, steps: int, hexes: int, each: str = "") -> list[str]:
    """Return the sentence, if any, that tells of one side's losses and retreat."""
    parts = [f"loses {counted(steps, 'step')}{each}"] * bool(steps)
    parts += [f"retreats {counted(hexes, 'hex')}"] * bool(hexes)
    return [f"The {'attacker' if attacker else 'defender'} {listed(parts)}."] * bool(parts)


class CombatOdds(NamedTuple):
    """How the rules size a combat up, whatever the log says came of it."""

    attack: float | None = None
    defense: float | None = None
    tables: tuple[str, ...] = ()
    """The chart that decides it; several if the log does not say which."""
    column: int | None = None
    """After shifts; None if a shift is not known."""
    notes: tuple[str, ...] = ()
    """Each modifier, in words."""
    rests_on: tuple[Basis, ...] = ()
    gaps: tuple[MissingData, ...] = ()
    attack_terms: tuple[tuple[str, float], ...] = ()
    defense_terms: tuple[tuple[str, float], ...] = ()
    """What each strength is the sum of."""
    unshifted: int | None = None
    """The column that the strengths alone would give."""
    row: str = ""
    """The row of the table, where modifiers make it something other than the roll."""
    row_of: tuple[tuple[int, str], ...] = ()
    """For a table whose rows are spans of rolls, the row that each roll would lead to."""
    heading: str = ""
    """The column in words, where the table's own columns are not known."""

    @property
    def working(self) -> str:
        """The strengths in words, with the modifiers."""
        notes = f" ({'; '.join(self.notes)})" if self.notes else ""
        return f"{self.attack} against {self.defense}{notes}"


@dataclass(slots=True)
class Combat:
    """One combat: who fought, its odds and result, and how far that has been carried out."""

    number: int
    kind: str
    mark: StepSource
    side: str
    """The attacker's."""
    attackers: tuple[PieceId, ...]
    defenders: tuple[PieceId, ...]
    table: str
    start: dict[PieceId, Hex]
    """Where each unit stood as it joined the combat."""
    odds: str = ""
    """The odds or column, if the log states them."""
    ground: tuple[Hex, ...] = ()
    support: list[SupportGiven] = field(default_factory=list)
    other_rolls: list[Rolled] = field(default_factory=list)
    roll: int | None = None
    result: str = ""
    decided_at: int = 0
    """The step of its roll, or of its result if it has no roll."""
    result_basis: tuple[Basis, ...] = ()
    """Empty when the log states the result."""
    computed_odds: CombatOdds = field(default_factory=CombatOdds)

    # What the result asks for.
    meaning: str = ""
    """In words."""
    engaged: tuple[PieceId, ...] = ()
    """The attackers that a result can touch."""
    must_retreat: dict[PieceId, int] = field(default_factory=dict)
    doomed: list[PieceId] = field(default_factory=list)
    exchange: int = 0
    """The strength that the attacker must give up."""

    # What has been done about it.
    trails: dict[PieceId, list[Hex]] = field(default_factory=dict)
    """Each retreating unit's hexes so far, beginning with the one that it fought in."""
    dead_ends: list[list[Hex]] = field(default_factory=list)
    """The ways that units lost in a blocked retreat could have gone."""
    other_ways: list[list[Hex]] = field(default_factory=list)
    """The ways that a retreat given by its ends could have gone."""
    displaced: list[tuple[PieceId, Hex, StepSource]] = field(default_factory=list)
    made_way: dict[PieceId, Hex] = field(default_factory=dict)
    """Units displaced ahead of a retreat that is still to come, and the hexes that they left."""
    fallen_back_to: set[Hex] = field(default_factory=set)
    guessed: set[Hex] = field(default_factory=set)
    """The hexes that were filled in for retreats given by their ends."""
    in_the_way: list[tuple[PieceId, Hex, StepSource]] = field(default_factory=list)
    """Friendly units that a retreat or a displacement ran into, and that have not moved aside."""
    lost: list[PieceId] = field(default_factory=list)

    def units(self, kind: str) -> tuple[PieceId, ...]:
        """Return the units that gave one kind of support."""
        found: tuple[PieceId, ...] = ()
        for given in self.support:
            if given.kind == kind:
                found += given.pieces
        return found

    def points(self, kind: str) -> int:
        """Return the points given as one kind of support."""
        return sum([given.points for given in self.support if given.kind == kind])

    @property
    def targets(self) -> list[Hex]:
        return list(dict.fromkeys((*map(self.start.__getitem__, self.defenders), *self.ground)))

    def trail(self, unit: PieceId) -> list[Hex]:
        """Return a unit's retreat so far, beginning with the hex that it fought in."""
        return self.trails.get(unit) or [self.start[unit]]

    @property
    def decided(self) -> bool:
        return self.roll is not None or bool(self.result)
