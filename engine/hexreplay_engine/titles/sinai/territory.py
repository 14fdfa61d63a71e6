"""Who holds what from 1973 on: communication, captured hexes, and Jordan's defeat."""

from hexreplay_engine.mechanics.hexsets import HexSet
from hexreplay_engine.mechanics.state import GROUND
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


def _held(state: SinaiState, gone: HexSet = 0) -> dict[str, HexSet]:
    """Each side's hexes and its uncontested zones, if the units of some hexes were gone."""
    israelis, arabs = state.occupied(ISRAELI), state.occupied(ARAB)
    israeli_zone, arab_zone = state.controlled(ISRAELI), state.controlled(ARAB)
    if gone and (lost := israelis & gone):
        israelis, israeli_zone = israelis ^ lost, state.controlled_without(ISRAELI, lost)
    if gone and (lost := arabs & gone):
        arabs, arab_zone = arabs ^ lost, state.controlled_without(ARAB, lost)
    line = state.strongholds(ISRAELI, "Bar Lev hex")
    return {
        ISRAELI: israelis | israeli_zone ^ (israeli_zone & (arabs | arab_zone)),
        ARAB: arabs | arab_zone ^ (arab_zone & (israelis | israeli_zone | line)),
    }


def _isolated(state: SinaiState, side: str, hungry: list[Piece]) -> list[Piece]:
    """Those of a side's unsupplied units that its hexes and zones link to no supplied one."""
    sets, starved = state.sets, state.sets.held_by(hungry)
    fed = state.occupied(side) ^ starved
    if sum([len(state.board.stacks[label]) for label in {u.hex for u in hungry}]) > len(hungry):
        fed |= sets.held_by(u for u in state.on_map(side) if u not in hungry)
    held = _held(state)[side]
    # Only what is joined to the hungry is searched, which is far less than what is to the fed.
    near = state.line((side, "hungry"), starved, held, state.geography.dry)
    linked = state.line((side, "linked"), fed & near, near, state.geography.dry)
    return [unit for unit in hungry if not sets.bit[unit.hex] & linked]


def _contested_ground(state: SinaiState, side: str) -> tuple[HexSet, HexSet, HexSet]:
    """The hexes that a side can capture, the enemy's sources, and the land between."""
    geography, ground, sources = state.geography, 0, 0
    for country in ARAB_COUNTRIES if side == ISRAELI else (ISRAEL,):
        ground |= geography.countries[country] & geography.land
        edge = geography.home_edges.get(country)
        sources |= state.strongholds(ISRAELI, "city") if edge is None else edge
    return ground, sources, geography.land & ~state.region_set("Lebanon")


def _captured(state: SinaiState, side: str, held: HexSet) -> HexSet:
    """The enemy's hexes that it holds, and those that it has cut off from the enemy's sources."""
    ground, sources, land = state.cached(GROUND, side, lambda: _contested_ground(state, side))
    if not (held & ground and sources):
        return held & ground
    through = land ^ (land & held)
    return ground ^ (ground & state.line(side, sources & through, through, state.geography.dry))


def out_of_communication(state: SinaiState) -> list[Piece]:
    """Return both sides' isolated units. Removing some at the end frees none of the others."""
    if state.removed_at_the_end is not None:
        return [unit for unit in state.board.on_map() if unit.id in state.removed_at_the_end]
    found, unsupplied = [], supply.unsupplied(state)
    for side in (ISRAELI, ARAB) if unsupplied else ():
        if hungry := [unit for unit in unsupplied if unit.side == side]:
            found += _isolated(state, side, hungry)
    return found


def is_removed_at_the_end(state: SinaiState, unit: Piece) -> bool:
    """Whether the game is over, and a unit is one that 24.17.1 then takes off the map."""
    last = state.scenario.turns
    over = state.ceasefire or (last and state.now >= state.ordinal(last, *state.sequence[-1]))
    return bool(over) and state.special.year >= 1973 and unit in out_of_communication(state)


def holdings(state: SinaiState) -> tuple[list[Piece], dict[str, HexSet]]:
    """Return the units that are out of communication, and the hexes that each side has captured."""
    isolated = out_of_communication(state)
    held = _held(state, state.sets.held_by(isolated) if isolated else 0)
    captured = {
        ISRAELI: _captured(state, ISRAELI, held[ISRAELI]),
        ARAB: _captured(state, ARAB, held[ARAB]),
    }
    if state.jordan.front is not None:
        captured[ISRAELI] &= ~state.geography.countries[JORDAN]
        captured[ISRAELI] |= state.sets.of(state.jordan.front)
    return isolated, captured


def before_amman(state: SinaiState) -> list[Piece]:
    """Return the supplied Israeli units that are next to Amman."""
    units = state.units_in(state.geography.gates_of_amman & state.occupied(ISRAELI), ISRAELI)
    return [unit for unit in units if supply.in_supply(state, unit)]


def note_jordans_defeat(state: SinaiState) -> None:
    geography, jordan, special = state.geography, state.jordan, state.special
    if jordan.stood_down:
        return
    at_amman = special.amman and geography.gates_of_amman & state.occupied(ISRAELI)
    if at_amman and any(profile(unit).brigade for unit in before_amman(state)):
        taken = holdings(state)[1][ISRAELI] | state.occupied(ISRAELI)
        jordan.front = frozenset(state.sets.labels(taken & geography.countries[JORDAN]))
        jordan.stood_down = "24.23"
    elif special.jordan == "staged" and not jordan.at_war and _is_syria_cleared(state):
        jordan.stood_down = "24.8.4"
    if jordan.stood_down:
        state.reset_roles(ARAB)
        state.invalidate()


def _is_syria_cleared(state: SinaiState) -> bool:
    """An army that has only marched out of it has not been cleared."""
    syria = state.geography.countries[SYRIA]
    if state.occupied(ARAB) & syria:
        return False
    fighting = state.occupied(ARAB, (SYRIA, False)) | state.occupied(ARAB, (SYRIA, True))
    cleared = state.occupied(ISRAELI) & syria or not fighting
    return bool(cleared and state.sets.of(state.starts.values()) & syria)


def covered(state: SinaiState, units: list[Piece]) -> HexSet:
    """Return the hexes that some Israeli units occupy or control."""
    hexes = state.sets.held_by(units)
    exerting = state.sets.of(unit.hex for unit in units if state.exerts_zone(unit))
    return hexes | state.zone_of(ISRAELI, exerting)


def rim_covered(state: SinaiState, units: list[Piece] | None = None) -> HexSet:
    """The hexes along Syria's map edges and its border with Jordan that the Israelis cover."""
    sets = state.sets
    rim = sets.rim | sets.spread(state.region_set("Trans-Jordan"))
    held = covered(state, state.on_map(ISRAELI) if units is None else units)
    return state.region_set("Syria", "Golan") & rim & held
