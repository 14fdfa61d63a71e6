"""Checks of the set-up and of reinforcements that titles share."""

from collections.abc import Callable, Iterator

from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import counted, listed
from hexreplay_engine.referee.findings import Fault, unit_fault
from hexreplay_engine.referee.rule import Reports, SetUpEnded
from hexreplay_engine.titledata.scenarios import Force


def misplaced(
    state: MechanicsState, unit: Piece, label: Hex, force: Force, rule: str = ""
) -> Fault | None:
    """Return the fault of a unit that is set up or arrives outside its force's areas."""
    if state.in_areas(label, force):
        return None
    did, must = ("was set up", "start") if unit.hex else ("arrived", "arrive")
    on_some_map = state.within(label, force.areas, regions=False)
    what = f"{did} at {label}. It must {must} {force.where}."
    mark = state.arrived[unit.id] if unit.hex else None
    return unit_fault(unit, what, state.by_the_map * on_some_map, rule, mark)


def starting_units(state: MechanicsState) -> Iterator[tuple[Piece, Force]]:
    """Yield each unit that belongs in the set-up, with its force."""
    for unit in state.board.pieces.values():
        if (force := state.terms(unit)) and not (force.turn or force.trigger):
            yield unit, force


def everyone_is_set_up(state: MechanicsState, moment: SetUpEnded, by_force: bool = True) -> Reports:
    """With ``by_force``, each force's absent units are reported under its own rule."""
    absent: dict[str, list[str]] = {}
    for unit, force in starting_units(state) if moment.play_follows else ():
        if not unit.hex:
            absent.setdefault(force.rule if by_force else "", []).append(unit.name)
    for number, names in absent.items():
        many = counted(len(names), "unit")
        message = f"Play began with {many} not set up: {listed(names, most=6)}."
        yield Fault(message, number, rule=number)


def places_before_play(state: MechanicsState, event: ev.Placed) -> Reports:
    late = state.board.turn and isinstance(event.place, str)
    if late and not (state.setup.custom or event.derived):
        name = event.counter.name
        yield Fault(f"{name} was added to the map. Once play has begun, units only “enter”.")


def overdue(
    state: MechanicsState, could_arrive: Callable[[Piece, Force], object]
) -> Iterator[Fault]:
    """Report those of the phasing side's waiting units that were due, and had a way in."""
    waiting = ((unit, state.terms(unit)) for unit in state.waiting(state.board.side))
    if late := [unit.name for unit, force in waiting if force and could_arrive(unit, force)]:
        yield Fault(f"{listed(late, most=6)} did not arrive in {state.phase_name}, as scheduled.")
