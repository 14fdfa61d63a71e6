"""Numberings deduced from a few hexes, against the labels that VASSAL gives."""

import json
from itertools import product
from xml.etree.ElementTree import Element, SubElement

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexreplay.vassal import container
from hexreplay.vassal.chat import read_chat
from hexreplay.vassal.grid_numbering import deduce_numbering, parse_move_report
from hexreplay.vassal.grids import Locator
from hexreplay.vassal.lattice import fit_lattice
from hexreplay.vassal.sequence_encoding import ESCAPE, flatten_commands, split
from hexreplay_engine.problems import UnreadableError
from tests.support import VASSAL_SAMPLES, needs_vassal_samples

CELLS = list(product(range(0, 30, 3), range(0, 20, 3)))
flags = st.sampled_from(["true", "false"])
offsets = st.integers(0, 30).map(str)
styles = st.sampled_from(
    [
        {},
        {"sep": "."},
        {"sep": ",", "hLeading": "0", "vLeading": "0"},
        {"sep": "-", "hLeading": "2", "vLeading": "2"},
        {"hType": "A", "vLeading": "0"},
        {"vType": "A", "hLeading": "0"},
    ]
)
schemes = st.fixed_dictionaries(
    {"first": st.sampled_from("HV"), "hOff": offsets, "vOff": offsets}
    | dict.fromkeys(["hDescend", "vDescend", "stagger"], flags)
)


def labeller(attributes, sideways):
    board = Element("Board")
    grid = SubElement(board, "HexGrid", dx="60", dy="70", x0="0", y0="0", sideways=sideways)
    SubElement(grid, "HexGridNumbering", attributes)

    def label(column, row):
        u, v = 60 * column, 70 * row + 35 * (column % 2)
        return Locator(board, (2400, 2400)).locate(*((v, u) if sideways == "true" else (u, v))).hex

    return label


@given(schemes, styles, flags, st.sampled_from(CELLS))
def test_two_hexes_named_as_advised_label_the_whole_map(scheme, style, sideways, first):
    label = labeller(scheme | style, sideways)
    second = (first[0] + 1, first[1] + 3)
    numbering = deduce_numbering([(cell, label(*cell)) for cell in (first, second)], strict=True)
    # Two hexes may not show the padding, so only the numbers must agree.
    for cell in CELLS:
        ours, theirs = (
            text.split(style.get("sep")) for text in (numbering.label(*cell), label(*cell))
        )
        if "sep" in style:
            ours, theirs = list(map(int, ours)), list(map(int, theirs))
        assert ours == theirs


@given(schemes, styles, flags)
def test_reports_outvote_zones_and_mistakes(scheme, style, sideways):
    label = labeller(scheme | style, sideways)
    known = [(cell, label(*cell)) for cell in CELLS]
    wrong = [(cell, label(cell[0] + 1, cell[1])) for cell in CELLS[:25]]
    zones = [((50, row), "Dead Pile") for row in range(100)]
    numbering = deduce_numbering(wrong * 5 + zones + known, strict=False)
    for column, row in CELLS:
        assert numbering.label(column + 1, row + 1) == label(column + 1, row + 1)


@pytest.mark.parametrize(
    ("first", "second", "cell", "expected"),
    [
        ("1811", "1914", (-11, -10), "0701"),
        ("1811", "1915", (3, 0), "2112"),
        ("1811", "1708", (2, 2), "1609"),
        ("1118", "1419", (2, 0), "1120"),
        ("25.15", "26.18", (-20, -8), "5.7"),
        ("05.15", "06.18", (2, -8), "07.07"),
        ("10,12", "11,15", (-12, 0), "-2,12"),
        ("-02,01", "-01,04", (4, 0), "02,01"),
        ("z9", " aa12 ", (2, 3), "BB12"),
    ],
)
def test_worked_by_hand(first, second, cell, expected):
    assert (
        deduce_numbering([((0, 0), first), ((1, 3), second)], strict=True).label(*cell) == expected
    )


@pytest.mark.parametrize(
    ("cell", "label", "complaint"),
    [
        ((0, 0), "0101", "do not settle"),
        ((0, 3), "0104", "do not settle"),
        ((1, 0), "0201", "do not settle"),
        ((2, 5), "0306", "do not settle"),
        ((3, 3), "0404", "do not settle"),
        ((1, 3), "0909", "No way of numbering"),
        ((1, 3), "B4", "No way of numbering"),
        ((0, 0), "0204", "No way of numbering"),
        ((1, 3), "AB4", "not a hex label"),
        ((1, 3), "9" * 5000, "not a hex label"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_second_hex_that_does_not_help(cell, label, complaint):
    with pytest.raises(UnreadableError, match=f"{complaint}.* name two hexes"):
        deduce_numbering([((0, 0), "0101"), (cell, label)], strict=True)


@pytest.mark.parametrize("labels", [[], ["Reserve", "offboard"], ["0101", "0204", "5050", "7020"]])
def test_reports_that_do_not_help(labels):
    known = [((n, 3 * n), label) for n, label in enumerate(labels)]
    with pytest.raises(UnreadableError, match=r"move reports.* name two hexes"):
        deduce_numbering(known, strict=False)


@pytest.mark.parametrize(
    ("report", "ends"),
    [
        ("1ME moves G7 -> H6", ("G7", "H6")),
        ("Tank moves 0101 → 0201", ("0101", "0201")),
        ("Two moves left, Tank moves 10,12 -> Dead Pile", ("10,12", "Dead Pile")),
        ("1ME created in G7", None),
        ("Strength 4 -> 2", None),
        ("Tank moves  -> 0201", None),
    ],
)
def test_reported_ends(report, ends):
    assert parse_move_report(report) == ends


@needs_vassal_samples
def test_the_tour_is_numbered_from_its_own_reports():
    with (VASSAL_SAMPLES / "tour.log").open("rb") as file, container.open_zip(file) as archive:
        tokens = split(container.read_commands(archive), ESCAPE)
    steps = [token for token in tokens if "".join(flatten_commands(token)[:1]).startswith("LOG\t")]
    paths, reported = {}, []
    for step in steps[43:92]:
        for command in (
            c
            for line in flatten_commands(step)
            for c in flatten_commands(line.removeprefix("LOG\t"))
        ):
            if command.startswith("M/"):
                _, stack, _, x, y, _, _, old_x, old_y, *_ = split(command, "/")
                pixels = (int(old_x), int(old_y)), (int(x), int(y))
                paths.setdefault(stack, [pixels[0]]).append(pixels[1])
            elif command.startswith("CHAT*") and (
                ends := parse_move_report(read_chat(command[4:]).text)
            ):
                reported += zip(pixels, ends, strict=True)
    lattice = fit_lattice([pixel for path in paths.values() for pixel in path])
    assert (lattice.dx, lattice.dy) == pytest.approx((56.25, 64.5), abs=0.2)
    numbering = deduce_numbering(
        [(lattice.cell(*pixel), label) for pixel, label in reported], strict=False
    )
    expected = json.loads((VASSAL_SAMPLES / "expected.json").read_text())["tour.log"]
    assert paths.keys() == expected["hexes_of_piece"].keys()
    for stack, hexes in expected["hexes_of_piece"].items():
        labels = [numbering.label(*lattice.cell(*pixel)) for pixel in paths[stack]]
        assert labels[: len(hexes)] == hexes
    # The last move is hidden and has no report, but a later line names its hex.
    assert numbering.label(*lattice.cell(562, 354)) == "K6"
