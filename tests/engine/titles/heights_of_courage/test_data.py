"""Heights of Courage's charts and orders of arrival, against the rulebook."""

import re
from pathlib import Path

import pytest

from hexreplay_engine.model.game import Header
from tests.support import LIBRARY, refereed

SET_UP = (Path(__file__).parents[1] / "cases" / "heights-of-courage" / "set-up.part").read_text(
    "utf-8"
)
ODDS = ["1:3", "1:2", "1:1", "2:1", "3:1", "4:1", "5:1", "6:1"]
TABLE = """
    2   A3r1    A3r1    A2r1    A2      A2D1    A2D1    A2D1    A2D1
    3   A3r1    A2r1    A2      A2D1    A2D1    A2D1    A2D1    A1D1
    4   A2r1    A2D1    A2D1    A2D1    A1D1    A1D1    A1D1    A1D1
    5   A2D1    A2D1    A2D1    A1D1    A1D1    A1D1    A1D1r1  A1D2r1
    6   A2D1    A2D1    A1D1    A1D1    A1D1    A1D1r1  A1D2r1  D2r2
    7   A2D1    A2D1    A1D1    A1D1    A1D1r1  A1D2r1  D2r2    D2r2
    8   A2D1    A1D1    A1D1r1  A1D2r1  A1D2r1  D2r2    D2r2    D2r2
    9   A1D1    A1D1r1  A1D2r1  D2r1    D2r2    D2r2    D2r2    D3r3
    10  A1D1r1  A1D2r1  D2r2    D2r2    D2r2    D2r2    D3r3    D3r3
    11  A1D2r1  A1D2r1  D2r2    D2r2    D3r3    D3r3    D3r3    D3r3
    12  D2r2    D2r2    D2r2    D3r3    D3r3    D3r3    D3r3    D3r3
"""
# Turn, entry area and units. “Paden/AB” is two task forces.
ARRIVALS = {
    "Israeli": """
        1 B More/A
        1 C Zvika
        2 A Paden/AB
        2 B More/B, Amir/A, Shefer/A, Narzi/A, Gottfrd/AB, Levin/A, Tavor/A, Laner HQ, Artillery/B
        3 B Shefer/B, Narzi/B, Amir/B, Tavor/B, Levin/B, Vaspi/AB, 1 Mech/AB
        4 A Teren/A, Dahav/AB, Meler/A, Jcbsn/AB, Ben Alon/AB, Azmon/AB, Elnbm/AB, Paden/C
        4 A Egozi/AB, Peled HQ, Artillery/C
        4 B Njfrd/AB, 2 Mech/AB
        4 C Ben Hanon
        5 A Teren/B, Meler/B, Leshem/AB, Keli/AB
        5 B Dror/AB, Artillery/D
        6 B Shelah/AB, Amos/AB, Cohen/AB
        7 B Shalem/AB, Nati/AB, Shahar/AB
        8 B Laner/AB
        9 B Tirans/AB
        10 B Res/AB
        11 B 1 Arm/AB, Oren/AB
    """,
    "Syrian": """
        1 D 82 Para
        2 E 1 Arm Div
        3 D 81 Arm Bde, 1 Cdo
        4 D 70 Arm Bde
        5 D 2 Cdo
        7 D 3 Cdo
        8 D 4 Cdo, 3 Arm HQ, 3 Recon, 3 AT, 20 Arm Bde, 65 Arm Bde, 15 Mech Bde
        8 E Iraqi HQ, 1/12, 2/12, 4/12, 8 Iraqi Mech Bde
        9 D 5 Cdo, 30 Res, 88 Res, 3/12
        10 D 90 Res, 141 Res, 40 Jordanian Arm Bde
        11 D 62 Res
        11 E 1/6, 2/6, 3/6, 4/6
        12 D 1 Iraqi SF Bde
    """,
}
GATES = {"A": "54.08", "B": "30.01", "C": "31.10", "D": "08.32", "E": "35.32"}


def units_of(name):
    whole, _, letters = name.rpartition("/")
    return [f"{whole}/{letter}" for letter in letters] if letters.isalpha() and whole else [name]


SCHEDULE = [
    (int(turn), side, area, unit)
    for side, text in ARRIVALS.items()
    for turn, area, names in (line.split(maxsplit=2) for line in text.strip().splitlines())
    for name in names.split(", ")
    for unit in units_of(name)
]
FORMATIONS = [unit for *_, unit in SCHEDULE if unit.endswith(("Bde", "Div"))]


@pytest.mark.parametrize("odds", ODDS)
def test_every_cell_of_the_combat_table_is_read_as_printed(odds):
    rows = [line.split() for line in TABLE.strip().splitlines()]
    hexes = [f"{4 * int(row[0])}".zfill(2) for row in rows]
    lines = ["Title: Heights of Courage", "Scenario: custom", "Map: blank"]
    lines += [
        f"place {side} armor {at}.{n}"
        for at in hexes
        for side, n in (("Syrian", 11), ("Israeli", 10))
    ]
    lines += ["Turn 1 Syrian Combat"]
    lines += [f"{at}.11 vs {at}.10; odds {odds}; roll {int(at) // 4}" for at in hexes]
    results = [combat.result for combat in refereed("\n".join(lines)).combats.values()]
    assert results == [row[1 + ODDS.index(odds)] for row in rows]


def arrival_faults(schedule):
    """The units that are faulted under 5.0. A formation stands for one unit of it."""
    lines = ["Title: Heights of Courage", "Scenario: long", "Map: blank", SET_UP]
    lines += [f"terrain {label} Area {area}" for area, label in GATES.items()]
    lines += ["terrain 26.20 Syria"]
    lines += [f'place Syrian armor "Of {each}" waiting; formation {each}' for each in FORMATIONS]
    for turn, side, area, unit in sorted(schedule, key=lambda each: (each[0], each[1] != "Syrian")):
        name = f"Of {unit}" if unit in FORMATIONS else unit
        lines += [f"Turn {turn} {side} Reinforcement", f'enter "{name}" {GATES[area]}']
    findings = refereed("\n".join([*lines, "Turn 13 Syrian Movement"])).findings
    faults = (f for f in findings if f.rule in ("5.0", "3.2", "3.3b") and f.level != "unchecked")
    return {re.sub(r"^Of | arrived .*", "", each.message) for each in faults}


def test_the_schedule_holds_every_unit_that_is_not_set_up():
    roster = LIBRARY.setup(Header("heights-of-courage", "long")).roster.values()
    arriving = {each.counter.designation for each in roster if each.force.turn}
    assert arriving == {unit for *_, unit in SCHEDULE} - set(FORMATIONS)


def test_every_named_unit_arrives_on_its_turn():
    assert arrival_faults(SCHEDULE) == set()


def test_none_may_arrive_a_turn_sooner():
    early = [(max(turn - 1, 1), *rest) for turn, *rest in SCHEDULE]
    assert arrival_faults(early) == {unit for turn, *_, unit in SCHEDULE if turn > 1}


def test_none_may_use_another_entry_area():
    other = dict(zip("ABCDE", "BAAED", strict=True))
    astray = [(turn, side, other[area], unit) for turn, side, area, unit in SCHEDULE]
    assert arrival_faults(astray) == {unit for *_, unit in SCHEDULE}


@pytest.mark.parametrize(
    ("side", "unit", "lineage"),
    [
        ("Israeli", "Kahalani/Tiger", ("Eitan Division", "7 Arm Bde", "Kahalani Arm Bn")),
        ("Israeli", "Nafshi/2/B", ("Eitan Division", "188 Arm Bde", "Nafshi Arm Bn")),
        ("Israeli", "Nati/A", ("Laner Division", "Nati Arm Bn")),
        ("Israeli", "Azmon/B", ("Peled Division", "70 Arm Bde", "Azmon Mech Inf Bn")),
        ("Syrian", "4/52", ("9 Inf Div", "52 Bde")),
    ],
)
def test_the_order_of_battle_is_a_tree(side, unit, lineage):
    setup = LIBRARY.setup(Header("heights-of-courage", "long"))
    assert setup.lineage(setup.title.counter(side, unit, "")) == lineage


@pytest.mark.parametrize(("scenario", "turns"), [("long", 17), ("short", 10), ("badhr", 6)])
def test_al_owda_is_an_option_on_each_scenario(scenario, turns):
    setup = LIBRARY.setup(Header("heights-of-courage", scenario, options=("Al-Owda",)))
    due = {each.counter.designation: each.force.turn for each in setup.roster.values()}
    assert [due[f"{n} Cdo"] for n in range(1, 6)] == [1, 1, 2, 2, 2]
    assert (due["3 Arm HQ"], due["More/B"], setup.scenario.turns) == (1, 2, turns)
    assert ("82 Para" in due) == (scenario != "badhr")
