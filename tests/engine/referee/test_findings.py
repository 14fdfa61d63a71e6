"""How sure a finding is, what stays pending, and what is completed when a log leaves it out."""

from textwrap import dedent

import pytest
from msgspec.structs import replace

from hexreplay_engine.analysis.review import review
from hexreplay_engine.model import events as ev
from tests.support import LIBRARY, OPENING, last_board, read, refereed

SKETCH = "Title: Chinese Farm\nScenario: custom\n"
BLANK = SKETCH + "Map: blank\n"
# 4 against 2 is +2: on the Mobile table a 1 is D2, printed, and a 3 is D1, second-hand.
PAIR = "place Israeli 4-3-12 1205\nplace Egyptian 1-2-12 1206\n"
# 14 against 2 is +12, where a 1 is De.
ROUT = PAIR.replace("4-3-12", "14-3-12 armor")
WALLED_IN = "terrain 1206/1107, 1206/1207, 1206/1307 prohibited\n"
MOVEMENT = "Turn 1 Israeli Movement\n"
COMBAT = "Turn 1 Israeli Combat (Mobile)\n"


def verdicts(text):
    return [(each.rule, each.level) for each in refereed(text).findings]


def only_finding(text):
    (finding,) = refereed(text).findings
    return finding


def derived(text, earlier=None):
    """What was completed after the set-up, each with the provenance of the data behind it."""
    events = (event for step in read(text, earlier).steps[1:] for event in step if event.derived)
    return [
        (
            event.result if isinstance(event, ev.CombatResolved) else ev.pieces_in(event)[0],
            event.derived,
        )
        for event in events
    ]


# Doubts and breaches

ON_THE_MAP = {
    "leaving a zone": (PAIR + MOVEMENT + "1205-1204", "5.14"),
    "passing a zone": (PAIR.replace("1205", "1204") + MOVEMENT + "1204-1205-1305", "6.0"),
    "retreating into a zone": (
        PAIR + COMBAT + "1205 vs 1206; D1\nretreat 1206-1306",
        "7.71",
    ),
    "too far for the terrain": (
        "place Israeli 4-3-2 armor 1205\n" + MOVEMENT + "1205-1206-1207-1208",
        "5.13",
    ),
    "a result that cover could explain": (PAIR + COMBAT + "1205 vs 1206; roll 1; D1", "7.64"),
    "a loss with a way out": (PAIR + COMBAT + "1205 vs 1206; D1\neliminate 1206", "7.7"),
}


@pytest.mark.parametrize(("orders", "rule"), ON_THE_MAP.values(), ids=ON_THE_MAP)
def test_what_hangs_on_the_map_is_a_doubt_until_the_map_is_supplied(orders, rule):
    finding = only_finding(SKETCH + orders)
    assert (finding.rule, finding.level) == (rule, "doubt")
    assert "the map (schematic)" in finding.message
    assert verdicts(BLANK + orders) == [(rule, "breach")]


ON_ANY_MAP = {
    "too far even by road": ("place Israeli 4-3-12 1201\n" + MOVEMENT + "1201 -> 1226", "5.13"),
    "into an enemy": (PAIR + MOVEMENT + "1205-1206", "5.12"),
    "attacking twice": (PAIR + COMBAT + "1205 vs 1206\n1205 vs 1206", "7.14"),
    "moving twice": ("place Israeli 4-3-12 1205\n" + MOVEMENT + "1205-1206\n1206-1207", "5.15"),
    "a gap in a path": ("place Israeli 4-3-12 1205\n" + MOVEMENT + "1205-1207", "5.0"),
    "a result too good for any terrain": (PAIR + COMBAT + "1205 vs 1206; roll 1; De", "7.64"),
}


@pytest.mark.parametrize(("orders", "rule"), ON_ANY_MAP.values(), ids=ON_ANY_MAP)
def test_what_is_wrong_on_any_map_is_a_breach(orders, rule):
    assert {level for cited, level in verdicts(SKETCH + orders) if cited == rule} == {"breach"}


def test_the_furthest_that_a_road_could_go_is_only_a_doubt():
    orders = "place Israeli 4-3-12 1801\n" + MOVEMENT + "1801 -> 1825"
    assert verdicts(SKETCH + orders) == [("5.13", "doubt")]


# 1305 touches 1206 only if the odd columns are the shifted ones.
ON_THE_STAGGER = {
    "a step": ("place Israeli 4-3-12 1305\n" + MOVEMENT + "1305-1206", "5.0"),
    "an attack": (PAIR.replace("1205", "1305") + COMBAT + "1305 vs 1206", "7.15"),
    "guns that advance": (
        PAIR
        + "place Israeli 2-1-7/2-12 1305\n"
        + COMBAT
        + "1205, 1305 vs 1206; D1\nretreat 1206-1207\nadvance 1305 -> 1206",
        "7.94",
    ),
}


@pytest.mark.parametrize(("orders", "rule"), ON_THE_STAGGER.values(), ids=ON_THE_STAGGER)
def test_what_the_other_stagger_would_allow_is_a_doubt(orders, rule):
    finding = only_finding(SKETCH + orders)
    assert (finding.rule, finding.level) == (rule, "doubt")
    assert "the stagger of the hex columns (inferred)" in finding.message
    assert verdicts(BLANK + orders) == [(rule, "breach")]


def test_a_second_hand_cell_is_named():
    finding = only_finding(BLANK + PAIR + COMBAT + "1205 vs 1206; roll 3; D2")
    assert finding.level == "doubt"
    assert "cells of the table (secondary)" in finding.message


def test_a_second_hand_cost_matters_only_if_the_move_would_pass_without_it():
    start = BLANK + "terrain 1205/1206 river\nplace Israeli 4-3-3 armor 1205\n" + MOVEMENT
    finding = only_finding(start + "1205-1206")
    assert finding.level == "doubt"
    assert "the cost of river (secondary)" in finding.message
    assert verdicts(start + "1205-1206-1207-1208-1209") == [("5.13", "breach")]


def test_an_inferred_unit_type_is_named():
    orders = "terrain 1205/1206 canal\nplace Israeli 1-1-8 1205\n" + MOVEMENT + "1205-1204"
    finding = only_finding(BLANK + orders)
    assert (finding.rule, finding.level) == ("11.21", "doubt")
    assert "which unit is the Engineer (inferred)" in finding.message


def test_ignoring_a_derived_result_is_as_sure_as_its_cell():
    start = BLANK + PAIR + COMBAT
    assert verdicts(start + "1205 vs 1206; roll 1\nEgyptian Movement") == [("7.7", "breach")]
    assert verdicts(start + "1205 vs 1206; roll 3\nEgyptian Movement") == [("7.7", "doubt")]


def test_a_result_line_is_only_doubted_while_a_sam_cell_is_missing():
    def ending(air):
        return dedent(f"""
            Title: Chinese Farm
            Scenario: II
            Map: blank
            terrain 0101 west bank
            Turn 1 Israeli Combat
            air {air} vs 1811; SAM 1202; SAM roll 6; roll 6
            Result: Draw
            """)

    assert verdicts(ending(4)) == [("17.4", "breach")]
    assert verdicts(ending(5)) == [("13.3", "unchecked"), ("17.4", "doubt")]


def test_the_sample_opening_has_no_findings():
    assert verdicts(OPENING.read_text(encoding="utf-8")) == []


# Missing data


def test_each_missing_thing_is_reported_once():
    findings = refereed(
        BLANK
        + dedent("""
            terrain 1206, 1306 town
            terrain 1406 lake
            place Israeli 4-3-12 1205
            place Israeli 4-3-12 1305
            Turn 1 Israeli Movement
            1205-1206-1207
            1305-1306-1406
            Turn 2 Israeli Movement
            1207-1206
            1406-1306-1406
            """)
    ).findings
    assert [each.level for each in findings] == ["unchecked", "unchecked"]
    assert "town" in findings[0].message
    assert "lake" in findings[1].message


@pytest.mark.parametrize("order", ["retreat 1206-1207", "eliminate 1206"])
def test_a_lake_may_or_may_not_be_a_way_back(order):
    ground = "terrain 1206/1107, 1206/1307 prohibited\nterrain 1207 lake\n"
    finding = only_finding(BLANK + ground + PAIR + COMBAT + f"1205 vs 1206; D1\n{order}")
    assert finding.level == "unchecked"
    assert "lake" in finding.message


def test_no_result_is_read_while_a_shift_is_missing():
    text = BLANK + "terrain 1206 city\n" + PAIR + COMBAT + "1205 vs 1206; roll 1\n"
    assert derived(text) == []
    assert verdicts(text + "retreat 1206-1207\nEgyptian Movement") == [("7.42", "unchecked")]


# Choices that are still to be made

PENDING = {
    "a roll": (PAIR + COMBAT + "1205 vs 1206", "The attack on 1206 has yet to be rolled."),
    "a retreat": (
        PAIR + COMBAT + "1205 vs 1206; roll 1",
        "Mech 1 (1-2-12) has yet to retreat 2 hexes.",
    ),
    "half a retreat": (
        PAIR + COMBAT + "1205 vs 1206; roll 1\nretreat 1206-1207",
        "Mech 1 (1-2-12) has yet to retreat 1 hex.",
    ),
    "the only way back": (
        "terrain 1206/1107, 1206/1307 prohibited\n" + PAIR + COMBAT + "1205 vs 1206; D1",
        "Mech 1 (1-2-12) has yet to retreat 1 hex.",
    ),
    "an exchange": (
        PAIR + "place Israeli 2-3-12 1306\nTurn 1 Israeli Combat (Active)\n1205, 1306 vs 1206; Ex",
        "The Israeli player has yet to give up 2 strength points.",
    ),
}


@pytest.mark.parametrize(("orders", "choice"), PENDING.values(), ids=PENDING)
def test_a_choice_is_pending_until_play_goes_on(orders, choice):
    so_far = refereed(BLANK + orders)
    assert (so_far.pending, so_far.findings) == ([choice], [])
    assert [level for _, level in verdicts(BLANK + orders + "\nEgyptian Movement")] == ["breach"]


def test_after_br_the_attacker_is_not_trapped_by_a_defender_that_has_yet_to_go():
    # Its only ways back, 1106 and 1306, are in the zone of the defender at 1206.
    start = BLANK + "terrain 1205/1105, 1205/1204, 1205/1305 prohibited\n" + PAIR + COMBAT
    text = start + "1205 vs 1206; Br\n"
    assert (derived(text), len(refereed(text).pending)) == ([], 2)
    assert verdicts(text + "retreat 1206-1207\nretreat 1205-1306\nEgyptian Movement") == []


# Derived events


@pytest.mark.parametrize(
    ("header", "roll", "expected"),
    [
        (BLANK, 1, ("D2", "supplied")),
        (BLANK, 3, ("D1", "secondary")),
        (SKETCH, 1, ("D2", "schematic")),
    ],
)
def test_a_result_is_read_from_the_table(header, roll, expected):
    assert derived(header + PAIR + COMBAT + f"1205 vs 1206; roll {roll}") == [expected]


def test_with_no_table_named_a_result_is_read_only_if_both_agree():
    start = BLANK + PAIR + "Turn 1 Israeli Combat\n1205 vs 1206; "
    assert derived(start + "roll 1") == []
    assert derived(start + "roll 2") == [("D2", "secondary")]


FORCED = {
    "De": (ROUT + COMBAT + "1205 vs 1206; De", [("egyptian-mech-1", "printed")]),
    "Ae": (
        PAIR.replace("1-2-12", "1-11-12 mech") + COMBAT + "1205 vs 1206; Ae",
        [("israeli-armor-1", "printed")],
    ),
    "no retreat": (
        WALLED_IN + PAIR + COMBAT + "1205 vs 1206; D1",
        [("egyptian-mech-1", "supplied")],
    ),
    "an exchange with one attacker": (
        PAIR + "Turn 1 Israeli Combat (Active)\n1205 vs 1206; Ex",
        [("egyptian-mech-1", "printed"), ("israeli-armor-1", "printed")],
    ),
    "a SAM overrun on the way": (
        PAIR.replace("1-2-12", "2-15/0-0") + MOVEMENT + "1205-1206-1207",
        [("egyptian-sam-1", "printed")],
    ),
    "a SAM in the way of a retreat given by its ends": (
        "terrain 1206/1107, 1206/1307 prohibited\nplace Egyptian 2-15/0-0 1207\n"
        + PAIR
        + COMBAT
        + "1205 vs 1206; D2\nretreat 1206 -> 1208",
        [("egyptian-sam-1", "supplied")],
    ),
}


@pytest.mark.parametrize(("orders", "losses"), FORCED.values(), ids=FORCED)
def test_a_forced_loss_is_derived(orders, losses):
    text = BLANK + orders + "\nTurn 1 Egyptian Movement"
    assert derived(text) == losses
    assert verdicts(text) == []
    lost = [unit.id for unit in last_board(text).pieces.values() if unit.status == "eliminated"]
    assert sorted(lost) == sorted(unit for unit, _ in losses)


def test_a_lost_engineer_is_replaced_and_still_scores():
    text = BLANK + dedent("""
        place Israeli 1-1-8 1205
        place Egyptian 13-4-12 armor 1206
        Turn 1 Egyptian Combat (Mobile)
        1206 vs 1205; roll 1; De
        Israeli Movement
        enter 1-1-8 2901
        """)
    assert derived(text) == [("israeli-engineer-1", "printed"), ("israeli-engineer-2", "inferred")]
    assert last_board(text).pieces["israeli-engineer-2"].hex == "2901"
    assert (verdicts(text), refereed(text).standings[-1].earned("Egyptian")) == ([], 2)


def test_a_derived_result_that_the_data_no_longer_gives_is_pointed_out():
    reading = read(BLANK + PAIR + COMBAT + "1205 vs 1206; roll 3")
    *steps, (*attack, result) = reading.steps
    stale = [*steps, (*attack, replace(result, result="D3"))]
    (finding,) = review(LIBRARY.setup(reading.header), stale).findings
    assert (finding.rule, finding.level) == ("7.64", "doubt")
    assert "gives D1" in finding.message


# What the log states wins


@pytest.mark.parametrize("between", ["; ", "\n", "\n{ Ouch. }\n"])
def test_a_stated_result_wins(between):
    text = BLANK + ROUT + COMBAT + f"1205 vs 1206; roll 1{between}D1"
    assert (derived(text), verdicts(text)) == ([], [("7.64", "breach")])
    assert refereed(text).pending == ["Mech 1 (1-2-12) has yet to retreat 1 hex."]


def test_a_result_stated_in_the_next_log_replaces_the_derived_one():
    first = read(BLANK + PAIR + COMBAT + "1205 vs 1206; roll 1")
    whole = read("D1\nretreat 1206-1207\nEgyptian Movement", first)
    findings = review(LIBRARY.setup(whole.header), whole.steps).findings
    assert [(each.rule, each.level) for each in findings] == [("7.64", "breach")]


def test_loose_rolls_and_results_go_to_their_own_attacks():
    second = PAIR.replace("120", "160")
    orders = "1205 vs 1206\n1605 vs 1606\nroll 1\nD2\nretreat 1206-1207-1208\nroll 3\nD1"
    outcome = refereed(BLANK + PAIR + second + COMBAT + orders)
    assert [(each.roll, each.result) for each in outcome.combats.values()] == [(1, "D2"), (3, "D1")]
    assert outcome.findings == []


def test_a_stated_loss_is_not_derived_as_well():
    text = BLANK + ROUT + COMBAT + "1205 vs 1206; roll 1; De\neliminate 1206\nEgyptian Movement"
    assert (derived(text), verdicts(text)) == ([], [])


def test_a_stated_retreat_wins_over_a_forced_loss():
    text = BLANK + WALLED_IN + PAIR + COMBAT + "1205 vs 1206; D1\nvp Israeli +1\nretreat 1206-1207"
    assert last_board(text).pieces["egyptian-mech-1"].hex == "1207"
    assert (derived(text), verdicts(text)) == ([], [("7.72", "breach")])


def test_a_unit_driven_off_the_map_counts_as_lost():
    start = BLANK + "place Israeli 4-3-12 1301\nplace Egyptian 6-4-12 1302\n"
    text = start + "Turn 1 Egyptian Combat (Mobile)\n1302 vs 1301; D1\nexit 1301"
    assert ("16.13", "breach") in verdicts(text)
    assert refereed(text).standings[-1].earned("Egyptian") == 7


# Odd logs are refereed, never refused

ODD = {
    "both sides in one hex": (
        PAIR.replace("1206", "1205") + COMBAT + "1205 vs 1205; roll 1\nretreat 1205-1206-1207",
        ["5.31", "7.71"],
    ),
    "an attack in the enemy's phase": (PAIR + COMBAT + "1206 vs 1205", ["4.1"]),
    "a defender lost before the roll": (
        PAIR + COMBAT + "1205 vs 1206\neliminate 1206\nroll 1\nEgyptian Movement",
        ["7.65"],
    ),
    "guns lost before the roll": (
        PAIR.replace("4-3-12", "2-1-7/2-12") + COMBAT + "1205 vs 1206\neliminate 1205\nroll 1",
        ["7.65"],
    ),
    "a roll of 0": (PAIR + COMBAT + "1205 vs 1206; roll 0\nEgyptian Movement", ["7.0"]),
    "an advance before the roll": (PAIR + COMBAT + "1205 vs 1206\nadvance 1205-1306", ["7.91"]),
    "a retreat with no combat": (PAIR + MOVEMENT + "retreat 1205-1204", ["7.7"]),
    "a suppression result in an attack": (PAIR + COMBAT + "1205 vs 1206; roll 1; S1", ["7.64"]),
}


@pytest.mark.parametrize(("orders", "rules"), ODD.values(), ids=ODD)
def test_an_odd_log_gets_findings(orders, rules):
    assert verdicts(BLANK + orders) == [(rule, "breach") for rule in rules]


def test_a_hex_named_whole_does_not_move_the_sam_that_was_just_overrun_there():
    text = BLANK + dedent("""
        place Israeli 4-3-12 1205
        place Egyptian 2-15/0-0 1206
        place Egyptian 1-2-12 1505
        Turn 1 Israeli Combat (Mobile)
        air 1 vs 1505; A1
        advance 1205-1206
        advance 1206-1207
        """)
    units = last_board(text).pieces
    assert (units["israeli-armor-1"].hex, units["egyptian-sam-1"].status) == ("1207", "eliminated")
    assert read(text, read(text)).steps == read(text).steps
