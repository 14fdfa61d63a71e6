"""Each line of the schedule of victory points (19.1), and the sudden-death conditions (19.2)."""

import pytest

from hexreplay_engine.titles.crisis import sudden_death
from tests.engine.titles.crisis.test_examples import CANAL, played

EGYPTIANS_MOVE, ISRAELIS_MOVE = "Turn 1 Egyptian Movement", "Turn 1 Israeli Movement"
EGYPTIAN_TANK, ISRAELI_TANK = "place Egyptian 3-15 tank", "place Israeli 6-15 tank"


def total(*parts):
    standing = played(*parts).standing()
    return standing.if_ended("Israeli") - standing.if_ended("Egyptian")


@pytest.mark.parametrize(
    ("unit", "loss", "points"),
    [
        ("Egyptian 8-6 infantry 1010; size brigade", "reduce", 2),
        ("Egyptian 8-6 infantry 1010; size brigade", "eliminate", 8),
        ("Israeli 6-15 tank 1010", "reduce", -2),
        ("Israeli 1-15 division HQ 1010", "eliminate", -2),
        *(
            (f"Israeli 4-6 {kind} 1010; size battalion", "reduce", -4)
            for kind in ("engineer", "infantry", "motorized", "mech", "paratroop", "commando")
        ),
        ("Israeli 1-0 garrison 1010", "eliminate", 0),
        ("Israeli Uniflote 1010", "eliminate", -5),
        ("Egyptian PMP 1010", "eliminate", 5),
        ("Israeli Phantom Ready 1", "reduce", -5),
        ("Israeli Phantom Ready 1", "eliminate", -10),
        ("Egyptian MiG-17 Ready 1", "eliminate", 3),
    ],
)
def test_each_step_that_is_lost(unit, loss, points):
    assert total(f"place {unit}", ISRAELIS_MOVE, f"{loss} {unit.split()[0]}") == points


def test_a_step_that_is_missing_at_the_start_is_no_loss():
    assert total(f"{ISRAELI_TANK} 1010\nreduce 1010", ISRAELIS_MOVE) == 0


@pytest.mark.parametrize(("side", "points"), [("Israeli", -50), ("Egyptian", 50)])
def test_violating_a_ceasefire(side, points):
    assert (
        total(f"Options: campaign\ndate October 22 day\nTurn 1 Advancement\nviolate {side}")
        == points
    )


@pytest.mark.parametrize(
    ("what", "label", "points"),
    [
        ("strongpoint", "3010", 5),
        ("town", "3010", 15),
        ("city", "3010", 25),
        ("Israeli entry", "3010", 25),
    ],
)
def test_ground_east_of_the_canal_is_taken_and_recaptured(what, label, points):
    start = (CANAL, f"terrain {label} {what}", f"{EGYPTIAN_TANK} 3006\n{ISRAELI_TANK} 3020")
    raid = f"{EGYPTIANS_MOVE}\n3006 -> {label}\n{label} -> 3004\n{ISRAELIS_MOVE}"
    assert total(*start, raid) == -points
    ledger = played(*start, raid, f"3020 -> {label}").standing().points
    assert [(each.side, each.points) for each in ledger] == [
        ("Egyptian", points),
        ("Israeli", points),
    ]


@pytest.mark.parametrize(("what", "points"), [("town", 15), ("city", 25), ("Egyptian entry", 10)])
def test_ground_west_of_the_canal_is_taken_and_recaptured(what, points):
    start = (CANAL, f"terrain 1010 {what}", f"{ISRAELI_TANK} 1006\n{EGYPTIAN_TANK} 1020")
    raid = f"{ISRAELIS_MOVE}\n1006 -> 1010\n1010 -> 1004\n{EGYPTIANS_MOVE}"
    assert total(*start, raid) == points
    ledger = played(*start, raid, "1020 -> 1010").standing().points
    assert [(each.side, each.points) for each in ledger] == [
        ("Israeli", points),
        ("Egyptian", points),
    ]


def test_port_fuad_counts_for_the_egyptians_only_once_it_has_been_lost():
    start = (
        CANAL,
        "terrain 2201 town\nterrain 2201 Port Fuad",
        f"{EGYPTIAN_TANK} 2210\n{ISRAELI_TANK} 2601",
    )
    assert total(*start, EGYPTIANS_MOVE, "2210 -> 2201") == 0
    lost = f"{ISRAELIS_MOVE}\n2601 -> 2201\n2201 -> 2601\n{EGYPTIANS_MOVE}"
    assert (total(*start, lost), total(*start, lost, "2210 -> 2201")) == (15, 0)


@pytest.mark.parametrize("hexes", ["4132 4530 4631", "3936 4334 4435 4535"])
def test_one_hex_takes_a_pass_and_all_are_needed_to_retake_it(hexes):
    first, *_, last = hexes.split()
    start = f"{EGYPTIAN_TANK} 4020\n{ISRAELI_TANK} 4044\n{EGYPTIANS_MOVE}\n4020 -> {first}"
    assert total(start) == -25
    both = f"{start}\n{first} -> {last}\n{last} -> 4020\n{ISRAELIS_MOVE}\n4044 -> {first}"
    assert total(both) == -25
    tour = "\n".join(f"israeli-tank-1 -> {label}" for label in hexes.split()[1:])
    assert total(both, tour) == 0


def test_ground_counts_only_with_a_line_of_supply_and_never_for_a_commando():
    start = (CANAL, "terrain 0110-0210 road\nterrain 3010 town")
    tank = f"{EGYPTIAN_TANK} 3006\n"
    bridge = "place Egyptian PMP 2010\nbridge at 2010/2110"
    raid = f"{EGYPTIANS_MOVE}\n3006 -> 3010"
    assert total(*start, tank, raid) == 0
    assert total(*start, tank, bridge, raid) == -15
    assert total(*start, "place Egyptian 1-6 commando 3006", bridge, raid) == 0


def built(side, kind, site="2010/2110"):
    near, far = site.split("/")
    return f"""
        place {side} {kind} {near}
        place {side} 1-6 engineer {near}
        place {side} 2-6 infantry {far}
        Turn 1 {side} End
        build at {site}
        Turn 2 {side} End
        bridge at {site}
    """


@pytest.mark.parametrize(
    ("side", "kind", "points"), [("Egyptian", "PMP", -15), ("Israeli", "Uniflote", 15)]
)
@pytest.mark.parametrize(
    "undoing", ["Combat\ndemolish at 2010/2110", "End\ndismantle at 2010/2110"]
)
def test_a_bridge_scores_when_it_is_built_and_for_the_enemy_when_it_goes(
    side, kind, points, undoing
):
    assert total(CANAL, built(side, kind)) == points
    assert total(CANAL, built(side, kind), f"Turn 3 {side} {undoing}") == 0


@pytest.mark.parametrize(
    ("side", "kind", "points"), [("Israeli", "PMP", 15), ("Egyptian", "Uniflote", -15)]
)
def test_a_captured_bridge_scores_once(side, kind, points):
    owner = "Egyptian" if side == "Israeli" else "Israeli"
    start = f"place {owner} {kind} 2010\nplace {side} 2-15 tank 2210\nbridge at 2010/2110"
    taken = f"Turn 1 {side} Movement\n2210-2110"
    assert total(CANAL, start, taken) == points
    assert total(CANAL, start, taken, "demolish at 2010/2110") == points


def test_a_bridge_at_port_fuad_earns_the_egyptians_nothing():
    assert total(CANAL, "terrain 2110 Port Fuad", built("Egyptian", "PMP")) == 0


@pytest.mark.parametrize(
    ("unit", "phasing", "points"),
    [
        ("Israeli 6-15 tank 1010", "Egyptian", -5),
        ("Israeli 6-15 tank 1010", "Israeli", 0),
        ("Israeli 1-15 tank 1010", "Egyptian", 0),
        ("Egyptian 8-6 infantry 1010; size brigade", "Israeli", 5),
        ("Egyptian 2-6 infantry 1010", "Israeli", 0),
    ],
)
def test_units_that_are_out_of_supply_as_the_enemys_turn_ends(unit, phasing, points):
    other = "Egyptian" if phasing == "Israeli" else "Israeli"
    turn = f"out of supply 1010\nTurn 1 {phasing} End\nTurn 1 {other} Movement"
    assert total(f"place {unit}", turn) == points
    # No heading follows a game's last End phase.
    assert total(f"place {unit}", turn.rpartition("\n")[0]) == points


@pytest.mark.parametrize(("name", "points"), [("Nasir", 5), ("PGRD", 5), ("10/3", 5), ("10/23", 0)])
def test_bringing_on_the_capitals_guard(name, points):
    unit = f'place Egyptian 8-15 mech "{name}" waiting; size brigade'
    assert total(unit, EGYPTIANS_MOVE, f"enter {name} 0110") == points


def losses(side, kind, count):
    placed = f"place {side} {kind}\n" * count
    name = "".join(word for word in kind.split()[:2] if word[0].isalpha() and word != "Ready")
    gone = "".join(f"eliminate {side}-{name}-{number}\n" for number in range(1, count + 1))
    return f"{placed}{ISRAELIS_MOVE}\n{gone}"


def in_a_row(unit, first, count):
    return "".join(f"{unit} {first + 2 * at:04}\n" for at in range(count))


def starved(unit, count, phasing):
    marks = in_a_row("out of supply", 3001, count)
    other = "Egyptian" if phasing == "Israeli" else "Israeli"
    return f"{in_a_row(unit, 3001, count)}{marks}Turn 1 {phasing} End\nTurn 1 {other} Movement"


def strongpoints(count):
    return in_a_row("terrain", 3001, count).replace("\n", " strongpoint\n") + in_a_row(
        EGYPTIAN_TANK, 3001, count
    )


def entries(count):
    return in_a_row("terrain", 101, count).replace("\n", " Egyptian entry\n") + in_a_row(
        ISRAELI_TANK, 101, count
    )


def across(companies):
    units = in_a_row(ISRAELI_TANK, 1001, 7) + in_a_row("place Israeli 1-15 tank", 1201, companies)
    return f"{units}Turn 1 Israeli End\nTurn 1 Egyptian Movement"


SOLIDARITY = "date October 10 day\nfirst Egyptian\nTurn 1 Advancement\nsolidarity\n"
CONDITIONS = [
    ("Israeli", 1, entries(3), entries(2)),
    ("Israeli", 2, across(2), across(1)),
    (
        "Israeli",
        3,
        losses("Egyptian", "3-15 tank 0510", 125),
        losses("Egyptian", "3-15 tank 0510", 124),
    ),
    ("Israeli", 4, f"{ISRAELI_TANK} 2101", f"{EGYPTIAN_TANK} 2101"),
    ("Israeli", 5, f"{ISRAELI_TANK} 2020", f"{ISRAELI_TANK} 2020\n{EGYPTIAN_TANK} 2120"),
    ("Israeli", 6, f"{ISRAELI_TANK} 2838", f"{EGYPTIAN_TANK} 2838"),
    ("Israeli", 7, losses("Egyptian", "Su-7 Ready 1", 25), losses("Egyptian", "Su-7 Ready 1", 24)),
    ("Israeli", 8, "track Suez SAM 3", "track Suez SAM 4\ntrack Port Said SAM 3"),
    ("Israeli", 9, starved(EGYPTIAN_TANK, 20, "Israeli"), starved(EGYPTIAN_TANK, 19, "Israeli")),
    (
        "Israeli",
        10,
        f"{SOLIDARITY}Turn 7 Egyptian End\nIsraeli Movement",
        f"{SOLIDARITY}Turn 7 Egyptian End",
    ),
    ("Egyptian", 1, strongpoints(7), strongpoints(6)),
    ("Egyptian", 2, losses("Israeli", "Uniflote 0510", 1), losses("Israeli", "Gilowa 0510", 1)),
    ("Egyptian", 3, f"{EGYPTIAN_TANK} 2908", "place Egyptian 1-6 commando 2908"),
    ("Egyptian", 4, f"{EGYPTIAN_TANK} 3121", f"{EGYPTIAN_TANK} 3123"),
    ("Egyptian", 5, f"{EGYPTIAN_TANK} 4435", f"{EGYPTIAN_TANK} 4440"),
    (
        "Egyptian",
        6,
        losses("Israeli", "1-15 tank 0510", 38),
        losses("Israeli", "1-15 tank 0510", 37),
    ),
    (
        "Egyptian",
        7,
        losses("Israeli", "6-15 tank 0510", 25),
        losses("Israeli", "1-15 tank 0510", 99),
    ),
    (
        "Egyptian",
        8,
        losses("Israeli", "Phantom Ready 1", 5),
        losses("Israeli", "Mystere Ready 1", 9),
    ),
    (
        "Egyptian",
        9,
        losses("Israeli", "Phantom Ready 1", 7),
        losses("Israeli", "Mystere Ready 1", 13),
    ),
    (
        "Egyptian",
        10,
        starved("place Israeli 1-15 tank", 15, "Egyptian"),
        starved("place Israeli 1-15 tank", 14, "Egyptian"),
    ),
]


@pytest.mark.parametrize(
    ("side", "number", "enough", "short"), CONDITIONS, ids=[f"{s} {n}" for s, n, _, _ in CONDITIONS]
)
def test_each_sudden_death_condition_is_met_and_only_just_missed(side, number, enough, short):
    # This Canal lies east of the cities that the Israelis are after.
    canal = "terrain 2901/3001 canal" if side == "Israeli" else CANAL
    assert number in sudden_death.met(played(canal, enough), side)
    assert number not in sudden_death.met(played(canal, short), side)
