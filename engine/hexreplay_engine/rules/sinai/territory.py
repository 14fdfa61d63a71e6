"""Who holds what from 1973 on: communication, captured hexes, and Jordan's defeat."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from hexreplay_engine.pieces import Piece
from hexreplay_engine.rules.hexsets import HexSet
from hexreplay_engine.rules.sinai import supply
from hexreplay_engine.rules.sinai.special import (
    ARAB,
    ARAB_COUNTRIES,
    ISRAEL,
    ISRAELI,
    JORDAN,
    SYRIA,
)
from hexreplay_engine.rules.sinai.units import profile

if TYPE_CHECKING:
    from hexreplay_engine.rules.sinai.play import Sinai


class Holdings(NamedTuple):
    isolated: list[Piece]
    """Units of either side that are out of communication."""
    captured: dict[str, HexSet]


def _held(play: Sinai, side: str, without: list[Piece]) -> HexSet:
    """Its units' hexes, and its uncontested zones."""
    enemy, sets = play.enemy(side), play.geography.sets
    gone, theirs_gone = ([u.id for u in without if u.side == each] for each in (side, enemy))
    vacated = sets.of(unit.hex for unit in without)
    theirs = (play.occupied(enemy) & ~vacated) | play.strongholds(enemy, "Bar Lev hex")
    contested = theirs | play.controlled(enemy, but=theirs_gone)
    return (play.occupied(side) & ~vacated) | (play.controlled(side, but=gone) & ~contested)


def _isolated(play: Sinai, side: str) -> list[Piece]:
    if not (hungry := [unit for unit in supply.unsupplied(play) if unit.side == side]):
        return []
    geography, sets = play.geography, play.geography.sets
    fed = sets.of(unit.hex for unit in play.on_map(side) if unit not in hungry)
    linked = sets.flood(fed, _held(play, side, []), geography.dry)
    return [unit for unit in hungry if not sets.bit[unit.hex] & linked]


def _captured(play: Sinai, side: str, isolated: list[Piece]) -> HexSet:
    """The enemy's hexes that it holds, and those that it has cut off from the enemy's sources."""
    geography = play.geography
    ground = sources = 0
    for country in ARAB_COUNTRIES if side == ISRAELI else (ISRAEL,):
        ground |= geography.countries[country] & geography.land
        edge = geography.home_edges.get(country)
        sources |= play.strongholds(ISRAELI, "city") if edge is None else edge
    held = _held(play, side, isolated)
    if not (held & ground and sources):
        return held & ground
    through = geography.land & ~held & ~geography.region("Lebanon")
    return ground & ~supply.flood(geography.sets, sources & through, through, geography.dry)


def holdings(play: Sinai) -> Holdings:
    isolated = [*_isolated(play, ISRAELI), *_isolated(play, ARAB)]
    captured = {side: _captured(play, side, isolated) for side in (ISRAELI, ARAB)}
    if play.jordan.front is not None:
        geography = play.geography
        captured[ISRAELI] &= ~geography.countries[JORDAN]
        captured[ISRAELI] |= geography.sets.of(play.jordan.front)
    return Holdings(isolated, captured)


def before_amman(play: Sinai) -> list[Piece]:
    sets = play.geography.sets
    around = sets.spread(play.geography.region("Amman"))
    near = play.on_map(ISRAELI) if around & play.occupied(ISRAELI) else []
    return [unit for unit in near if sets.bit[unit.hex] & around and supply.in_supply(play, unit)]


def note_jordans_defeat(play: Sinai) -> None:
    geography, jordan, special = play.geography, play.jordan, play.special
    if jordan.stood_down:
        return
    if special.amman and any(profile(unit).brigade for unit in before_amman(play)):
        taken = holdings(play).captured[ISRAELI] | play.occupied(ISRAELI)
        jordan.front = frozenset(geography.sets.labels(taken & geography.countries[JORDAN]))
        jordan.stood_down = "24.23"
        play.forget()
    elif special.jordan == "staged" and not jordan.at_war and _is_syria_cleared(play):
        jordan.stood_down = "24.8.4"
        play.forget()


def _is_syria_cleared(play: Sinai) -> bool:
    """An army that has only marched out of it has not been cleared."""
    syria, bit = play.geography.countries[SYRIA], play.geography.sets.bit
    if play.occupied(ARAB) & syria or not any(bit[h] & syria for h in play.starts.values()):
        return False
    fighting = any(play.home(unit) == SYRIA for unit in play.on_map(ARAB))
    return bool(play.occupied(ISRAELI) & syria) or not fighting


def covered(play: Sinai, units: list[Piece]) -> HexSet:
    hexes = play.geography.sets.of(unit.hex for unit in units)
    exerting = play.geography.sets.of(unit.hex for unit in units if play.exerts_zone(unit))
    return hexes | play.zone_of(ISRAELI, exerting)


def rim_covered(play: Sinai, units: list[Piece] | None = None) -> HexSet:
    """The hexes along Syria's map edges and its border with Jordan that the Israelis cover."""
    geography, sets = play.geography, play.geography.sets
    rim = sets.rim | sets.spread(geography.region("Trans-Jordan"))
    held = covered(play, play.on_map(ISRAELI) if units is None else units)
    return geography.region("Syria", "Golan") & rim & held
