"""One unit's life, step by step."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from hexreplay_engine.analysis.narration import describe
from hexreplay_engine.analysis.occurrences import Occurrences
from hexreplay_engine.model import events as ev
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
    index: Occurrences, unit: PieceId, undone: Container[int] = ()
) -> Iterator[UnitHistoryEntry]:
    """Yield what happened to a unit, in the order of play."""
    labels, own = index.labels, index.of_units([unit])
    # A free set-up first lists a unit as waiting, and then places it. Only the second is news.
    superseded = [each for each in own if not each.step and isinstance(each.event, ev.Placed)][:-1]
    for each in (each for each in own if each.step not in undone and each not in superseded):
        event, board = each.event, index.board(each)
        if not (what := describe(event, board, labels)):
            continue
        if isinstance(event, ev.SupportGiven):
            what += f", at {_target(index, event.combat)}"
        if isinstance(event, ev.CombatDeclared | ev.SupportGiven) and event.combat in index.results:
            what += f". Result: {index.results[event.combat]}"
        before, after = board.pieces.get(unit), next(p for p in each.after if p.id == unit)
        path = (before.place, *event.path) if before and isinstance(event, ev.Moved) else ()
        places = (*(path or [before.place] if before else ()), after.place)
        place = next((p for p in reversed(places) if not isinstance(p, OffMap)), places[-1])
        label, derived = labels.hex(place, board), bool(event.derived and each.step)
        moment = UnitHistoryEntry(each.step, board.turn, what, place, label, derived)
        if isinstance(event, ev.Moved):
            moment = moment._replace(path=path, how=event.how, by_ends=bool(event.by_ends))
        yield moment


def _target(index: Occurrences, combat: int | None) -> str:
    if not (found := index.declarations.get(combat)):
        return ""
    event, board = found.event, index.board(found)
    assert isinstance(event, ev.CombatDeclared)
    attacked = (*(board.pieces[each].place for each in event.defenders), *event.ground)
    return index.labels.place(attacked[0], board) if attacked else ""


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
