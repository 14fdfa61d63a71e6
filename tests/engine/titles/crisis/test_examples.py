"""The worked examples of Crisis: Sinai 1973, with the rulebook's own figures."""

from pathlib import Path

import pytest

from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.referee import Referee
from hexreplay_engine.titles.registry import RULEBOOKS
from tests.support import LIBRARY, read, refereed

HEADER = "Title: Crisis: Sinai 1973\nScenario: custom\nMap: blank\n"
# The Canal runs the length of the map, between columns 20 and 21.
CANAL = "terrain {} canal\n".format("-".join(f"20{row:02}-21{row:02}" for row in range(1, 46)))


def log(*parts):
    return HEADER + "\n".join(line.strip() for part in parts for line in part.splitlines())


def faults(*parts):
    findings = refereed(log(*parts)).findings
    return [(each.rule, each.message) for each in findings if each.level != "unchecked"]


def rules_broken(*parts):
    return [rule for rule, _ in faults(*parts)]


def played(*parts):
    reading = read(log(*parts))
    referee = Referee(RULEBOOKS["crisis-sinai-1973"], LIBRARY.setup(reading.header))
    for number, step in enumerate(reading.steps):
        referee.follow(number, step)
    return referee.state


@pytest.mark.parametrize(
    ("second_army", "third_army", "sectors_at_fault"), [(2, 3, 0), (3, 3, 1), (2, 4, 1), (3, 4, 2)]
)
def test_6_5_1_four_israeli_steps_let_two_units_near_the_canal_and_nine_let_three(
    second_army, third_army, sectors_at_fault
):
    israelis = """
        place Israeli 6-15 tank 2010
        place Israeli 6-15 tank 2040
        place Israeli 6-15 tank 2040
        place Israeli 1-15 tank 2040
    """
    egyptians = "place Egyptian 3-15 tank 1720\n" * second_army
    egyptians += "place Egyptian 3-15 tank 1730\n" * third_army
    turn = """
        date October 16 day
        boundary Port Said at 0105
        boundary 2nd Army at 0125
        Turn 1 Egyptian Movement
        Turn 1 Egyptian Strike
    """
    assert rules_broken(CANAL, israelis, egyptians, turn) == ["6.5.1"] * sectors_at_fault


def test_9_2_5_four_columns_left_and_five_right_are_one_to_the_right():
    guns = "place Israeli (2)-15 artillery 1007; range 5\n" * 3
    guns += "place Egyptian (2)-15 artillery 1014; range 5\n" * 2
    battle = """
        place Israeli 6-15 tank 1002
        place Egyptian 3-15 tank 1011
        place Israeli Skyhawk Ready 1
        place Israeli Phantom Ready 1
        reduce Phantom
        date October 8 day
        Turn 1 Israeli Movement
        1002-1003-1004-1005-1006-1007-1008-1009-1010
        Turn 1 Israeli Combat
        1010 vs 1011; support 1007, 1014
        cas Skyhawk, Phantom
        roll 3+4; EX
    """
    review = refereed(log("terrain 1011 hill", guns, battle))
    sums = review.combats[1].computed_odds
    assert sums.notes[:6] == (
        "Odds of 2:1",
        "Hill: 1 column left",
        "Hasty attack: 1 column left",
        "Israeli artillery: 3 columns right",
        "Israeli close air support: 2 columns right",
        "Egyptian artillery: 2 columns left",
    )
    assert sums.heading == "2:1, 1R"
    assert sums.notes[6:] == ("Hill: −1 to the roll", "The roll of 7 counts as 6")
    assert {each.level for each in review.findings} == {"unchecked"}


@pytest.mark.parametrize(
    ("companies", "steps", "factors", "left"), [("A", 2, "", 2), ("A, B", 3, "4-15", 1)]
)
def test_11_2_2_a_one_step_remnant_absorbs_one_company_or_two(companies, steps, factors, left):
    text = f"""
        place Israeli 6-15 tank "Remnant" 1010
        place Israeli 1-15 tank "A" 1010
        place Israeli 2-15 tank "B" 1010
        reduce Remnant
        reduce Remnant
        reduce Remnant
        Turn 1 Israeli Movement
        absorb Remnant, {companies}
    """
    state = played(text)
    unit = state.unit("israeli-tank-1")
    assert (state.profile(unit).steps, unit.factors) == (steps, factors)
    assert len(state.board.at("1010")) == left
    assert state.phase.progress[unit.id].spent == 3
    assert faults(text) == []


def bridge(kind, *units):
    placed = "".join(f"place Egyptian {unit} 2010; size {size}\n" for unit, size in units)
    opened = f"place Egyptian {kind} 2010\nbridge at 2010/2110\nTurn 1 Egyptian Movement\n"
    return CANAL + placed + opened


def marker(state):
    return next(sign.text for sign in state.signs() if sign.where == "2010/2110")


def test_15_3_an_lpp_bridge_costs_three_then_six_and_is_blocked_until_the_next_turn():
    start = bridge("LPP", *[("3-15 tank", "battalion")] * 3)
    two = "tank 1 2010-2110\ntank 2 2010-2110"
    state = played(start, two)
    # Each also pays one point for the hex.
    assert [state.phase.progress[f"egyptian-tank-{n}"].spent for n in (1, 2)] == [4, 7]
    assert marker(state) == "blocked"
    assert rules_broken(start, two, "tank 3 2010-2110") == ["15.3"]
    assert rules_broken(start, two, "Turn 2 Egyptian Movement\ntank 3 2010-2110") == []


def test_15_3_a_tank_brigade_pays_nine_on_a_fresh_pmp_bridge_and_leaves_it_at_twelve():
    start = bridge("PMP", ("9-15 tank", "brigade"))
    assert marker(played(start)) == "+3"
    state = played(start, "2010-2110")
    assert (state.phase.progress["egyptian-tank-1"].spent, marker(state)) == (9 + 1, "+12")


def test_15_3_a_brigade_cannot_cross_a_pmp_bridge_that_stands_at_nine():
    start = bridge("PMP", *[("3-15 tank", "battalion")] * 2, ("9-15 tank", "brigade"))
    two = "tank 1, tank 2 2010-2110"
    assert marker(played(start, two)) == "+9"
    assert rules_broken(start, two, "tank 3 2010-2110") == ["15.3"]


AIR_FORCE = "".join(
    f"place Israeli {kind} Ready 1\n" * count
    for kind, count in {"Phantom": 4, "Skyhawk": 5, "Mirage": 2, "Kfir": 1, "Mystere": 2}.items()
)
DAWN = "reduce Skyhawk 5\ndate October 7 day\nTurn 1 Maintenance\nGolan; roll 3+4"
PHANTOMS = "Phantom 1, Phantom 2, Phantom 3"


@pytest.mark.parametrize(
    ("sent", "complaint"),
    [
        (f"{PHANTOMS}, Skyhawk 1, Skyhawk 2, Skyhawk 3, Mirage 1, Mirage 2, Kfir", None),
        (
            f"{PHANTOMS}, Skyhawk 1, Skyhawk 2, Skyhawk 3, Mirage 1, Mirage 2",
            "14 combat air units is 9",
        ),
        (f"{PHANTOMS}, Skyhawk 1, Skyhawk 2, Mirage 1, Mirage 2, Kfir, Mystere 1", "6 of the 9"),
        (
            f"{PHANTOMS}, Skyhawk 1, Skyhawk 2, Skyhawk 5, Mirage 1, Mirage 2, Kfir",
            "damaged Skyhawk",
        ),
        (
            f"{PHANTOMS}, Phantom 4, Skyhawk 1, Skyhawk 2, Mirage 1, Mirage 2, Kfir",
            "Phantom must stay",
        ),
    ],
)
def test_18_1_2_nine_of_fourteen_go_to_the_golan_and_six_are_phantoms_or_skyhawks(sent, complaint):
    found = faults(AIR_FORCE, DAWN, f"send {sent} to Golan Front\nTurn 1 Egyptian Movement")
    assert [(rule, complaint in message) for rule, message in found] == [("18.1.2", True)] * bool(
        complaint
    )


INTERCEPTION = """
    place Egyptian 3-15 tank 1010
    place Israeli 6-15 tank 1011
    place Israeli Phantom Ready 1
    place Israeli Phantom Ready 1
    place Egyptian MiG-17 Ready 1
    place Egyptian MiG-17 Ready 1
    place Egyptian MiG-21 Ready 1
    place Egyptian MiG-21 Ready 1
    date October 8 day
    Turn 1 Egyptian Combat
    1010 vs 1011
    cas MiG-17 1, MiG-17 2
    escort MiG-21 1, MiG-21 2
    detect; IS
    intercept Phantom 1, Phantom 2
"""
SHOTS = (
    "fire Phantom 1 vs MiG-21 1; A",
    "fire Phantom 2 vs MiG-21 2; miss",
    "fire MiG-21 2 vs Phantom 2; miss",
    "fire Phantom 1 vs MiG-17 1; miss",
    "fire MiG-17 1 vs Phantom 1; miss",
)


def test_18_6_1_phantoms_fire_first_and_the_one_that_is_free_goes_on_to_the_bombers():
    assert faults(INTERCEPTION, *SHOTS) == []
    boxes = {
        u.counter.name: u.place.box
        for u in played(INTERCEPTION, *SHOTS).board.pieces.values()
        if not u.hex
    }
    assert (boxes.pop("MiG-21 1"), set(boxes.values())) == ("Flown", {"Ready 2"})


@pytest.mark.parametrize(
    ("shots", "why"),
    [
        ((SHOTS[2], SHOTS[1]), "higher Air Combat Factors fire first"),
        ((*SHOTS[:2], "fire MiG-21 1 vs Phantom 1; miss"), "aborted"),
        ((*SHOTS[:3], "fire Phantom 2 vs MiG-17 2; miss"), "the escort that faces it"),
        ((*SHOTS[:3], "fire Phantom 1 vs MiG-17 2; miss"), "corresponding space"),
        ((*SHOTS[:4], "fire MiG-17 2 vs Phantom 2; miss"), "only fires back"),
    ],
)
def test_18_6_1_no_other_shot_is_allowed(shots, why):
    ((rule, message),) = faults(INTERCEPTION, *shots)
    assert (rule, why in message) == ("18.6.1", True)


@pytest.mark.parametrize(("roll", "result"), [(9, "D"), (8, "A"), (7, "miss")])
def test_18_6_1_a_unit_that_flies_cas_fires_back_at_plus_two(roll, result):
    # In the stand-in table's column for 1 against 3, 10 misses, 11 aborts and 12 damages.
    back = f"fire MiG-17 1 vs Phantom 1; roll {roll + 1}"
    state = played("Pack: stand-in\nMachine: seed 1", INTERCEPTION, *SHOTS[:4], back)
    assert state.action.outcome == result


@pytest.mark.parametrize(
    ("unit", "parts"),
    [
        ("Israeli 6-15 tank 1010", ["tank 1-15"] * 3 + ["tank 2-15"]),
        ("Israeli 4-15 tank 1010", ["tank 1-15"] * 2 + ["tank 2-15"]),
        (
            "Egyptian 9-15 tank 1010; size brigade",
            ["mech 2-15", "tank 2-15", "tank 2-15", "tank 3-15"],
        ),
        ("Egyptian 8-6 infantry 1010; size brigade", ["infantry 2-6"] * 3 + ["tank 2-15"]),
        ("Egyptian 8-15 motorized 1010; size brigade\nreduce 1010", ["motorized 2-15"] * 3),
        ("Egyptian 8-15 mech 1010; size brigade\nreduce 1010\nreduce 1010", ["half-mech 2-15"] * 2),
    ],
)
def test_11_1_each_unit_breaks_down_into_the_counters_that_are_listed(unit, parts):
    stack = played(f"place {unit}\nbreak down 1010").board.at("1010")
    assert sorted(f"{each.counter.type} {each.factors}" for each in stack) == parts


def test_a_loosely_typed_log_loses_no_order():
    reading = read((Path(__file__).parent / "crisis-typed-loosely.txt").read_text(encoding="utf-8"))
    events = [event for step in reading.steps[1:] for event in step if not event.derived]
    outcomes = [e.detail for e in events if isinstance(e, ev.Acted) and e.action == "outcome"]
    assert outcomes == ["IS*", "miss", "+1", "1 hit", "none", "none", "1/2R", "1 hit"]
    assert [e.piece for e in events if isinstance(e, ev.Flipped)] == [
        "egyptian-infantry-1",
        "israeli-tank-1",
        "egyptian-infantry-1",
    ]
    assert not any(isinstance(event, ev.Said) for event in events)
