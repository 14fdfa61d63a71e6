"""The Heights of Courage rulebook's example, and combats and scores worked by hand."""

from textwrap import dedent

import pytest

from hexreplay_engine.model import events as ev
from tests.support import LIBRARY, last_board, problems, read, refereed

BLANK = "Title: Heights of Courage\nScenario: custom\nMap: blank\n"
COLUMNS = LIBRARY.title("heights-of-courage").charts["Combat"].columns


def log(text):
    return BLANK + dedent(text)


def faults(review):
    return [(each.rule, each.level) for each in review.findings if each.level != "unchecked"]


def column(parts, attack=20):
    review = refereed(
        log(f"""
        place Syrian {attack}-3-12 armor 20.11
        place Israeli 4-2-12 armor 20.10
        place Israeli artillery 20.05; range 8
        Turn 1 Syrian Combat
        20.11 vs 20.10; {parts}; roll 7
        """)
    )
    (combat,) = review.combats.values()
    return COLUMNS[combat.computed_odds.column]


def test_ten_to_one_with_two_left_shifts_is_fought_at_four_to_one():
    assert column("FPF 20.05; FPF air 1") == "4:1"
    assert column("odds 10:1; FPF air 2") == "4:1"


def test_shifts_are_netted_before_they_are_capped_and_stop_at_the_tables_ends():
    assert column("FPF air 5") == "3:1"
    assert column("air 5; FPF air 4", attack=4) == "3:1"
    assert column("FPF air 3", attack=1) == "1:3"
    assert column("air 1") == "6:1"


def test_units_with_unknown_factors_move_fight_and_are_only_unchecked():
    text = log("""
        place Syrian "1/52" 25.14
        place Israeli "Kahalani/A" 26.15
        Turn 1 Syrian Movement
        1/52 25.14-25.15
        Syrian Combat
        25.15 vs 26.15; odds 3:1; roll 8; A1D2r1
        reduce 1/52
        eliminate kahalani a
        advance 25.15-26.15
        Syrian Exploitation
        """)
    assert faults(refereed(text)) == []
    assert [(u.counter.designation, u.hex, u.face) for u in last_board(text).on_map()] == [
        ("1/52", "26.15", 1)
    ]


PAIR = """
    terrain 20.01 Area B
    place Syrian 6-3-12 armor "Tanks" 20.11; reduced 3-2-12
    place Israeli 4-2-12 armor "Guard" 20.10; steps 3
    Turn 1 Syrian Combat
    """


def test_a_loss_that_only_one_unit_can_take_is_derived_and_a_retreat_stays_pending():
    text = log(PAIR + "20.11 vs 20.10; roll 8")
    derived = [e for e in read(text).steps[-1] if e.derived and isinstance(e, ev.Flipped)]
    assert [(each.piece, each.face) for each in derived] == [
        ("israeli-armor-1", 2),
        ("syrian-armor-1", 1),
    ]
    assert refereed(text).pending == ["Guard (4-2-12) has yet to retreat 1 hex."]


def test_a_loss_that_is_stated_after_the_retreat_is_not_taken_twice():
    text = log(PAIR + "20.11 vs 20.10; roll 7\nretreat 20.10-20.09\nreduce Guard\nreduce Tanks")
    assert [unit.face for unit in last_board(text).on_map()] == [1, 1]


def test_a_unit_comes_back_from_the_dead_with_one_step():
    text = log(PAIR + "20.11 vs 20.10; roll 11\nIsraeli Reinforcement\nrebuild Guard 20.01")
    assert [(unit.face, unit.hex) for unit in last_board(text).at("20.01")] == [(2, "20.01")]


def test_a_strongpoint_is_destroyed_if_its_tanks_choose_to_retreat():
    text = log("""
        place Syrian 12-3-12 armor 20.11
        place Israeli 4-2-12 armor "Guard" 20.10; steps 2
        place Israeli 0-2-0 strongpoint 20.10
        Turn 1 Syrian Combat
        20.11 vs 20.10; roll 7
        reduce Guard
        retreat Guard 20.10-20.09
        """)
    assert last_board(text).pieces["israeli-strongpoint-1"].status == "eliminated"


@pytest.mark.parametrize(("roll", "status"), [(2, "eliminated"), (3, "on_map")])
def test_zvika_is_removed_on_a_one_or_a_two(roll, status):
    text = log(f"""
        place Israeli 3-1-12 "Zvika" 20.10
        place Syrian 6-3-12 armor 20.11; reduced 3-1-12
        Turn 1 Israeli Combat
        20.10 vs 20.11; roll 9; Zvika roll {roll}
        """)
    assert [unit.status for unit in last_board(text).pieces.values()] == [status, "eliminated"]
    assert faults(refereed(text)) == []


GOLAN = """
    terrain 20.20, 20.21, 20.22, 20.23, 20.24 Syria
    terrain 20.24 Area D
    terrain 20.01 Area B
    terrain 20.18, 20.17, 20.10 Syrian star
    terrain 20.20 Israeli star
    place Syrian 6-3-12 armor "Tanks" 20.20
    place Syrian 0-1-12 headquarters 20.21; range 5
    place Israeli 4-3-12 armor "Guard" 24.10
    """


def scores(text):
    standing = refereed(log(text)).standings[-1]
    return standing.earned("Syrian"), standing.if_ended("Syrian"), standing.if_ended("Israeli")


def test_the_syrians_keep_their_best_count_and_the_israelis_only_their_last():
    assault = GOLAN + "Turn 1 Syrian Movement\nTanks 20.20 -> 20.17\n"
    assert scores(assault) == (0, 2, 0)
    retreat = assault + "Turn 2 Syrian Movement\nTanks 20.17 -> 20.22\n"
    assert scores(retreat) == (2, 2, 0)
    assert scores(retreat + "Israeli Movement\nGuard 24.10 -> 20.17\n20.17-20.18") == (2, 2, 0)


def test_a_star_is_not_controlled_by_a_unit_that_cannot_trace_supply():
    raid = GOLAN + "Turn 1 Syrian Movement\nTanks 20.20 -> 20.10\nCease-Fire\n"
    assert scores(raid) == (2, 2, 0)
    invasion = GOLAN + "Turn 1 Syrian Movement\n20.20-20.21\nIsraeli Movement\n24.10 -> 20.20\n"
    assert scores(invasion) == (0, 0, 0)


def test_the_82nd_controls_a_star_with_no_line_of_supply():
    drop = GOLAN + "place Syrian {} waiting\nTurn 1 Syrian Movement\nenter Syrian 20.24\n"
    drop += "airlift 20.24 -> 20.10\nCease-Fire"
    assert scores(drop.format('"82 Para"')) == (1, 1, 0)
    assert scores(drop.format('"1 Cdo"')) == (0, 0, 0)


def test_a_skipped_supply_phase_still_marks_and_the_second_can_unmark():
    text = GOLAN + "Turn 1 Syrian Movement\nTanks 20.20 -> 20.14\nSyrian Exploitation\n"
    assert list(refereed(log(text)).conditions[-1].values()) == ["no supply"]
    text += "20.21 -> 20.18\nIsraeli Movement"
    assert refereed(log(text)).conditions[-1] == {}


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("Israeli Second Supply", "There is no Israeli Second Supply Phase"),
        ("reduce Gaurd", "Did you mean “Guard”?"),
        ("20.11 vs 20.10; roll 7; D2x", "is not a part of an attack"),
        ("20.11-20", "23.11-22.11"),
    ],
)
def test_a_line_that_cannot_be_read_says_why(line, told):
    (problem,) = problems(log(PAIR + line))
    assert told in problem.message
