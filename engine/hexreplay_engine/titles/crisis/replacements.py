"""Stocks of replacements, and the tank wrecks that add to them (12.0)."""

from collections.abc import Sequence
from itertools import product

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.crisis import calendar, tables, terms, unit_moves
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action, Wreck
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI, SIDES

GROUND = ("tank", "Ti-67", "infantry", "anti-tank", "artillery")
PERISHABLE = ("SAM", "bridge", *terms.AIRCRAFT)
TRANSPORT = "ground transport"
_CODES = {"t": "tank", "ti": "Ti-67", "at": "anti-tank", "art": "artillery", "i": "infantry"} | {
    kind.lower(): kind for kind in PERISHABLE
}
_RECOVERS = {"held": {ISRAELI: 5, EGYPTIAN: 4}, "disputed": dict.fromkeys(SIDES, 3)}
_AIRLIFTS = {EGYPTIAN: calendar.half_day_of(10), ISRAELI: calendar.half_day_of(13)}
SPONSORS = {ISRAELI: "US", EGYPTIAN: "USSR"}
_REBUILT_BY = {
    "Ti-67 tank": "Ti-67",
    **dict.fromkeys(("tank", "recon", "amphibious"), "tank"),
    **dict.fromkeys({*terms.INFANTRY} - {"commando", "garrison"}, "infantry"),
    **dict.fromkeys(terms.ANTITANK, "anti-tank"),
    **dict.fromkeys(terms.ARTILLERY, "artillery"),
    **dict.fromkeys(terms.CARRIERS, TRANSPORT),
    **dict.fromkeys(("PMP", "Uniflote"), "bridge"),
    **{kind: kind for kind in terms.AIRCRAFT},
}


def kind_for(unit: Piece) -> str:
    """The replacement that rebuilds a unit; empty if none does."""
    return _REBUILT_BY.get(unit.type, "")


def use(state: CrisisState, side: str, kind: str) -> None:
    """Take one replacement from a side's stock."""
    state.war.stocks[side, kind] = max(state.war.stocks[side, kind] - 1, 0)


def _receive(
    state: CrisisState, side: str, found: TableResult | None, kinds: Sequence[str]
) -> None:
    if not found:
        state.war.uncounted.update((side, kind) for kind in kinds)
    for code in found.value.lower().split(",") if found else ():
        if _CODES.get(code) in kinds:
            state.war.stocks[side, _CODES[code]] += 1


def receive(state: CrisisState, side: str, kinds: Sequence[str]) -> None:
    """Add the replacements that the schedule and the side's airlift bring this turn."""
    row = state.calendar.row(state.board.turn)
    scheduled = tables.look_up(state.charts["Schedule"], row, f"{side} replacements")
    _receive(state, side, scheduled, [kind for kind in kinds if kind in (*GROUND, "SAM")])
    began = airlift_began(state, side)
    if state.half is None:
        _receive(state, side, None, kinds)
    elif began is not None and began <= state.half and not state.night:
        day = (state.half - began) // 2 + 1
        _receive(state, side, tables.look_up(state.charts["Airlifts"], day, SPONSORS[side]), kinds)


def expire(state: CrisisState) -> None:
    """Discard the replacements that cannot be saved."""
    for stock in product(SIDES, ("SAM", *terms.AIRCRAFT)):
        del state.war.stocks[stock]
        state.war.uncounted.discard(stock)


def absorb(state: CrisisState, unit: Piece) -> None:
    """Spend a replacement on a unit, and limit its movement."""
    use(state, unit.side, kind_for(unit))
    if unit.type in terms.AIRCRAFT:
        return
    state.phase.replaced.add(unit.id)
    if unit.hex:
        unit_moves.spend(state, unit, (unit_moves.progress_of(state, unit).allowance or 0) // 2)
        state.war.hasty.add(unit.id)
    if state.board.phase == terms.INITIATIVE:
        unit_moves.halt(state, unit, "3.6.2")


def rebuild(state: CrisisState, unit: Piece) -> None:
    """Bring an eliminated unit back with one step."""
    absorb(state, unit)
    if unit.face != (face := (state.profile(unit).full or unit.face + 1) - 1):
        state.then(ev.Flipped(unit.id, face))


def wreck_at(state: CrisisState, action: Action) -> Wreck | None:
    there = [wreck for wreck in state.war.wrecks if wreck.hex == action.place]
    wanted = (w for w in there if action.detail in ("", w.side, w.kind.lower()))
    return next(wanted, None)


def recovery_number(state: CrisisState, wreck: Wreck) -> int:
    """The highest roll that brings a replacement (12.2.3)."""
    enemy = state.enemy(wreck.side)
    own, other = (state.in_enemy_zone(wreck.hex, side) for side in (enemy, wreck.side))
    friends = state.friends_at(wreck.hex, wreck.side)
    if state.friends_at(wreck.hex, enemy) or (other and not (own or friends)):
        return 0
    return _RECOVERS["held" if friends or (own and not other) else "disputed"][wreck.side]


def read_recovery(state: CrisisState, action: Action) -> TableResult | None:
    """Read the roll to recover a wreck."""
    if not (wreck := wreck_at(state, action)):
        return None
    most = recovery_number(state, wreck)
    why = f"Where {f'up to {most}' if most else 'no roll'} succeeds, a roll of {action.total}"
    return TableResult("recovered" if action.total <= most else "lost", state.by_the_map, why)


def recover(state: CrisisState, action: Action) -> None:
    """Remove a wreck, and add a replacement if it was recovered."""
    if wreck := wreck_at(state, action):
        state.war.wrecks.remove(wreck)
        state.war.stocks[wreck.side, wreck.kind] += action.outcome == "recovered"


def airlift_began(state: CrisisState, side: str) -> int | None:
    """Return the half-day on which a side's airlift began, if it has."""
    return state.war.airlifts.get(side) if state.special.variable else _AIRLIFTS[side]
