"""What units must do when they lose command control: section 14."""

from hexreplay_engine import events as ev
from hexreplay_engine.rules.findings import Fault, Gap
from hexreplay_engine.rules.rule import PhaseEnded, Reports, Rules
from hexreplay_engine.rules.sinai import flight
from hexreplay_engine.rules.sinai.checks.movement import is_march
from hexreplay_engine.rules.sinai.play import Sinai
from hexreplay_engine.rules.sinai.special import ARAB, COMMAND, EGYPT, SYRIA

rules = Rules()


@rules.check("14.0 4.2.2.1", on=PhaseEnded)
def command_is_rolled_for(play: Sinai, _moment: PhaseEnded) -> Reports:
    due = (play.board.side, play.board.phase) == (ARAB, COMMAND) and flight.applies(play)
    if due and not play.phase.rolled:
        units = play.on_map(ARAB)
        if any(play.home(unit) in (EGYPT, SYRIA) and not play.idle(unit) for unit in units):
            yield Gap(
                "the rolls for Arab command control",
                "Give each under “Arab Command Control”. A turn without one leaves all in command.",
            )


@rules.check("14.0 14.1 14.2 14.3 22.2.2 22.4.1", on=ev.Moved)
def runs_toward_its_supply(play: Sinai, event: ev.Moved) -> Reports:
    hexes = [place for place in event.path if isinstance(place, str)]
    for unit in map(play.unit, event.pieces if is_march(play, event) and hexes else ()):
        if unit.id not in play.turn.leaderless:
            continue
        bases = (play.ground.basis, *play.turn.leaderless[unit.id])
        name = f"{unit.counter.name} is out of command, and"
        if play.geography.sets.of(hexes) & play.controlled(play.enemy(ARAB)):
            yield Fault(f"{name} may not move into an Israeli zone.", unit.id, bases)
        elif not flight.comes_nearer(play, unit, unit.hex, hexes[-1]):
            yield Fault(f"{name} must move toward a supply source.", unit.id, bases, "14.2")


@rules.check("14.0", on=PhaseEnded)
def runs_as_far_as_it_can(play: Sinai, _moment: PhaseEnded) -> Reports:
    for unit in map(play.unit, sorted(play.phase.fleeing)):
        if flight.must_go_on(play, unit):
            moved = unit.id in play.phase.progress
            yield Fault(
                f"{unit.counter.name} is out of command, and must spend its whole allowance "
                f"toward a supply source, or off the map. It stayed at {unit.hex}.",
                unit.id,
                (play.ground.basis, *play.turn.leaderless[unit.id]),
                at=play.arrived[unit.id] if moved else None,
            )
