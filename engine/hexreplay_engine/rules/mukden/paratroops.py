"""Paratroop drops and scatter: section 17."""

from hexreplay_engine import events as ev
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.modern_battles.movement import marchers
from hexreplay_engine.rules.mukden.airdrop import DIE
from hexreplay_engine.rules.mukden.play import Mukden
from hexreplay_engine.rules.mukden.special import CHINESE, SOVIET, is_airborne, typed
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules

rules = Rules()


@rules.check("17.11 17.12", on=ev.Moved)
def drop_first_and_on_open_ground(play: Mukden, event: ev.Moved) -> Reports:
    if event.how != "drop":
        return
    unit, label, board = play.unit(event.pieces[0]), str(event.path[0]), play.board
    name = unit.counter.name
    if not is_airborne(unit):
        unsure = (typed(unit),) if unit.side == SOVIET else ()
        yield Fault(f"{name} was dropped. Only Soviet paratroops can be.", unit.id, unsure)
    elif unit.status != "waiting":
        yield Fault(f"{name} was dropped after it had left the game. It cannot return.", unit.id)
    elif play.now > play.ordinal(1, SOVIET, "Movement") or play.phase.moved:
        yield Fault(f"{name} was dropped too late. Drops come before any move of turn 1.", unit.id)
    elif any(other.side == CHINESE for other in board.at(label)):
        message = f"{name} was aimed at {label}. A drop may not be aimed at a Chinese unit."
        yield Fault(message, unit.id, rule="17.12")
    elif "grove" in play.ground.terrain(label):
        message = f"{name} was aimed at {label}. A drop may not be aimed at a grove."
        yield Fault(message, unit.id, (play.ground.basis,), "17.12")


@rules.check("17.13", on=ev.Rolled)
def scatter_only_on_a_low_roll(play: Mukden, event: ev.Rolled) -> Reports:
    if not (landing := play.airdrop.awaiting(play, event)):
        if event.purpose == "scatter":
            yield Fault("A scatter was rolled, but no paratroop unit is landing.")
    elif event.dice or event.total not in DIE:
        roll = "+".join(map(str, event.dice or [event.total]))
        yield Fault(f"The roll is given as {roll}, but a drop uses one six-sided die.")
    elif event.purpose and landing.on_target:
        yield Fault(
            f"{play.name(landing.unit)} scattered, but a roll of {landing.roll} lands it on "
            f"target at {landing.target}.",
            rests_on=(play.ground.basis,) if landing.roll in range(3, 6) else (),
        )


@rules.check("17.13", on=PhaseEnded)
def every_landing_is_rolled(play: Mukden, _moment: PhaseEnded) -> Reports:
    if (play.board.side, play.board.phase) != (SOVIET, "Movement"):
        return
    for landing in play.airdrop.this_turn(play):
        name = play.name(landing.unit)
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
                (play.ground.basis,) if landing.roll > 2 else (),
                at=landing.mark,
            )


@rules.check("17.14", on=(ev.Moved, ev.SupportGiven, PhaseEnded))
def fight_at_once_when_landing_on_the_enemy(play: Mukden, event: object) -> Reports:
    if isinstance(event, ev.SupportGiven):
        combat = play.combat_of(event)
        if combat and event.kind == "air" and play.lands_on_the_enemy(combat):
            yield Fault(
                "Ground support was given to paratroops who landed on the enemy. They must fight "
                "without it."
            )
        return
    if isinstance(event, ev.Moved) and event.combat:
        return
    for landing in play.landings:
        unit = play.unit(landing.unit)
        met = any(other.side == CHINESE for other in play.board.at(unit.place))
        if met and landing.scattered and not landing.fought:
            yield Fault(
                f"{unit.counter.name} scattered onto the enemy at {unit.hex}, and play went on. "
                "It must attack at once.",
                unit.id,
                landing.rests_on(play.ground),
                at=landing.mark,
            )


@rules.check("17.15", on=ev.Moved)
def stay_put_on_the_turn_they_land(play: Mukden, event: ev.Moved) -> Reports:
    if event.how == "drop" and len(event.path) > 1:
        yield Fault(
            f"{play.name(event.pieces[0])} went on from its landing hex, {event.path[0]}. It may "
            "not move on the turn that it lands. Write a scatter by its roll, as in “scatter 4”."
        )
    for unit in marchers(play, event):
        if unit.id in play.airdrop.landed(play):
            message = f"{unit.counter.name} moved on the turn that it landed."
            yield Fault(f"{message} It must wait until the next turn.", unit.id)
