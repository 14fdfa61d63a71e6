"""Sinai's data against the rulebook's own lists, and the schematic map against its named hexes."""

from collections import Counter

import pytest

from hexreplay_engine.model.game import Header
from hexreplay_engine.referee.map_state import MapState
from hexreplay_engine.titles.registry import RULEBOOKS
from tests.support import LIBRARY

TITLE = LIBRARY.title("sinai")
REGIONS = {name: set(hexes.split()) for name, hexes in TITLE.map.regions.items()}

# By turn and Movement Phase; 0.1 is the set-up. Each is a quantity, a unit and any hex.
MOBILIZATION = {
    ("Israeli", "0.1"): """1 armor 9-8 0924, 1 mech 5-8 0931, 1 armor 9-8 1128,
        1 airmobile 2-15-1 1821, 1 airmobile 2-15-1 2712, 1 airmobile 2-15-1 3015,
        2 mech 5-8 3114""",
    ("Israeli", "1.2"): """1 armor 9-8 2519, 1 mech 7-8 2519, 1 mech 6-8 2712, 1 mech 6-8 3015,
        1 mech 7-8 3206""",
    ("Israeli", "2.1"): """1 armor 9-8 0924, 2 armor 9-8 2519, 1 mech paratroop 6-8 2712,
        1 mech paratroop 6-8 3206, 1 mech paratroop 6-8 3015, 1 armor 9-8 3206""",
    ("Israeli", "2.2"): """1 armor 9-8 1733, 1 armor 9-8 2519, 1 mech 6-8 2712, 2 mech 7-8 2713,
        1 armor 9-8 3206""",
    ("Israeli", "3.1"): """1 mech 6-8 2712, 1 mech 5-8 2713, 1 mech 5-8 3015, 1 mech 6-8 3015,
        1 mech 5-8 3206""",
    ("Arab", "0.1"): """1 Egyptian SAM 1-1 0323, 1 Egyptian SAM 1-1 0325, 1 Egyptian SAM 1-1 0327,
        1 Egyptian SAM 1-1 0429, 1 Egyptian SAM 1-1 0531, 2 Egyptian mech paratroop 4-5,
        4 Egyptian mech 4-5, 4 Egyptian mech 5-4, 4 Egyptian armor 5-5, 2 Egyptian mech 4-4,
        1 Kuwaiti mech 2-6, 1 Syrian SAM 1-1 3803, 6 Syrian infantry 1-1, 2 Syrian armor 2-5,
        2 Syrian mech 2-5, 1 Moroccan mech 1-6, 1 Jordanian mech 6-6 3714,
        1 Jordanian infantry 5-6 3711, 1 Jordanian armor 4-1 3714""",
    ("Arab", "2.1"): """3 Egyptian mech 4-5, 2 Egyptian armor 5-5, 2 Egyptian mech 4-4,
        1 Egyptian mech 5-4, 2 Syrian infantry 1-1, 1 Syrian armor 2-5, 1 Syrian mech 2-5,
        1 Jordanian mech 5-6 3711, 1 Jordanian mech 4-6 3714""",
    ("Arab", "2.2"): """4 Egyptian mech 4-5, 3 Egyptian armor 5-5, 2 Egyptian mech 4-4,
        2 Syrian infantry 1-1, 2 Syrian armor 2-5, 1 Jordanian armor 6-6 3711""",
    ("Arab", "3.1"): "1 Jordanian mech 5-6 3620, 1 Jordanian mech 5-6 3714",
    ("Arab", "3.2"): "1 Jordanian infantry 4-1 3711",
    ("Arab", "4.1"): """2 Iraqi armor 4-5, 1 Iraqi mech 3-5, 1 Jordanian infantry 4-1 3711,
        1 Jordanian infantry 4-1 3714""",
    ("Arab", "5.1"): "1 Tunisian mech 4-4, 1 Saudi mech 1-6",
    ("Arab", "reserve"): "9 Egyptian mech 4-4",
}


def setting(scenario, *options):
    return LIBRARY.setup(Header("sinai", scenario, options=options))


def schedule(scenario, *options):
    found = Counter()
    for unit, force, start in setting(scenario, *options).roster.values():
        when = "reserve" if force.trigger else f"{force.turn}.{2 if force.phase else 1}"
        where = start or " ".join(area.hexes for area in force.areas)
        found[unit.side, when, f"{unit.type} {unit.factors} {where}".strip()] += 1
    return found


def listed(table):
    return Counter(
        {
            (*key, " ".join(unit)): int(count)
            for key, units in table.items()
            for count, *unit in map(str.split, units.split(","))
        }
    )


def test_the_mobilizations_of_1973_unit_for_unit():
    assert schedule("1973") == listed(MOBILIZATION)


@pytest.mark.parametrize(
    ("scenario", "base", "added"),
    [
        (["1973-cooperation"], "1973", {("Arab", "4.2"): "1 Libyan armor 4-5, 1 Libyan mech 3-5"}),
        (
            ["1970s-race", "Soviet intervention"],
            "1970s-race",
            {
                ("Arab", "11.1"): "2 Soviet mech 6-6, 1 Soviet armor 7-6, 1 Soviet marine 3-6",
                ("Israeli", "12.2"): "2 US marine 5-8",
            },
        ),
    ],
)
def test_what_a_scenario_adds(scenario, base, added):
    assert schedule(*scenario) == schedule(base) + listed(added)


def test_full_mobilization_leaves_nothing_to_come():
    assert {when for _, when, _ in schedule("1970s-mobilization")} == {"0.1"}
    # The Libyans, and a SAM more for each of Syria and Jordan.
    assert schedule("1970s-mobilization").total() == listed(MOBILIZATION).total() + 4


@pytest.mark.parametrize(
    ("scenario", "first", "turns", "decisive"),
    [
        ("1967", "Israeli", 12, 75),
        ("1967-faster-iraqis", "Israeli", 12, 75 - 5),
        ("1967-free-israeli", "Israeli", 12, 75 - 15),
        ("1967-free-arab", "Arab", 12, 75 - 20),
        ("1967-cooperation", "Israeli", 12, 75 - 10),
        ("1967-officers", "Israeli", 12, 75 - 25),
        ("1967-napping", "Arab", 12, 75 - 25),
        ("1967-fantasy", "Israeli", 12, 75 - 45),
        ("1967-fantasy, Jihad", "Arab", 12, 75 - 50),
        ("1956", "Israeli", 16, 60),
        ("1956-jordan", "Israeli", 16, 60 + 22),
        ("1956-jordan, Jordan at once", "Israeli", 16, 60 + 22),
        ("1956-semites-only", "Israeli", 16, 60 - 45),
        ("1956-jihad", "Arab", 16, 60 - 25),
        ("1973", "Arab", 0, 50),
        ("1973-cooperation", "Arab", 0, 50),
        ("1970s-hasty-attack", "Arab", 0, 50),
        ("1970s-mobilization", "Arab", 0, 50),
        ("1970s-mobilization, Israeli first strike", "Israeli", 0, 50),
        ("1970s-logistics, Full mobilization", "Arab", 0, 50),
        ("1970s-soviets", "Arab", 0, 50),
        ("1970s-race", "Arab", 0, 31),
        ("1970s-cooperation", "Arab", 0, 50),
        ("1970s-jihad", "Arab", 0, 31),
    ],
)
def test_first_player_length_and_the_lead_for_a_decisive_victory(scenario, first, turns, decisive):
    game = setting(*scenario.split(", "))
    assert (game.scenario.first, game.scenario.turns) == (first, turns)
    assert RULEBOOKS["sinai"].levels(game).edges[-1] == decisive


def test_the_scenarios_of_each_war():
    wars = Counter(name.partition("-")[0] for name in TITLE.scenarios)
    assert wars == {"1967": 8, "1956": 4, "1973": 2, "1970s": 7}


def test_only_the_first_row_of_the_combat_table_is_known():
    chart = TITLE.charts["Combat"]
    assert "".join(chart.cell(1, at).value[1] for at in range(10)) == "1122233334"
    assert not any(chart.cell(roll, at) for roll in range(2, 7) for at in range(10))


@pytest.mark.parametrize("scenario", ["1956-jordan", "1967", "1973"])
def test_each_printed_hex_lies_in_the_units_own_country(scenario):
    homes = {
        "Israel": ["Israel", *(["Sinai", "West Bank", "Golan"] * (scenario == "1973"))],
        "Egypt": ["Egypt", "Sinai"],
        "Syria": ["Syria", "Golan"],
        "Jordan": ["West Bank", "Trans-Jordan"],
    }
    starts = [
        (label, force.groups[0])
        for _, force, start in setting(scenario).roster.values()
        for label in ([start] if start else " ".join(a.hexes for a in force.areas).split())
    ]
    strays = [h for h, home in starts if not any(h in REGIONS[name] for name in homes[home])]
    assert len(starts) > 15
    assert strays == []


@pytest.mark.parametrize(
    ("scenario", "defenses", "holder"),
    [
        ("1956", set(), "Egypt"),
        ("1967", {"Syrian fort"}, "Egypt"),
        ("1973", {"Bar Lev hex"}, "Israel"),
        ("1970s-race", set(), "Egypt"),
    ],
)
def test_the_map_shows_the_forts_and_borders_of_its_year(scenario, defenses, holder):
    outline = RULEBOOKS["sinai"].outline(setting(scenario), MapState(TITLE.map, TITLE.terrain))
    assert set(outline.sites) == {"settlement", "city", *defenses}
    assert outline.countries["1821"] == holder
