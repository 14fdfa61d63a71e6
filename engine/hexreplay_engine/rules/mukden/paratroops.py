"""Paratroop drops and scatter: section 17."""

from hexreplay_engine import events as ev
from hexreplay_engine.rules.findings import Fault
from hexreplay_engine.rules.modern_battles.movement import marchers
from hexreplay_engine.rules.mukden.play import Mukden
from hexreplay_engine.rules.mukden.special import CHINESE, SOVIET, is_a, typed
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules

rules = Rules()


@rules.check("17.11 17.12", on=ev.Moved)
def drop_first_and_on_open_ground(play: Mukden, event: ev.Moved) -> Reports:
    if event.how != "drop":
        return
    unit, label, board = play.unit(event.pieces[0]), str(event.path[-1]), play.board
    name = unit.counter.name
    if unit.side != SOVIET or not is_a(unit, "paratroop"):
        yield Fault(f"{name} was dropped. Only Soviet paratroops can be.", unit.id, (typed(unit),))
    elif play.now > play.ordinal(1, SOVIET, "Movement") or play.phase.moved:
        yield Fault(f"{name} was dropped too late. Drops come before any move of turn 1.", unit.id)
    elif any(other.side == CHINESE for other in board.at(label)):
        yield Fault(f"{name} was aimed at {label}, which the Chinese hold.", unit.id, rule="17.12")
    elif "grove" in play.ground.terrain(label):
        yield Fault(
            f"{name} was aimed at a grove, {label}.", unit.id, (play.ground.basis,), "17.12"
        )


@rules.check("17.13", on=ev.Rolled)
def scatter_only_on_a_low_roll(play: Mukden, event: ev.Rolled) -> Reports:
    if event.purpose != "scatter":
        return
    if not (landing := play.landing_for(event)):
        yield Fault("A scatter was rolled, but no paratroop unit is landing.")
    elif not 1 <= event.total <= 6:
        yield Fault(f"The scatter is given as {event.total}, but directions run from 1 to 6.")
    elif landing.roll is not None and not landing.scatters:
        yield Fault(
            f"{play.name(landing.unit)} scattered, but a roll of {landing.roll} lands it on "
            f"target at {landing.target}.",
            rests_on=(play.ground.basis,) if landing.roll < 6 else (),
        )


@rules.check("17.13", on=PhaseEnded)
def every_landing_is_rolled(play: Mukden, _moment: PhaseEnded) -> Reports:
    if (play.board.side, play.board.phase) != (SOVIET, "Movement"):
        return
    for landing in play.landings:
        name = play.name(landing.unit)
        if landing.turn != play.board.turn or landing.direction is not None:
            continue
        if landing.roll is None:
            yield Fault(f"{name} landed with no roll for scatter.", landing.unit, at=landing.mark)
        elif landing.scatters:
            yield Fault(
                f"{name} rolled {landing.roll} at {landing.target} and scatters, but no direction "
                "was rolled.",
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
                "Ground support was used by paratroops who landed on the enemy. It may not be."
            )
        return
    if isinstance(event, ev.Moved) and event.combat:
        return
    for landing in play.landings:
        unit = play.unit(landing.unit)
        met = any(other.side == CHINESE for other in play.board.at(unit.place))
        if met and landing.direction and not landing.fought:
            yield Fault(
                f"{unit.counter.name} scattered onto the enemy at {unit.hex}, and play went on. "
                "It must attack at once.",
                unit.id,
                (play.ground.stagger,),
                at=landing.mark,
            )


@rules.check("17.15", on=ev.Moved)
def stay_put_on_the_turn_they_land(play: Mukden, event: ev.Moved) -> Reports:
    landed = {each.unit for each in play.landings if each.turn == play.board.turn}
    for unit in marchers(play, event):
        if unit.id in landed:
            yield Fault(f"{unit.counter.name} moved on the turn that it landed.", unit.id)
