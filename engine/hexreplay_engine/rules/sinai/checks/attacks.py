"""Who may attack whom: section 8, and what other sections forbid."""

from hexreplay_engine import events as ev
from hexreplay_engine.pieces import Piece
from hexreplay_engine.problems import listed
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.rule import Reports, Rules
from hexreplay_engine.rules.sinai import borders, reckoning, supply
from hexreplay_engine.rules.sinai.checks.sequence import phase_rule
from hexreplay_engine.rules.sinai.play import Sinai
from hexreplay_engine.rules.sinai.special import ARAB, COMBAT, ENTRUCKED, ISRAEL, ISRAELI, JORDAN
from hexreplay_engine.rules.sinai.units import is_sam, is_supply

rules = Rules()


@rules.check("8.1.1 4.2.1.3 4.2.1.4", on=ev.CombatDeclared)
def attacks_in_its_own_phase(play: Sinai, event: ev.CombatDeclared) -> Reports:
    board, side = play.board, play.declared(event).side
    if (board.side, board.phase) != (side, COMBAT):
        yield Fault(f"The {side} player attacked during {play.phase_name}.")
    elif not play.has_phase(side, COMBAT):
        yield Fault(f"The {side} player has no Combat Phase on turn 1.", rule=phase_rule(play))


@rules.check("8.1.1 8.2.3 8.6", on=ev.CombatDeclared)
def attacks_what_it_touches(play: Sinai, event: ev.CombatDeclared) -> Reports:
    combat, on_the_map = play.declared(event), (play.ground.basis,)
    for unit in map(play.unit, event.attackers):
        name = unit.counter.name
        for label in combat.targets:
            if label not in play.ground.grid.neighbours[unit.hex]:
                rule = "8.2.3" if len(combat.targets) > 1 else ""
                yield Fault(f"{name}, at {unit.hex}, does not touch {label}.", unit.id, rule=rule)
            elif "water" in play.ground.between(unit.hex, label):
                message = f"{name} attacked {label} across an all-sea hexside."
                yield Fault(message, unit.id, on_the_map, "8.6")
    for unit in map(play.unit, (*event.attackers, *event.defenders)):
        if (unit.side == combat.side) == (unit.id in event.defenders):
            yield Fault(f"{unit.counter.name} is on the wrong side of this attack.", unit.id)
    for label in event.ground:
        stronghold = play.stronghold(label)
        if not stronghold or stronghold.side == combat.side:
            yield Fault(f"There is nothing to attack at {label}.", label, on_the_map)


@rules.check("8.2.1 7.2 18.1.3", on=ev.CombatDeclared)
def attacks_whole_hexes(play: Sinai, event: ev.CombatDeclared) -> Reports:
    combat = play.declared(event)
    for label in combat.targets if event.attackers else ():
        spared = [
            u for u in play.board.at(label) if u.side != combat.side and u.id not in event.defenders
        ]
        if spared:
            names = listed(unit.counter.name for unit in spared)
            yield Fault(f"The attack leaves out {names}. A hex is attacked whole.", label)
    kinds = {each.kind for each in map(play.stronghold, event.ground) if each} - {"Bar Lev hex"}
    if kinds and not reckoning.is_siege(play, combat):
        message = f"An empty {listed(sorted(kinds), 'or')} is attacked by itself, with no roll."
        yield Fault(message, rests_on=(play.ground.basis,), rule="18.1.1")


@rules.check("8.1.4", on=ev.CombatDeclared)
def attacks_once(play: Sinai, event: ev.CombatDeclared) -> Reports:
    earlier = [each for each in play.phase_combats if each.attackers] if event.attackers else []
    for unit in event.attackers:
        if any(unit in each.attackers for each in earlier):
            yield Fault(f"{play.name(unit)} has already attacked in this phase.", unit)
    for label in play.declared(event).targets:
        fresh = [u for u in play.board.at(label) if u.id not in play.phase.driven_back]
        if any(label in each.targets for each in earlier):
            yield Fault(f"{label} has already been attacked in this phase.", label)
        elif earlier and not fresh and label not in event.ground and not play.stronghold(label):
            yield Fault(f"The units in {label} have already been attacked in this phase.", label)


@rules.check("8.5", on=ev.CombatDeclared)
def arab_armies_attack_apart(play: Sinai, event: ev.CombatDeclared) -> Reports:
    homes = sorted({play.home(play.unit(unit)) for unit in event.attackers} - {ISRAEL})
    if len(homes) > 1 and not (play.special.cooperation or play.special.stack_apart):
        yield Fault(f"Units of {listed(homes)} may not join in one attack.")


def unable(play: Sinai, unit: Piece) -> Fault | None:
    name, on_the_map = unit.counter.name, (play.ground.basis,)
    if idle := play.idle(unit):
        return Fault(f"{name} attacked, but {idle[1]}.", unit.id, on_the_map, idle[0])
    if ENTRUCKED in unit.markers:
        return Fault(f"{name} attacked while entrucked.", unit.id, rule="15.3")
    if is_sam(unit) or is_supply(unit):
        rule = "24.11" if is_sam(unit) else "8.1.1"
        return Fault(f"{name} has no strength to attack with.", unit.id, rule=rule)
    if unit.id in play.turn.leaderless:
        bases = play.turn.leaderless[unit.id]
        return Fault(f"{name} attacked while out of command.", unit.id, bases, "14.0")
    helpless = unit.side == ARAB and not play.special.arab_supply_eased
    if helpless and not supply.in_supply(play, unit):
        return Fault(f"{name} attacked while out of supply.", unit.id, on_the_map, "10.3")
    return None


@rules.check("15.3 10.2.2", on=ev.CombatDeclared)
def is_able_to_attack(play: Sinai, event: ev.CombatDeclared) -> Reports:
    return filter(None, (unable(play, play.unit(unit)) for unit in event.attackers))


@rules.check("13.2", on=ev.CombatDeclared)
def respects_jordans_peace(play: Sinai, event: ev.CombatDeclared) -> Reports:
    combat, country = play.declared(event), play.geography.country
    if combat.side == ISRAELI:
        free = play.jordan.at_war or play.jordan.unrolled
        crosses = any(country.get(label) == JORDAN for label in combat.targets)
    else:
        free = play.jordan_may_fight
        crosses = any(country.get(combat.start[unit]) == JORDAN for unit in event.attackers)
    if crosses and not free:
        message = "This attack crosses Jordan's border, and Jordan is not at war."
        yield Fault(message, rests_on=(play.ground.basis,), rule=borders.neutrality_rule(play))


@rules.check("12.2", on=ev.SupportGiven)
def waives_before_the_roll(play: Sinai, event: ev.SupportGiven) -> Reports:
    if not (combat := play.combat_of(event)):
        return
    if event.kind == "waive":
        israeli = all(play.unit(unit).side == ISRAELI for unit in event.pieces)
        if combat.decided or not (israeli and combat.side == ISRAELI and play.special.fear_doubles):
            yield Fault("Only an Israeli attacker waives a zone, under Fear, and before the roll.")
    elif combat.attackers:
        yield Fault("Air strikes add nothing to a ground attack.", rule="16.1")
