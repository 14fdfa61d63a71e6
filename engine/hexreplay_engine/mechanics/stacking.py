"""Finds overstacked hexes, under whatever limit a title sets."""

from collections.abc import Iterator

from hexreplay_engine.mechanics.state import MechanicsState
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.findings import Fault


def overstacked(state: MechanicsState, since: int = 0, only: str = "") -> Iterator[Fault]:
    """Report each side's stacks that break a limit, if a unit has joined them since a step."""
    sides = [only] if only else state.setup.title.sides
    for side in sides if state.last_arrival.step >= since else ():
        stacked = set(state.positions(side).stacks())
        for label in filter(stacked.__contains__, state.board.stacks):
            if max([state.arrived[unit].step for unit in state.board.stacks[label]]) < since:
                continue
            if found := state.stack_fault(units := state.friends_at(str(label), side)):
                marks = (state.arrived[unit.id] for unit in units)
                latest = max(marks, key=lambda mark: (mark.step, mark.source.line or 0))
                message = f"{listed(unit.name for unit in units)} share {label}. {found[1]}"
                yield Fault(message, str(label), (), found[0], latest)
