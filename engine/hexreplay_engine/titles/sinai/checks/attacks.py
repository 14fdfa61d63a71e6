"""Who may attack whom: section 8, and what other sections forbid."""

from hexreplay_engine.mechanics import combat_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.sinai import borders, odds, supply
from hexreplay_engine.titles.sinai.checks.sequence import phase_rule
from hexreplay_engine.titles.sinai.special import ARAB, COMBAT, ENTRUCKED, ISRAEL, ISRAELI, JORDAN
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import is_sam, is_supply

rules = Rules()


rules.check("8.1.1 4.2.1.3 4.2.1.4", on=ev.CombatDeclared)(combat_checks.attacks_in_its_own_phase)
rules.check("8.1.1", on=ev.CombatDeclared)(combat_checks.attacks_the_enemy)


@rules.check("8.1.1", on=ev.CombatDeclared)
def has_a_combat_phase(state: SinaiState, event: ev.CombatDeclared) -> Reports:
    side = state.declared(event).side
    if state.in_phase(side, COMBAT) and not state.has_phase(side, COMBAT):
        yield Fault(f"The {side} player has no Combat Phase on turn 1.", rule=phase_rule(state))


@rules.check("8.1.1 8.2.3 8.6", on=ev.CombatDeclared)
def attacks_what_it_touches(state: SinaiState, event: ev.CombatDeclared) -> Reports:
    combat, on_the_map = state.declared(event), state.by_the_map
    for unit in map(state.unit, event.attackers):
        name = unit.name
        for label in combat.targets:
            if label not in state.ground.grid.neighbours[unit.hex]:
                rule = "8.2.3" if len(combat.targets) > 1 else ""
                yield Fault(f"{name}, at {unit.hex}, does not touch {label}.", unit.id, rule=rule)
            elif "water" in state.ground.between(unit.hex, label):
                what = f"attacked {label} across an all-sea hexside."
                yield unit_fault(unit, what, on_the_map, "8.6")
    for label in event.ground:
        stronghold = state.stronghold(label)
        if not stronghold or stronghold.side == combat.side:
            yield Fault(f"There is nothing to attack at {label}.", label, on_the_map)


@rules.check("8.2.1 7.2 18.1.3", on=ev.CombatDeclared)
def attacks_whole_hexes(state: SinaiState, event: ev.CombatDeclared) -> Reports:
    combat = state.declared(event)
    for label in combat.targets if event.attackers else ():
        there = state.friends_at(label, state.enemy(combat.side))
        if spared := [unit for unit in there if unit.id not in event.defenders]:
            names = listed(unit.name for unit in spared)
            yield Fault(f"The attack leaves out {names}. A hex is attacked whole.", label)
    kinds = {each.kind for each in map(state.stronghold, event.ground) if each} - {"Bar Lev hex"}
    if kinds and not odds.is_siege(state, combat):
        message = f"An empty {listed(sorted(kinds), 'or')} is attacked by itself, with no roll."
        yield Fault(message, rests_on=state.by_the_map, rule="18.1.1")


@rules.check("8.1.4", on=ev.CombatDeclared)
def attacks_once(state: SinaiState, event: ev.CombatDeclared) -> Reports:
    earlier = [each for each in state.phase_combats if each.attackers] if event.attackers else []
    yield from combat_checks.second_attacks(state, event.attackers, earlier)
    for label in state.declared(event).targets if earlier else ():
        fresh = not state.phase.driven_back.issuperset(state.board.stacks.get(label, ()))
        if any(label in each.targets for each in earlier):
            yield Fault(f"{label} has already been attacked in this phase.", label)
        elif not (fresh or label in event.ground or state.stronghold(label)):
            yield Fault(f"The units in {label} have already been attacked in this phase.", label)


@rules.check("8.5", on=ev.CombatDeclared)
def arab_armies_attack_apart(state: SinaiState, event: ev.CombatDeclared) -> Reports:
    apart = not (state.special.cooperation or state.special.stack_apart)
    homes = {state.home(state.unit(unit)) for unit in event.attackers if apart} - {ISRAEL}
    if len(homes) > 1:
        yield Fault(f"Units of {listed(sorted(homes))} may not join in one attack.")


def attack_fault(state: SinaiState, unit: Piece) -> Fault | None:
    """Return why a unit may not attack now, if it may not."""
    on_the_map = state.by_the_map
    if idle := state.idle(unit):
        return unit_fault(unit, f"attacked, but {idle[1]}.", on_the_map, idle[0])
    if ENTRUCKED in unit.markers:
        return unit_fault(unit, "attacked while entrucked.", rule="15.3")
    if is_sam(unit) or is_supply(unit):
        rule = "24.11" if is_sam(unit) else "8.1.1"
        return unit_fault(unit, "has no strength to attack with.", rule=rule)
    if unit.id in state.turn.leaderless:
        bases = state.turn.leaderless[unit.id]
        return unit_fault(unit, "attacked while out of command.", bases, "14.0")
    helpless = unit.side == ARAB and not state.special.arab_supply_eased
    if helpless and not supply.in_supply(state, unit):
        return unit_fault(unit, "attacked while out of supply.", on_the_map, "10.3")
    return None


@rules.check("15.3 10.2.2", on=ev.CombatDeclared)
def is_able_to_attack(state: SinaiState, event: ev.CombatDeclared) -> Reports:
    return filter(None, (attack_fault(state, state.unit(unit)) for unit in event.attackers))


@rules.check("13.2", on=ev.CombatDeclared)
def respects_jordans_peace(state: SinaiState, event: ev.CombatDeclared) -> Reports:
    combat, country = state.declared(event), state.geography.country
    if combat.side == ISRAELI:
        free = state.jordan.at_war or state.jordan.unrolled
        crosses = any(country.get(label) == JORDAN for label in combat.targets)
    else:
        free = state.jordan_may_fight
        crosses = any(country.get(combat.start[unit]) == JORDAN for unit in event.attackers)
    if crosses and not free:
        message = "This attack crosses Jordan's border, and Jordan is not at war."
        yield Fault(message, rests_on=state.by_the_map, rule=borders.neutrality_rule(state))


@rules.support("12.2")
def waives_before_the_roll(state: SinaiState, combat: Combat, event: ev.SupportGiven) -> Reports:
    if event.kind == "waive":
        israeli = all(state.unit(unit).side == ISRAELI for unit in event.pieces)
        if combat.decided or not (
            israeli and combat.side == ISRAELI and state.special.fear_doubles
        ):
            yield Fault("Only an Israeli attacker waives a zone, under Fear, and before the roll.")
    elif combat.attackers:
        yield Fault("Air strikes add nothing to a ground attack.", rule="16.1")
