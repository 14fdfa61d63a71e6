"""Artillery and ground support: sections 8 and 9."""

from hexreplay_engine.mechanics.combat_checks import out_of_range
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault, with_side
from hexreplay_engine.referee.rule import Reports, Rules
from hexreplay_engine.titles.modern_battles.attacks import (
    each_attacker,
)
from hexreplay_engine.titles.modern_battles.state import ModernBattlesState

rules = Rules()


def range_to(state: ModernBattlesState, unit: Piece, combat: Combat) -> float:
    return state.ground.grid.nearest(unit.hex, map(combat.start.__getitem__, combat.defenders))


def _fired_after_displacement(unit: Piece) -> Fault:
    message = f"{unit.name} fired after being displaced."
    return Fault(f"{message} Displaced guns lose their fire for the phase.", unit.id, rule="7.82")


@each_attacker(rules, "8.11 8.0 8.12 8.22 8.32 7.82")
def barrage_can_fire(state: ModernBattlesState, combat: Combat, unit: Piece) -> Reports:
    if not (factors := state.factors(unit)).artillery:
        return
    if (distance := range_to(state, unit, combat)) > max(factors.range, 1):
        yield from out_of_range(unit, distance, factors.range)
    elif unit.id in state.phase.displaced:
        yield _fired_after_displacement(unit)
    elif distance > 1 and (
        foes := state.adjacent_enemies(unit.hex, unit.side, state.phase.opening)
    ):
        what = f"fired at a distance with {with_side(foes[0])} next to it."
        why = "Artillery in contact may attack only adjacent units."
        yield unit_fault(unit, f"{what} {why}", state.by_the_map, "8.32")


@rules.decision("8.13 8.15 7.83 7.82")
def support_is_within_its_limits(state: ModernBattlesState, combat: Combat) -> Reports:
    # An attack may have been declared before some of its units were displaced.
    moved = [
        unit for unit in state.phase.displaced if state.unit(unit).hex != combat.start.get(unit)
    ]
    for unit in (
        (*combat.attackers, *combat.units("barrage"), *combat.units("FPF")) if moved else ()
    ):
        if unit in moved and state.factors(state.unit(unit)).artillery:
            yield _fired_after_displacement(state.unit(unit))
    if combat.kind != "attack" or not state.only_support(combat):
        return
    targets, guns = combat.targets, (combat.start[unit.id] for unit in state.participants(combat))
    if len(targets) > 1 and all(state.ground.grid.nearest(gun, targets) > 1 for gun in guns):
        struck = f"A barrage with no adjacent attacker struck {len(targets)} hexes."
        yield Fault(f"{struck} It may strike one.")
    for unit in filter(moved.__contains__, combat.defenders):
        message = (
            f"The barrage on {combat.start[unit]} went ahead after {state.name(unit)} had been "
            "displaced from it. Only a new attack, on its new hex, is allowed."
        )
        yield Fault(message, unit, rule="7.83")
    if combat.table == "Active":
        message = "Artillery and aircraft attacked alone on the Active table. They must use Mobile."
        yield Fault(message, "table", rule="8.15")


def fpf_fault(state: ModernBattlesState, unit: Piece, combat: Combat) -> Fault | None:
    """Why a unit may not give final protective fire to a combat, if it may not."""
    factors, distance = state.factors(unit), range_to(state, unit, combat)
    attacks = (other for other in state.phase_combats if other.kind == "attack")
    fired = {each for other in attacks for each in other.units("FPF")}
    reasons = (
        (not factors.artillery, "is not artillery", "8.41"),
        (unit.side == combat.side, "is on the attacker's side", "8.41"),
        (unit.id in state.phase.were_attacked, "had been attacked in this phase", "8.41"),
        (unit.id in state.phase.displaced, "had been displaced in this phase", "8.41"),
        (unit.id in state.shaken[unit.side], "fell back in its own last Combat Phase", "8.41"),
        (unit.id in fired, "had already fired in this phase", "7.3"),
        (
            distance > factors.range,
            f"is {counted(distance, 'hex')} from the defender, with a range of {factors.range}",
            "8.42",
        ),
        (bool(state.adjacent_enemies(unit.hex, unit.side)), "is next to an enemy unit", "8.41"),
    )
    for applies, reason, rule in reasons:
        if applies:
            what = f"gave final protective fire. It may not: it {reason}."
            return unit_fault(unit, what, rule=rule)
    return None


@rules.support("8.41 8.42 8.45", ("FPF", "FPF air"))
def protective_fire_is_available(
    state: ModernBattlesState, combat: Combat, event: ev.SupportGiven
) -> Reports:
    if state.only_support(combat):
        yield Fault(
            "Final protective fire was given against artillery and aircraft alone. "
            "It is allowed only against an attack by other units.",
            rule="8.45",
        )
    else:
        yield from filter(None, (fpf_fault(state, state.unit(u), combat) for u in event.pieces))


def air_spent(state: ModernBattlesState, side: str) -> int:
    """Return the air points that a side has used in this phase."""
    return sum(
        combat.points("air" if combat.side == side else "FPF air") for combat in state.phase_combats
    )


@rules.support("9.12 9.0 9.11 9.14 9.15", ("air", "FPF air"))
def air_is_available(state: ModernBattlesState, combat: Combat, event: ev.SupportGiven) -> Reports:
    side = combat.side if event.kind == "air" else state.enemy(combat.side)
    available, spent = state.air_points(side), air_spent(state, side) + event.points
    if available is None:
        yield MissingData(
            "a schedule of ground support points",
            "A custom position has none. Name one of the title's scenarios to have them counted.",
        )
    elif spent > available:
        yield Fault(
            f"The {side} player has used {counted(spent, 'ground support point')} in this phase, "
            f"but has {f'only {available}' if available else 'none'} for it on turn "
            f"{state.board.turn}.",
            rule=state.air_rule(combat, spent) if state.scenario.air.get(side) else "",
        )
