"""The borders, stars, flags and entry areas, as the map shows them."""

from hexreplay_engine.referee.map_state import MapOutline, MapState
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.heights_of_courage.terms import ENTRY_AREAS, ISRAELI, SYRIAN


def outline(_setup: GameSetup, ground: MapState) -> MapOutline:
    """Return the countries and sites that are drawn on the map."""
    regions, sides = ground.regions, (SYRIAN, ISRAELI)
    named = [f"{side} {mark}" for mark in ("star", "flag") for side in sides]
    sites = {name: sorted(regions[name]) for name in named}
    sites |= {
        f"Entry {name}": sorted(regions[name]) for side in sides for name in ENTRY_AREAS[side]
    }
    countries = dict.fromkeys(ground.grid.hexes if regions["Syria"] else (), "Golan")
    for name in ("Syria", "Lebanon", "Jordan"):
        countries |= dict.fromkeys(regions[name], name)
    return MapOutline({name: hexes for name, hexes in sites.items() if hexes}, countries)
