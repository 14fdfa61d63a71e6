"""Zones of control (6.2), and the control of hexes (1.1)."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.crisis import terms
from hexreplay_engine.titles.crisis.state import CrisisState
from hexreplay_engine.titles.crisis.terms import EGYPTIAN, ISRAELI


class Presence(NamedTuple):
    """The hexes that one side's units occupy, hold and control."""

    solid: frozenset[Hex]
    """Hexes that the enemy may not enter."""
    armed: frozenset[Hex]
    """Those with a unit whose Combat Factor is more than zero."""
    holding: frozenset[Hex]
    zone: frozenset[Hex]


def zone_of(state: CrisisState, unit: Piece) -> tuple[Hex, ...]:
    """Return the hexes of a unit's zone of control."""
    profile = state.profile(unit)
    if profile.slippery or profile.kind in ("commander", "garrison") or not unit.hex:
        return ()
    return state.costs.zone_from(unit.hex, profile.kind in terms.TANKS)


_NOWHERE = ((), (), (), ())


def _presence_of(state: CrisisState, unit: Piece) -> tuple[tuple[Hex, ...], ...]:
    """One unit's part in each field of its side's presence."""
    profile = state.profile(unit)
    armed = (unit.hex,) * profile.armed
    solid, holding = armed * (not profile.slippery), armed * (profile.kind != "commando")
    found = (solid, armed, holding, zone_of(state, unit))
    state.presences[unit.id, unit.face, unit.place] = found
    return found


def presence(state: CrisisState, side: str) -> Presence:
    """Return what a side occupies and controls, as the units stand."""

    def find() -> Presence:
        known = state.presences
        parts = [
            known.get((unit.counter.id, unit.face, unit.place)) or _presence_of(state, unit)
            for unit in state.on_map(side)
        ]
        return Presence(*(frozenset(chain(*each)) for each in zip(*parts, _NOWHERE, strict=True)))

    return state.cached(side, "presence", find)


def in_enemy_zone(state: CrisisState, label: Hex, side: str) -> bool:
    """Whether a hex is in the zone of a side's enemy."""
    return label in presence(state, state.enemy(side)).zone


def exerting(state: CrisisState, label: Hex, side: str) -> list[Piece]:
    """The enemies whose zones reach a hex."""
    around = state.ground.grid.neighbours[label]
    near = (unit for other in around for unit in state.friends_at(other, state.enemy(side)))
    return [unit for unit in near if label in zone_of(state, unit)]


def controllers(state: CrisisState, labels: Iterable[Hex]) -> list[str]:
    """Return the side that controls each of some hexes; empty for one that is disputed."""
    _, _, egyptians, egyptian_zone = presence(state, EGYPTIAN)
    _, _, israelis, israeli_zone = presence(state, ISRAELI)
    last_in, west, found = state.war.last_in, state.costs.west, []
    for label in labels:
        if label in egyptians or label in israelis:
            found.append(EGYPTIAN if label in egyptians else ISRAELI)
        elif label in egyptian_zone:
            found.append("" if label in israeli_zone else EGYPTIAN)
        elif label in israeli_zone:
            found.append(ISRAELI)
        else:
            found.append(last_in.get(label) or (EGYPTIAN if label in west else ISRAELI))
    return found


def controller(state: CrisisState, label: Hex) -> str:
    """Return the side that controls a hex; empty if it is disputed."""
    return controllers(state, [label])[0]


def in_strongpoint(state: CrisisState, label: Hex, side: str) -> Piece | None:
    """The one step that a hex's strongpoint shelters (16.1). A garrison is always in one."""
    fitting = [
        unit
        for unit in state.friends_at(label, side)
        if state.profile(unit).kind in terms.INFANTRY and state.profile(unit).steps == 1
    ]
    garrison = next((unit for unit in fitting if unit.counter.type == "garrison"), None)
    if garrison or label not in state.region("strongpoint"):
        return garrison
    return max(fitting, key=lambda unit: state.profile(unit).combat or 0, default=None)


def overstacking(state: CrisisState, stack: Iterable[Piece]) -> str:
    """Why some friends are too many for one hex (6.1); empty if they are not."""
    free = (*terms.HQS, "commander")
    counting = [u for u in stack if u.counter.type not in free and u.id not in state.war.riders]
    if not counting:
        return ""
    side = counting[0].side
    if len(counting) > (most := 4 if side == EGYPTIAN else 6):
        return f"{len(counting)} units, and the {side} limit is {most}"
    brigades = sum(state.profile(unit).brigade for unit in counting)
    return f"{brigades} brigades, and the limit is 2" if side == EGYPTIAN and brigades > 2 else ""
