"""Finds the counter that a ``place`` line means: one of the scenario's, or a new one."""

from collections.abc import Iterable

from msgspec.structs import replace

from hexreplay_engine import limits
from hexreplay_engine.model.pieces import Counter
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.notation import unit_lookup
from hexreplay_engine.notation.orders import Placement
from hexreplay_engine.problems import UnreadableError, closest, listed, quoted
from hexreplay_engine.referee.state import GameState
from hexreplay_engine.titledata.titles import name_words, unit_id


def counter_of(state: GameState, order: Placement) -> Counter:
    """Return the counter that a ``place`` order means."""
    counter = _listed(state, order) or _new_counter(state, order)
    if order.type:
        counter = replace(counter, type=order.type, type_provenance=Provenance.SUPPLIED)
    if reduced := dict(order.values).get("reduced"):
        counter = replace(counter, reduced=tuple(reduced.split(", ")))
    title = state.setup.title
    printed = (title.shipped or title).kind_of(counter)
    if order.factors and not (printed and printed.factors != ""):
        counter = replace(counter, factors=order.factors)
    named = name_words(order.designation) == name_words(counter.designation)
    designation = counter.designation if named else order.designation or counter.designation
    return replace(counter, designation=designation, values=order.values)


def _needs_type(order: Placement, types: Iterable[str]) -> UnreadableError:
    choices = listed(dict.fromkeys(types), "or")
    return UnreadableError(f"Say which {order.factors} this is, after its factors: {choices}.")


def _listed(state: GameState, order: Placement) -> Counter | None:
    """The scenario's own unit that the line sets up, or restates where it stands or waits."""
    name, factors = name_words(order.designation), order.factors or None
    described = [
        each
        for each in state.setup.roster.values()
        if (listed_as := each.counter).side == order.side
        if (
            name == name_words(listed_as.designation)
            if name and listed_as.designation
            else factors == listed_as.factors
        )
    ]
    if not isinstance(label := order.place, str):
        named = (state.unit(each.counter.id) for each in described if each.counter.designation)
        waiting = (unit.counter for unit in named if unit.status == "waiting")
        return next(waiting, None) if order.designation else None
    if state.step:
        return None
    units = [
        state.unit(counter.id)
        for counter, force, start in described
        if not (force.turn or force.trigger)
        and (start == label or state.unit(counter.id).status == "waiting")
    ]
    if order.type and state.setup.title.keyed_by_type(order.side):
        units = [unit for unit in units if unit.counter.type == order.type]
    fitting = unit_lookup.narrow(units, lambda unit: state.expected(unit, label)[1])
    if len({unit.counter.type for unit in fitting}) > 1:
        raise _needs_type(order, (unit.counter.type for unit in fitting))
    return fitting[0].counter if fitting else None


def _new_counter(state: GameState, order: Placement) -> Counter:
    pieces = state.board.pieces
    limits.PIECES.check(len(pieces) + 1)
    title = state.setup.title
    kinds = title.counters.get(order.side, {})
    same = (key for key in kinds if name_words(key) == name_words(order.designation))
    designation = next(same, "")
    alike = [key for key in kinds if key.endswith(f" {order.factors}")]
    if len(alike) > 1 and not (order.type or designation):
        raise _needs_type(order, (kinds[key].type for key in alike))
    typed = [f"{order.type} {order.factors}"] if order.type else alike
    keys = (designation, *typed, order.factors)
    known = next(filter(None, (title.counter(order.side, key, "") for key in keys)), None)
    kind = order.type or (known.type if known else "")
    if not (kind or known or title.own):
        raise UnreadableError(_no_such_counter(order, kinds))
    number = state.numbered.get((order.side, kind), 1)
    while unit_id(order.side, kind, number) in pieces:
        number += 1
    state.numbered[order.side, kind] = number
    name = unit_id(order.side, kind, number)
    if known:
        return replace(known, id=name, type=kind, factors=order.factors or known.factors)
    return Counter(name, order.side, kind, order.factors, type_provenance=Provenance.SUPPLIED)


def _no_such_counter(order: Placement, keys: Iterable[str]) -> str:
    close = closest(order.designation, keys)
    if order.factors and not close:
        return (
            f"This title has no {order.side} {order.factors}. Check the factors, "
            "or add the unit's type after them."
        )
    name = quoted(order.designation) if order.designation else "unit without a name"
    guess = f"Did you mean “{close}”? " if close else ""
    return f"This title lists no {order.side} {name}. {guess}For a unit of your own, give its type."
