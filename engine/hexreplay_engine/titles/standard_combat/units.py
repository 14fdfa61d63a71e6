"""What is known of a unit: from its counter, or else from its type. None is not known."""

from typing import NamedTuple

from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis, doubtful
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titledata.charts import Chart

_ON_THE_COUNTER = "counter"


class ScsUnitProfile(NamedTuple):
    """A unit's factors and abilities. None is for what is not known."""

    attack: int | None
    defense: int | None
    allowance: int | None
    steps: int | None
    """Those that it has left."""
    mech: bool | None
    exploits: bool | None
    zone: bool
    range: int | None
    moves_basis: tuple[Basis, ...] = ()
    steps_basis: tuple[Basis, ...] = ()

    def strength(self, attacking: bool) -> int | None:
        return self.attack if attacking else self.defense


def arm(unit: Piece) -> str:
    """Return a unit's type, without the nation."""
    return unit.type.rpartition(" ")[2]


def nation(unit: Piece) -> str:
    return unit.type.rpartition(" ")[0] or unit.side


def missing_value(what: str, example: str, rule: str = "") -> MissingData:
    """Return the report that some counters lack a value, with an example of giving it."""
    advice = f"A pack can supply them, or the units' “place” lines, as in “{example}”."
    return MissingData(f"the {what} of some counters", advice, rule)


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() else None


def profile_of(unit: Piece, by_type: Chart) -> ScsUnitProfile:
    counter = unit.counter

    def read(column: str, stated: str) -> tuple[str, tuple[Basis, ...]]:
        cell = by_type.cell(arm(unit), by_type.columns.index(column))
        if stated or not cell or cell.value == _ON_THE_COUNTER:
            return stated, ()
        return cell.value, (Basis(f"what is known of {arm(unit)} units", cell.provenance),)

    stated_attack, stated_defense, allowance = (unit.factors or "--").split("-")
    attack = _number(read("Attack", stated_attack)[0])
    faces = str(len(counter.reduced) + 1) if counter.reduced else ""
    steps, steps_basis = read("Steps", counter.value("steps") or faces)
    moves, moves_basis = read("Moves", counter.value("moves"))
    zone, zone_basis = read("Zone", "")
    # A unit with no attack strength has no zone, unless the rulebook gives its type one.
    exerts = zone == "yes" and (attack is None or not doubtful(zone_basis))
    return ScsUnitProfile(
        attack,
        _number(read("Defense", stated_defense)[0]),
        _number(allowance),
        int(steps) - unit.face if steps else None,
        moves == "mech" if moves else None,
        counter.value("exploits") == "yes" if counter.value("exploits") else None,
        exerts or bool(attack),
        _number(counter.value("range")),
        moves_basis,
        steps_basis,
    )
