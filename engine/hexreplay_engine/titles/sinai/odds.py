"""Adds up an attack, and reads its result."""

from collections.abc import Sequence

from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.model.provenance import Basis, Provenance
from hexreplay_engine.referee.combat import Combat, CombatOdds
from hexreplay_engine.titles.sinai import strengths, supply
from hexreplay_engine.titles.sinai.retreat_paths import RetreatFinder
from hexreplay_engine.titles.sinai.special import DESTROYED, EGYPT, SYRIA
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import is_sam, is_supply

TABLE = "Combat"
LEAST_SUPERIORITY = -1
TO_DESTROY = 4


def from_the_air(combat: Combat) -> bool:
    """Whether a combat is an air strike, with no attacking units."""
    return not combat.attackers


def is_siege(state: SinaiState, combat: Combat) -> bool:
    """Whether an attack is on nothing but settlements and cities, and so takes no roll."""
    if combat.defenders or from_the_air(combat):
        return False
    held = map(state.geography.strongholds.get, combat.ground)
    return not any(each and each.kind == "Bar Lev hex" for each in held)


def has_egyptians_or_syrians(state: SinaiState, combat: Combat) -> bool:
    """Whether Egyptians or Syrians are in it (12.1.1)."""
    units = map(state.unit, (*combat.attackers, *combat.defenders))
    return any(state.home(unit) in (EGYPT, SYRIA) for unit in units)


def compute_odds(state: SinaiState, combat: Combat) -> CombatOdds:
    """Add up a combat's strengths, and find its column."""
    chart = state.charts[TABLE]
    if from_the_air(combat):
        points = combat.points("air")
        terms = ((("Air strikes", points),), (("SAM", 1),))
        return CombatOdds(points, 1, (TABLE,), chart.column_for(points - 1), (), (), (), *terms)
    fearful = state.special.fear_doubles and has_egyptians_or_syrians(state, combat)

    def cornered(unit: Piece) -> bool:
        afraid = fearful and not is_supply(unit)
        return afraid and not RetreatFinder(state, unit, combat).onward(unit.hex)

    attackers = [unit for unit in map(state.unit, combat.attackers) if unit.hex]
    hungry = {unit.id for unit in supply.unsupplied(state)}
    attack, origins = strengths.attack(state, attackers, hungry), [unit.hex for unit in attackers]
    # A unit that has been driven into a hex adds nothing (9.3).
    fresh, sums = state.units(u for u in combat.defenders if u not in state.phase.driven_back), []
    for label in combat.targets:
        units = [unit for unit in fresh if unit.hex == label]
        sums.append(strengths.defense(state, label, units, origins, hungry, cornered))
    defense, gaps = sum(each.total for each in sums), [gap for each in sums for gap in each.gaps]
    siege = is_siege(state, combat)
    return CombatOdds(
        attack.total,
        defense,
        () if siege else (TABLE,),
        None if gaps or siege else chart.column_for(attack.total - defense),
        tuple(dict.fromkeys(note for each in sums for note in each.notes)),
        (state.ground.basis, *(basis for each in sums for basis in each.rests_on)),
        tuple(gaps),
        tuple(attack.terms),
        tuple(term for each in sums for term in each.terms),
    )


def superiority(sums: CombatOdds) -> float:
    """Return the attack strength less the defense strength."""
    return (sums.attack or 0) - (sums.defense or 0)


def read_result(state: SinaiState, combat: Combat) -> tuple[str, Sequence[Basis]] | None:
    """Return the result that the rules give and what it rests on, if that is known."""
    if not is_siege(state, combat):
        return MechanicsState.read_result(state, combat)
    sums = state.odds(combat)
    falls = superiority(sums) >= TO_DESTROY and any(map(state.stronghold, combat.ground))
    unsure = [Basis("", Provenance.INFERRED)] if sums.gaps else []
    return (DESTROYED, [*sums.rests_on, *unsure]) if falls else None


def victims(state: SinaiState, combat: Combat) -> list[Piece]:
    """Return the defenders that a result touches: from the air, only the SAM (24.10.3.1)."""
    units = map(state.unit, combat.defenders)
    return [unit for unit in units if unit.hex and (is_sam(unit) or not from_the_air(combat))]
