"""One unit's life, step by step."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from hexreplay_engine.analysis.narration import Labels, describe
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import OffMap, PieceId, Place


class UnitHistoryEntry(NamedTuple):
    """One thing that happened to a unit, in words, and where that left it."""

    step: int
    turn: int
    what: str
    place: Place
    """Where the unit was afterwards; for one that is lost or leaves, where it last was."""
    hex: Hex | None
    derived: bool
    path: tuple[Place, ...] = ()
    """For a move: where it began, then each place entered."""
    how: str = ""
    by_ends: bool = False


def history_of(
    steps: Sequence[ev.Step], unit: PieceId, labels: Labels, undone: Container[int] = ()
) -> Iterator[UnitHistoryEntry]:
    """Yield what happened to a unit, in the order of play."""
    board = Board()
    results = {
        event.combat: event.result
        for step in steps
        for event in step
        if isinstance(event, ev.CombatResolved)
    }
    targets: dict[int | None, str] = {}
    for number, step in enumerate(steps):
        for event in step:
            if isinstance(event, ev.CombatDeclared):
                attacked = (*(board.pieces[each].place for each in event.defenders), *event.ground)
                targets[event.combat] = labels.place(attacked[0], board) if attacked else ""
            concerned = unit in ev.pieces_in(event) and number not in undone
            concerned = concerned and not _superseded(event, step, number)
            what = describe(event, board, labels) if concerned else ""
            before = board.pieces.get(unit) if what else None
            board.apply(event)
            if not what:
                continue
            if isinstance(event, ev.SupportGiven):
                what += f", at {targets.get(event.combat)}"
            if isinstance(event, ev.CombatDeclared | ev.SupportGiven) and event.combat in results:
                what += f". Result: {results[event.combat]}"
            path = (before.place, *event.path) if before and isinstance(event, ev.Moved) else ()
            places = (*(path or [before.place] if before else ()), board.pieces[unit].place)
            place = next((p for p in reversed(places) if not isinstance(p, OffMap)), places[-1])
            label, derived = labels.hex(place, board), bool(event.derived and number)
            moment = UnitHistoryEntry(number, board.turn, what, place, label, derived)
            if isinstance(event, ev.Moved):
                moment = moment._replace(path=path, how=event.how, by_ends=bool(event.by_ends))
            yield moment


def join_drags(
    moments: Iterable[UnitHistoryEntry], dragged_on: Container[int]
) -> list[UnitHistoryEntry]:
    """Return the entries, each move that the next one carries further being joined to it."""
    joined: list[UnitHistoryEntry] = []
    carried: int | None = None
    for moment in moments:
        if moment.path and carried is not None:
            earlier = joined.pop(carried)
            what = f"{earlier.what} → {moment.what.rpartition(' → ')[2]}"
            whole = " → " in earlier.what and " → " in moment.what
            moment = moment._replace(
                path=earlier.path + moment.path[1:], what=what if whole else moment.what
            )
        if moment.path:
            carried = len(joined) if moment.step in dragged_on else None
        joined.append(moment)
    return joined


def _superseded(event: ev.Event, step: ev.Step, number: int) -> bool:
    """A free set-up first lists a unit as waiting, and then places it. Only the second is news."""
    if number or not isinstance(event, ev.Placed):
        return False
    placings = [e for e in step if isinstance(e, ev.Placed) and e.counter.id == event.counter.id]
    return event is not placings[-1]
