"""Checks loosely typed orders against the position, which the normalizer cannot ask."""

import re
from itertools import pairwise

from hexreplay_engine.notation import orders as o
from hexreplay_engine.notation.sentence_position import Position
from hexreplay_engine.notation.unit_lookup import fits


def may_be_two(order: o.Order | None, typed: str, position: Position) -> bool:
    """Return whether an order looks like two that have been run together."""
    if isinstance(order, o.Attack):
        attackers, defenders = (
            [n.hex for n in names if n.hex] for names in (order.attackers, order.defenders)
        )
        sides = [
            {unit.side for label in hexes for unit in position.at(label)}
            for hexes in (attackers, defenders)
        ]
        apart = any(position.distance(one, other) > 1 for one in attackers for other in defenders)
        return len(defenders) > 1 and (apart or bool(sides[0] & sides[1]))
    if not isinstance(order, o.Move):
        return False
    # A unit's hex in the middle of a path may begin that unit's own move.
    for last, label in pairwise(order.path[:-1]):
        if position.at(label):
            gaps = re.search(rf"(\D*){re.escape(label)}(\D*)", typed)
            if not position.touches(last, [label]) or (gaps and gaps[1] != gaps[2]):
                return True
    return False


def is_vague(order: o.Order | None, position: Position) -> bool:
    """Return whether a move or an attack names a unit only by a type or side that fits several."""
    state = position.state
    for name in o.names_in(order) if isinstance(order, o.Move | o.Attack) else ():
        if name.words and all(map(str.isalpha, name.words)):
            units = position.at(name.hex) if name.hex else state.board.on_map()
            if sum(fits(unit, name, state.setup) for unit in units) > 1:
                return True
    return False
