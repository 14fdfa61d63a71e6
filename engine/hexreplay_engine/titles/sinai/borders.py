"""The ground that politics and fortifications close to a unit: 5.2, 13.2, 18.1.2 and 24.9."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.state import GROUND
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.titles.sinai.costs import MovementClass, SinaiStepCost
from hexreplay_engine.titles.sinai.special import ARAB, ARAB_COUNTRIES, ISRAEL, ISRAELI, JORDAN
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import is_sam

_STRONGHOLD_RULES = {"settlement": "18.1.2", "city": "18.2", "Bar Lev hex": "24.12.3"}


class Closure(NamedTuple):
    """Hexes that are closed to a unit, with the rule and the reason."""

    hexes: HexSet
    rule: str
    why: str


def neutrality_rule(state: SinaiState) -> str:
    return {"staged": "24.8.2", "willing": "24.23"}.get(state.special.jordan, "13.2")


def _to_israelis(state: SinaiState) -> Iterator[Closure]:
    geography, special, jordan = state.geography, state.special, state.jordan
    if special.canal_banks_closed:
        yield Closure(geography.banks, "23.1", "Israeli units may not go beside the Suez Canal")
    if not (jordan.at_war or jordan.unrolled):
        yield Closure(geography.countries[JORDAN], neutrality_rule(state), "Jordan is not at war")
    if special.trans_jordan_closed and not jordan.raided:
        why = "Trans-Jordan is closed until Jordan attacks a settlement or a city but Jerusalem"
        yield Closure(state.region_set("Trans-Jordan"), "5.2.2", why)
    if jordan.front is not None:
        beyond = geography.countries[JORDAN] & ~state.sets.of(jordan.front)
        yield Closure(beyond, "24.23", "the front in Jordan was fixed when Amman was reached")


def _to_arabs(state: SinaiState, home: str, start: str, retreating: bool) -> Iterator[Closure]:
    countries, special = state.geography.countries, state.special
    for country in () if special.cooperation else ARAB_COUNTRIES:
        # In 1973 only Jordan keeps the other armies out, except in a retreat.
        shut = not special.stack_apart or country == JORDAN or retreating
        if shut and country not in (home, start):
            why = f"units of {home} may not enter {country}"
            yield Closure(countries[country], "24.9" if special.stack_apart else "5.2.3", why)
    if start == JORDAN and not state.jordan_may_fight:
        yield Closure(countries[ISRAEL], neutrality_rule(state), "Jordan is not at war")


def closures(
    state: SinaiState, home: str, start: str = "", retreating: bool = False
) -> Iterator[Closure]:
    """Yield what is closed to a unit of one country that stands in another."""
    yield Closure(state.region_set("Lebanon"), "5.2.1", "no unit may enter Lebanon")
    yield Closure(state.region_set(*state.special.closed), "23.1", "no unit may enter Syria")
    enemy = ARAB if home == ISRAEL else ISRAELI
    for kind, rule in _STRONGHOLD_RULES.items():
        yield Closure(state.strongholds(enemy, kind), rule, f"that is an intact {enemy} {kind}")
    yield from _to_israelis(state) if home == ISRAEL else _to_arabs(state, home, start, retreating)


def closed_to(state: SinaiState, home: str, start: str = "", retreating: bool = False) -> HexSet:
    known: dict[object, HexSet] = state.known[GROUND]
    if (key := ("closed", home, start, retreating)) not in known:
        known[key] = reduce(or_, (each.hexes for each in closures(state, home, start, retreating)))
    return known[key]


def closure_at(
    state: SinaiState, label: Hex, home: str, start: str = "", retreating: bool = False
) -> Closure | None:
    """Return the first of ``closures`` that holds a hex."""
    bit = state.sets.bit[label]
    return next((c for c in closures(state, home, start, retreating) if c.hexes & bit), None)


def step_for(
    state: SinaiState,
    unit: Piece,
    mover: MovementClass,
    here: Hex,
    there: Hex,
    retreating: bool = False,
) -> SinaiStepCost:
    """The cost of a step, or what forbids it, other than enemy units and their zones."""
    who = state.home(unit), state.geography.country.get(here, ""), retreating
    if state.sets.bit[there] & closed_to(state, *who) and (
        closure := closure_at(state, there, *who)
    ):
        return SinaiStepCost(1, closure.rule, closure.why)
    step = state.costs.step(mover, here, there)
    if not ((here, there) in state.geography.canal_steps and is_sam(unit)):
        return step
    if state.special.sams_roam:
        return step._replace(points=1)  # It could never pay for the crossing that 25.1 allows.
    return SinaiStepCost(1, "24.11", "a SAM may not cross the Suez Canal")


def forbidden(state: SinaiState, unit: Piece, here: Hex, there: Hex, step: SinaiStepCost) -> Fault:
    """Return the fault for a step that is not allowed."""
    what = f"went from {here} to {there}, but {step.why}."
    return unit_fault(unit, what, (state.ground.basis, *step.rests_on), step.rule)
