"""Small logs that are easy to judge wrongly. Their right results are model-labelled."""

from pathlib import Path

import pytest

from tests.support import LIBRARY, last_board, refereed

FOLDER = Path(__file__).parent / "faults"


def sample(name):
    return (FOLDER / f"{name}.txt").read_text(encoding="utf-8")


def custom(title, body):
    lines = (line.strip() for line in body.splitlines())
    return "\n".join((f"Title: {title}", "Scenario: custom", "Map: blank", *lines))


def found(log, *levels):
    levels = levels or ("breach", "doubt")
    return [(each.level, each.rule) for each in refereed(log).findings if each.level in levels]


def score(log, side):
    return refereed(log).standings[-1].if_ended(side)


@pytest.mark.parametrize(
    "name", ["strongpoint-left-behind", "zvika-removal-stated", "end-of-game-removal"]
)
def test_a_loss_that_a_special_rule_causes_may_be_written_out(name):
    assert found(sample(name)) == []


def test_a_unit_removed_at_the_end_scores_once():
    log = sample("end-of-game-removal")
    assert score(log, "Israeli") == score(log.replace("eliminate 2011\n", ""), "Israeli") == 1


@pytest.mark.parametrize(("old", "new"), [("roll 2", "roll 4"), ("nate 2011", "nate 2010")])
def test_only_the_isolated_are_removed_and_only_at_the_end(old, new):
    assert ("breach", "9.1") in found(sample("end-of-game-removal").replace(old, new))


def test_a_move_by_its_ends_passes_the_goal_that_it_cannot_avoid():
    """15 points, and 5 for each of 8 turns in hand. A shorter move has points to go round."""
    log = sample("goal-a-by-ends")
    assert score(log, "Israeli") == 55
    assert score(log.replace("0614", "0612"), "Israeli") == 0


@pytest.mark.parametrize(("goal", "points"), [("1016", 10), ("1014", 0)])
def test_a_move_by_its_ends_raids_eilat(goal, points):
    log = custom(
        "Sinai",
        f"""Options: 1973 rules, Race for the Sinai
        terrain 1012 Eilat
        place Arab 6-6 Egyptian armor 1010
        terrain 0110 Egypt
        terrain 0110-0210-0310-0410-0510-0610-0710-0810-0910-1010 road
        Turn 2 Arab Movement
        1010 -> {goal}""",
    )
    lines = refereed(log).standings[-1].points
    assert sum(each.points for each in lines if each.reason == "Eilat") == points


@pytest.mark.parametrize(("rows", "raided"), [((-1, 2), True), ((-1, 1), False)])
def test_a_move_by_its_ends_raids_an_airfield(rows, raided):
    """With 3 points, only the straight line covers three hexes of a column."""
    airfield = LIBRARY.title("mukden").map.landmark("airfields")[0]
    start, goal = (f"{int(airfield) + by:04}" for by in rows)
    log = f"""
        Title: Mukden
        Scenario: guerrilla
        Map: blank
        place Chinese 1-1-3 {start}
        Turn 1 Chinese Movement
        {start} -> {goal}
    """
    reasons = [each.reason for each in refereed(log).standings[-1].points]
    assert (f"Airfield at {airfield} entered" in reasons) == raided


@pytest.mark.parametrize(("goal", "status"), [("1022", "eliminated"), ("1020", "on_map")])
def test_a_move_by_its_ends_overruns_a_sam(goal, status):
    log = custom(
        "Chinese Farm",
        f"""place Israeli 4-3-12 armor 1010
        place Egyptian 1-7/0-1 SAM 1015
        Turn 1 Israeli Movement
        1010 -> {goal}
        Israeli Combat""",
    )
    assert [u.status for u in last_board(log).pieces.values() if u.side == "Egyptian"] == [status]


def test_an_adjacent_guerrilla_silences_protective_fire():
    log = sample("fpf-next-to-guerrilla")
    assert found(log) == [("breach", "8.41")]
    assert found(log.replace("1603", "1604")) == []


@pytest.mark.parametrize(("at", "faults"), [("1603", [("breach", "8.32")]), ("1604", [])])
def test_an_adjacent_guerrilla_silences_a_barrage(at, faults):
    log = custom(
        "Mukden",
        f"""place Soviet 3-1-7/1-9 1602
        place Chinese 2-2-3 1205
        place Chinese 1-1-3 {at}
        guerrilla {at}
        Turn 1 Soviet Combat
        1602 vs 1205; Mobile; roll 6""",
    )
    assert found(log) == faults


def test_a_side_does_not_capture_its_own_entry_hex():
    assert refereed(sample("own-entry-hex")).standings[-1].points == ()


def test_an_unsupplied_unit_of_no_size_is_an_estimate():
    log = sample("unsupplied-battalion-no-size")
    sized = log.replace('"M" 1040', '"M" 1040; size battalion')
    assert score(log, "Egyptian") == score(sized, "Egyptian") == 5
    assert refereed(log).standings[-1].estimated("Egyptian")
    assert ("unchecked", "19.1.2") in found(log, "unchecked")
    assert ("unchecked", "19.1.2") not in found(sized, "unchecked")


def test_a_result_with_no_victory_conditions_is_unchecked():
    assert found(sample("custom-result-unjudged"), "unchecked") == [("unchecked", "17.4")]


@pytest.mark.parametrize(
    "title", ["Chinese Farm", "Mukden", "Heights of Courage", "Crisis: Sinai 1973", "Sinai"]
)
def test_no_title_passes_a_result_in_silence(title):
    assert len(refereed(custom(title, "Result: Draw")).findings) == 1


@pytest.mark.parametrize(
    ("orders", "faults"),
    [
        ("displace 1012-1113\ndisplace 1013-1014\nretreat 1011-1012-1013", [("breach", "7.73")]),
        ("retreat 1011-1012-1013\ndisplace 1012-1113\ndisplace 1013-1014", [("breach", "7.73")]),
        ("displace 1012-1113\nretreat 1011-1012-0913", []),
    ],
)
def test_a_retreat_displaces_as_few_as_it_can(orders, faults):
    """The attackers' zones close all but 1012. Beyond it, 0913 is vacant and 1013 is not."""
    log = custom(
        "Chinese Farm",
        f"""place Israeli 4-3-12 armor 1010
        place Israeli 4-3-12 armor 0811
        place Israeli 4-3-12 armor 1211
        place Egyptian 1-2-8 infantry 1011
        place Egyptian 1-2-8 infantry 1012
        place Egyptian 1-2-8 infantry 1013
        Turn 1 Israeli Combat
        1010 vs 1011; D2
        {orders}""",
    )
    assert found(log) == faults


@pytest.mark.parametrize(
    ("way", "faults", "unchecked"),
    [(" south-east", [], False), (" north-west", ["5.2.4"], False), ("", [], True)],
)
def test_a_one_way_track_leads_one_way(way, faults, unchecked):
    """Rough is closed to Arab armor, but for a track."""
    log = custom(
        "Sinai",
        f"""terrain 1011 rough
        terrain 1010/1011 one-way track{way}
        place Arab 5-5 Egyptian armor 1010
        Turn 1 Arab Movement
        1010-1011""",
    )
    assert [rule for _, rule in found(log)] == faults
    assert any("direction" in each.message for each in refereed(log).findings) == unchecked


@pytest.mark.parametrize(
    ("move", "faults"),
    [("3710-3709", []), ("3710-3711", [("doubt", "24.8.1")]), ("3705-3704", [("doubt", "24.8.1")])],
)
def test_jordan_sends_the_unit_that_its_roll_calls_for(move, faults):
    log = custom(
        "Sinai",
        f"""Options: 1973 rules
        terrain 3708, 3709, 3710, 3711 Trans-Jordan
        terrain 3704, 3705, 3707 Syria
        place Arab 6-6 Jordanian armor 3710
        place Arab 5-5 Syrian armor 3705
        Turn 2 Arab Jordanian Participation
        roll 1
        Arab Second Movement
        {move}
        Turn 3 Ceasefire""",
    )
    assert found(log) == faults


def test_a_jordanian_reinforcement_may_be_the_unit_that_is_sent():
    log = custom(
        "Sinai",
        """Options: 1973 rules
        terrain 3708, 3709, 3710, 3711 Trans-Jordan
        terrain 3707 Syria
        place Arab 6-6 Jordanian armor waiting
        Turn 2 Arab Movement
        enter 6-6 3711
        Arab Jordanian Participation
        roll 1
        Arab Second Movement
        3711-3710
        Turn 3 Ceasefire""",
    )
    assert ("doubt", "24.8.1") not in found(log)
    assert ("doubt", "24.8.1") in found(log.replace("3711-3710", "3711-3712"))


@pytest.mark.parametrize(("to", "faults"), [("1010", []), ("1009", [("breach", "10.1.5")])])
def test_the_supply_unit_falls_back_to_the_nearest_hex_that_will_do(to, faults):
    log = custom(
        "Sinai",
        f"""place Israeli 0-8 supply 1009
        place Arab 5-5 Egyptian armor 1012
        Turn 1 Israeli Movement
        1009-1010-1011
        Arab Combat
        1012 vs 1011; roll 1
        retreat 1011 -> {to}""",
    )
    assert found(log) == faults


def test_terrain_that_one_log_states_reaches_no_other_game():
    """Games on a title's own map share what is compiled from it."""
    log = """
        Title: Sinai
        Scenario: custom
        place Israeli 9-8 armor 1821
        Turn 1 Israeli Movement
        1821-1822
    """
    flooded = log.replace("place", "terrain 1822 sea\n        place")
    rules = [[rule for _, rule in found(each)] for each in (log, flooded, log)]
    assert ["5.2.5" in each for each in rules] == [False, True, False]
