"""Artillery and aircraft, a headquarters' losses, Force Zvika, and the Arab allies."""

from hexreplay_engine.mechanics import combat_checks
from hexreplay_engine.mechanics.combat_checks import out_of_range
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.heights_of_courage import supply, support, terms, updates
from hexreplay_engine.titles.heights_of_courage.state import HeightsState
from hexreplay_engine.titles.heights_of_courage.terms import ISRAELI, SYRIAN
from hexreplay_engine.titles.standard_combat import losses
from hexreplay_engine.titles.standard_combat.checks import aftermath
from hexreplay_engine.titles.standard_combat.state_data import SideLosses
from hexreplay_engine.titles.standard_combat.terms import OVERRUN
from hexreplay_engine.titles.standard_combat.units import missing_value, nation

rules = Rules()

rules.each_combat("1.3c 2.2b")(aftermath.retreats_in_full_or_not_at_all)


@rules.check("3.1", on=ev.CombatDeclared)
def nations_attack_apart(state: HeightsState, event: ev.CombatDeclared) -> Reports:
    units = (unit for unit in map(state.unit, event.attackers) if unit.side == SYRIAN)
    if len(nations := dict.fromkeys(map(nation, units))) > 1:
        yield Fault(f"{listed(nations)} units may not attack together.")


def gun_faults(state: HeightsState, combat: Combat, unit: Piece) -> Reports:
    """Report artillery that may not support a combat."""
    target, reach = combat.targets[0], state.profile(unit).range
    fighting = {combat.start[each] for each in (*combat.attackers, *combat.defenders)}
    if state.is_unsupplied(unit):
        yield unit_fault(unit, "fired, but it is out of supply.", state.supply_basis(unit), "1.6g")
    elif unit.id in state.war.fired:
        what = "fired, but it has not recovered since it last fired or was cut off."
        yield unit_fault(unit, what, rule="1.7b")
    elif unit.hex not in fighting and state.in_enemy_zone(unit.hex, unit.side):
        what = "is in an enemy zone, so it can only fire in a combat of its own hex."
        yield unit_fault(unit, what, state.by_the_map, "1.7b")
    if reach is None:
        yield missing_value(
            "artillery ranges", 'place Israeli "Artillery/A" 31.10; range 8', "1.7a"
        )
    else:
        yield from out_of_range(unit, state.ground.grid.distance(unit.hex, target), reach, "1.7a")


@rules.support("1.7 1.7a 1.7b 1.6g")
def artillery_fires_once_and_within_range(
    state: HeightsState, combat: Combat, event: ev.SupportGiven
) -> Reports:
    side = support.supporting_side(state, combat, event.kind)
    for unit in map(state.unit, event.pieces):
        if unit.side != side or not (terms.is_artillery(unit) or not unit.type):
            yield unit_fault(unit, f"is not {side} artillery, so it cannot fire.")
        elif combat.kind == OVERRUN:
            yield unit_fault(unit, "fired, but artillery never shifts an overrun.")
        else:
            yield from gun_faults(state, combat, unit)


@rules.check("1.7b", on=ev.SupportGiven)
def keeps_to_its_air_points(state: HeightsState, event: ev.SupportGiven) -> Reports:
    if not (event.points and (combat := state.combat_of(event))):
        return
    side = support.supporting_side(state, combat, event.kind)
    spent = state.turn.spent[side, terms.AIR] + event.points
    if not (given := state.on_the_track(side, terms.AIR)):
        advice = "A pack can supply them, or a line such as “track Israeli air 2” in each turn."
        yield MissingData("the turn track's air points", advice)
    elif spent > given.value:
        points = counted(spent, "air point")
        message = f"The {side} player has used {points} in this turn, and has {given.value}."
        yield Fault(message, rests_on=given.rests_on)


def displacement_hexes(state: HeightsState, side: str) -> list[Hex]:
    """Where a headquarters that takes a loss may go."""
    sets, foes = state.sets, state.occupied(state.enemy(side))
    near = foes | sets.spread(foes)
    return [label for label in state.entry_hexes(side) if not sets.bit[label] & near]


@rules.check("1.5b", on=(ev.Eliminated, ev.Flipped))
def headquarters_is_never_destroyed(
    state: HeightsState, event: ev.Eliminated | ev.Flipped
) -> Reports:
    unit = state.unit(event.piece)
    if not terms.is_headquarters(unit) or updates.replaced(state, event):
        return
    nowhere = state.entry_hexes(unit.side) and not displacement_hexes(state, unit.side)
    if not (nowhere or losses.has_other_cause(state, state.combat_of(event), unit)):
        yield Fault(
            f"{unit.name} is a headquarters, so it takes a loss by going to an entry "
            "area. Write “relocate”."
        )


@rules.each_unit("1.5b 1.5a", terms.RELOCATE)
def headquarters_goes_last_and_to_an_entry_area(
    state: HeightsState, unit: Piece, event: ev.Moved
) -> Reports:
    there, combat = str(event.path[-1]), state.combat_of(event)
    fought = combat and state.fights[combat.number].account_of(unit.id)
    if not terms.is_headquarters(unit) or not fought:
        yield unit_fault(unit, "was relocated. That is how a headquarters takes a loss.")
    elif not state.entry_hexes(unit.side):
        yield supply.NO_MAP
    elif there not in state.entry_hexes(unit.side):
        what = f"was relocated to {there}, which is in no {unit.side} entry area."
        yield unit_fault(unit, what, state.by_the_map)
    elif there not in displacement_hexes(state, unit.side):
        yield unit_fault(unit, f"was relocated to {there}, at or next to the enemy.")


@rules.over(aftermath.accounts, "1.5a", PhaseEnded)
def headquarters_takes_its_loss_last(
    state: HeightsState, _: Combat, account: SideLosses
) -> Reports:
    """Judged once the phase is over, so that the order of the lines is no matter."""
    for unit in (u for u in account.units if u.id in account.gone):
        stack = (u for u in account.units if u.hex == unit.hex and not state.escapes(u))
        if left := [u.name for u in stack if state.unit(u.id).hex]:
            what = f"took a loss before {listed(left)} was destroyed."
            yield unit_fault(unit, what, at=state.arrived[unit.id])


@rules.check("2.3a 2.3b", on=ev.CombatDeclared)
def zvika_fights_but_never_overruns(state: HeightsState, event: ev.CombatDeclared) -> Reports:
    hexes = {state.unit(unit).hex for unit in event.attackers}
    for unit in (u for label in hexes for u in state.board.at(label) if terms.is_zvika(u)):
        fought = any(unit.id in combat.attackers for combat in state.phase_combats)
        if event.kind == OVERRUN and unit.id in event.attackers:
            yield Fault("Force Zvika cannot overrun.")
        elif event.kind != OVERRUN and unit.id not in event.attackers and not fought:
            yield Fault(f"Force Zvika must join an attack from {unit.hex}.", rule="2.3b")


@rules.check("2.3b", on=ev.Rolled)
def zvikas_roll_is_one_die(state: HeightsState, event: ev.Rolled) -> Reports:
    if updates.purpose_of(state, event) == terms.ZVIKA_ROLL:
        yield from combat_checks.dice_faults(event)
        if state.turn.zvika_rolls[state.phase_name] >= len(_zvikas_combats(state)):
            yield Fault("The roll for Force Zvika is made once, after each of its combats.", "why")


def _zvikas_combats(state: HeightsState) -> list[Combat]:
    return [each for each in state.phase_combats if support.has_zvika(state.fights[each.number])]


@rules.check("2.3b 2.3c", on=PhaseEnded)
def zvika_takes_a_step_and_is_rolled_for(state: HeightsState, _moment: PhaseEnded) -> Reports:
    combats = _zvikas_combats(state)
    lives = combats and any(map(terms.is_zvika, state.on_map(ISRAELI)))
    for combat in combats[state.turn.zvika_rolls[state.phase_name] :] if lives else ():
        message = "Force Zvika fought, and has no roll to survive. Add one, as in “Zvika roll 4”."
        yield Fault(message, str(combat.number), at=combat.mark)
    for combat in combats:
        fight = state.fights[combat.number]
        account = fight.attacker if combat.side == SYRIAN else fight.defender
        strongest = support.strongest(state, fight, account)
        spared = all(state.unit(u.id).hex and u.id not in account.touched for u in strongest)
        if account.touched and spared:
            names = listed((unit.name for unit in strongest), "or")
            message = f"Force Zvika costs the strongest Syrian unit a step, but {names} lost none."
            yield Fault(message, f"{combat.number} toll", at=combat.mark)
