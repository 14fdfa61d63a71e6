"""The superiority, the result, and the losses that it calls for."""

from hexreplay_engine.mechanics import combat_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.combat import CombatOdds
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.sinai import aftermath, odds, territory, updates
from hexreplay_engine.titles.sinai.odds import TABLE, superiority
from hexreplay_engine.titles.sinai.retreat_paths import RetreatFinder
from hexreplay_engine.titles.sinai.special import DESTROYED
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import is_supply, profile

rules = Rules()
_TABLE_GAP = MissingData(
    "rows 2 to 6 of the Combat Results Table",
    "A pack can supply them. Until then, state each result, as in “roll 4; R2” or “roll 6; NE”.",
    "8.0",
)


def _working(sums: CombatOdds) -> str:
    notes = f" ({'; '.join(sums.notes)})" if sums.notes else ""
    return f"{sums.attack} against {sums.defense}{notes}: {superiority(sums):+}"


@rules.check("8.0", on=(ev.Rolled, ev.CombatResolved))
def is_strong_enough(state: SinaiState, event: ev.Rolled | ev.CombatResolved) -> Reports:
    if not (combat := state.deciding(event)) or odds.is_siege(state, combat):
        return
    sums = state.odds(combat)
    yield from sums.gaps
    if superiority(sums) < odds.LEAST_SUPERIORITY and combat.attackers:
        printed = sum(profile(state.unit(unit)).strength for unit in combat.attackers)
        # No map lets a defender count for less than half.
        least = sum(profile(state.unit(unit)).strength for unit in combat.defenders) // 2
        yield Fault(
            f"The attack is {_working(sums)}. None may be made at less than -1.",
            rests_on=sums.rests_on if printed - least >= odds.LEAST_SUPERIORITY else (),
            at=combat.mark,
        )


@rules.check("18.1.1", on=ev.CombatDeclared)
def besieges_with_enough(state: SinaiState, event: ev.CombatDeclared) -> Reports:
    combat = state.declared(event)
    if odds.is_siege(state, combat) and all(map(state.stronghold, combat.ground)):
        sums = state.odds(combat)
        yield from sums.gaps
        if superiority(sums) < odds.TO_DESTROY:
            message = f"The attack is {_working(sums)}. A settlement or city needs at least +4."
            yield Fault(message, rests_on=sums.rests_on)


@rules.check(
    "8.0 8.3 9.3 12.0 12.1.1 12.1.3 24.5.1 24.6.3 24.10.1 24.10.3.2 24.12.1 24.18.3",
    on=(ev.Rolled, ev.CombatResolved),
    needs={"8.3": lambda title: title.charts["Terrain"].complete},
)
def odds_are_as_stated(state: SinaiState, event: ev.Rolled | ev.CombatResolved) -> Reports:
    if not (combat := state.deciding(event)) or not combat.odds:
        return
    sums = state.odds(combat)
    attack, defense = sums.attack or 0, sums.defense or 0
    if not sums.gaps and not combat_checks.odds_fit(
        combat.odds, attack, defense, state.charts[TABLE]
    ):
        message = f"The log gives the odds as {combat.odds}, but the attack is {_working(sums)}."
        yield Fault(message, rests_on=sums.rests_on, at=combat.mark)


@rules.check("8.0", on=ev.Rolled)
def has_a_row_to_read(state: SinaiState, event: ev.Rolled) -> Reports:
    chart, combat = state.charts[TABLE], state.combat_of(event)
    if combat and not odds.is_siege(state, combat) and str(event.total) in chart.rows:
        column = state.odds(combat).column
        if column is not None and not chart.cell(event.total, column):
            yield _TABLE_GAP


@rules.check("8.0", on=ev.CombatResolved, needs={"8.0": lambda title: title.charts[TABLE].complete})
def result_is_the_tables(state: SinaiState, event: ev.CombatResolved) -> Reports:
    if event.derived or not (combat := state.combat_of(event)):
        return
    if (siege := odds.is_siege(state, combat)) or event.result == DESTROYED:
        if siege != (event.result == DESTROYED):
            message = (
                f"{DESTROYED} is the result against an empty settlement or city, and no other."
            )
            yield Fault(message, rests_on=state.by_the_map * bool(combat.ground), rule="18.1.1")
        return
    sums, chart = state.odds(combat), state.charts[TABLE]
    if sums.column is None:
        return
    rows = chart.rows if combat.roll is None else (str(combat.roll),)
    cells = [chart.cell(row, sums.column) for row in rows]
    if not all(cells):
        yield from [_TABLE_GAP] if set(rows) <= set(chart.rows) else ()
    elif all(cell and cell.value != event.result for cell in cells):
        gives = (
            "no roll gives that"
            if len(rows) > 1
            else f"a roll of {combat.roll} gives {cells[0] and cells[0].value}"
        )
        anywhere = (chart.cell(row, at) for row in rows for at in range(len(chart.columns)))
        on_some_map = any(not cell or cell.value == event.result for cell in anywhere)
        yield Fault(
            f"The log gives {event.result}, but {gives} on column {chart.columns[sums.column]}. "
            f"The attack is {_working(sums)}.",
            rests_on=sums.rests_on if on_some_map else (),
        )


rules.check("8.0", on=ev.CombatResolved)(combat_checks.derived_result_stands)
rules.check("8.0", on=PhaseEnded)(combat_checks.attack_is_decided)
rules.check("9.1", on=ev.Flipped)(combat_checks.units_have_no_steps)


@rules.check("9.5 10.1.5", on=ev.Eliminated)
def loses_only_what_it_must(state: SinaiState, event: ev.Eliminated) -> Reports:
    unit, combat = state.unit(event.piece), state.combat_of(event)
    name = unit.name
    if is_supply(unit):
        yield Fault(f"{name} was eliminated, but the supply unit never is.", rule="10.1.5")
    elif (
        event.derived
        or unit.id in state.struck
        or updates.is_bar_lev_loss(state, unit)
        or territory.is_removed_at_the_end(state, unit)
    ):
        return
    elif combat and state.retreat_owed(combat, unit.id):
        ways, trail = RetreatFinder(state, unit, combat), tuple(combat.trail(unit.id))
        if way := ways.best(trail, combat.must_retreat[unit.id]):
            what = f"was eliminated, but it could retreat by {'-'.join(way.path)}."
            yield unit_fault(unit, what, (state.ground.basis, *combat.result_basis))
    elif not combat or (unit.id not in combat.doomed and (combat.result or not combat.decided)):
        yield unit_fault(unit, "was eliminated, but nothing calls for that.", rule="9.1")


@rules.check("9.1 24.12.1 24.12.2", on=PhaseEnded)
def result_is_carried_out(state: SinaiState, _moment: PhaseEnded) -> Reports:
    for combat in state.phase_combats:
        for name, length in combat.must_retreat.items():
            if left := state.retreat_owed(combat, name):
                yield Fault(
                    f"{state.name(name)} retreated {length - left} of the {length} hexes that "
                    f"{combat.result} sends it.",
                    name,
                    combat.result_basis,
                    at=state.arrived[name] if left < length else combat.mark,
                )
        for unit in map(state.unit, combat.defenders if combat.attackers else ()):
            alone = len(combat.defenders) == 1 or aftermath.retreat_length(combat.result)
            if is_supply(unit) and alone and unit.hex == combat.start[unit.id]:
                what = "was attacked, and must be moved back."
                yield unit_fault(unit, what, rule="10.1.5", at=combat.mark)
    for combat in state.phase.tolls_owed:
        message = (
            f"{combat.result} against the Bar Lev Line costs an Egyptian unit. None was removed."
        )
        yield Fault(message, f"toll {combat.number}", state.by_the_map, "24.12.1", combat.mark)


_at_once = combat_checks.result_is_applied_at_once
rules.check("8.0", on=ev.Moved, only=("retreat", "displace"))(_at_once)
rules.check("8.4", on=ev.Moved, only="advance")(_at_once)
