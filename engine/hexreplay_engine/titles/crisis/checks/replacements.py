"""Spending replacements, and recovering tanks (12.0)."""

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.referee.findings import Fault, MissingData, unit_fault
from hexreplay_engine.referee.rule import Reports, needs
from hexreplay_engine.titles.crisis import command, replacements, supply, terms, unit_moves, zones
from hexreplay_engine.titles.crisis.checks.decorators import CrisisRules
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action
from hexreplay_engine.titles.crisis.terms import ISRAELI

rules = CrisisRules()
_TANKS_A_HEADQUARTERS = 3
_STOCK_RULES = {replacements.TRANSPORT: "12.1.3"} | dict.fromkeys(terms.AIRCRAFT, "12.3")
_STOCKS = needs(Schedule="12.2.1", Airlifts="12.2.2 21.1.2")


def stock_faults(state: CrisisState, unit: Piece, wanted: int = 1, rule: str = "") -> Reports:
    """Report a unit for which there are too few replacements of the right kind."""
    kind, war = replacements.kind_for(unit), state.war
    stock = (unit.side, kind)
    if not kind:
        yield Fault(f"No replacement rebuilds {unit.name}.", unit.id, rule="12.1")
    elif war.stocks[stock] < wanted and stock in war.uncounted:
        yield MissingData(
            "the replacements that each side receives",
            "State a stock, as in “track Israeli tank 2”.",
            "12.2",
        )
    elif war.stocks[stock] < wanted:
        rule = rule or _STOCK_RULES.get(kind, "12.2")
        yield Fault(
            f"The {unit.side}s have too few {kind} replacements for {unit.name}.",
            unit.id,
            rule=rule,
        )


def _timely(state: CrisisState, unit: Piece) -> Reports:
    board = state.board
    if unit.type in terms.AIRCRAFT:
        if board.phase != terms.MAINTENANCE:
            yield Fault("Air replacements are spent in the Maintenance Step.", unit.id, rule="12.3")
    elif (board.side, board.phase) not in ((unit.side, terms.MOVEMENT), ("", terms.INITIATIVE)):
        yield Fault("Ground replacements are spent in a side's own Movement Phase.", unit.id)


@rules.check(
    "12.1.1 12.1 12.1.3 12.1.4 12.2 12.2.1 12.2.2 12.2.4 12.3 21.1.2", on=ev.Flipped, needs=_STOCKS
)
def strengthens_a_rested_unit(state: CrisisState, event: ev.Flipped) -> Reports:
    unit = state.unit(event.piece)
    if event.face >= unit.face or event.derived or not state.board.turn:
        return
    name = unit.name
    yield from _timely(state, unit)
    yield from stock_faults(state, unit)
    if unit.type in terms.AIRCRAFT:
        return
    why, rests_on = supply.why_unable(state, unit)
    if unit.id in state.phase.replaced or state.progress(unit.id).hexes:
        yield unit_fault(unit, "may take one replacement in a phase, before it moves.")
    elif why:
        yield unit_fault(unit, f"is {why}, and cannot take a replacement.", rests_on)
    elif (unit.side, unit.type) == (ISRAELI, "anti-tank"):
        yield Fault(
            f"Israeli replacements are TOWs, so {name} can only be converted.",
            unit.id,
            rule="12.1.4",
        )


@rules.check("12.1.2 12.3", on=ev.Moved, only=("enter", "send", terms.REBUILD, terms.LAND))
def rebuilds_in_the_rear(state: CrisisState, event: ev.Moved) -> Reports:
    place = event.path[0]
    for unit in filter(unit_moves.is_rebuilt, map(state.unit, event.pieces)):
        kind, ground = replacements.kind_for(unit), state.by_the_map
        yield from _timely(state, unit)
        yield from stock_faults(state, unit)
        if unit.type in terms.AIRCRAFT:
            if place != terms.box(terms.FLOWN):
                yield unit_fault(unit, "comes back in the Flown box.", rule="12.3")
        elif unit.type in terms.TANKS:
            hqs = command.headquarters_at(state, unit.side, str(place), terms.HIGHER_HQS)
            fit = [hq for hq in hqs if not supply.why_unable(state, hq, in_command=False)[0]]
            if state.phase.rebuilt_tanks[str(place)] >= _TANKS_A_HEADQUARTERS * len(fit):
                what = (
                    "needs a supplied higher headquarters, clear of the enemy. Each "
                    "rebuilds three tank steps."
                )
                yield unit_fault(unit, what, ground * (len(fit) < len(hqs)))
        elif kind == "bridge":
            built_up = state.ground.terrain(str(place)) & {"town", "city"}
            if not built_up or zones.controller(state, str(place)) != unit.side:
                yield unit_fault(unit, "is placed in a friendly town or city.", ground, "21.1.2")
        elif (entries := state.region(f"{unit.side} entry")) and place not in entries:
            yield unit_fault(unit, "comes back at a friendly entry hex.", ground)


@rules.action("12.2.3", "recover")
def recovers_a_wreck(state: CrisisState, action: Action) -> Reports:
    if not replacements.wreck_at(state, action):
        yield Fault(f"There is no such wreck at {action.place or 'a named hex'}.")
