"""The borders, strongholds and roads of a scenario's year, as the map shows them."""

import msgspec

from hexreplay_engine.model.hexes import Hex
from hexreplay_engine.referee.map_state import MapOutline, MapState
from hexreplay_engine.titledata.titles import GameSetup
from hexreplay_engine.titles.sinai.costs import routes_in
from hexreplay_engine.titles.sinai.geography import Geography
from hexreplay_engine.titles.sinai.special import SinaiSpecialRules


def outline(setup: GameSetup, ground: MapState) -> MapOutline:
    """Return the borders, strongholds and roads that are drawn on the map."""
    special = msgspec.convert(setup.scenario.special, SinaiSpecialRules)
    geography, sites = Geography(ground, special), dict[str, list[Hex]]()
    for label, stronghold in geography.strongholds.items():
        sites.setdefault(stronghold.kind, []).append(label)
    if special.year == 1967 and ground.regions["fort"]:
        sites["Syrian fort"] = sorted(ground.regions["fort"])
    countries = geography.country | dict.fromkeys(ground.regions["Lebanon"], "Lebanon")
    return MapOutline(sites, countries, routes_in(special.year))
