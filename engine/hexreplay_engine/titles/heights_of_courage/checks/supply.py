"""Supply markers that the log states, and what being out of supply forbids."""

from hexreplay_engine.mechanics.positions import ANY_UNIT
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.heights_of_courage import supply
from hexreplay_engine.titles.heights_of_courage.state import UNMEASURED, HeightsState
from hexreplay_engine.titles.standard_combat.checks.movement import exploiters
from hexreplay_engine.titles.standard_combat.terms import UNSUPPLIED

rules = Rules()


@rules.over(exploiters, "1.6g 1.6b 1.6c 1.6d 1.6f 1.5e", (ev.Moved, ev.CombatDeclared))
def only_the_supplied_exploit(state: HeightsState, unit: Piece, _mover: object) -> Reports:
    if state.is_unsupplied(unit):
        yield unit_fault(unit, "is out of supply, so it cannot exploit.", state.supply_basis(unit))


@rules.check("1.6h 1.6c 1.6d", on=ev.Marked, only=UNSUPPLIED)
def marks_in_a_supply_phase(state: HeightsState, event: ev.Marked) -> Reports:
    unit = state.unit(event.piece)
    if event.derived or not state.board.turn:
        return
    name = unit.name
    if not state.in_supply_phase(unit.side):
        yield Fault(f"The supply of {name} is judged in a {unit.side} Supply Phase, and only then.")
    elif not event.on and unit.id in state.out_of_supply:
        rule = "1.6c" if state.is_home(unit.hex, unit.side) else "1.6d"
        message = f"{name} was put back in supply, but it cannot trace a line."
        yield Fault(message, rests_on=state.by_the_map, rule=rule)


@rules.check("1.6c 1.6a 1.6d", on=PhaseEnded)
def markers_are_deserved(state: HeightsState, _moment: PhaseEnded) -> Reports:
    side = state.board.side
    if not state.in_supply_phase(side):
        return
    known = supply.is_drawn(state, side) and not state.occupied(side, UNMEASURED)
    for unit in state.on_map(side, UNSUPPLIED if known else ANY_UNIT):
        marked, gap = UNSUPPLIED in unit.markers, supply.missing_data(state, unit)
        if not (marked or gap):
            continue
        if supply.is_exempt(state, unit):
            if marked:
                yield unit_fault(unit, "is marked unsupplied, but needs no supply.", (), "1.6a")
        elif gap:
            yield gap
        elif unit.id not in state.out_of_supply:
            yield unit_fault(
                unit,
                "is marked unsupplied, but it can trace supply. “end unsupplied” takes "
                "the marker off.",
                state.by_the_map,
                "1.6c" if state.is_home(unit.hex, side) else "1.6d",
            )
