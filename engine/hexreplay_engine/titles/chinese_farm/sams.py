"""Surface-to-air missiles and their suppression: sections 13 and 14."""

from hexreplay_engine.mechanics.combat_checks import out_of_range
from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import Reports, Rules, needs
from hexreplay_engine.titles.chinese_farm.state import ChineseFarmState
from hexreplay_engine.titles.chinese_farm.victory import sam_cell, sam_fire
from hexreplay_engine.titles.modern_battles.attacks import JOINING, TO_ATTACK, Joining
from hexreplay_engine.titles.modern_battles.costs import MARCHES
from hexreplay_engine.titles.modern_battles.support import range_to

rules = Rules()


@rules.check("13.11", on=JOINING, only=TO_ATTACK)
def take_no_part_in_ground_combat(state: ChineseFarmState, event: Joining) -> Reports:
    for unit in filter(state.is_sam, map(state.unit, ev.pieces_in(event))):
        yield unit_fault(unit, "is a SAM unit, and neither attacks nor is attacked.")


@rules.check("13.12", on=ev.Eliminated)
def are_destroyed_by_being_overrun(state: ChineseFarmState, event: ev.Eliminated) -> Reports:
    unit = state.unit(event.piece)
    if not state.is_sam(unit) or event.derived or unit.id in state.struck:
        return
    if unit.id in state.maybe_overrun:
        yield MissingData(
            "the path of a move that overran a SAM",
            "A SAM was eliminated after a move that is given only by its ends. Name the SAM's hex "
            "in that move to have it checked.",
        )
    else:
        yield unit_fault(
            unit,
            f"was eliminated, but no unit entered {unit.hex}. A SAM is lost "
            "only when an Israeli unit enters its hex, or a friendly one is forced back into it.",
        )


@rules.check("13.13", on=ev.Moved, only="displace")
def cannot_be_displaced(state: ChineseFarmState, event: ev.Moved) -> Reports:
    for unit in filter(state.is_sam, map(state.unit, event.pieces)):
        yield unit_fault(unit, "was displaced. A SAM is destroyed instead.")


@rules.check(
    "14.21 14.22 14.23", on=(ev.Moved, ev.SupportGiven), only=(*MARCHES, "SAM", "barrage", "FPF")
)
def do_nothing_while_suppressed(
    state: ChineseFarmState, event: ev.Moved | ev.SupportGiven
) -> Reports:
    for unit in map(state.unit, filter(state.suppressed, event.pieces)):
        did, until = (
            "moved" if type(event) is ev.Moved else "fired",
            state.suppressed_until[unit.id],
        )
        yield unit_fault(
            unit, f"{did} while suppressed. It can do nothing until after turn {until}."
        )


@rules.support("13.21 13.22 14.12 13.23 14.3", "SAM")
def fire_once_and_within_range(
    state: ChineseFarmState, combat: Combat, event: ev.SupportGiven
) -> Reports:
    fired = {unit for other in state.phase_combats for unit in other.units("SAM")}
    for unit in map(state.unit, event.pieces):
        if not state.is_sam(unit):
            yield unit_fault(unit, "is not a SAM unit, and cannot fire at aircraft.")
        elif unit.id in fired:
            rule = "13.22" if state.board.side else "14.12"
            yield unit_fault(unit, "had already fired. A SAM fires once in a phase.", rule=rule)
        else:
            yield from out_of_range(unit, range_to(state, unit, combat), state.factors(unit).range)
    if combat.decided:
        message = "SAMs fired after the attack was decided. Their fire comes before its roll."
        yield Fault(message, rule="14.3" if combat.kind == "suppress" else "13.23")


@rules.check("13.21 13.3", on=ev.Rolled, only="SAM roll", needs=needs(SAM="13.3"))
def fire_at_committed_aircraft(state: ChineseFarmState, event: ev.Rolled) -> Reports:
    combat = state.combat_of(event)
    strength, air = sam_fire(state, combat) if combat else (0, 0)
    if not strength or not air:
        lacking = "no Israeli ground support is committed" if strength else "no SAM is named"
        yield Fault(f"A SAM roll was made, but {lacking} in this combat.")
    elif combat and combat.other_rolls:
        yield Fault("A second SAM roll was made. All the SAMs that fire at a hex share one roll.")
    elif sam_cell(state, strength, air) is None:
        yield MissingData(
            "the rest of the SAM Resolution Table",
            "It is cut off in the rulebook, and stands on the game's chart sheet. Until it is "
            "supplied, record any points scored with a line such as “vp Egyptian +2”.",
            "13.3",
        )


@rules.each_combat("13.21")
def fire_is_rolled(state: ChineseFarmState, combat: Combat) -> Reports:
    if combat.units("SAM") and not combat.other_rolls:
        message = "SAMs fired in this combat, but it has no “SAM roll”."
        yield Fault(message, str(combat.number), at=combat.mark)


@rules.decision("14.0")
def are_suppressed_by_aircraft(state: ChineseFarmState, combat: Combat) -> Reports:
    if combat.kind == "suppress":
        if not combat.points("air"):
            yield Fault("A suppression attack needs ground support points, and this has none.")
        for unit in state.units(combat.units("barrage")):
            yield unit_fault(unit, "fired at a SAM. Only aircraft suppress SAMs.")


@rules.check("14.0 14.5", on=ev.CombatDeclared, only="suppress")
def are_suppressed_before_the_turn(state: ChineseFarmState, event: ev.CombatDeclared) -> Reports:
    if state.board.phase != "Special Weapons":
        yield Fault(
            f"A suppression attack was made during {state.phase_name}. "
            "It belongs in the Special Weapons Interphase."
        )
    target = state.unit(event.defenders[0])
    if not state.is_sam(target):
        yield unit_fault(target, "is not a SAM, and cannot be suppressed.")
    elif any(c.kind == "suppress" and target.id in c.defenders for c in state.phase_combats):
        message = f"{target.name} had already been attacked in this phase."
        advice = "All the points sent against one SAM are added up for a single roll."
        yield Fault(f"{message} {advice}", target.id, rule="14.5")
