"""The borders, strongholds and roads of a scenario's year, as the map shows them."""

import msgspec

from hexreplay_engine.data.titles import Setting
from hexreplay_engine.hexes import Hex
from hexreplay_engine.rules.ground import Ground, Outline
from hexreplay_engine.rules.sinai.geography import Geography
from hexreplay_engine.rules.sinai.going import routes_in
from hexreplay_engine.rules.sinai.special import Special


def outline(setting: Setting, ground: Ground) -> Outline:
    special = msgspec.convert(setting.scenario.special, Special)
    geography, sites = Geography(ground, special), dict[str, list[Hex]]()
    for label, stronghold in geography.strongholds.items():
        sites.setdefault(stronghold.kind, []).append(label)
    if special.year == 1967 and ground.regions["fort"]:
        sites["Syrian fort"] = sorted(ground.regions["fort"])
    countries = geography.country | dict.fromkeys(ground.regions["Lebanon"], "Lebanon")
    return Outline(sites, countries, routes_in(special.year))
