"""Where on the maps the game is going on, for steps that happen nowhere, such as a roll."""

from bisect import bisect_left
from statistics import mode

from hexreplay.projections.line import InterpretedLine, projection
from hexreplay.vassal.game_log import is_adjustment
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import OffMap, PieceId, Place, Point

AFTERMATH = 8
"""How many steps after a roll or a remark its effect may come."""


@projection
def _piece_changes(view: InterpretedLine) -> list[tuple[int, Place, bool]]:
    """Return each step that changes a piece, its place, and whether that is on the busiest map."""
    places: dict[PieceId, Place] = {}
    found: list[tuple[int, Place]] = []
    for number, step in enumerate(view.steps):
        where: Place | None = None
        for event in step:
            if isinstance(event, ev.Moved | ev.Placed):
                end = event.path[-1] if isinstance(event, ev.Moved) else event.place
                where = where or (end if not isinstance(end, OffMap) else None)
                places |= dict.fromkeys(ev.pieces_in(event), end)
            elif isinstance(event, ev.Eliminated | ev.TraitsChanged | ev.Flipped):
                where = where or places.get(event.piece)
        played = number and view.undo_history.stands(number) and not is_adjustment(step)
        if played and where and not isinstance(where, OffMap):
            found.append((number, where))
    busiest = found and mode(_map_of(place) for _, place in found)
    return [(number, place, _map_of(place) == busiest) for number, place in found]


def _map_of(place: Place) -> str:
    return place.map if isinstance(place, Point) else ""


def action_at(view: InterpretedLine, step: int) -> Place | None:
    """Return where play is at a step: where the next change happens, as a roll leads to one, or
    else where the last did."""
    found = _piece_changes(view)
    at = bisect_left(found, step, key=lambda each: each[0])
    soon = [each for each in found[at : at + AFTERMATH] if each[0] <= step + AFTERMATH or not at]
    near = [*soon, *reversed(found[max(at - 50, 0) : at])]
    # Players' trays and charts are maps too, and tidying them is not the action.
    chosen = next((each for each in near if each[2]), None) or next(iter(near), None)
    return chosen[1] if chosen else None
