"""Which table each side may use, and the limits on Egyptian artillery."""

from hexreplay_engine import events as ev
from hexreplay_engine.problems import counted
from hexreplay_engine.rules.chinese_farm.play import ChineseFarm
from hexreplay_engine.rules.chinese_farm.special import EGYPTIAN
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.modern_battles.attacks import Joining, joiners
from hexreplay_engine.rules.modern_battles.support import range_to
from hexreplay_engine.rules.rule import Reports, Rules

rules = Rules()


@rules.check("7.62 18.36", on=(ev.PhaseBegan, ev.CombatDeclared))
def keeps_to_one_table(play: ChineseFarm, event: ev.PhaseBegan | ev.CombatDeclared) -> Reports:
    if isinstance(event, ev.PhaseBegan):
        table = "" if play.phases_up_to(event) or not play.phase_combats else event.option
    else:
        table = "" if play.only_support(play.declared(event)) else event.table
    if table and play.phase.table not in ("", table):
        yield Fault(
            f"The {table} table was used in a phase that is being fought on the "
            f"{play.phase.table} table. One table serves for a whole phase."
        )


@rules.check("18.16 18.26", on=ev.CombatDeclared)
def may_use_the_active_table(play: ChineseFarm, event: ev.CombatDeclared) -> Reports:
    combat, turn = play.declared(event), play.board.turn
    allowed, used = play.special.active_turns.get(combat.side), play.active_turns[combat.side]
    if allowed is None or turn in used or not play.fights_on_active(combat):
        return
    said = f"The {combat.side} player used the Active table on turn {turn}"
    rule = play.scenario.cites["special"]
    if not allowed:
        yield Fault(f"{said}, and may use only the Mobile table in this scenario.", rule=rule)
    elif used and turn >= used[0] + allowed:
        limit = f"It is allowed for {counted(allowed, 'turn')} running"
        yield Fault(f"{said}. {limit}, and they began on turn {used[0]}.", rule=rule)
    elif used and used[0] < (broken := play.last_mobile_turn[combat.side]) < turn:
        message = f"{said}, after going back to the Mobile table on turn {broken}."
        yield Fault(f"{message} The Active turns must follow one another.", rule=rule)


@rules.check("12.11 12.12", on=(ev.CombatDeclared, ev.SupportGiven))
def egyptian_guns_need_a_spotter(play: ChineseFarm, event: Joining) -> Reports:
    if not (joined := joiners(play, event)) or joined[0].side != EGYPTIAN:
        return
    combat, units = joined
    targets = [combat.start[unit] for unit in combat.defenders]
    if any(play.ground.grid.nearest(unit.hex, targets) <= 1 for unit in play.on_map(EGYPTIAN)):
        return
    for unit in units:
        if play.factors(unit).artillery and range_to(play, unit, combat) > 1:
            yield Fault(
                f"{unit.counter.name} barraged {targets[0]}, which no Egyptian unit is next to. "
                "Egyptian artillery fires only at units in contact.",
                unit.id,
            )
