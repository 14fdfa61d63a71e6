"""Works out an attack's column: the strengths, their ratio, and then the shifts."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.referee.combat import Combat, CombatOdds, shift_note
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titles.standard_combat.state import StandardCombatState
from hexreplay_engine.titles.standard_combat.state_data import ColumnShift, ScsCombatState
from hexreplay_engine.titles.standard_combat.terms import SERIES, TABLE

NO_ODDS = MissingData(
    "the odds of some attacks",
    "State them, as in “odds 3:1”, or supply the units' factors in a pack or with “place”.",
    "chart.combat",
)
_HALF = Fraction(1, 2)


class ScsStrengthSum(NamedTuple):
    """One side's combat strength, with the terms that it is the sum of."""

    total: Fraction | int | None
    terms: tuple[tuple[str, float], ...] = ()
    rests_on: tuple[Basis, ...] = ()


def for_display(value: Fraction | int) -> float:
    """Return a fraction as a whole number, or to two places."""
    return int(value) if value.denominator == 1 else round(float(value), 2)


def read_odds(text: str) -> tuple[Fraction, Fraction] | None:
    one, colon, other = text.partition(":")
    return (Fraction(one), Fraction(other)) if colon else None


@lru_cache(maxsize=4096)
def column_of(
    columns: tuple[str, ...], attack: Fraction | int, defense: Fraction | int, rounding: bool = True
) -> int:
    """Return the column for two strengths. Without rounding, a remainder goes to the defender."""
    if not attack or not defense:
        return len(columns) - 1 if attack else 0
    ratio = Fraction(attack, defense)
    if rounding:
        whole = math.floor(max(ratio, 1 / ratio) + _HALF)
        ratio = Fraction(whole) if ratio >= 1 else Fraction(1, whole)
    least = (Fraction(heading.replace(":", "/")) for heading in columns)
    return max(0, sum(ratio >= each for each in least) - 1)


def strength(state: StandardCombatState, fight: ScsCombatState, attacking: bool) -> ScsStrengthSum:
    """Add up the attacker's or the defender's strength."""
    costs, terms, bases = state.costs, [], [state.ground.basis]
    for unit in (fight.attacker if attacking else fight.defender).units:
        if fight.weakened and unit.id == fight.weakened.id:
            if state.profile(unit).steps == 1:
                continue
            unit = replace(unit, face=unit.face + 1)
        if (printed := state.profile(unit).strength(attacking)) is None:
            return ScsStrengthSum(None)
        if attacking:
            mover = state.mover(unit)
            ground = costs.attack_scale(unit.hex, fight.target, mover.mech, unit.side)
            if ground != costs.attack_scale(unit.hex, fight.target, not mover.mech, unit.side):
                bases += mover.moves_basis
        else:
            ground = costs.defense_scale(fight.target)
        scales = [*fight.scales.get(unit.id, ()), *filter(None, [ground])]
        words = "".join(f", {each.why} ×{each.by}" for each in scales)
        name = unit.counter.designation or unit.name
        value = math.prod([each.by for each in scales], start=printed)
        terms.append((f"{name}{words and f' ({printed}{words})'}", value))
    shown = tuple([(name, for_display(value)) for name, value in terms])
    return ScsStrengthSum(sum([value for _, value in terms]), shown, tuple(bases))


def _net(state: StandardCombatState, shifts: Sequence[ColumnShift]) -> tuple[int, list[str]]:
    notes = [shift_note(each.why, each.columns) for each in shifts]
    net, limit = sum(each.columns for each in shifts), state.charts["Limits"].cell("Net shift", 0)
    if limit and abs(net) > (most := int(limit.value)):
        return most if net > 0 else -most, [*notes, f"No more than {most} columns count"]
    return net, notes


class OddsComparison(NamedTuple):
    """A combat's odds, and the column worked out if the log states another."""

    computed_odds: CombatOdds
    contradicted: int | None = None
    """The column that the strengths give, where the log states other odds."""
    strengths_rest_on: tuple[Basis, ...] = ()


def compute_odds(
    state: StandardCombatState, combat: Combat, fight: ScsCombatState
) -> OddsComparison:
    """Find a combat's column. Stated odds are taken to be before shifts, and win over ours."""
    chart = state.charts[TABLE]
    attack, defense = strength(state, fight, True), strength(state, fight, False)
    shifts = [*fight.shifts, *state.support(combat)]
    net, notes = _net(state, shifts)
    odds = read_odds(combat.odds)
    stated = column_of(chart.columns, *odds) if odds else None
    worked, bases = None, [*attack.rests_on, *defense.rests_on]
    if attack.total is not None and defense.total is not None:
        worked = column_of(chart.columns, attack.total, defense.total)
        bases += [SERIES] * (worked != column_of(chart.columns, attack.total, defense.total, False))
    trusted = (
        worked is not None and stated != worked and stated in (None, chart.shifted(worked, net))
    )
    unshifted = worked if trusted else stated
    if odds and not trusted:
        notes.insert(0, f"Odds of {combat.odds}, as the log states")
    computed_odds = CombatOdds(
        None if attack.total is None else for_display(attack.total),
        None if defense.total is None else for_display(defense.total),
        (TABLE,),
        None if unshifted is None else chart.shifted(unshifted, net),
        tuple(notes),
        (*(bases if trusted else ()), *(basis for each in shifts for basis in each.rests_on)),
        (NO_ODDS,) if unshifted is None else (),
        attack.terms,
        defense.terms,
        unshifted,
    )
    return OddsComparison(computed_odds, worked if worked != unshifted else None, tuple(bases))
