"""Mukden in play: the score, what is derived, how sure each finding is, and odd logs."""

from pathlib import Path

import pytest

from hexreplay_engine.model import events as ev
from tests.support import last_board, read, refereed

PARTS = Path(__file__).parents[1] / "cases" / "mukden"


def custom(*lines, blank=True):
    return "\n".join(["Title: Mukden", "Scenario: custom", "Map: blank" if blank else "", *lines])


def set_up(name, *lines):
    """A legal set-up on a blank map."""
    part = (PARTS / f"setup-{name}.part").read_text(encoding="utf-8")
    return "\n".join(["Title: Mukden", "Map: blank", part, *lines])


def sketch(scenario, *lines):
    """On the schematic map, with only the units that matter. The score is kept regardless."""
    return "\n".join(["Title: Mukden", f"Scenario: {scenario}", *lines])


def verdicts(log):
    return [(each.rule, each.level) for each in refereed(log).findings]


def faults(log):
    return [each for each in verdicts(log) if each[1] != "unchecked"]


def on_last_line(log):
    return [each for each in refereed(log).findings if each.source.line == log.count("\n") + 1]


def standing(log):
    return refereed(log).standings[-1]


def progress(log):
    return [(goal.value, goal.target) for goal in standing(log).goals]


def places(log):
    return {name: unit.hex or unit.status for name, unit in last_board(log).pieces.items()}


def derived(log):
    events = (event for step in read(log).steps[1:] for event in step)
    return [(type(event), event.derived) for event in events if event.derived]


# The Battle for Asia

EIGHT_CROSS = (
    "enter 4-2-12 1201 -> 1205",
    "enter 4-2-12 1201 -> 1204",
    "enter 4-2-12 1201 -> 1203",
    "enter 5-1-7/1-9 1201 -> 1202",
    "enter 1-2-12 2001 -> 2005",
    "enter 1-2-12 2001 -> 2004",
    "enter 1-2-12 2001 -> 2003",
    "enter 4-0-8/1-9 2001 -> 2002",
)


@pytest.mark.parametrize("weapons", [("5kt 0510", "20kt 2810"), ("50kt 2912",)])
@pytest.mark.parametrize(("units", "verdict"), [(7, "Chinese victory"), (8, "Soviet victory")])
def test_the_example_of_20_47_two_weapons_call_for_eight_units(weapons, units, verdict):
    log = set_up(
        "asia",
        "terrain 1202, 1203, 1204, 1205, 2002, 2003, 2004, 2005 south of the Sha-Ho",
        "Turn 1 Special Weapons",
        *(f"plot {each}" for each in weapons),
        "Soviet Movement",
        *EIGHT_CROSS[:units],
        "Turn 2 Special Weapons",
        *(f"detonate {each}" for each in weapons),
        "Turn 13 Chinese Combat",
    )
    assert verdicts(log) == []
    assert progress(log) == [(units, 6 + 2), (0, 10 + 2), (0, 4 + 2)]
    assert standing(log).verdict == verdict


def test_a_weapon_that_is_only_plotted_raises_nothing():
    log = set_up("asia", "Turn 1 Special Weapons", "plot 50kt 2912")
    assert progress(log) == [(0, 6), (0, 10), (0, 4)]
    assert {(goal.side, goal.rule) for goal in standing(log).goals} == {("Soviet", "21.18")}


def test_units_count_from_the_ninth_hex_south_of_the_hun_ho_and_only_in_supply():
    # The bank is 1203, so 1210 is the eighth hex and 1211 the ninth. 1214 is out of supply.
    log = set_up(
        "asia",
        "terrain 1202/1203 major river",
        "terrain 1203, 1210, 1211, 1214, 1216 south of the Hun-Ho",
        "Turn 1 Soviet Movement",
        "drop 2-2-4 1216; roll 6",
        "enter 4-2-12 1201 -> 1206",
        "enter 4-2-12 1201 -> 1205",
        "Turn 2 Soviet Movement",
        "1206 -> 1210",
        "1205 -> 1211",
        "1210 -> 1214",
    )
    # After the heading and at each step: the paratroops count wherever they are.
    deep = [each.goals[1].value for each in refereed(log).standings]
    assert deep == [0, 0, 1, 1, 1, 1, 1, 2, 2]


@pytest.mark.parametrize(
    ("unit", "label", "blocker", "exited"),
    [
        ("4-2-12", "1033", "2020", 1),
        ("4-2-12", "1233", "2020", 0),  # Not one of the three road hexes.
        ("5-1-7/1-9", "1033", "2020", 0),  # Its allowance is 9.
        ("4-2-12", "1033", "1034", 0),  # The exit hex is in a Chinese zone.
    ],
)
def test_an_exit_counts_for_a_fast_unit_by_a_supplied_road(unit, label, blocker, exited):
    log = sketch(
        "Asia",
        f"place Chinese 1-1-3 {blocker}",
        "Turn 1 Soviet Movement",
        f"enter {unit} 1201 -> {label}",
        f"exit {label}",
    )
    assert progress(log)[2] == (exited, 4)
    assert standing(log).goals[2].estimated


@pytest.mark.parametrize(("ninth", "found"), [("2233", ["12.24"]), ("2433", [])])
def test_the_flanks_reopen_when_25_hexes_of_the_south_edge_are_covered(ninth, found):
    # Eight units cover columns 1 to 24, three each. Only 2433 adds column 25.
    posts = ("0233", "0534", "0833", "1134", "1433", "1734", "2033", "2334", ninth)
    log = set_up(
        "asia",
        "terrain 2921 south of the Hun-Ho",
        "Turn 8 Soviet Movement",
        *(f"enter 1-2-12 {label}" for label in posts),
        "Chinese Movement",
        "enter 3-2-9 2921",
    )
    assert [each.rule for each in on_last_line(log)] == found


# The Siege of Mukden


def test_the_garrison_is_counted_at_each_step_until_the_last_soviet_attack():
    log = set_up(
        "siege",
        "Turn 2 Chinese Movement",
        "enter 1-1-3 1820",
        "0120-0121",
        "guerrilla 0220",
        "Turn 10 Chinese Movement",
        "0320-0321",
    )
    review = refereed(log)
    assert review.findings == []
    assert [each.goals[0].value for each in review.standings] == [17, 17, 18, 17, 17, 17, 17]
    (goal,) = review.standings[-1].goals
    assert (goal.target, goal.at_most, goal.rule, goal.met) == (10, True, "21.28", False)


# Guerrilla


def test_each_raid_is_scored_once_at_its_step():
    log = set_up(
        "guerrilla",
        "terrain 0118/0119 bridge",
        "Turn 1 Chinese Movement",
        "1318-1317-1316",  # Step 2.
        "1218-1317",
        "Chinese Combat",
        "demolish 0118/0119",  # Step 5.
        "demolish 0118/0119",
        "Soviet Movement",
        "1405 -> 2308",  # Step 8.
        "0705 -> 0714",  # An airfield is nothing to the Soviets.
        "eliminate 0218",  # Step 10.
        "eliminate 1518",
        "eliminate 0105",
    )
    now = standing(log)
    assert [(each.side, each.points, each.rule, each.step) for each in now.points if each.step] == [
        ("Chinese", 8, "21.38", 2),
        ("Chinese", 5, "21.38", 5),
        ("Soviet", 15, "21.38", 8),
        ("Soviet", 4, "21.38", 10),
        ("Soviet", 8, "21.38", 11),
        ("Chinese", 10, "21.38", 12),
    ]
    assert (now.earned("Soviet"), now.earned("Chinese"), now.verdict) == (27, 23, "Soviet Marginal")


def test_militia_is_scored_when_the_guerrilla_dies_and_not_when_it_converts():
    attack = "air 5 vs 0118; De"
    first = ("Turn 1 Soviet Combat", attack)
    assert standing(set_up("guerrilla", *first)).earned("Soviet") == 0
    assert (
        standing(set_up("guerrilla", *first, "Turn 2 Soviet Combat", attack)).earned("Soviet") == 4
    )


@pytest.mark.parametrize(("fourth", "points"), [("1305", 20), ("1405", 0)])
def test_four_units_on_or_beside_a_road_interdict_it(fourth, points):
    units = (f"place Chinese 1-1-3 {label}" for label in ("1202", "1203", "1104", fourth))
    now = standing(sketch("Guerrilla", *units))
    assert [(each.points, each.rule, each.step, each.estimated) for each in now.points] == [
        (points, "21.38", None, True)
    ]
    assert (now.earned("Chinese"), now.if_ended("Chinese")) == (0, points)


@pytest.mark.parametrize(
    ("soviet", "chinese", "verdict"),
    [
        (10, 10, "Draw"),
        (11, 10, "Soviet Marginal"),
        (10, 19, "Chinese Marginal"),
        (10, 20, "Chinese Substantive"),
        (39, 10, "Soviet Substantive"),
        (40, 10, "Soviet Overwhelming"),
    ],
)
def test_the_level_of_victory_is_a_ratio(soviet, chinese, verdict):
    log = sketch("Guerrilla", f"vp Soviet +{soviet}", f"vp Chinese +{chinese}")
    assert standing(log).verdict == verdict


# What is derived


@pytest.mark.parametrize(
    ("defender", "second", "event", "provenance"),
    [
        ("1-1-3", "1306", ev.Marked, "supplied"),
        ("2-2-3", "1306", ev.Marked, "inferred"),  # That it is infantry.
        ("1-1-3", "1206", ev.Eliminated, "supplied"),  # Surrounded.
        ("2-3-9", "1306", ev.Eliminated, "printed"),
    ],
)
def test_destroyed_infantry_turns_guerrilla_unless_surrounded(defender, second, event, provenance):
    log = custom(
        "place Soviet 15-2-12 armor 1204",
        f"place Soviet 1-2-12 {second}",
        f"place Chinese {defender} 1205",
        "Turn 1 Soviet Combat",
        f"1204, {second} vs 1205; Active; roll 1; De",
    )
    assert derived(log) == [(event, provenance)]
    left = [unit.markers for unit in last_board(log).at("1205")]
    assert left == ([("guerrilla",)] if event is ev.Marked else [])
    assert verdicts(log) == []


def dropping(*lines, blank=True):
    return custom(*["place Soviet 2-2-4 waiting"] * 2, *lines, blank=blank)


@pytest.mark.parametrize(
    ("target", "clockwise"),
    [("1210", "1209 1310 1311 1211 1111 1110"), ("1310", "1309 1409 1410 1311 1210 1209")],
)
@pytest.mark.parametrize("direction", range(1, 7))
def test_scatter_goes_clockwise_from_north(target, clockwise, direction):
    log = dropping(f"drop 2-2-4 {target}; roll 2; scatter {direction}")
    assert places(log)["soviet-paratroop-1"] == clockwise.split()[direction - 1]
    assert verdicts(log) == []


@pytest.mark.parametrize(("direction", "provenance"), [(4, "printed"), (3, "inferred")])
def test_only_a_sideways_scatter_rests_on_the_stagger(direction, provenance):
    log = dropping("Soviet Movement", f"drop 2-2-4 2002; roll 1; scatter {direction}", blank=False)
    assert derived(log) == [(ev.Moved, provenance)]


@pytest.mark.parametrize("stated", ["", "eliminate paratroop"])
@pytest.mark.parametrize(
    ("hazard", "drop"),
    [
        ("terrain 1211 grove", "1210; roll 1; scatter 4"),
        ("place Soviet 4-2-12 1211", "1210; roll 1; scatter 4"),
        ("", "1001; roll 1; scatter 1"),
    ],
    ids=["grove", "friend", "off the map"],
)
def test_a_bad_scatter_destroys_the_unit_whether_or_not_the_log_says_so(hazard, drop, stated):
    log = dropping(hazard, f"drop 2-2-4 {drop}", stated, "Soviet Combat")
    assert [name for name, place in places(log).items() if place == "eliminated"] == [
        "soviet-paratroop-1"
    ]
    assert verdicts(log) == []


@pytest.mark.parametrize(
    ("rolls", "first", "second"),
    [
        (["roll 1", "scatter 4", "roll 1", "scatter 4"], "1211", "1212"),
        (["roll 1", "roll 2", "scatter 4", "scatter 4"], "1211", "1212"),
        (["roll 1", "scatter 4", "roll 3"], "eliminated", "1211"),
        (["roll 3", "roll 1", "scatter 1"], "1210", "eliminated"),
    ],
)
def test_all_may_be_placed_first_and_rolled_for_on_lines_of_their_own(rolls, first, second):
    log = dropping("drop 2-2-4 1210", "drop 2-2-4 1211", *rolls, "Soviet Combat")
    assert list(places(log).values()) == [first, second]
    assert verdicts(log) == []


def test_of_two_that_scatter_into_one_hex_the_later_is_lost():
    log = dropping("drop 2-2-4 1210; roll 1; scatter 4", "drop 2-2-4 1212; roll 1; scatter 1")
    assert list(places(log).values()) == ["1211", "eliminated"]


@pytest.mark.parametrize(
    ("roll", "paratroops", "militia"),
    [
        # 2 - 1 = +1 on the Mobile table. The paratroops' zone leaves the militia no way out.
        (1, "1211", "eliminated"),  # D2.
        (6, "eliminated", "1211"),  # A1.
        (4, "eliminated", "eliminated"),  # Br.
    ],
)
def test_paratroops_that_land_on_the_enemy_fight_in_its_hex(roll, paratroops, militia):
    log = dropping(
        "place Chinese 1-1-3 1211",
        "drop 2-2-4 1210; roll 1; scatter 4",
        f"1211 vs 1211; Mobile; roll {roll}",
        "Soviet Combat",
        "Chinese Movement",
    )
    assert list(places(log).values()) == [paratroops, "waiting", militia]
    assert verdicts(log) == []


STRIKE = ("Turn 1 Special Weapons", "plot 5kt 1210", "Turn 2 Special Weapons", "detonate 5kt 1210")


def test_a_unit_driven_back_by_a_blast_is_stunned_until_the_turn_ends():
    log = custom(
        "place Chinese 3-2-9 1212",
        *STRIKE,
        "blast 1212; roll 1",
        "retreat 1212-1213",
        "Chinese Combat",
        "Turn 3 Special Weapons",
    )
    review = refereed(log)
    assert review.combats[1].result == "Br"
    stunned = {"chinese-armor-1": "stunned"}
    assert review.conditions[-4:] == [{}, stunned, stunned, {}]


def test_a_blast_takes_no_terrain_shift():
    log = custom("terrain 1210 rough", "place Chinese 3-2-9 1210", *STRIKE, "blast 1210; roll 1")
    assert places(log) == {"chinese-armor-1": "eliminated"}


def test_a_stunned_unit_that_turns_guerrilla_cuts_supply_again():
    # At 1305 it touches column 12, the only line of 11 hexes from 1213.
    lines = (
        "place Soviet 4-2-12 1213",
        "place Chinese 1-1-3 1405",
        "Turn 1 Special Weapons",
        "plot 5kt 1606",
        "Turn 2 Special Weapons",
        "detonate 5kt 1606",
        "blast 1405; roll 1; Br",
        "retreat 1405-1305",
    )
    move = ("Soviet Movement", "1213 -> 1220")
    assert on_last_line(custom(*lines, *move)) == []
    assert [each.rule for each in on_last_line(custom(*lines, "guerrilla 1305", *move))] == [
        "16.23"
    ]


# Breach or doubt

TANKS_MEET_GUNS = (
    "place Chinese 0-2-9 1205",
    "Turn 1 Soviet Combat",
    "1204 vs 1205; Active; roll 1; D3",  # 4 - 2 gives D3; halved, 0 gives Ax.
)
HALF_A_TURN = ("Turn 1 Special Weapons", "plot 20kt 1210", "Turn 2 Special Weapons")


@pytest.mark.parametrize(
    ("log", "rule", "data"),
    [
        (custom("place Soviet 4-2-12 1204", *TANKS_MEET_GUNS), "7.63", "4-2-12 being armor"),
        (
            custom("place Chinese 3-2-9 1205", "Chinese Movement", "guerrilla 1205"),
            "14.12",
            "3-2-9 being armor",
        ),
        (
            # Out of supply but for being paratroops: 2 - 2 gives Ax, and halved it is Ex.
            custom(
                "place Soviet 2-2-4 1225",
                "place Chinese 3-2-9 1226",
                "Soviet Combat",
                "1225 vs 1226; Active; roll 1; Ex",
            ),
            "7.63",
            "2-2-4 being paratroop",
        ),
        (
            custom("Turn 1 Special Weapons", "plot 50kt 1210", "plot 50kt 1211"),
            "20.42",
            "the number of 50kt weapons (inferred)",
        ),
        (dropping("drop 2-2-4 0311; roll 6", blank=False), "17.12", "the map (schematic)"),
        (dropping("drop 2-2-4 1203; roll 3; scatter 4", blank=False), "17.13", "the map"),
        (
            # 1311 touches 1210 on the even stagger only.
            custom("place Soviet 4-2-12 1311", *HALF_A_TURN, "detonate 20kt 1210", blank=False),
            "20.43",
            "the stagger",
        ),
        (
            # 1308 is three hexes from 1210 on the even stagger, and two on the odd.
            custom("place Chinese 3-2-9 1308", *STRIKE, "blast 1308; roll 2; A1", blank=False),
            "20.22",
            "the stagger",
        ),
        (sketch("Siege", "place Chinese 2-2-3 1203"), "21.23", "the map (schematic)"),
        (sketch("Asia", "Turn 13 Chinese Combat", "Result: Soviet"), "21.18", "the map"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_a_verdict_on_unsure_data_is_a_doubt_that_names_it(log, rule, data):
    (finding,) = [each for each in on_last_line(log) if each.rule == rule]
    assert finding.level == "doubt"
    assert data in finding.message


@pytest.mark.parametrize(
    ("log", "rule"),
    [
        (custom("place Soviet 4-2-12 armor 1204", *TANKS_MEET_GUNS), "7.63"),
        (custom("place Chinese 2-2-3 waiting", "drop 2-2-3 1210; roll 6"), "17.11"),
        (dropping("drop 2-2-4 1203; roll 6; scatter 4", blank=False), "17.13"),
        (
            dropping(
                "place Chinese 1-1-3 1204",
                "drop 2-2-4 1204; roll 6",
                blank=False,
            ),
            "17.12",
        ),
        (
            custom("place Soviet 4-2-12 1211", *HALF_A_TURN, "detonate 20kt 1210", blank=False),
            "20.43",
        ),
        (custom("place Chinese 3-2-9 1220", *STRIKE, "blast 1220; roll 2", blank=False), "20.22"),
        (
            custom("place Chinese 3-2-9 1210", *STRIKE, "blast 1210; roll 1; Br", blank=False),
            "7.63",
        ),
        (sketch("Asia", "place Chinese 1-1-3 0502"), "21.13"),
        (sketch("Asia", "Turn 8 Chinese Movement", "enter 3-2-9 1515"), "12.24"),
        (
            sketch(
                "Guerrilla",
                "place Chinese 1-1-3 1518",
                "Chinese Combat",
                *["demolish 1517/1518"] * 2,
            ),
            "21.36",
        ),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_what_is_wrong_on_any_map_is_a_breach(log, rule):
    assert [each.level for each in on_last_line(log) if each.rule == rule] == ["breach"]


def test_a_unit_left_unattacked_straight_south_of_a_blast_is_a_breach():
    log = custom("place Chinese 3-2-9 1212", *STRIKE, "Soviet Movement", blank=False)
    assert verdicts(log) == [("20.22", "breach")]


def test_each_missing_city_value_is_one_unchecked_finding():
    log = custom(
        "terrain 1203, 1205, 2003, 2005 city",
        "place Soviet 4-2-12 1202",
        "place Soviet 4-2-12 2002",
        "place Chinese 3-2-9 1205",
        "place Chinese 3-2-9 2005",
        "Turn 1 Soviet Movement",
        "1202-1203-1204",
        "2002-2003-2004",
        "Soviet Combat (Mobile)",
        "1204 vs 1205; roll 1; A1",
        "retreat 1204-1203",
        "2004 vs 2005; roll 1; A1",
    )
    assert verdicts(log) == [("5.21", "unchecked"), ("7.42", "unchecked")]
    assert all("city" in each.message for each in refereed(log).findings)


def test_a_conversion_after_an_unknown_result_is_not_taken_for_a_choice():
    log = custom(
        "terrain 1205 city",
        "place Soviet 14-2-12 armor 1204",
        "place Chinese 1-1-3 1205",
        "Turn 1 Soviet Combat",
        "1204 vs 1205; Active; roll 1",
        "guerrilla 1205",
    )
    assert verdicts(log) == [("7.42", "unchecked")]


# Odd logs


@pytest.mark.parametrize(
    ("lines", "rules"),
    [
        (["Turn 1 Special Weapons", "blast 1211; roll 1"], ["20.22"]),
        (["Turn 1 Special Weapons", "blast 1211; De"], ["20.22"]),
        (["blast 1211; roll 1; D2", "retreat 1211-1212-1213"], ["20.22"]),
        ([*STRIKE, "blast 1211; roll 2", "Turn 3 Special Weapons", "blast 1211; De"], ["20.22"]),
        (["Soviet Movement", "detonate 5kt 1210", "blast 1211; roll 2"], ["20.0"]),
        (["plot 5kt 1220"], ["20.0"]),
        (["drop 2-2-4 1220"], []),
        (["drop 2-2-4 1220", "Soviet Combat"], ["17.13"]),
        (["drop 2-2-4 1220; scatter 4", "drop 2-2-4 1225; roll 3", "Soviet Combat"], []),
        (["drop 2-2-4 1220; roll 1; scatter 9", "Soviet Combat"], ["17.13"]),
        (["drop 2-2-4 1211; roll 1; scatter 1"], ["17.12"]),
        (["Soviet Movement", "scatter 3"], ["17.13"]),
        (["demolish 1211/1212"], ["21.36"]),
    ],
    ids=lambda value: " / ".join(value),
)
def test_an_odd_log_is_read_and_gets_only_the_finding_that_it_earns(lines, rules):
    assert [rule for rule, _ in faults(dropping("place Chinese 3-2-9 1211", *lines))] == rules
