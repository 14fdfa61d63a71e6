"""Spending replacements, and recovering tanks (12.0)."""

from hexreplay_engine import events as ev
from hexreplay_engine.pieces import OffMap, Piece
from hexreplay_engine.rules.crisis import command, replacements, supply, tables, terms, trips, zones
from hexreplay_engine.rules.crisis.checks.triggers import about
from hexreplay_engine.rules.crisis.memory import Errand, Progress
from hexreplay_engine.rules.crisis.play import Crisis
from hexreplay_engine.rules.crisis.terms import ISRAELI
from hexreplay_engine.rules.findings import Fault, Gap
from hexreplay_engine.rules.rule import Reports, Rules

rules = Rules()
_TANKS_A_HEADQUARTERS = 3
_STOCKS = tables.needs(Schedule="12.2.1", Airlifts="12.2.2 21.1.2")


def stock_faults(play: Crisis, unit: Piece, wanted: int = 1, rule: str = "") -> Reports:
    kind, war = replacements.kind_for(unit), play.war
    stock = (unit.side, kind)
    if not kind:
        yield Fault(f"No replacement rebuilds {unit.counter.name}.", unit.id, rule="12.1")
    elif war.stocks[stock] < wanted and stock in war.uncounted:
        yield Gap(
            "the replacements that each side receives",
            "State a stock, as in “track Israeli tank 2”.",
            "12.2",
        )
    elif war.stocks[stock] < wanted:
        rule = rule or (
            "12.1.3"
            if kind == replacements.TRANSPORT
            else "12.3"
            if kind in terms.AIRCRAFT
            else "12.2"
        )
        yield Fault(
            f"The {unit.side}s have too few {kind} replacements for {unit.counter.name}.",
            unit.id,
            rule=rule,
        )


def _timely(play: Crisis, unit: Piece) -> Reports:
    board = play.board
    if unit.counter.type in terms.AIRCRAFT:
        if board.phase != terms.MAINTENANCE:
            yield Fault("Air replacements are spent in the Maintenance Step.", unit.id, rule="12.3")
    elif (board.side, board.phase) not in ((unit.side, terms.MOVEMENT), ("", terms.INITIATIVE)):
        yield Fault("Ground replacements are spent in a side's own Movement Phase.", unit.id)


@rules.check(
    "12.1.1 12.1 12.1.3 12.1.4 12.2 12.2.1 12.2.2 12.2.4 12.3 21.1.2", on=ev.Flipped, needs=_STOCKS
)
def strengthens_a_rested_unit(play: Crisis, event: ev.Flipped) -> Reports:
    unit = play.unit(event.piece)
    if event.face >= unit.face or event.derived or not play.board.turn:
        return
    name = unit.counter.name
    yield from _timely(play, unit)
    yield from stock_faults(play, unit)
    if unit.counter.type in terms.AIRCRAFT:
        return
    why, rests_on = supply.unfit(play, unit)
    if unit.id in play.phase.replaced or play.phase.progress.get(unit.id, Progress()).hexes:
        yield Fault(f"{name} may take one replacement in a phase, before it moves.", unit.id)
    elif why:
        yield Fault(f"{name} is {why}, and cannot take a replacement.", unit.id, rests_on)
    elif (unit.side, unit.counter.type) == (ISRAELI, "anti-tank"):
        yield Fault(
            f"Israeli replacements are TOWs, so {name} can only be converted.",
            unit.id,
            rule="12.1.4",
        )


@rules.check("12.1.2 12.3", on=ev.Moved)
def rebuilds_in_the_rear(play: Crisis, event: ev.Moved) -> Reports:
    place = event.path[0]
    for unit in filter(trips.is_rebuilt, map(play.unit, event.pieces)):
        name, kind, ground = unit.counter.name, replacements.kind_for(unit), (play.ground.basis,)
        yield from _timely(play, unit)
        yield from stock_faults(play, unit)
        if unit.counter.type in terms.AIRCRAFT:
            if place != OffMap("waiting", terms.FLOWN):
                yield Fault(f"{name} comes back in the Flown box.", unit.id, rule="12.3")
        elif unit.counter.type in terms.TANKS:
            hqs = [
                hq
                for hq in command.headquarters(play, unit.side, *terms.HIGHER_HQS)
                if hq.hex == place
            ]
            fit = [hq for hq in hqs if not supply.unfit(play, hq, in_command=False)[0]]
            if play.phase.rebuilt_tanks[str(place)] >= _TANKS_A_HEADQUARTERS * len(fit):
                message = (
                    f"{name} needs a supplied higher headquarters, clear of the enemy. Each "
                    "rebuilds three tank steps."
                )
                yield Fault(message, unit.id, ground * (len(fit) < len(hqs)))
        elif kind == "bridge":
            built_up = play.ground.terrain(str(place)) & {"town", "city"}
            if not built_up or zones.controller(play, str(place)) != unit.side:
                yield Fault(
                    f"{name} is placed in a friendly town or city.", unit.id, ground, "21.1.2"
                )
        elif (entries := play.region(f"{unit.side} entry")) and place not in entries:
            yield Fault(f"{name} comes back at a friendly entry hex.", unit.id, ground)


@rules.check("12.2.3", on=ev.Acted)
@about("recover")
def recovers_a_wreck(play: Crisis, errand: Errand) -> Reports:
    if not replacements.wreck_at(play, errand):
        yield Fault(f"There is no such wreck at {errand.place or 'a named hex'}.")
