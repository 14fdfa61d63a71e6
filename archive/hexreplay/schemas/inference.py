"""What is inferred of a VASSAL game, and the corrections that can be made to it."""

from msgspec import Struct

from hexreplay.projections import understanding
from hexreplay.projections.line import InterpretedLine
from hexreplay.schemas.fields import fill


class PieceGroup(Struct):
    """Pieces that are given a side together. That of markers is “(markers)”."""

    name: str
    side: str | None
    pieces: int
    why: str


class InferredTurn(Struct):
    turn: int
    step: int
    name: str | None
    why: str


class InferredAttack(Struct):
    step: int
    attackers: tuple[str, ...]
    defenders: tuple[str, ...]
    odds: str | None
    result: str | None
    inferred: bool


class EnteredPoints(Struct, forbid_unknown_fields=True):
    step: int
    side: str
    points: int
    reason: str = ""


class Understood(Struct):
    """What a VASSAL game is taken to mean. Not counted is what its title's score leaves out."""

    confirmed: bool
    sides: list[str]
    groups: list[PieceGroup]
    turn_marker: str | None
    turns: list[InferredTurn]
    attacks: list[InferredAttack]
    score_sources: dict[str, str | None]
    unit_values: dict[str, int]
    objectives: dict[str, int]
    points: list[EnteredPoints]
    not_counted: list[str]
    score_complete: bool


class AttackChange(Struct, forbid_unknown_fields=True):
    """An attack at a step. If struck, there is none."""

    step: int
    attackers: tuple[str, ...] = ()
    defenders: tuple[str, ...] = ()
    odds: str = ""
    result: str = ""
    struck: bool = False


class TurnChange(Struct, forbid_unknown_fields=True):
    """A turn that begins at a step. If struck, none does."""

    step: int
    name: str = ""
    struck: bool = False


class InferenceChanges(Struct, forbid_unknown_fields=True):
    """Corrections to make. What is left out stays; the steps in reset are taken back first."""

    reset: tuple[int, ...] = ()
    sides: dict[str, str] = {}
    turn_marker: str | None = None
    dead_piles: list[str] | None = None
    score_sources: dict[str, str] | None = None
    unit_values: dict[str, int] = {}
    objectives: dict[str, int] | None = None
    attacks: tuple[AttackChange, ...] = ()
    turns: tuple[TurnChange, ...] = ()
    points: tuple[EnteredPoints, ...] = ()
    score_complete: bool | None = None
    confirm: bool = False


def understood(view: InterpretedLine) -> Understood:
    found, given = understanding.inference_of(view), view.settings.corrections
    return Understood(
        confirmed=given.confirmed,
        sides=list(view.sides),
        groups=[fill(PieceGroup, each, pieces=each.size) for each in understanding.groups(view)],
        turn_marker=found.turn_marker or None,
        turns=[fill(InferredTurn, each, turn=each.number) for each in found.turns],
        attacks=[fill(InferredAttack, each, inferred=not each.by_user) for each in found.attacks],
        score_sources={each.key: found.counting.get(each.key) for each in found.score_sources},
        unit_values=dict(given.unit_values),
        objectives=dict(given.objectives),
        points=[EnteredPoints(p.step or 0, p.side, p.points, p.reason) for p in found.entered],
        not_counted=[each.what for each in view.interpreter.omissions],
        score_complete=given.score_complete,
    )
