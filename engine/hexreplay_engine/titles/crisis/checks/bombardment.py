"""Who may bombard what (10.2)."""

from hexreplay_engine.mechanics.combat_checks import out_of_range
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import Reports
from hexreplay_engine.titles.crisis import bombardment, losses, supply, terms
from hexreplay_engine.titles.crisis.checks.decorators import CrisisRules
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.units import missing_value

rules = CrisisRules()
_MOST_GUNS = 3


def target_faults(state: CrisisState, action: Action, rule: str) -> Reports:
    """Report a bridge or a stack that cannot be bombarded."""
    where, enemy = action.place, state.enemy(action.side)
    if "/" in where and where not in state.war.bridges:
        yield Fault(f"There is no bridge at {where}.", rule=rule)
    elif "/" not in where and not losses.can_be_hit(state.friends_at(where, enemy)):
        yield Fault(f"{where or 'The target'} holds no enemy unit that can be hit.", rule=rule)


@rules.action("10.2 10.2.3", "bombard")
def guns_may_bombard(state: CrisisState, action: Action) -> Reports:
    if not 0 < len(action.units) <= _MOST_GUNS:
        yield Fault(f"A bombardment is made by one to {_MOST_GUNS} artillery units.")
    sites = state.region("SAM site")
    if bombardment.target_kind(action) != "site":
        yield from target_faults(state, action, "10.2.3")
    elif sites and action.place not in sites - state.war.ruined_sites:
        yield Fault(f"No SAM site stands at {action.place}.", "", state.by_the_map)
    for gun in action.units:
        reach = state.profile(gun).fixed("range")
        why, rests_on = supply.why_unable(state, gun)
        if gun.type not in terms.ARTILLERY or not gun.hex or gun.id in state.turn.fired:
            yield unit_fault(gun, "is not artillery that has yet to fire.")
        elif why:
            yield unit_fault(gun, f"is {why}, and cannot bombard.", rests_on)
        elif reach is None:
            yield missing_value("range")
        else:
            yield from out_of_range(gun, bombardment.range_to(state, gun, action.place), reach)
