"""Adds up an attack, and reads its result."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hexreplay_engine.pieces import Piece
from hexreplay_engine.provenance import Basis, Provenance
from hexreplay_engine.rules.combat import Combat, Reckoning
from hexreplay_engine.rules.sinai import strengths, supply
from hexreplay_engine.rules.sinai.special import DESTROYED, EGYPT, SYRIA
from hexreplay_engine.rules.sinai.units import is_sam, is_supply
from hexreplay_engine.rules.sinai.ways_back import WaysBack

if TYPE_CHECKING:
    from hexreplay_engine.rules.sinai.play import Sinai

TABLE = "Combat"
LEAST_SUPERIORITY = -1
TO_DESTROY = 4


def from_the_air(combat: Combat) -> bool:
    return not combat.attackers


def is_siege(play: Sinai, combat: Combat) -> bool:
    """An attack on nothing but settlements and cities, which takes no roll."""
    held = map(play.geography.strongholds.get, combat.ground)
    lines = any(each and each.kind == "Bar Lev hex" for each in held)
    return not (combat.defenders or lines or from_the_air(combat))


def is_fearful(play: Sinai, combat: Combat) -> bool:
    """Whether Egyptians or Syrians are in it (12.1.1)."""
    units = map(play.unit, (*combat.attackers, *combat.defenders))
    return any(play.home(unit) in (EGYPT, SYRIA) for unit in units)


def reckon(play: Sinai, combat: Combat) -> Reckoning:
    chart = play.charts[TABLE]
    if from_the_air(combat):
        points = combat.points("air")
        terms = ((("Air strikes", points),), (("SAM", 1),))
        return Reckoning(points, 1, (TABLE,), chart.column_for(points - 1), (), (), (), *terms)
    fearful = play.special.fear_doubles and is_fearful(play, combat)

    def cornered(unit: Piece) -> bool:
        return fearful and not is_supply(unit) and not WaysBack(play, unit, combat).onward(unit.hex)

    attackers = [unit for unit in map(play.unit, combat.attackers) if unit.hex]
    hungry = {unit.id for unit in supply.unsupplied(play)}
    attack, origins = strengths.attack(play, attackers, hungry), [unit.hex for unit in attackers]
    sums = []
    for label in combat.targets:
        # A unit that has been driven into the hex adds nothing (9.3).
        units = [
            unit
            for unit in map(play.unit, combat.defenders)
            if unit.hex == label and unit.id not in play.phase.driven_back
        ]
        sums.append(strengths.defense(play, label, units, origins, hungry, cornered))
    defense, gaps = sum(each.total for each in sums), [gap for each in sums for gap in each.gaps]
    siege = is_siege(play, combat)
    return Reckoning(
        attack.total,
        defense,
        () if siege else (TABLE,),
        None if gaps or siege else chart.column_for(attack.total - defense),
        tuple(dict.fromkeys(note for each in sums for note in each.notes)),
        (play.ground.basis, *(basis for each in sums for basis in each.rests_on)),
        tuple(gaps),
        tuple(attack.terms),
        tuple(term for each in sums for term in each.terms),
    )


def superiority(sums: Reckoning) -> float:
    return (sums.attack or 0) - (sums.defense or 0)


def read_result(play: Sinai, combat: Combat) -> tuple[str, list[Basis]] | None:
    sums = combat.reckoning
    if is_siege(play, combat):
        falls = superiority(sums) >= TO_DESTROY and any(map(play.stronghold, combat.ground))
        unsure = [Basis("", Provenance.INFERRED)] if sums.gaps else []
        return (DESTROYED, [*sums.rests_on, *unsure]) if falls else None
    if combat.roll is None or sums.column is None:
        return None
    cell = play.charts[TABLE].cell(combat.roll, sums.column)
    return (cell.value, [*sums.rests_on, Basis("", cell.provenance)]) if cell else None


def victims(play: Sinai, combat: Combat) -> list[Piece]:
    """An attack from the air touches only the SAM (24.10.3.1)."""
    units = map(play.unit, combat.defenders)
    return [unit for unit in units if unit.hex and (is_sam(unit) or not from_the_air(combat))]
