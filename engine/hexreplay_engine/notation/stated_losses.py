"""Offers the eliminations that a result calls for, in a title that has no rules to derive them."""

from collections.abc import Iterable, Iterator

from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.numbered_log import LogItem, NumberedLog, Suggestion
from hexreplay_engine.problems import listed
from hexreplay_engine.referee.state import GameState


def offering_losses(
    items: Iterable[LogItem], state: GameState, log: NumberedLog
) -> Iterator[LogItem]:
    """Yield the items. Mark each ``De`` or ``Ae`` whose units the log never takes off the map."""
    rows: dict[int, int] = {}
    for item in items:
        yield item
        parts = item.order.parts if isinstance(item.order, o.Attack) else item.order
        if isinstance(parts, o.AttackParts) and parts.result.lower() in ("de", "ae"):
            for combat in state.phase_combats:
                if combat.result == parts.result:
                    rows.setdefault(combat.number, item.row)
    for number, row in rows.items():
        combat = state.combats[number]
        losers = combat.defenders if combat.result.lower() == "de" else combat.attackers
        if left := [unit for unit in losers if state.unit(unit).hex == combat.start[unit]]:
            mark, order = log.mark(row), f"eliminate {', '.join(left)}"
            names = listed(map(state.name, left))
            mark.judged = True
            mark.choices = (Suggestion(f"Eliminate {names}", f"{log.written(row).text}\n{order}"),)
            mark.note = (
                f"The result on {log.where(row)} is {combat.result}, and the log leaves {names} "
                f"on the map. To carry it out, add “{order}” below that line."
            )
