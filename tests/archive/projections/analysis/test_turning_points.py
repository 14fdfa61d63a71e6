"""The order of battle, hex histories, losses, turning points and the charts' series."""

from xml.etree import ElementTree

import pytest

from hexreplay.projections.analysis import turning_points
from hexreplay.render.charts import series
from hexreplay.render.charts.svg_charts import luck_svg, score_svg
from hexreplay.schemas import analysis as reports
from hexreplay_engine.referee.score import VictoryLevel, VictoryLevels
from hexreplay_engine.titles import chinese_farm, mukden
from tests.archive.projections.analysis.test_luck import BY_HAND
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import drag, position, roll, say
from tests.archive.vassal.test_interpretation import FARM_MODULE, FARM_STEPS, SCATTERED, farm_log
from tests.support import LIBRARY, OPENING, ROOT, read

BLANK = "Title: Chinese Farm\nScenario: custom\nMap: blank\n"


@pytest.fixture
def view_of(cli, archive, file):
    def view(log, module=None, settings=()):
        game = cli.store(file(log), *(["--module", file(module)] if module else []))
        if settings:
            cli.json("settings", game, *settings)
        return archive.view(game)

    return view


def unit_stats(view, *fields):
    return {
        unit.id: tuple(getattr(unit, field) for field in fields) for unit in reports.units(view)
    }


def test_the_order_of_battle_counts_hexes_combats_and_losses_dealt(view_of):
    view = view_of(OPENING.read_bytes())
    units = unit_stats(view, "distance", "distance_is_least", "combats", "losses_dealt")
    # Four hexes and an advance; it attacks once, and is attacked once.
    assert units["israeli-armor-7"] == (5, False, 2, 0)
    # 2510 to 1912 is six columns, given by its ends.
    assert units["israeli-mech-4"] == (6, True, 2, 0)
    # A retreat of three, a march of three, and a retreat of one.
    assert units["egyptian-infantry-6"] == (7, False, 2, 0)
    # The infantry at 1810 and both guns share the one loss.
    assert sum(dealt for *_, dealt in units.values()) == 3
    assert turning_points.losses(view) == [
        (13, 1, "Israeli", "israeli-armor-7", "Armor 7 (4-3-12)", "1811")
    ]


def test_strength_on_the_map_falls_with_each_loss(view_of):
    # Three 4-3 tanks; three 1-2 infantry, and a 4-2 tank that is lost at step 12.
    rows = reports.course(view_of(BY_HAND)).strength
    assert [(each.step, each.side, each.strength) for each in rows] == [
        (0, "Israeli", 21),
        (0, "Egyptian", 15),
        (12, "Israeli", 21),
        (12, "Egyptian", 9),
    ]


def test_a_hex_tells_who_stood_there_and_what_was_fought_over_it(view_of):
    view = view_of(OPENING.read_bytes())
    told = reports.hex_history(view, "18.11")
    assert [(s.unit, s.arrived, s.left, s.lost) for s in told.stays] == [
        ("egyptian-infantry-6", 0, 6, False),
        ("israeli-armor-7", 7, 13, True),
    ]
    kinds = "arrival combat departure arrival combat loss"
    assert [each.kind for each in told.history] == kinds.split()
    assert told.history[1].what.endswith("Result: D3")
    passed = reports.hex_history(view, "2111")
    assert (passed.stays, [each.kind for each in passed.history]) == ([], ["passage"])
    assert reports.hex_history(view_of(BY_HAND), "2020").terrain == ["city"]


def test_one_swing_is_one_turning_point_and_what_is_undone_is_none(view_of):
    awards = {
        "Turn 1 Israeli Movement": ["Israeli +3", "Israeli +9", "Israeli +4"],  # Steps 2 to 4.
        "Turn 1 Egyptian Movement": ["Egyptian +50", "Egyptian -50"],
        "Turn 2 Israeli Movement": ["Israeli +1"],  # Step 9.
        "Turn 2 Egyptian Movement": ["Egyptian +10"],  # Step 11.
    }
    lines = (line for phase, each in awards.items() for line in (phase, *map("vp {}".format, each)))
    view = view_of(BLANK + "\n".join(lines))
    assert [each.step for each in turning_points.turning_points(view)] == [3, 9, 11]
    first, second = turning_points.turning_points(view, most=2)
    assert (first[:3], second[:3]) == ((3, 1, "Israeli"), (11, 2, "Egyptian"))
    assert "from 3 to 12. In all, steps 2 to 4 take the Israeli score from 0 to 16." in first.text


def test_a_goal_that_is_reached_is_a_turning_point(view_of):
    view = view_of((ROOT / "seeds" / "mukden-siege-of-mukden.txt").read_bytes())
    won = [
        each
        for each in turning_points.turning_points(view)
        if "becomes Soviet victory" in each.text
    ]
    assert won
    assert all(each.side == "Soviet" and "Chinese units in Mukden" in each.text for each in won)
    garrison, target = series.score_plot(view).series
    assert (set(target.values), garrison.estimated) == ({10}, True)  # 21.28.
    assert series.levels_plot(view) is None


def test_with_no_score_the_losses_are_the_turning_points(view_of):
    undo = ["UNDO\ttrue", w.move("sc", "Main;150;35"), "UNDO\tfalse"]
    lull = [say("thinking")] * 11
    steps = [["-/a"], drag("b", "Dead;5;5"), drag("c", "Dead;9;9"), undo, *lull, ["-/d"]]
    log = w.log_file(position(a="0101", b="0201", c="0301", d="0401"), steps)
    view = view_of(log, w.module_file(), ["--dead-pile", "Dead"])
    assert [(each.step, each.unit, each.hex) for each in turning_points.losses(view)] == [
        (1, "a", "0101"),
        (2, "b", "0201"),
        (16, "d", "0401"),
    ]
    assert [(each.step, each.text) for each in turning_points.turning_points(view)] == [
        (2, "B is removed at 0201. In all, steps 1 to 2 remove 2 pieces."),
        (16, "D is removed at 0401."),
    ]
    assert series.strength_plot(view).series[0].values == [4, 3, 2, 1]
    assert [each.lost for each in reports.hex_history(view, "0301").stays] == [False]


@pytest.mark.parametrize("module", [w.module_file(), None], ids=["its own grid", "a fitted grid"])
def test_vassal_distance_is_in_hexes(view_of, module):
    # 0101 to 0104 is three hexes; to 0502, four; and the tray is on no grid.
    steps = [drag("a", "0104"), drag("a", "0502"), drag("a", "Tray;5;5")]
    view = view_of(w.log_file(position(**SCATTERED), steps), module)
    units = unit_stats(view, "distance", "combats")
    assert (units["a"], units["b"]) == ((7, 0), (0, 0))


def test_with_no_grid_there_is_no_distance(view_of):
    view = view_of(w.log_file(position(a="Main;13;77"), [drag("a", "Main;400;9")]))
    assert unit_stats(view, "distance") == {"a": (None,)}


def test_a_bound_vassal_game_has_losses_strength_and_turning_points(view_of):
    settings = ["--dead-pile", "Dead", "--bind", "chinese-farm", "1"]
    view = view_of(farm_log([*FARM_STEPS, ["-/marker"]]), FARM_MODULE, settings)
    assert turning_points.losses(view) == [(8, 1, "Israeli", "p2311", "Armor 7 (4-3-12)", "1811")]
    israeli = series.strength_plot(view).series[0].values
    assert israeli[0] - israeli[-1] == 4 + 3
    assert (
        "Israeli Armor 7 (4-3-12) is lost at 1811" in turning_points.turning_points(view)[-1].text
    )
    assert [each.by for each in reports.stats(view).dice] == ["A", "B"]


@pytest.mark.parametrize(
    ("title", "header"),
    [
        (chinese_farm, "Title: Chinese Farm\nScenario: I"),
        (mukden, "Title: Mukden\nScenario: Guerrilla"),
    ],
)
def test_the_bands_agree_with_the_rules_verdict(title, header):
    levels = title.RULEBOOK.levels(LIBRARY.setup(read(header).header))
    for first in range(1, 500, 2):  # Odd numbers to 100 never fall on an edge, but for one.
        band = sum(first / 100 > edge for edge in levels.edges)
        if first != 25:
            assert levels.bands[band].name == title.victory.level(first, 100)
            assert int(series.height_among(levels, first, 100)) == band
    assert int(series.height_among(levels, 5, 0)) == len(levels.bands) - 1


def test_levels_may_be_thresholds_of_points():
    bands = tuple(VictoryLevel(name, "") for name in "abc")
    lead = VictoryLevels("1", "lead", ("Red", "Blue"), bands, (0, 20), even=0)
    assert [series.height_among(lead, red, 30) for red in (20, 40, 55)] == [0.5, 1.5, 2.25]
    assert series.height_among(lead._replace(measure="total"), 10, 30) == 1.5


def test_the_luck_chart_runs_to_the_sum_worked_by_hand(view_of):
    plot = series.combat_luck_plot(view_of(BY_HAND))
    assert plot.steps == [0, 2, 4, 10, 12]
    assert plot.series[0].values == [0, 1, 0.33, 4.5, 4.5]
    # The variances are 2/3, 8/9 and 161/36.
    assert plot.envelope.values[-1] == pytest.approx(2 * (217 / 36) ** 0.5, abs=0.01)


def test_static_charts_stand_alone_and_are_empty_with_nothing_to_show(view_of):
    view = view_of(OPENING.read_bytes())
    chart = ElementTree.fromstring(score_svg(view))
    assert chart.get("viewBox") == f"0 0 {chart.get('width')} {chart.get('height')}"
    words = set(chart.itertext())
    assert {"Egyptian earned", "Egyptian if it ended here (estimate)", "Israeli Decisive"} <= words
    assert "Luck in combat" in luck_svg(view)

    rolled = view_of(w.log_file(position(a="0101"), [roll(2, "R&D")]))
    assert "Pieces on the map" in score_svg(rolled)
    assert "R&D" in set(ElementTree.fromstring(luck_svg(rolled)).itertext())
    assert score_svg(view_of(BLANK)) == luck_svg(view_of(BLANK)) == ""
