"""Who may attack or overrun whom, at what odds, and with what result."""

from hexreplay_engine.mechanics import combat_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.provenance import Basis, Provenance
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.standard_combat import odds
from hexreplay_engine.titles.standard_combat.checks.movement import PINNED, allowance_faults
from hexreplay_engine.titles.standard_combat.state import StandardCombatState
from hexreplay_engine.titles.standard_combat.terms import (
    COMBAT,
    OVERRUN,
    SERIES,
    TABLE,
    ScsCombatResult,
)

rules = Rules()
_BEFORE_SHIFTS = Basis("reading the stated odds as those before shifts", Provenance.INFERRED)


def attacks_in_its_own_phase(state: StandardCombatState, event: ev.CombatDeclared) -> Reports:
    side = state.declared(event).side
    if event.kind == OVERRUN and not state.moving(side):
        yield Fault(
            f"The {side} player overran in {state.phase_name}. Overruns are part of a move."
        )
    elif event.kind != OVERRUN and not state.in_phase(side, COMBAT):
        advice = " For an overrun, begin the line with “overrun”." if state.moving(side) else ""
        yield Fault(f"The {side} player attacked in {state.phase_name}.{advice}")


@rules.check("SCS.combat chart.terrain", on=ev.CombatDeclared)
def attacks_one_adjacent_hex(state: StandardCombatState, event: ev.CombatDeclared) -> Reports:
    combat = state.declared(event)
    target, attackers = combat.targets[0], state.units(event.attackers)
    if len(combat.targets) > 1:
        message = f"{listed(combat.targets)} were attacked together. A combat is for one hex."
        yield Fault(message, rests_on=(SERIES,))
    for unit in attackers:
        mover = state.mover(unit)
        if unit.side != combat.side:
            continue
        if state.ground.grid.nearest(unit.hex, combat.targets) != 1:
            yield unit_fault(unit, f"at {unit.hex} is not next to {target}.")
        elif state.ground.grid.distance(unit.hex, target) == 1 and (
            target not in state.costs.steps(unit.hex, mover.mech, unit.side)
        ):
            obstacle = state.costs.obstacle(unit.hex, target, mover.mech, unit.side)
            on_foot = target in state.costs.steps(unit.hex, False, unit.side)
            bases = (state.ground.basis, *(mover.moves_basis if on_foot else ()))
            what = f"attacked {target}, but the {obstacle} bars it except along a road."
            yield unit_fault(unit, what, bases, "chart.terrain")
    if all(state.profile(unit).attack == 0 for unit in attackers):
        yield Fault(f"No unit in the attack on {target} has an attack strength.", "strength")


rules.check("SCS.combat", on=ev.CombatDeclared)(combat_checks.attacks_the_enemy)


@rules.check("SCS.combat", on=ev.CombatDeclared)
def attacks_once(state: StandardCombatState, event: ev.CombatDeclared) -> Reports:
    target, rule = state.declared(event).targets[0], "SCS.overrun" * (event.kind == OVERRUN)
    earlier = [combat for combat in state.phase_combats if combat.kind == event.kind]
    if any(combat.targets[0] == target for combat in earlier):
        yield Fault(f"{target} has been attacked already in this phase.", target, (SERIES,), rule)
    for fault in combat_checks.second_attacks(state, event.attackers, earlier):
        yield fault._replace(rests_on=(SERIES,), rule=rule)


@rules.check("SCS.overrun", on=ev.CombatDeclared, only=OVERRUN)
def overruns_only_where_it_can(state: StandardCombatState, event: ev.CombatDeclared) -> Reports:
    target, units = state.declared(event).targets[0], state.units(event.attackers)
    if len({unit.hex for unit in units}) > 1:
        yield Fault("An overrun is made by one stack, from one hex.", rests_on=(SERIES,))
    elif found := state.stack_fault(state.friends_at(units[0].hex, units[0].side)):
        message = f"The overrun is made from {units[0].hex}, which is overstacked. {found[1]}"
        yield Fault(message, "stack", (SERIES,), found[0])
    dearest, basis = state.figure("Dearest hex that can be overrun")
    for unit in units:
        mover = state.mover(unit)
        if unit.id in state.phase.engaged and not state.exploiting:
            message = f"{unit.name} began the phase in an enemy zone, so it cannot overrun."
            yield Fault(message, f"{unit.id} pinned", (PINNED,))
        yield from allowance_faults(state, unit, mover, state.with_overrun(unit.id))
        if state.costs.off_road(unit.hex, target, bool(mover.mech), unit.side) > dearest:
            message = f"{target} costs {unit.name} more than {dearest}, so it cannot be overrun."
            yield Fault(message, f"{unit.id} cost", (basis, state.ground.basis))


@rules.check("chart.combat", on=(ev.Rolled, ev.CombatResolved))
def odds_are_as_stated(state: StandardCombatState, event: ev.Rolled | ev.CombatResolved) -> Reports:
    if not (combat := state.deciding(event)):
        return
    if isinstance(event, ev.Rolled):
        yield from combat_checks.dice_faults(event, 2)
    yield from (sums := state.odds(combat)).gaps
    if not combat.odds:
        return
    working = odds.compute_odds(state, combat, state.fights[combat.number])
    if not odds.read_odds(combat.odds):
        message = f"The odds are given as {combat.odds}. Here they are a ratio, such as 3:1."
        yield Fault(message, "odds", at=combat.mark)
    elif working.contradicted is not None:
        yield Fault(
            f"The log gives the odds as {combat.odds}, but {sums.attack} against {sums.defense} "
            f"is {state.charts[TABLE].columns[working.contradicted]}.",
            "odds",
            working.strengths_rest_on,
            at=combat.mark,
        )


@rules.check("chart.combat chart.shifts", on=ev.CombatResolved)
def result_is_the_tables(state: StandardCombatState, event: ev.CombatResolved) -> Reports:
    if event.derived or not (combat := state.combat_of(event)):
        return
    sums, read = state.odds(combat), ScsCombatResult.read
    for fault in combat_checks.wrong_result(state, combat, event.result, meaning=read):
        if sums.unshifted is not None and sums.unshifted != sums.column:
            cell = state.charts[TABLE].cell(combat.roll or 0, sums.unshifted)
            fits = cell and read(cell.value) == read(event.result)
            bases = fault.rests_on + (_BEFORE_SHIFTS,) * bool(fits and sums.attack is None)
            fault = fault._replace(rests_on=bases, rule="chart.shifts")
        yield fault


rules.check("chart.combat", on=ev.CombatResolved)(combat_checks.derived_result_stands)
rules.check("chart.combat", on=PhaseEnded)(combat_checks.attack_is_decided)
