"""Paratroop drops and scatter: section 17."""

from hexreplay_engine.mechanics import combat_checks
from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.combat import Combat
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.titles.modern_battles.costs import MARCHES
from hexreplay_engine.titles.mukden.special import CHINESE, SOVIET, is_airborne, type_basis
from hexreplay_engine.titles.mukden.state import MukdenState

rules = Rules()


@rules.check("17.11 17.12", on=ev.Moved, only="drop")
def drop_first_and_on_open_ground(state: MukdenState, event: ev.Moved) -> Reports:
    unit, label, board = state.unit(event.pieces[0]), str(event.path[0]), state.board
    if not is_airborne(unit):
        unsure = (type_basis(unit),) if unit.side == SOVIET else ()
        yield unit_fault(unit, "was dropped. Only Soviet paratroops can be.", unsure)
    elif unit.status != "waiting":
        yield unit_fault(unit, "was dropped after it had left the game. It cannot return.")
    elif state.now > state.ordinal(1, SOVIET, "Movement") or state.phase.moved:
        yield unit_fault(unit, "was dropped too late. Drops come before any move of turn 1.")
    elif any(other.side == CHINESE for other in board.at(label)):
        what = f"was aimed at {label}. A drop may not be aimed at a Chinese unit."
        yield unit_fault(unit, what, rule="17.12")
    elif "grove" in state.ground.terrain(label):
        what = f"was aimed at {label}. A drop may not be aimed at a grove."
        yield unit_fault(unit, what, state.by_the_map, "17.12")


@rules.check("17.13", on=ev.Rolled)
def scatter_only_on_a_low_roll(state: MukdenState, event: ev.Rolled) -> Reports:
    if not (landing := state.airdrop.awaiting(state, event)):
        if event.purpose == "scatter":
            yield Fault("A scatter was rolled, but no paratroop unit is landing.")
    elif faults := list(combat_checks.dice_faults(event)):
        yield from faults
    elif event.purpose and landing.on_target:
        yield Fault(
            f"{state.name(landing.unit)} scattered, but a roll of {landing.roll} lands it on "
            f"target at {landing.target}.",
            rests_on=state.by_the_map if landing.roll in range(3, 6) else (),
        )


@rules.check("17.13", on=PhaseEnded)
def every_landing_is_rolled(state: MukdenState, _moment: PhaseEnded) -> Reports:
    if not state.in_phase(SOVIET, "Movement"):
        return
    for landing in state.airdrop.this_turn(state):
        name = state.name(landing.unit)
        if landing.direction is not None:
            continue
        if landing.roll is None:
            message = f"{name} landed with no roll. Every drop is rolled for, in case it scatters."
            yield Fault(message, landing.unit, at=landing.mark)
        elif landing.scatters:
            yield Fault(
                f"{name} rolled {landing.roll} at {landing.target} and scatters, but no direction "
                "was rolled. Add it, as in “scatter 4”.",
                landing.unit,
                state.by_the_map if landing.roll > 2 else (),
                at=landing.mark,
            )


@rules.support("17.14", "air")
def land_on_the_enemy_unsupported(state: MukdenState, combat: Combat, _event: object) -> Reports:
    if state.lands_on_the_enemy(combat):
        given = "Ground support was given to paratroops who landed on the enemy."
        yield Fault(f"{given} They must fight without it.")


@rules.check("17.14", on=(ev.Moved, PhaseEnded))
def fight_at_once_when_landing_on_the_enemy(state: MukdenState, event: object) -> Reports:
    if not state.landings or (isinstance(event, ev.Moved) and event.combat):
        return
    for landing in (each for each in state.landings if each.scattered and not each.fought):
        if state.friends_at((unit := state.unit(landing.unit)).hex, CHINESE):
            yield unit_fault(
                unit,
                f"scattered onto the enemy at {unit.hex}, and play went on. "
                "It must attack at once.",
                landing.rests_on(state.ground),
                at=landing.mark,
            )


@rules.check("17.15", on=ev.Moved, only=("drop", *MARCHES))
def stay_put_on_the_turn_they_land(state: MukdenState, event: ev.Moved) -> Reports:
    if event.how == "drop" and len(event.path) > 1:
        yield Fault(
            f"{state.name(event.pieces[0])} went on from its landing hex, {event.path[0]}. It may "
            "not move on the turn that it lands. Write a scatter by its roll, as in “scatter 4”."
        )
    for unit in map(state.unit, event.pieces if state.landings and event.how != "drop" else ()):
        if unit.id in state.airdrop.landed(state):
            message = f"{unit.name} moved on the turn that it landed."
            yield Fault(f"{message} It must wait until the next turn.", unit.id)
