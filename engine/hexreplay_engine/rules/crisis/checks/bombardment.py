"""Who may bombard what (10.2)."""

from hexreplay_engine import events as ev
from hexreplay_engine.rules.crisis import debts, shelling, supply, terms
from hexreplay_engine.rules.crisis.checks.triggers import about
from hexreplay_engine.rules.crisis.memory import Errand
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.units import unknown
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.rule import Reports, Rules

rules = Rules()
_MOST_GUNS = 3


def target_faults(play: Crisis, errand: Errand, rule: str) -> Reports:
    """For a bridge or a stack."""
    where, enemy = errand.place, play.enemy(errand.side)
    if "/" in where and where not in play.war.bridges:
        yield Fault(f"There is no bridge at {where}.", rule=rule)
    elif "/" not in where and not debts.can_be_hit(play.friends_at(where, enemy)):
        yield Fault(f"{where or 'The target'} holds no enemy unit that can be hit.", rule=rule)


@rules.check("10.2 10.2.3", on=ev.Acted)
@about("bombard")
def guns_may_bombard(play: Crisis, errand: Errand) -> Reports:
    if not 0 < len(errand.units) <= _MOST_GUNS:
        yield Fault(f"A bombardment is made by one to {_MOST_GUNS} artillery units.")
    sites = play.region("SAM site")
    if shelling.aim(errand) != "site":
        yield from target_faults(play, errand, "10.2.3")
    elif sites and errand.place not in sites - play.war.ruined_sites:
        yield Fault(f"No SAM site stands at {errand.place}.", "", (play.ground.basis,))
    for gun in errand.units:
        name, reach = gun.counter.name, play.profile(gun).fixed("range")
        why, rests_on = supply.unfit(play, gun)
        if gun.counter.type not in terms.ARTILLERY or not gun.hex or gun.id in play.turn.fired:
            yield Fault(f"{name} is not artillery that has yet to fire.", gun.id)
        elif why:
            yield Fault(f"{name} is {why}, and cannot bombard.", gun.id, rests_on)
        elif reach is None:
            yield unknown("range")
        elif shelling.range_to(play, gun, errand.place) > reach:
            yield Fault(f"{errand.place} is beyond the {reach} hexes' range of {name}.", gun.id)
