"""The table, the result read from it, and the losses that it calls for: 7.4 to 7.6."""

from collections.abc import Iterator

from hexreplay_engine.mechanics import combat_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.modern_battles import aftermath
from hexreplay_engine.titles.modern_battles.odds import defense_of
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

rules = Rules()


@rules.check("7.0", on=ev.Rolled)
def rolls_one_die(state: ModernBattlesState, event: ev.Rolled) -> Reports:
    if not (combat := state.combat_of(event)):
        return
    yield from combat_checks.dice_faults(event)
    if not event.purpose:
        yield from state.odds(combat).gaps
        if len(state.odds(combat).tables) > 1:
            yield MissingData(
                "the combat table that was used",
                f"Name it in the heading, as in “{combat.side} Combat (Mobile)”, or as a part of "
                "the attack. Until then, a result that fits either table passes.",
                state.table_rule,
            )


@rules.decision("7.0")
def odds_are_as_stated(state: ModernBattlesState, combat: Combat) -> Reports:
    """Players state odds with or without the terrain, and often before the defender has fired."""
    if not combat.odds or (sums := state.odds(combat)).attack is None or sums.defense is None:
        return
    chart, stated = state.charts[sums.tables[0]], combat.odds
    defenses = {sums.defense, defense_of(state, combat)}
    if any(combat_checks.odds_fit(stated, sums.attack, defense, chart) for defense in defenses):
        return
    plain = chart.column_for(sums.attack - sums.defense)
    meant = plain if ":" in stated else chart.column_for(int(stated.partition(",")[0]))
    # Only terrain brings an attack down, so only then may the map account for the difference.
    if (lower := meant < plain) and sums.column in (meant, None):
        return
    column = "" if sums.column is None else f", on column {chart.columns[sums.column]}"
    attack = f"{sums.working}: {sums.attack - sums.defense:+}{column}"
    message = f"The log gives the odds as {stated}, but the attack is {attack}."
    yield Fault(message, rests_on=sums.rests_on if lower or sums.notes else (), at=combat.mark)


rules.check("7.63", on=ev.CombatResolved)(combat_checks.derived_result_stands)


@rules.check("7.63 7.64 7.41 7.42 7.43 7.44 7.52 8.21 8.43 8.5 8.62", on=ev.CombatResolved)
def result_is_the_tables(state: ModernBattlesState, event: ev.CombatResolved) -> Reports:
    if event.derived or not (combat := state.combat_of(event)):
        return
    sums = state.odds(combat)
    chart = state.charts[sums.tables[0]]
    yield from sums.gaps

    def columns() -> Iterator[int]:
        """Terrain and supply only ever move an attack to the left of its printed strengths."""
        printed = sum(state.factors(unit).attack for unit in state.participants(combat))
        yield from range(chart.column_for(printed + combat.points("air") - (sums.defense or 0)) + 1)

    own = [] if sums.column is None else [sums.column]
    possible = columns() if combat.kind == "attack" else own
    for fault in combat_checks.wrong_result(state, combat, event.result, possible):
        yield fault._replace(rule=chart.rule)


rules.check("7.65", on=ev.Flipped)(combat_checks.units_have_no_steps)


@rules.check("7.65 8.14 8.33 8.44", on=ev.Eliminated)
def loses_only_what_the_result_takes(state: ModernBattlesState, event: ev.Eliminated) -> Reports:
    unit, combat = state.unit(event.piece), state.combat_of(event)
    name = unit.name
    if event.derived or unit.id in state.struck or not state.holds_ground(unit):
        return  # A unit that holds no ground is lost by its title's own rules.
    if not combat:
        fired = (each for each in state.phase_combats if unit.id in each.start)
        rule = next(("8.44" if unit.id in each.units("FPF") else "8.14" for each in fired), "")
        yield unit_fault(unit, "was eliminated, but no combat result touches it.", rule=rule)
    elif not combat.decided:
        message = f"{name} was eliminated before its combat had a roll or a result."
        yield Fault(f"{message} Only a result can eliminate a unit.", unit.id)
    elif combat.result and unit.id not in (*combat.doomed, *combat.must_retreat):
        pays = unit in aftermath.exchange_candidates(state, combat) and combat.exchange
        if not pays:
            distant = unit.id in combat.attackers and unit.id not in combat.engaged
            yield unit_fault(
                unit,
                f"was eliminated, but {combat.result} does not eliminate it.",
                combat.result_basis,
                "8.14" if distant else "",
            )


rules.check("7.0", on=PhaseEnded)(combat_checks.attack_is_decided)


@rules.each_combat("7.65 7.7 7.74")
def result_is_carried_out(state: ModernBattlesState, combat: Combat) -> Reports:
    for fault in combat_checks.short_retreats(state, combat):
        # One that went too many hexes, and not straight back, has been reported as it moved.
        if (gone := len(combat.trail(fault.subject)) - 1) <= combat.must_retreat[fault.subject]:
            yield fault._replace(rule="7.74" if gone else "7.7")
    if owed := aftermath.exchange_owed(state, combat):
        paid, cost = combat.exchange - owed, counted(combat.exchange, "strength point")
        message = (
            f"{combat.result} costs the attacker at least {cost}, "
            f"but the log gives up {f'only {paid}' if paid else 'none'}."
        )
        yield Fault(message, f"exchange {combat.number}", combat.result_basis, at=combat.mark)


_at_once = combat_checks.result_is_applied_at_once
rules.check("7.0", on=ev.Eliminated)(_at_once)
rules.check("7.0", on=ev.Moved, only=("retreat", "displace"))(_at_once)
rules.check("7.96", on=ev.Moved, only="advance")(_at_once)
