"""Finds overstacked hexes, under whatever limit a title sets."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.findings import Fault
from hexreplay_engine.referee.state import GameState


def overstacked(
    state: GameState,
    stacks: Iterable[Sequence[Piece]],
    stack_fault: Callable[[Sequence[Piece]], tuple[str, str] | None],
    since: int = 0,
) -> Iterator[Fault]:
    """Report the stacks of friends that break a limit, if a unit has joined them since a step.

    ``stack_fault`` gives the rule that a stack breaks, and the reason.
    """
    for units in (stack for stack in stacks if len(stack) > 1):
        marks = (state.arrived[unit.id] for unit in units)
        latest = max(marks, key=lambda mark: (mark.step, mark.source.line or 0))
        if latest.step >= since and (found := stack_fault(units)):
            names, label = listed(unit.counter.name for unit in units), units[0].hex
            yield Fault(f"{names} share {label}. {found[1]}", label, (), found[0], latest)
