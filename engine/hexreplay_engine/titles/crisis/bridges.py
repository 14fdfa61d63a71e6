"""Bridges over the Canal: their markers, and how they are built, taken and lost (15.0)."""

from collections.abc import Hashable, Sequence

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.state import GROUND
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Hexside
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.crisis import tables, terms, victory
from hexreplay_engine.titles.crisis.costs import CrisisStepCost
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.state_data import Action, Bridge
from hexreplay_engine.titles.crisis.tables import TableResult
from hexreplay_engine.titles.crisis.terms import ARMED, EGYPTIAN

_EDGES = 4
_DEMOLISHES = 8


def weight(state: CrisisState, unit: Piece) -> int:
    """How many units it counts as on a bridge."""
    profile = state.profile(unit)
    if profile.kind == "commander" or unit.id in state.war.riders:
        return 0
    return min(profile.steps or 1, 3) if profile.brigade else 1


def marker_cost(state: CrisisState, bridge: Bridge, turned: int) -> CrisisStepCost | None:
    """What the marker shows after so many rotations; None if the bridge is then blocked."""
    if turned >= _EDGES:
        return None
    cell = tables.look_up(state.charts["Bridges"], bridge.kind, str(turned + 1))
    if not cell:
        return CrisisStepCost(0, False)
    return None if cell.value == "blocked" else CrisisStepCost(int(cell.value))


def crossing_cost(
    state: CrisisState, where: Hexside, unit: Piece, ahead: int = 0, own: bool = False
) -> CrisisStepCost | None:
    """Return a unit's cost to cross, after ``ahead`` more rotations; None if it cannot.

    With ``own``, as in a retreat, it cannot take an enemy's bridge.
    """
    bridge = state.war.bridges.get(where)
    if not bridge or contested(state, where, unit.side):
        return None
    if bridge.side != unit.side and (own or not state.profile(unit).armed):
        return None
    turned = (bridge.turned if bridge.side == unit.side else 0) + ahead
    count = weight(state, unit)
    return marker_cost(state, bridge, turned + count - 1) if count else CrisisStepCost(0)


def contested(state: CrisisState, where: Hexside, side: str) -> bool:
    """Whether a side's enemy stands at either end."""
    return bool(state.occupied(state.enemy(side), ARMED) & state.sets.of(where.split("/")))


def ends(state: CrisisState, side: str) -> HexSet:
    """Return the hexes at the ends of a side's bridges."""
    known: dict[Hashable, HexSet] = state.known[GROUND]
    if (key := ("bridges", side)) not in known:
        known[key] = state.sets.of("/".join(state.spans(side)).split("/"))
    return known[key]


def beset(state: CrisisState, side: str) -> HexSet:
    """Return the ends of a side's bridges at which armed enemies stand."""
    return ends(state, side) & state.occupied(state.enemy(side), ARMED)


def capture(state: CrisisState, side: str, reached: HexSet) -> None:
    """Give a side the bridges that its armed units have reached (15.4, 15.5)."""
    enemy = state.enemy(side)
    for where in state.spans(enemy) if reached & ends(state, enemy) else ():
        if reached & state.sets.of(where.split("/")) and not contested(state, where, side):
            _lose(state, where, bridge := state.war.bridges[where], "captured")
            bridge.side, bridge.turned = side, 0
            state.invalidate()


def _lose(state: CrisisState, where: Hexside, bridge: Bridge, how: str) -> None:
    if how != "taken up":
        state.war.bridges_lost[bridge.side] += 1
    _score(state, state.enemy(bridge.side), where, f"The {bridge.side} bridge at {where} {how}")


def _score(state: CrisisState, side: str, where: Hexside, reason: str) -> None:
    at_port_fuad = not state.region("Port Fuad").isdisjoint(where.split("/"))
    if state.board.turn and not (side == EGYPTIAN and at_port_fuad):
        state.award(side, 15, victory.rule_for(side), reason)


def equipment(state: CrisisState, action: Action) -> Piece | None:
    """Return the bridging unit that is named, or else the one at the hexside."""
    there = (unit for end in action.place.split("/") for unit in state.board.at(end))
    found = [unit for unit in action.units or there if unit.type in terms.EQUIPMENT]
    found.sort(key=lambda unit: state.war.building.get(unit.id, ("",))[0] != action.place)
    return next(iter(found), None)


def begin(state: CrisisState, action: Action) -> None:
    """Record that work on a bridge has begun."""
    if unit := equipment(state, action):
        state.war.building[unit.id] = (action.place, state.board.turn)


def complete(state: CrisisState, action: Action) -> None:
    """Put a finished bridge on the map."""
    if "/" not in action.place or not (unit := equipment(state, action)):
        return
    state.war.building.pop(unit.id, None)
    state.war.bridges[action.place] = Bridge(unit.id, unit.type, unit.side, unit.side)
    if unit.id not in state.phase.starts and state.board.turn and state.phase.done("dismantle"):
        state.turn.towed_bridges.add(action.place)
    state.send([unit], terms.BRIDGES)
    _score(state, unit.side, action.place, f"A bridge built at {action.place}")
    state.invalidate()


def dismantle(state: CrisisState, action: Action) -> None:
    """Take up a bridge."""
    if not (bridge := state.war.bridges.pop(action.place, None)):
        return
    _lose(state, action.place, bridge, "taken up")
    prefab = bridge.kind == "Prefab"
    helpers = terms.TANKS if prefab else ("engineer",)
    banks = action.place.split("/")
    manned = (end for end in banks if any(u.type in helpers for u in state.board.at(end)))
    state.then(ev.Moved((bridge.equipment,), (next(manned, banks[0]),), "dismantled"))
    state.war.idle_until[bridge.equipment] = state.board.turn + (0 if prefab else 2)
    state.invalidate()


def demolition_is_opposed(state: CrisisState, action: Action) -> bool:
    banks = action.place.split("/")
    return any(state.friends_at(end, state.enemy(action.side)) for end in banks)


def demolish_unopposed(state: CrisisState, action: Action) -> None:
    if not demolition_is_opposed(state, action):
        _destroy(state, action)


def read_demolition(state: CrisisState, action: Action) -> TableResult:
    """Read the roll to demolish a bridge."""
    fails = action.total > _DEMOLISHES and demolition_is_opposed(state, action)
    return TableResult("intact" if fails else "demolished", why=f"A roll of {action.total}")


def demolish(state: CrisisState, action: Action) -> None:
    """Destroy a bridge, if the attempt succeeded."""
    if action.outcome == "demolished":
        _destroy(state, action)


def _destroy(state: CrisisState, action: Action) -> None:
    # One that was captured has been scored already.
    if bridge := state.war.bridges.pop(action.place, None):
        if bridge.side == bridge.builder:
            _lose(state, action.place, bridge, "demolished")
        state.then(ev.Eliminated(bridge.equipment))
        state.invalidate()


def interrupt(state: CrisisState, movers: Sequence[Piece]) -> None:
    """Cancel work whose equipment or engineer leaves, or whose engineer ferries (15.2.1)."""
    leaving = {unit.id for unit in movers}
    for kit in list(state.war.building):
        if state.unit(kit).hex not in {unit.hex for unit in movers}:
            continue
        crew = state.friends_at(state.unit(kit).hex, state.unit(kit).side)
        engineers = {unit.id for unit in crew if unit.type == "engineer"}
        if kit in leaving or (engineers & leaving and not engineers - leaving):
            del state.war.building[kit]
