"""The table, the result read from it, and the losses that it calls for: 7.4 to 7.6."""

from collections.abc import Iterable

from hexreplay_engine.mechanics import combat_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.provenance import Basis
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titledata.charts import Cell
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


@rules.check("7.0", on=(ev.Rolled, ev.CombatResolved))
def odds_are_as_stated(state: ModernBattlesState, event: ev.Rolled | ev.CombatResolved) -> Reports:
    """Players state odds with or without the terrain, and often before the defender has fired."""
    if not (combat := state.deciding(event)) or not combat.odds:
        return
    sums = state.odds(combat)
    if sums.attack is None or sums.defense is None:
        return
    chart, stated = state.charts[sums.tables[0]], combat.odds
    defenses = {sums.defense, defense_of(state, combat)}
    if any(combat_checks.odds_fit(stated, sums.attack, defense, chart) for defense in defenses):
        return
    plain = chart.column_for(sums.attack - sums.defense)
    meant = plain if ":" in stated else chart.column_for(int(stated.partition(",")[0]))
    # Only terrain brings an attack down, so only then may the map account for the difference.
    lower = meant < plain
    if lower and sums.column in (meant, None):
        return
    notes = f" ({'; '.join(sums.notes)})" if sums.notes else ""
    column = "" if sums.column is None else f", on column {chart.columns[sums.column]}"
    yield Fault(
        f"The log gives the odds as {stated}, but the attack is {sums.attack} against "
        f"{sums.defense}{notes}: {sums.attack - sums.defense:+}{column}.",
        rests_on=sums.rests_on if lower or sums.notes else (),
        at=combat.mark,
    )


rules.check("7.63", on=ev.CombatResolved)(combat_checks.derived_result_stands)


def _cells(state: ModernBattlesState, combat: Combat, columns: Iterable[int]) -> list[Cell]:
    """The cells that could have given the result: those of every row, if no roll is stated."""
    cells = (
        state.charts[table].cell(row, column)
        for column in columns
        for table in state.odds(combat).tables
        for row in ([combat.roll] if combat.roll is not None else state.charts[table].rows)
    )
    return list(filter(None, cells))


@rules.check("7.63 7.64 7.41 7.42 7.43 7.44 7.52 8.21 8.43 8.5 8.62", on=ev.CombatResolved)
def result_is_the_tables(state: ModernBattlesState, event: ev.CombatResolved) -> Reports:
    if event.derived or not (combat := state.combat_of(event)):
        return
    sums = state.odds(combat)
    chart = state.charts[sums.tables[0]]
    yield from sums.gaps
    exact = _cells(state, combat, [] if sums.column is None else [sums.column])
    if any(cell.value == event.result for cell in exact):
        return
    # Terrain and supply only ever move an attack to the left of its printed strengths.
    possible = exact
    if combat.kind == "attack":
        printed = sum(state.factors(unit).attack for unit in state.participants(combat))
        best = chart.column_for(printed + combat.points("air") - (sums.defense or 0))
        possible = _cells(state, combat, range(best + 1))
    on_some_map = any(cell.value == event.result for cell in possible)
    if not possible or (on_some_map and not exact):
        return

    def bases(cells: list[Cell]) -> tuple[Basis, ...]:
        return tuple(Basis("cells of the table", cell.provenance) for cell in cells)

    rests_on = (*bases(exact), *sums.rests_on)
    if not on_some_map and (not exact or all(cell.provenance.trusted for cell in possible)):
        rests_on = bases(possible)
    if combat.roll is None:
        gives = "no roll gives that"
    elif exact:
        results = listed(dict.fromkeys(cell.value for cell in exact), "or")
        gives = f"a roll of {combat.roll} gives {results}"
    else:
        gives = f"a roll of {combat.roll} cannot give that"
    where = f"the {listed(sums.tables, 'or')} table"
    if sums.column is None:
        where += ", whatever the terrain"
    else:
        where = f"column {chart.columns[sums.column]} of {where}"
    message = f"The log gives {event.result}, but {gives} on {where}."
    if sums.defense is not None:
        notes = f" ({'; '.join(sums.notes)})" if sums.notes else ""
        message += f" The attack is {sums.attack} against {sums.defense}{notes}."
    yield Fault(message, rests_on=rests_on, rule=chart.rule)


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


@rules.check("7.65 7.7", on=PhaseEnded)
def result_is_carried_out(state: ModernBattlesState, _moment: PhaseEnded) -> Reports:
    for combat in state.phase_combats:
        for unit in combat.must_retreat:
            if state.retreat_owed(combat, unit) and unit not in combat.trails:
                yield Fault(
                    f"{state.name(unit)} did not retreat. {combat.result} sends it back "
                    f"{counted(combat.must_retreat[unit], 'hex')}.",
                    unit,
                    combat.result_basis,
                    "7.7",
                    combat.mark,
                )
        if owed := aftermath.exchange_owed(state, combat):
            paid = combat.exchange - owed
            yield Fault(
                f"{combat.result} costs the attacker at least "
                f"{counted(combat.exchange, 'strength point')}, but the log gives up "
                f"{f'only {paid}' if paid else 'none'}.",
                f"exchange {combat.number}",
                combat.result_basis,
                at=combat.mark,
            )


_at_once = combat_checks.result_is_applied_at_once
rules.check("7.0", on=ev.Eliminated)(_at_once)
rules.check("7.0", on=ev.Moved, only=("retreat", "displace"))(_at_once)
rules.check("7.96", on=ev.Moved, only="advance")(_at_once)
