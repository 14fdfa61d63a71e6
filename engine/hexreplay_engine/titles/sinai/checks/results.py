"""The superiority, the result, and the losses that it calls for."""

from hexreplay_engine.mechanics import combat_checks
from hexreplay_engine.mechanics.combat_checks import odds_fit
from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.combat import Combat, CombatOdds
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules, needs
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
    return f"{sums.working}: {superiority(sums):+}"


@rules.decision("8.0")
def is_strong_enough(state: SinaiState, combat: Combat) -> Reports:
    if odds.is_siege(state, combat):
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


@rules.decision(
    "8.0 8.3 9.3 12.0 12.1.1 12.1.3 24.5.1 24.6.3 24.10.1 24.10.3.2 24.12.1 24.18.3",
    needs(Terrain="8.3"),
)
def odds_are_as_stated(state: SinaiState, combat: Combat) -> Reports:
    if not combat.odds or (sums := state.odds(combat)).gaps:
        return
    if not odds_fit(combat.odds, sums.attack or 0, sums.defense or 0, state.charts[TABLE]):
        message = f"The log gives the odds as {combat.odds}, but the attack is {_working(sums)}."
        yield Fault(message, rests_on=sums.rests_on, at=combat.mark)


@rules.check("8.0", on=(ev.Rolled, ev.CombatResolved))
def has_a_row_to_read(state: SinaiState, event: ev.Rolled | ev.CombatResolved) -> Reports:
    chart, combat = state.charts[TABLE], state.deciding(event)
    rows = [r for r in chart.rows if not isinstance(event, ev.Rolled) or r == str(event.total)]
    column = state.odds(combat).column if combat else None
    if column is not None and not all(chart.cell(row, column) for row in rows):
        yield _TABLE_GAP


@rules.check("8.0", on=ev.CombatResolved, needs=needs(Combat="8.0"))
def result_is_the_tables(state: SinaiState, event: ev.CombatResolved) -> Reports:
    if event.derived or not (combat := state.combat_of(event)):
        return
    if (siege := odds.is_siege(state, combat)) != (event.result == DESTROYED):
        message = f"{DESTROYED} is the result against an empty settlement or city, and no other."
        yield Fault(message, rests_on=state.by_the_map * bool(combat.ground), rule="18.1.1")
    elif not siege:
        yield from combat_checks.wrong_result(state, combat, event.result)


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


@rules.each_combat("9.1 24.12.1 24.12.2")
def result_is_carried_out(state: SinaiState, combat: Combat) -> Reports:
    yield from combat_checks.short_retreats(state, combat)
    alone = len(combat.defenders) == 1 or aftermath.retreat_length(combat.result)
    for unit in filter(is_supply, state.units(combat.defenders if combat.attackers else ())):
        if alone and unit.hex == combat.start[unit.id]:
            yield unit_fault(
                unit, "was attacked, and must be moved back.", (), "10.1.5", combat.mark
            )
    if combat.number in state.phase.tolls_owed:
        cost = f"{combat.result} against the Bar Lev Line costs an Egyptian unit. None was removed."
        yield Fault(cost, f"toll {combat.number}", state.by_the_map, "24.12.1", combat.mark)


_at_once = combat_checks.result_is_applied_at_once
rules.check("8.0", on=ev.Moved, only=("retreat", "displace"))(_at_once)
rules.check("8.4", on=ev.Moved, only="advance")(_at_once)
