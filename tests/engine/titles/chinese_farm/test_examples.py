"""The Chinese Farm rulebook's worked examples, with its own numbers."""

from textwrap import dedent

import pytest

from tests.support import LIBRARY, LOGS, last_board, refereed

CHARTS = LIBRARY.title("chinese-farm").charts


def log(text, scenario="custom"):
    return f"Title: Chinese Farm\nScenario: {scenario}\nMap: blank\n{dedent(text)}"


def faults(review):
    return [(each.rule, each.level) for each in review.findings if each.level != "unchecked"]


def column(combat):
    return CHARTS["Active"].columns[combat.computed_odds.column]


def test_7_0_a_town_shifts_thirteen_against_four_by_two_columns():
    text = (LOGS / "town-example.txt").read_text(encoding="utf-8")
    review = refereed(text)
    (combat,) = review.combats.values()
    assert (combat.computed_odds.attack, combat.computed_odds.defense) == (13, 4)
    assert (column(combat), combat.result) == ("+4,5", "D4")
    assert review.findings == []
    (in_the_open,) = refereed(text.replace("terrain 1010 town", "")).combats.values()
    assert column(in_the_open) == "+9,11"


def test_7_43_rough_behind_a_river_counts_as_rough_alone():
    review = refereed(
        log("""
        terrain 1206 rough
        terrain 1205/1206 river
        place Israeli 11-3-12 armor 1205
        place Egyptian 1-2-12 1206
        Turn 1 Israeli Combat (Mobile)
        1205 vs 1206
        """)
    )
    # +9,11 less three columns. The river would leave +4,5, and the two together 0.
    assert column(review.combats[1]) == "+2,3"


EXCHANGE = log("""
    place Israeli 3-3-12 armor 1205
    place Israeli 4-3-12 armor 1306
    place Egyptian 1-2-12 1206
    Turn 1 Israeli Combat (Active)
    1205, 1306 vs 1206; roll 4; Ex
    """)


def test_7_65_an_exchange_takes_the_defender_and_then_the_three():
    text = EXCHANGE + "eliminate 1205\nadvance 1306-1206\nEgyptian Movement"
    assert refereed(text).findings == []
    fates = {unit.factors: unit.hex or unit.status for unit in last_board(text).pieces.values()}
    assert fates == {"3-3-12": "eliminated", "4-3-12": "1206", "1-2-12": "eliminated"}


def test_7_65_the_exchange_is_for_the_defense_strength_of_two():
    assert refereed(EXCHANGE).pending == [
        "The Israeli player has yet to give up 2 strength points."
    ]


def test_7_97_three_victors_follow_a_retreat_of_three_hexes():
    text = log("""
        place Israeli 4-3-12 1205
        place Israeli 4-3-12 1106
        place Israeli 4-3-12 1306
        place Egyptian 1-2-12 1206
        Turn 1 Israeli Combat (Mobile)
        1205, 1106, 1306 vs 1206; roll 2; D3
        retreat 1206-1207-1208-1209
        advance 1205-1206-1207-1208
        advance 1106 -> 1207
        advance 1306-1206
        Egyptian Movement
        """)
    assert refereed(text).findings == []
    places = [unit.hex for unit in last_board(text).pieces.values()]
    assert places == ["1208", "1207", "1206", "1209"]


@pytest.mark.parametrize(
    ("barrage", "defense", "expected"),
    [(8, 8, []), (9, 8, [("9.12", "breach")]), (8, 9, [("9.12", "breach")])],
)
def test_9_15_the_same_eight_points_attack_and_then_defend(barrage, defense, expected):
    text = f"""
        Turn 2 Israeli Combat
        air {barrage} vs 1809; roll 6
        Egyptian Movement
        1811 -> 2211
        Egyptian Combat (Mobile)
        2211 vs 2311; FPF air {defense}
        """
    assert faults(refereed(log(text, "II"))) == expected


@pytest.mark.parametrize(("roll", "points"), [(1, 1), (2, 2), (3, 0), (6, 0)])
def test_13_21_two_sam_points_against_five_air_points(roll, points):
    text = f"Turn 1 Israeli Combat\nair 5 vs 1511; SAM 0512; SAM roll {roll}; roll 6"
    review = refereed(log(text, "II"))
    assert review.standings[-1].earned("Egyptian") == points
    assert review.findings == []
    assert review.combats[1].computed_odds.attack == 5


@pytest.mark.parametrize(
    ("moment", "expected"),
    [("Turn 7 Egyptian Combat", ["suppressed"]), ("Turn 8 Special Weapons", [])],
)
def test_14_22_two_results_of_s2_last_to_the_end_of_turn_seven(moment, expected):
    text = f"""
        Turn 4 Special Weapons
        suppress 0404; air 3; roll 1; S2
        Turn 5 Special Weapons
        suppress 0404; air 3; roll 1; S2
        {moment}
        """
    review = refereed(log(text, "II"))
    assert list(review.conditions[-1].values()) == expected
    assert review.findings == []


@pytest.mark.parametrize(("ahead", "cost"), [(0, 0.5), (1, 1), (2, 1.5)])
def test_15_13_each_unit_in_a_column_pays_half_a_point_more(ahead, cost):
    road = [f"12{row:02}" for row in range(1, 15)]

    def findings(further):
        lines = [f"terrain {'-'.join(road)} road", *["place Israeli 4-3-5 armor waiting"] * 3]
        lines += ["Turn 1 Israeli Movement", *["enter 4-3-5 1201"] * ahead]
        lines.append(f"enter 4-3-5 {'-'.join(road[: further + 1])}")
        return faults(refereed(log("\n".join(lines))))

    # What is left of its 5 points takes it on down the road at two hexes a point.
    furthest = int((5 - cost) * 2)
    assert findings(furthest) == []
    assert findings(furthest + 1) == [("5.13", "breach")]


@pytest.mark.parametrize(
    ("unit", "victor", "points"),
    [
        ("Israeli 4-3-12", "Egyptian", 7),
        ("Israeli 2-1-7/2-12", "Egyptian", 5),
        ("Egyptian 3-15/0-12", "Israeli", 3),
    ],
)
def test_17_11_a_unit_is_worth_its_combat_strengths(unit, victor, points):
    review = refereed(log(f"place {unit} 1205\nTurn 1 Israeli Combat\neliminate 1205"))
    assert review.standings[-1].earned(victor) == points


def test_17_21_five_egyptians_east_of_the_canal_are_fifty_points():
    standing = refereed(log("terrain 1801, 1803, 1805, 1807, 1809 east bank", "I")).standings[-1]
    assert (standing.earned("Egyptian"), standing.if_ended("Egyptian")) == (0, 50)
