"""The Sinai rulebook's worked examples, and scores worked by hand."""

from pathlib import Path
from textwrap import dedent

import pytest

from tests.support import last_board, problems, refereed

BLANK = "Title: Sinai\nScenario: custom\nMap: blank\n"
THREE_GOALS = Path(__file__).parents[1] / "cases" / "sinai" / "three-goals.part"


def log(text):
    return BLANK + dedent(text)


def faults(review):
    return [(each.rule, each.level) for each in review.findings if each.level != "unchecked"]


@pytest.mark.parametrize(
    ("strengths", "halved"), [([5], 2), ([1], 1), ([3, 3], 3), ([1, 1, 1], 1), ([5, 4], 4)]
)
def test_10_3_a_hex_is_halved_as_a_whole_and_half_of_five_is_two(strengths, halved):
    units = "".join(f"place Arab {each}-5 Egyptian mech 1011\n" for each in strengths)
    attack = "place Israeli 9-8 armor 1010\nTurn 1 Israeli Combat\n1010 vs 1011"
    (combat,) = refereed(log(f"terrain 1011 sand\n{units}{attack}")).combats.values()
    assert combat.computed_odds.defense == halved


def test_10_3_an_israeli_out_of_supply_is_halved_in_attack_and_whole_in_defense():
    review = refereed(
        log("""
        terrain 3005 Haifa
        place Israeli 5-8 mech 1010
        place Arab 3-5 Egyptian mech 1011
        Turn 7 Israeli Combat
        1010 vs 1011; roll 6; NE
        Arab Combat
        1011 vs 1010; roll 6; NE
        """)
    )
    sums = [
        (each.computed_odds.attack, each.computed_odds.defense) for each in review.combats.values()
    ]
    assert sums == [(2, 3), (3, 5)]


# Unit A at 1011 can reach 1012. Beyond that lie only rough, and the zones of X and Y.
FEAR = log("""
    terrain 0912, 1112, 0913 rough
    place Arab 6-1 Egyptian infantry "A" 1011
    place Israeli 5-8 mech "X" 1010
    place Israeli 2-8 armor "Y" 1114
    Turn 1 Israeli Combat
    1010 vs 1011; roll 1
    Arab Movement
    """)


def test_12_1_a_unit_with_one_hex_to_go_to_is_not_doubled_and_is_lost():
    review = refereed(FEAR)
    (combat,) = review.combats.values()
    # The 6 is out of supply, so 5 against 3 is the example's +2, with a retreat of two hexes.
    assert (combat.computed_odds.attack, combat.computed_odds.defense, combat.result) == (
        5,
        3,
        "R2",
    )
    assert last_board(FEAR).pieces[combat.defenders[0]].status == "eliminated"
    assert faults(review) == []


def test_12_1_without_that_hex_it_is_doubled():
    (combat,) = refereed(FEAR.replace("0912, 1112", "0912, 1012, 1112")).combats.values()
    assert combat.computed_odds.defense == 12


@pytest.mark.parametrize(
    ("losses", "digits"), [("6 5", "40628"), ("6 4", "40628"), ("6 3", "4062"), ("4", "406")]
)
def test_14_3_eleven_points_lost_and_a_four(losses, digits):
    lost = [f"{each}-5 Egyptian armor 30{10 + at}" for at, each in enumerate(losses.split())]
    lines = [f"place Arab 1-1 Egyptian infantry 201{digit}" for digit in range(10)]
    lines += [f"place Arab {unit}" for unit in lost]
    lines += ["Turn 4 Israeli Combat", *(f"eliminate {unit[-4:]}" for unit in lost)]
    text = log("\n".join([*lines, "Turn 5 Arab Command Control", "roll 4"]))
    units, conditions = last_board(text).pieces, refereed(text).conditions[-1]
    found = [units[name].hex[-1] for name, state in conditions.items() if state == "no command"]
    assert sorted(found) == sorted(digits)


def test_the_canal_on_turn_six_and_the_other_goals_on_turn_seven_are_75_points():
    standing = refereed(BLANK + THREE_GOALS.read_text(encoding="utf-8")).standings[-1]
    assert sorted(each.points for each in standing.points) == [5 + 5, 10 + 10, 15 + 30]
    assert (standing.if_ended("Israeli"), standing.verdict) == (75, "Decisive Israeli")


def test_a_city_is_ten_points_once_it_is_held_with_no_israeli_beside_it():
    def points(israeli):
        text = log(f"""
            terrain 1010 Haifa
            place Israeli 2-8 armor {israeli}
            place Arab 5-5 Egyptian armor 1011
            place Arab 3-5 Egyptian mech 1011
            Turn 1 Arab Combat
            1011 vs 1010
            advance 5-5 1011-1010
            """)
        return refereed(text).standings[-1].earned("Arab")

    assert (points("1008"), points("1009")) == (10, 0)


def test_1973_counts_units_lost_air_strikes_and_hexes():
    standing = refereed(
        log("""
        Options: 1973 rules
        terrain 2019, 2020, 2021, 2022 Egypt
        place Israeli 9-8 armor 2020
        place Israeli 2-8 armor 3010
        place Arab 1-1 Egyptian SAM 0510
        place Arab 1-1 Syrian infantry 3030
        Turn 2 Israeli Combat
        air 3 vs 0510; roll 6; NE
        eliminate 3010, 3030
        """)
    ).standings[-1]
    # A unit is 1 to Israel, and three hexes 2 each. A unit and an air strike are 2 to the Arabs.
    assert (standing.if_ended("Israeli"), standing.if_ended("Arab")) == (1 + 6, 2 + 2)


def test_a_retreat_stays_pending_and_is_doubled_by_fear():
    text = """
        place Israeli 7-8 armor 1010
        place Arab 5-5 Egyptian armor 1011
        Turn 1 Israeli Combat
        1010 vs 1011; roll 4; R3
        """
    assert refereed(log(text)).pending == ["Egyptian armor 1 (5-5) has yet to retreat 6 hexes."]


def test_factors_that_several_counters_have_need_a_type():
    (problem,) = problems(log("place Arab 4-5 1010"))
    assert "Say which 4-5 this is" in problem.message


def test_an_option_of_another_scenario_is_a_problem():
    (problem,) = problems("Title: Sinai\nScenario: 1967\nOptions: Jihad")
    assert (problem.line, "Jihad" in problem.message) == (3, True)
