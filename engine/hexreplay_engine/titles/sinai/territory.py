"""Who holds what from 1973 on: communication, captured hexes, and Jordan's defeat."""

from typing import NamedTuple

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.model.pieces import Piece
from hexreplay_engine.titles.sinai import supply
from hexreplay_engine.titles.sinai.special import (
    ARAB,
    ARAB_COUNTRIES,
    ISRAEL,
    ISRAELI,
    JORDAN,
    SYRIA,
)
from hexreplay_engine.titles.sinai.state import SinaiState
from hexreplay_engine.titles.sinai.units import profile


class Holdings(NamedTuple):
    """The units that are out of communication, and the hexes that each side has captured."""

    isolated: list[Piece]
    """Units of either side that are out of communication."""
    captured: dict[str, HexSet]


def _held(state: SinaiState, side: str, without: list[Piece]) -> HexSet:
    """Its units' hexes, and its uncontested zones."""
    enemy, sets = state.enemy(side), state.geography.sets
    gone, theirs_gone = ([u.id for u in without if u.side == each] for each in (side, enemy))
    vacated = sets.held_by(without)
    theirs = (state.occupied(enemy) & ~vacated) | state.strongholds(enemy, "Bar Lev hex")
    contested = theirs | state.controlled(enemy, but=theirs_gone)
    return (state.occupied(side) & ~vacated) | (state.controlled(side, but=gone) & ~contested)


def _isolated(state: SinaiState, side: str) -> list[Piece]:
    if not (hungry := [unit for unit in supply.unsupplied(state) if unit.side == side]):
        return []
    geography, sets = state.geography, state.geography.sets
    names = {unit.id for unit in hungry}
    fed = sets.held_by([unit for unit in state.on_map(side) if unit.counter.id not in names])
    linked = sets.flood(fed, _held(state, side, []), geography.dry)
    return [unit for unit in hungry if not sets.bit[unit.hex] & linked]


def _captured(state: SinaiState, side: str, isolated: list[Piece]) -> HexSet:
    """The enemy's hexes that it holds, and those that it has cut off from the enemy's sources."""
    geography = state.geography
    ground = sources = 0
    for country in ARAB_COUNTRIES if side == ISRAELI else (ISRAEL,):
        ground |= geography.countries[country] & geography.land
        edge = geography.home_edges.get(country)
        sources |= state.strongholds(ISRAELI, "city") if edge is None else edge
    held = _held(state, side, isolated)
    if not (held & ground and sources):
        return held & ground
    through = geography.land & ~held & ~geography.region("Lebanon")
    return ground & ~geography.sets.flood(sources & through, through, geography.dry)


def out_of_communication(state: SinaiState) -> list[Piece]:
    """Return both sides' isolated units. Removing some at the end frees none of the others."""
    if state.removed_at_the_end is not None:
        return [unit for unit in state.board.on_map() if unit.id in state.removed_at_the_end]
    return [*_isolated(state, ISRAELI), *_isolated(state, ARAB)]


def is_removed_at_the_end(state: SinaiState, unit: Piece) -> bool:
    """Whether the game is over, and a unit is one that 24.17.1 then takes off the map."""
    last = state.scenario.turns
    over = state.ceasefire or (last and state.now >= state.ordinal(last, *state.sequence[-1]))
    return bool(over) and state.special.year >= 1973 and unit in out_of_communication(state)


def holdings(state: SinaiState) -> Holdings:
    """Work out who is isolated, and what each side has captured."""
    isolated = out_of_communication(state)
    captured = {side: _captured(state, side, isolated) for side in (ISRAELI, ARAB)}
    if state.jordan.front is not None:
        geography = state.geography
        captured[ISRAELI] &= ~geography.countries[JORDAN]
        captured[ISRAELI] |= geography.sets.of(state.jordan.front)
    return Holdings(isolated, captured)


def before_amman(state: SinaiState) -> list[Piece]:
    """Return the supplied Israeli units that are next to Amman."""
    sets = state.geography.sets
    around = sets.spread(state.geography.region("Amman"))
    near = state.on_map(ISRAELI) if around & state.occupied(ISRAELI) else []
    return [unit for unit in near if sets.bit[unit.hex] & around and supply.in_supply(state, unit)]


def note_jordans_defeat(state: SinaiState) -> None:
    geography, jordan, special = state.geography, state.jordan, state.special
    if jordan.stood_down:
        return
    if special.amman and any(profile(unit).brigade for unit in before_amman(state)):
        taken = holdings(state).captured[ISRAELI] | state.occupied(ISRAELI)
        jordan.front = frozenset(geography.sets.labels(taken & geography.countries[JORDAN]))
        jordan.stood_down = "24.23"
        state.invalidate()
    elif special.jordan == "staged" and not jordan.at_war and _is_syria_cleared(state):
        jordan.stood_down = "24.8.4"
        state.invalidate()


def _is_syria_cleared(state: SinaiState) -> bool:
    """An army that has only marched out of it has not been cleared."""
    syria, bit = state.geography.countries[SYRIA], state.geography.sets.bit
    if state.occupied(ARAB) & syria or not any(bit[h] & syria for h in state.starts.values()):
        return False
    fighting = any(state.home(unit) == SYRIA for unit in state.on_map(ARAB))
    return bool(state.occupied(ISRAELI) & syria) or not fighting


def covered(state: SinaiState, units: list[Piece]) -> HexSet:
    """Return the hexes that some Israeli units occupy or control."""
    hexes = state.geography.sets.held_by(units)
    exerting = state.geography.sets.of(unit.hex for unit in units if state.exerts_zone(unit))
    return hexes | state.zone_of(ISRAELI, exerting)


def rim_covered(state: SinaiState, units: list[Piece] | None = None) -> HexSet:
    """The hexes along Syria's map edges and its border with Jordan that the Israelis cover."""
    geography, sets = state.geography, state.geography.sets
    rim = sets.rim | sets.spread(geography.region("Trans-Jordan"))
    held = covered(state, state.on_map(ISRAELI) if units is None else units)
    return geography.region("Syria", "Golan") & rim & held
