"""What a user has put right of the inference. These structs are stored: rename nothing."""

from typing import TypeAlias

from msgspec import Struct

from hexreplay_engine.model.events import Step
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import PieceId

MARKERS = "(markers)"
"""Stands for a side, for pieces that are no units."""

LogStep: TypeAlias = tuple[str, int]
"""A log's file and a step of it, which stay the same however the logs are arranged."""


def log_step_of(step: Step) -> LogStep | None:
    source = step[0].source if step else None
    return (source.file, source.log_step) if source and source.log_step else None


class TurnCorrection(Struct, frozen=True, omit_defaults=True):
    at: LogStep
    name: str = ""
    struck: bool = False
    """No turn begins here."""


class AttackCorrection(Struct, frozen=True, omit_defaults=True):
    at: LogStep
    attackers: tuple[PieceId, ...] = ()
    defenders: tuple[PieceId, ...] = ()
    odds: str = ""
    result: str = ""
    struck: bool = False
    """There is no attack here."""


class PointsEntry(Struct, frozen=True, omit_defaults=True):
    at: LogStep
    side: str
    points: int
    reason: str = ""


class Corrections(Struct, frozen=True, omit_defaults=True):
    confirmed: bool = False
    """The user has looked over the sides, the turn marker, the dead piles and the score."""
    groups: tuple[tuple[str, str], ...] = ()
    """A group of pieces, or one piece's id, with its side or ``MARKERS``."""
    turn_marker: PieceId | None = None
    """Empty for none, and None to have one found."""
    no_dead_piles: bool = False
    score_sources: tuple[tuple[str, str], ...] | None = None
    """Each counter of points with its side. None to have them found."""
    unit_values: tuple[tuple[str, int], ...] = ()
    """A group of pieces, or one piece's id, with what each loss gives the enemy."""
    objectives: tuple[tuple[Hex, int], ...] = ()
    turns: tuple[TurnCorrection, ...] = ()
    attacks: tuple[AttackCorrection, ...] = ()
    points: tuple[PointsEntry, ...] = ()
    score_complete: bool = False
    """All that a title's score would leave out has been entered, or did not happen."""

    def has_any_at(self, at: LogStep | None) -> bool:
        kinds = (self.attacks, self.turns, self.points)
        return any(each.at == at for kind in kinds for each in kind)
