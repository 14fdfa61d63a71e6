"""A ground combat's strengths, odds, column shifts and die modifiers (9.2.5, 9.2.6, 9.4)."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.combat import Combat, CombatOdds, shift_note
from hexreplay_engine.referee.findings import MissingData
from hexreplay_engine.titles.crisis import calendar, losses, tables, terms, zones
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import CombatSide, CrisisCombatState
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI, Snafu
from hexreplay_engine.titles.crisis.units import missing_value

Term: TypeAlias = tuple[str, float]
_COMBINED_ARMS = {ISRAELI: 3, EGYPTIAN: 1}
_HASTE = {ISRAELI: 1, EGYPTIAN: 2}
_NO_COVER = MissingData(
    "the Combat Modifier of some terrain",
    "State it on the attack's line, as in “cover 1”, or enter the Terrain Effects Chart in a pack.",
)


def fighters(state: CrisisState, party: CombatSide) -> list[Piece]:
    """Return one side's units in a combat that are not yet eliminated."""
    return losses.survivors(state, party.units)


def combined_arms(state: CrisisState, stack: Sequence[Piece]) -> bool:
    """Whether a stack has an infantry step for every two tank steps."""
    tanks = [unit for unit in stack if unit.type in terms.TANKS]
    divisions = {state.profile(unit).division for unit in tanks if unit.side == EGYPTIAN} - {""}
    infantry = (unit for unit in stack if unit.type in terms.INFANTRY)
    own = (u for u in infantry if not divisions or state.profile(u).division in {"", *divisions})
    return bool(tanks) and 2 * state.steps(*own) >= state.steps(*tanks)


def _hexsides(state: CrisisState, combat: Combat, label: Hex) -> list[str]:
    """What halves an attack from a hex, on each defender that it touches."""
    near = (each for each in combat.targets if each in state.ground.grid.neighbours.get(label, ()))
    return [state.costs.halves_attack(label, target) for target in near]


def stack_has_combined_arms(
    state: CrisisState, combat: Combat, fight: CrisisCombatState, label: Hex
) -> bool:
    stack = [unit for unit in fighters(state, fight.attack) if combat.start[unit.id] == label]
    spoilt = fight.attack.snafu and fight.attack.snafu.no_combined_arms
    over_canal = "canal" in _hexsides(state, combat, label)
    return not (spoilt or over_canal) and combined_arms(state, stack)


def _strength(
    state: CrisisState, combat: Combat, party: CombatSide, unit: Piece
) -> tuple[str, int | None]:
    profile, label = state.profile(unit), combat.start[unit.id]
    hardy = profile.kind in ("commando", "garrison")
    failed = party.snafu and party.snafu.no_supply and not hardy
    reasons = ["out of supply"] * bool(unit.id in party.unsupplied or failed)
    if unit.side == EGYPTIAN and unit.id in party.uncommanded:
        reasons += ["out of command"] * (profile.kind not in terms.AIRBORNE)
    if party.side == combat.side and (sides := _hexsides(state, combat, label)) and all(sides):
        reasons.append(f"across the {sides[0]}")
    words = [f"halved: {reason}" for reason in reasons]
    value = profile.combat and math.ceil(profile.combat / 2 ** len(reasons))
    if party.side != combat.side and zones.in_strongpoint(state, label, unit.side) == unit:
        words.append("doubled: strongpoint")
        value = value and 2 * value
    name = unit.name if not unit.face else f"{unit.name} reduced"
    return ", ".join((name, *words)), value


def _total(
    state: CrisisState, combat: Combat, party: CombatSide
) -> tuple[int | None, tuple[Term, ...]]:
    parts = [_strength(state, combat, party, unit) for unit in fighters(state, party)]
    known = tuple((what, value) for what, value in parts if value is not None)
    return (sum(value for _, value in known), known) if len(known) == len(parts) else (None, ())


def ratio(attack: float, defense: float) -> str:
    """Return the odds, rounded down in the defender's favour."""
    if attack >= defense:
        return f"{int(attack // max(defense, 1))}:1"
    return f"1:{math.ceil(defense / max(attack, 1))}"


@lru_cache(maxsize=256)
def value_of(odds: str) -> Fraction:
    """Return odds such as ``3:1`` as a fraction."""
    one, _, other = odds.partition(":")
    return Fraction(one) / (Fraction(other or 1) or 1)


class _Sums:
    def __init__(self, state: CrisisState, combat: Combat, fight: CrisisCombatState) -> None:
        self._state, self._combat, self._fight = state, combat, fight
        self.shifts: list[tuple[str, int]] = []
        self.modifiers: list[tuple[str, int]] = []
        self.rests_on, self.gaps = list(fight.rests_on), list(fight.gaps)
        self.complete = True
        self._ground()
        self._circumstances()
        for party, sign in ((fight.attack, 1), (fight.defense, -1)):
            self._support(party, sign)
            self._leadership(party, sign)

    def lacks(self, gap: MissingData) -> None:
        self.complete = False
        self.gaps.append(gap)

    def _ground(self) -> None:
        state, combat, fight = self._state, self._combat, self._fight
        best = state.costs.best_cover(combat.targets)
        if any(given.kind == terms.COVER for given in combat.support):
            best = TableResult(str(combat.points(terms.COVER)), why="terrain, as stated")
        if not best:
            self.lacks(_NO_COVER)
        else:
            self.rests_on += best.rests_on
            for tally in (self.shifts, self.modifiers):
                tally.append((best.why.capitalize(), -int(best.value)))
        held = fighters(state, fight.defense)
        if len(held) == 1 and zones.in_strongpoint(state, held[0].hex, held[0].side):
            self.modifiers.append(("Alone in a strongpoint", -1))

    def _circumstances(self) -> None:
        state, combat, fight = self._state, self._combat, self._fight
        self.rests_on += state.calendar.rests_on
        if state.half is None:
            self.lacks(calendar.UNDATED)
        self.shifts.append(("Night", -state.night))
        stated = any(given.kind == terms.HASTY for given in combat.support)
        if stated or not (fight.ambush or state.war.hasty.isdisjoint(fight.attack.units)):
            self.shifts.append(("Hasty attack", -_HASTE[combat.side]))
        stacks = {combat.start[unit.id] for unit in fighters(state, fight.attack)}
        if stacks and all(stack_has_combined_arms(state, combat, fight, each) for each in stacks):
            self.modifiers.append(("Combined arms", _COMBINED_ARMS[combat.side]))

    def _support(self, party: CombatSide, sign: int) -> None:
        state = self._state
        planes = (p for mission in party.missions for p in losses.survivors(state, mission.flying))
        ratings = [state.profile(plane).text("cas") for plane in planes]
        if not all(ratings):
            self.lacks(missing_value("CAS rating"))
        air, snafu = int(sum(float(each or 0) for each in ratings)), party.snafu or Snafu()
        lost = min(snafu.fire_support, len(party.guns) + air)
        self.shifts += [
            (f"{party.side} artillery", sign * len(party.guns)),
            (f"{party.side} close air support", sign * air),
            (f"{party.side} fire support breakdown", -sign * lost),
            (f"{party.side} poor coordination", -sign * snafu.coordination),
        ]

    def _leadership(self, party: CombatSide, sign: int) -> None:
        if party.leader:
            rating = self._state.profile(self._state.unit(party.leader)).leadership
            if rating is None:
                self.lacks(missing_value("leadership rating"))
            self.modifiers.append(
                (f"Led by {self._state.name(party.leader)}", sign * (rating or 0))
            )


@lru_cache(maxsize=1024)
def _ladder(columns: tuple[str, ...], odds: Fraction) -> tuple[list[int], int]:
    """The columns from the worst odds to the best, and the place of some odds among them."""
    ladder = sorted(range(len(columns)), key=lambda at: value_of(columns[at]))
    return ladder, max(sum(value_of(heading) <= odds for heading in columns) - 1, 0)


def compute_odds(state: CrisisState, combat: Combat, fight: CrisisCombatState) -> CombatOdds:
    """Add up a combat's strengths, shifts and modifiers, and find its column."""
    chart, sums = state.charts["Combat"], _Sums(state, combat, fight)
    (attack, attack_terms), (defense, defense_terms) = (
        _total(state, combat, party) for party in (fight.attack, fight.defense)
    )
    odds, exact = combat.odds, value_of(combat.odds) if ":" in combat.odds else None
    if attack is not None and defense is not None:
        odds, exact = ratio(attack, defense), Fraction(attack, max(defense, 1))
    elif exact is None:
        sums.lacks(MissingData("the factors of some units", "State the odds, as in “odds 3:1”."))
    shift, modifier = (sum(n for _, n in tally) for tally in (sums.shifts, sums.modifiers))
    notes = [f"Odds of {odds}"] * bool(odds)
    notes += [shift_note(what, by) for what, by in sums.shifts if by]
    notes += [
        f"{what}: {by:+} to the roll".replace(": -", ": −") for what, by in sums.modifiers if by
    ]
    column = unshifted = None
    if chart.columns and exact is not None:
        ladder, rung = _ladder(chart.columns, exact)
        unshifted = ladder[rung]
        column = ladder[chart.shifted(rung, shift)] if sums.complete else None
    net = f", {abs(shift)}{'R' if shift > 0 else 'L'}" if shift else ""
    found = CombatOdds(
        attack,
        defense,
        ("Combat",),
        column,
        (*fight.notes, *notes),
        tuple(dict.fromkeys(sums.rests_on)),
        tuple(dict.fromkeys(sums.gaps if chart.complete else (*sums.gaps, tables.missing(chart)))),
        attack_terms,
        defense_terms,
        unshifted,
        "",
        _rows(chart.rows, modifier),
        f"{odds}{net}" if odds else "",
    )
    fight.modifier = modifier
    return with_roll(found, combat, fight)


@lru_cache(maxsize=256)
def _rows(headings: tuple[str, ...], modifier: int) -> tuple[tuple[int, str], ...]:
    return tuple((roll, tables.heading_for(headings, roll + modifier)) for roll in range(2, 13))


def with_roll(sums: CombatOdds, combat: Combat, fight: CrisisCombatState) -> CombatOdds:
    """Add to a combat's odds the row that its roll leads to."""
    if (roll := combat.roll) is None:
        return sums
    notes = [note for note in sums.notes if not note.startswith("The roll of")]
    notes += [f"The roll of {roll} counts as {roll + fight.modifier}"] * bool(fight.modifier)
    return sums._replace(notes=tuple(notes), row=dict(sums.row_of).get(roll, ""))
