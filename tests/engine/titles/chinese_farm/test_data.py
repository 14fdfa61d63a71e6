"""Chinese Farm's data files, against a second typing of the rulebook's lists and tables."""

import re
from collections import Counter

import pytest

from hexreplay_engine.model.game import Header
from hexreplay_engine.titles.chinese_farm.victory import level
from hexreplay_engine.titles.registry import RULEBOOKS
from tests.support import LIBRARY

TITLE = LIBRARY.title("chinese-farm")

ISRAELI_START = {
    "4-3-12": "2022 2123 2322 2303 2306 2309 2311 2404 2407",
    "2-3-12": "2222 2503 2506 2510 2803 2804",
    "1-1-12": "2422",
    "2-1-7/2-12": "2604",
    "1-2-5/2-12": "2607",
    "2-1-13/1-12": "2907",
    "1-1-8": "2904",
}
EGYPTIAN_START = {
    "1-2-8": "1801 1803 1805 1807 1809 1811 1602 1606 1511",
    "1-2-12": "1603 1206",
    "5-3-12": "0902",
    "1-1-6": "0302 2126",
    "3-1-4/1-8": "1503",
    "3-1-7/1-8": "1406",
    "4-1-8/1-8": "1308",
    "3-1-11/1-8": "1103",
}
SAM_START = {
    "3-15/0-12": "0102 1202",
    "2-15/0-0": "0404 0512 0521 1427",
    "1-25/0-0": "0308 0316 0925 2029",
}

WEST_EDGE = " ".join(f"01{row:02}" for row in range(1, 33))
# The even columns may end at row 31, since 1831 is an entry hex.
SOUTH_TO_2532 = " ".join(
    [f"{column:02}32" for column in range(1, 26)] + [f"{column:02}31" for column in range(2, 25, 2)]
)
# Side, turn, trigger, turns after the trigger, entry hexes, units.
ISMAILIA = (
    "Egyptian",
    0,
    "ismailia",
    0,
    "0101 0201 0301 0401 0501 0601 0701",
    "3(1-2-8) 1(3-1-4/1-8)",
)
ARRIVALS_I = [
    ISMAILIA,
    ("Israeli", 6, "engineer", 1, "2901", "6(4-3-12) 3(2-3-12)"),
    ("Israeli", 7, "engineer", 2, "2901", "3(2-3-12) 1(1-2-5/2-12) 1(2-1-7/2-12)"),
    ("Egyptian", 2, "", 0, "2732", "2(3-2-12)"),
    ("Egyptian", 3, "", 0, "1001", "2(5-3-12) 1(1-2-12) 1(5-1-7/1-8)"),
    ("Egyptian", 4, "", 0, "2532", "3(1-2-12) 1(3-1-4/1-8)"),
    ("Egyptian", 5, "", 0, "0701", "3(1-2-12) 1(6-4-12) 1(3-1-4/1-8)"),
    ("Egyptian", 6, "", 0, "1831", "3(1-2-12) 1(3-1-7/1-8)"),
    ("Egyptian", 7, "", 0, WEST_EDGE, "1(6-4-12) 3(1-2-12)"),
]
ARRIVALS_II = [
    *ARRIVALS_I,
    ("Egyptian", 8, "", 0, "1831", "3(1-2-12) 1(3-15/0-12) 1(3-1-7/1-8)"),
    ("Egyptian", 9, "", 0, SOUTH_TO_2532, "1(6-4-12) 1(3-1-7/1-8)"),
    ("Egyptian", 10, "", 0, "1831", "2(6-4-12) 1(4-1-8/1-8)"),
]
ARRIVALS_III = [
    ISMAILIA,
    ("Egyptian", 2, "", 0, "0501", "3(1-2-12) 1(3-1-4/1-8)"),
    ("Egyptian", 3, "", 0, "2732", "2(3-2-12)"),
    ("Egyptian", 5, "", 0, "0106", "2(1-2-12) 1(4-1-8/1-8) 1(6-4-12)"),
    ("Egyptian", 6, "", 0, "0103", "2(6-4-12) 1(3-1-7/1-8) 1(3-15/0-12)"),
    ("Egyptian", 7, "", 0, "0119", "3(1-2-12) 1(3-1-7/1-8)"),
    ("Egyptian", 8, "", 0, "0116", "1(1-2-12) 1(3-1-4/1-8) 1(6-4-12)"),
]

COLUMNS = ("-7", "-6,5", "-4,3", "-2", "-1", "0", "+1", "+2,3", "+4,5", "+6,8", "+9,11", "+12")
COMBAT_TABLES = {
    "Active": """
        A1 A1 A1 Br Ex Ax D2 D3 D4 D4 D4 De
        A1 A1 A1 A1 Br Ex Ax D2 D2 D3 D3 De
        A1 A1 A1 A1 A1 Br Ex Ax Ax D2 D3 D4
        A1 A1 A1 A1 A1 Br Br Ex Ex Ax D2 D3
        Ae A1 A1 A1 A1 A1 A1 Ex Ex Ex Ex D3
        Ae Ae A1 A1 A1 A1 A1 Br Br Ex Ex Ex
    """,
    "Mobile": """
        A1 A1 A1 Br Br D1 D2 D2 D3 D3 D4 De
        A1 A1 A1 A1 Br D1 D1 D2 D2 D3 D3 D4
        A1 A1 A1 A1 A1 Br D1 D1 D2 D2 D3 D3
        A1 A1 A1 A1 A1 Br Br D1 D1 D2 D2 D3
        Ae A1 A1 A1 A1 A1 Br Br D1 D1 D1 D2
        Ae Ae A1 A1 A1 A1 A1 Br Br Br D1 D1
    """,
}


def setting(scenario):
    return LIBRARY.setup(Header("chinese-farm", scenario))


def units(text):
    return {factors: int(count) for count, factors in re.findall(r"(\d+)\((.+?)\)", text)}


def allowed_hexes(scenario, force):
    state = RULEBOOKS["chinese-farm"].new_state(setting(scenario))
    return {label for label in TITLE.map.grid.hexes if state.within(label, force.areas)}


def cells(name):
    chart = TITLE.charts[name]
    return [[chart.cell(row, at) for at in range(len(chart.columns))] for row in chart.rows]


@pytest.mark.parametrize(
    ("scenario", "egyptians"), [("I", EGYPTIAN_START), ("II", EGYPTIAN_START | SAM_START)]
)
def test_each_unit_starts_in_its_hex(scenario, egyptians):
    expected = [
        (side, factors, label)
        for side, start in (("Israeli", ISRAELI_START), ("Egyptian", egyptians))
        for factors, labels in start.items()
        for label in labels.split()
    ]
    found = [
        (counter.side, counter.factors, label)
        for counter, force, label in setting(scenario).roster.values()
        if not (force.turn or force.trigger)
    ]
    assert sorted(found) == sorted(expected)


def test_scenario_iii_sets_up_by_areas():
    forces = [each for each in TITLE.scenario("III").forces if not (each.turn or each.trigger)]
    assert [(force.side, force.units) for force in forces] == [
        (
            "Israeli",
            units("15(4-3-12) 12(2-3-12) 1(1-1-12) 1(1-1-8)")
            | units("1(2-1-13/1-12) 2(2-1-7/2-12) 2(1-2-5/2-12)"),
        ),
        (
            "Egyptian",
            units("9(1-2-8) 3(1-2-12) 3(5-3-12)")
            | units("1(3-1-4/1-8) 1(3-1-7/1-8) 1(3-1-11/1-8) 1(5-1-7/1-8) 1(4-1-8/1-8)"),
        ),
        (
            "Egyptian",
            units("2(1-1-6) 6(1-2-12) 1(6-4-12) 1(3-1-7/1-8) 4(1-25/0-0) 4(2-15/0-0) 2(3-15/0-12)"),
        ),
    ]
    east, west = (set(TITLE.map.regions[name].split()) for name in ("east bank", "west bank"))
    assert [allowed_hexes("III", force) for force in forces] == [
        {label for label in TITLE.map.grid.hexes if label >= "2200"},
        {label for label in east if label < "2000"},
        west,
    ]


@pytest.mark.parametrize(
    ("scenario", "arrivals"), [("I", ARRIVALS_I), ("II", ARRIVALS_II), ("III", ARRIVALS_III)]
)
def test_each_reinforcement_has_its_turn_and_place(scenario, arrivals):
    found = [
        (each.side, each.turn, each.trigger, each.delay, allowed_hexes(scenario, each), each.units)
        for each in TITLE.scenario(scenario).forces
        if each.turn or each.trigger
    ]
    expected = [(*when, set(where.split()), units(what)) for *when, where, what in arrivals]
    assert sorted(found, key=lambda row: row[:2]) == sorted(expected, key=lambda row: row[:2])


@pytest.mark.parametrize(
    ("scenario", "side", "expected"),
    [
        # Each sum is the set-up, then the reinforcements in order, then the Ismailia force.
        (
            "I",
            "Israeli",
            {"armor": 9 + 6, "mech": 6 + 3 + 3, "recon": 1, "engineer": 1, "artillery": 3 + 2},
        ),
        ("II", "Israeli", {"armor": 15, "mech": 12, "recon": 1, "engineer": 1, "artillery": 5}),
        ("III", "Israeli", {"armor": 15, "mech": 12, "recon": 1, "engineer": 1, "artillery": 5}),
        (
            "I",
            "Egyptian",
            {
                "infantry": 11 + 3,
                "mech": 2 + 1 + 3 + 3 + 3 + 3,
                "armor": 1 + 2 + 2 + 1 + 1,
                "artillery": 4 + 4 + 1,
            },
        ),
        (
            "II",
            "Egyptian",
            {"infantry": 14, "mech": 15 + 3, "armor": 7 + 1 + 2, "artillery": 9 + 3, "SAM": 10 + 1},
        ),
        (
            "III",
            "Egyptian",
            {
                "infantry": 11 + 3,
                "mech": 9 + 3 + 2 + 3 + 1,
                "armor": 4 + 2 + 1 + 2 + 1,
                "artillery": 6 + 5 + 1,
                "SAM": 10 + 1,
            },
        ),
    ],
)
def test_units_by_type(scenario, side, expected):
    counters = (each.counter for each in setting(scenario).roster.values())
    assert Counter(each.type for each in counters if each.side == side) == expected


@pytest.mark.parametrize(
    ("scenario", "turns", "air"),
    [
        ("I", 8, {}),
        ("II", 12, {"Israeli": (6, *[8] * 2, *[12] * 3, *[15] * 3, *[18] * 3)}),
        ("III", 12, {"Israeli": (*[12] * 5, *[14] * 3, *[16] * 4)}),
    ],
)
def test_length_first_player_and_air_points(scenario, turns, air):
    data = TITLE.scenario(scenario)
    assert (data.turns, data.first, data.air) == (turns, "Israeli", air)


@pytest.mark.parametrize(
    ("scenario", "across", "exits", "kills"),
    [
        ("I", (10, 5), (0, 0), {"Egyptian"}),
        ("II", (3, 2), (3, 5), {"Egyptian"}),
        ("III", (3, 2), (3, 5), {"Egyptian", "Israeli"}),
    ],
)
def test_victory_points(scenario, across, exits, kills):
    points = RULEBOOKS["chinese-farm"].new_state(setting(scenario)).special.points
    assert (points.ismailia, points.egyptian_east) == (25, 10)
    assert (points.armor_across, points.other_across) == across
    assert (points.exit_west, points.exit_south) == exits
    assert set(points.for_kills) == kills


@pytest.mark.parametrize("name", COMBAT_TABLES)
def test_every_cell_of_a_combat_table(name):
    values = COMBAT_TABLES[name].split()
    # The rulebook's copy is cut off after the fifth cell of the second row.
    sources = ["printed"] * (12 + 5) + ["secondary"] * (7 + 4 * 12)
    assert TITLE.charts[name].columns == COLUMNS
    assert [cell for row in cells(name) for cell in row] == list(zip(values, sources, strict=True))


@pytest.mark.parametrize("name", COMBAT_TABLES)
def test_each_differential_has_its_column(name):
    chart = TITLE.charts[name]
    found = " ".join(chart.columns[chart.column_for(value)] for value in range(-8, 14))
    assert found == (
        "-7 -7 -6,5 -6,5 -4,3 -4,3 -2 -1 0 +1 +2,3 +2,3 +4,5 +4,5 "
        "+6,8 +6,8 +6,8 +9,11 +9,11 +9,11 +12 +12"
    )


def test_every_cell_of_the_suppression_table():
    turns = ("112", "111", "011", "011", "001", "000")
    assert cells("Suppression") == [[(f"S{each}", "printed") for each in row] for row in turns]
    assert [TITLE.charts["Suppression"].column_for(air) for air in (1, 2, 3, 4)] == [0, 1, 2, 2]


def test_every_cell_of_the_sam_table_is_printed_or_missing():
    printed = [[(each, "printed") for each in row] for row in ("11111222", "11112234", "1112")]
    found = cells("SAM")
    assert found[:3] == [printed[0], printed[1], printed[2] + [None] * 4]
    assert {cell for row in found[3:] for cell in row} == {None}
    columns = [TITLE.charts["SAM"].column_for(air) for air in range(1, 13)]
    assert columns == [0, 1, 2, 3, 4, 5, 6, 6, 6, 6, 7, 7]


@pytest.mark.parametrize(
    ("israeli", "egyptian", "expected"),
    [
        (1, 0, "Israeli Decisive"),
        (300, 100, "Israeli Decisive"),
        (299, 100, "Israeli Substantive"),
        (250, 100, "Israeli Substantive"),
        (249, 100, "Israeli Marginal"),
        (201, 100, "Israeli Marginal"),
        (200, 100, "Draw"),
        (199, 100, "Egyptian Marginal"),
        (150, 100, "Egyptian Marginal"),
        (149, 100, "Egyptian Substantive"),
        (101, 100, "Egyptian Substantive"),
        (100, 100, "Egyptian Decisive"),
        (0, 100, "Egyptian Decisive"),
    ],
)
def test_the_victory_ratio_at_each_boundary(israeli, egyptian, expected):
    assert level(israeli, egyptian) == expected
