"""Mukden's data against the rulebook's own lists, and the schematic map against its named hexes."""

from collections import Counter
from itertools import pairwise

import pytest

from hexreplay_engine.mechanics.paths import reach
from hexreplay_engine.model.hexes import hexside
from hexreplay_engine.titledata.titles import GameSetup
from tests.support import LIBRARY

TITLE = LIBRARY.title("mukden")
MAP = TITLE.map
GRID = MAP.grid

# By side and turn of arrival; turn 0 is the set-up.
FORCES = {
    "battle-for-asia": {
        ("Soviet", 1): "3x4-2-12 3x1-2-12 1x5-1-7/1-9 1x4-0-8/1-9 3x2-2-4",
        ("Soviet", 2): "3x3-2-12 6x1-2-12 1x3-1-7/1-9 1x4-0-8/1-9",
        ("Soviet", 3): """1x7-2-7/1-9 1x3-1-11/1-9 1x4-0-8/1-9 1x3-1-7/1-9 3x3-2-12 6x1-2-12
            1x4-1-8/1-9""",
        ("Chinese", 0): "9x1-1-3 3x2-2-3 1x3-3-5/1-9 1x3-3-2/1-9 1x0-2-9 1x5-3-5/2-45",
        ("Chinese", 2): "1x2-3-9 1x0-2-9",
        ("Chinese", 3): "3x2-2-3 1x3-3-5/1-9 1x5-2-7/1-9",
        ("Chinese", 4): "3x2-2-3 1x3-3-5/1-9 1x5-2-7/1-9",
        ("Chinese", 5): "3x2-2-3 1x3-3-5/1-9",
        ("Chinese", 6): "3x2-2-3 1x3-3-5/1-9",
        ("Chinese", 8): "8x3-2-9 4x4-3-7/1-9 2x2-3-9 6x3-2-4 2x3-3-2/1-9 2x5-2-7/1-9",
    },
    "siege-of-mukden": {
        ("Soviet", 0): """3x4-2-12 9x1-2-12 3x3-2-12 2x4-0-8/1-9 1x5-1-7/1-9 1x3-1-7/1-9
            1x3-1-11/1-9 1x7-2-7/1-9 1x4-1-8/1-9""",
        ("Chinese", 0): "9x2-2-3 3x3-3-5/1-9 1x5-2-7/1-9 1x5-3-5/2-45 3x3-2-4 1x3-3-2/1-9",
        ("Chinese", 2): "1x2-2-3 1x1-1-3 1x0-2-9",
        ("Chinese", 3): "1x2-2-3 1x3-3-5/1-9 1x1-1-3",
        ("Chinese", 4): "1x2-2-3 1x2-3-9 1x1-1-3",
        ("Chinese", 5): "1x5-2-7/1-9 1x3-2-4 1x1-1-3",
        ("Chinese", 6): "1x3-3-2/1-9 1x1-1-3",
        ("Chinese", 7): "1x2-3-9 1x1-1-3",
        ("Chinese", 8): "1x3-2-4 1x3-3-2/1-9 1x1-1-3",
        ("Chinese", 9): "1x3-2-4 1x1-1-3",
        ("Chinese", 10): "1x1-1-3",
    },
    "guerrilla": {
        ("Soviet", 0): "3x3-2-12 6x1-2-12 1x3-1-7/1-9 1x4-0-8/1-9 3x4-2-12",
        ("Chinese", 0): "13x1-1-3 2x3-3-2/1-9",
    },
}
TYPES = {
    ("Soviet", "armor", "inferred"): "4-2-12 3-2-12",
    ("Soviet", "mech", "inferred"): "1-2-12",
    ("Soviet", "paratroop", "inferred"): "2-2-4",
    ("Soviet", "artillery", "printed"): (
        "5-1-7/1-9 4-0-8/1-9 3-1-7/1-9 7-2-7/1-9 3-1-11/1-9 4-1-8/1-9"
    ),
    ("Chinese", "militia", "printed"): "1-1-3",
    ("Chinese", "infantry", "inferred"): "2-2-3 3-2-4",
    ("Chinese", "armor", "inferred"): "3-2-9",
    ("Chinese", "cavalry", "printed"): "2-3-9",
    ("Chinese", "anti-tank", "printed"): "0-2-9",
    ("Chinese", "gunboat", "printed"): "5-3-5/2-45",
    ("Chinese", "artillery", "printed"): "3-3-5/1-9 3-3-2/1-9 5-2-7/1-9 4-3-7/1-9",
}


def roster(scenario):
    return GameSetup(TITLE, TITLE.scenario(scenario), MAP).roster.values()


@pytest.mark.parametrize("scenario", FORCES)
def test_each_force_has_the_units_listed(scenario):
    listed = {
        (side, turn, factors): int(count)
        for (side, turn), units in FORCES[scenario].items()
        for count, factors in (each.split("x") for each in units.split())
    }
    found = Counter((unit.side, force.turn, unit.factors) for unit, force, _ in roster(scenario))
    assert found == listed


def test_each_counter_has_its_type_and_says_how_sure_that_is():
    found = {
        (unit.side, unit.type, unit.type_provenance, unit.factors)
        for scenario in FORCES
        for unit, _, _ in roster(scenario)
    }
    assert found == {(*kind, each) for kind, factors in TYPES.items() for each in factors.split()}


def test_only_militia_reinforces_the_siege_from_inside_the_city():
    arrivals = {
        (unit.factors == "1-1-3", area.region)
        for unit, force, _ in roster("siege-of-mukden")
        for area in force.areas
        if force.turn
    }
    assert arrivals == {(True, "free Mukden"), (False, "three south of the Hun-Ho")}


@pytest.mark.parametrize(
    ("scenario", "first", "turns", "soviet", "chinese"),
    [
        ("battle-for-asia", "Soviet", 13, [10] * 8 + [8] + [7] * 4, [0] * 7 + [8, 3]),
        ("siege-of-mukden", "Soviet", 10, [14, 12, 10, 8, 4, 2], []),
        ("guerrilla", "Chinese", 10, [5] * 10, []),
    ],
)
def test_first_player_length_and_air_points(scenario, first, turns, soviet, chinese):
    data = TITLE.scenario(scenario)
    assert (data.first, data.turns) == (first, turns)
    assert [list(data.air.get(side, ())) for side in ("Soviet", "Chinese")] == [soviet, chinese]


@pytest.mark.parametrize(
    ("size", "inner", "outer", "stock", "stock_provenance"),
    [
        ("5kt", "0", "2", "5", "printed"),
        ("20kt", "1", "4", "3", "printed"),
        ("50kt", "2", "7", "1", "inferred"),
        ("100kt", "3", "10", "0", "printed"),
        ("200kt", "4", "13", "0", "printed"),
    ],
)
def test_the_nuclear_chart(size, inner, outer, stock, stock_provenance):
    chart = TITLE.charts["Nuclear"]
    cells = [chart.cell(row, chart.columns.index(size)) for row in ("+12", "-2", "Soviet weapons")]
    assert cells == [(inner, "printed"), (outer, "printed"), (stock, stock_provenance)]


def test_the_landmarks_are_the_hexes_that_the_rules_name():
    assert {name: " ".join(sorted(MAP.landmark(name))) for name in MAP.landmarks} == {
        "Soviet supply": "1201 2001 2401 2501",
        "south exits": "0833 1033 2934",
        "airfields": "0714 1317 1608 1816 2330 2714",
        "guerrilla headquarters": "2308 2620 2624 2625 2906 2923",
    }


def having(kind):
    return {where for where, kinds in MAP.features.items() if kind in kinds}


def test_the_nine_roads_run_between_their_printed_ends():
    paths = {route.name: route.path.split() for route in MAP.routes if route.name}
    assert sorted(f"{path[0]}-{path[-1]}" for path in paths.values()) == sorted(
        [
            *("1915-2911", "1518-2913", "1518-2934", "1518-1033", "0116-0833"),
            *("0105-1112", "1201-1313", "2001-1612", "2501-1712"),
        ]
    )
    assert "0815" in paths["0116 and 0815 to 0833"]


@pytest.mark.parametrize(
    ("landmark", "edge"), [("Soviet supply", "north"), ("south exits", "south")]
)
def test_supply_and_exit_hexes_are_road_hexes_on_their_edge(landmark, edge):
    roads = {label for side in having("road") for label in side.split("/")}
    assert {label for label in roads if edge in GRID.edges(label)} >= set(MAP.landmark(landmark))


def test_the_roads_are_unbroken():
    steps = [step for route in MAP.routes for step in pairwise(route.path.split())]
    assert {GRID.distance(*step) for step in steps} == {1}


@pytest.mark.parametrize("source", ["1201", "2001", "2401", "2501"])
def test_road_and_city_hexes_join_each_supply_source_to_every_exit(source):
    paved = having("city") | {label for side in having("road") for label in side.split("/")}
    onward = reach({source: 0}, lambda here: [(h, 1) for h in GRID.neighbours[here] if h in paved])
    assert onward.costs.keys() >= {"0833", "1033", "2934"}


@pytest.mark.parametrize(
    ("kind", "region"), [("major river", "south of the Hun-Ho"), ("river", "south of the Sha-Ho")]
)
def test_each_river_is_the_unbroken_border_of_the_land_south_of_it(kind, region):
    south = set(MAP.regions[region].split())
    border = {hexside(a, b) for a in south for b in GRID.neighbours[a] if b not in south}
    assert border == having(kind)
    assert {"1534", "1501"} & south == {"1534"}


def test_roads_cross_rivers_by_bridges():
    assert having("road") & (having("river") | having("major river")) == having("bridge")
