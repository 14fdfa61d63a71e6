"""Grids fitted to pieces that are placed by the format's own formula for a hex's centre."""

import math
import random
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexreplay.vassal.grids import Locator
from hexreplay.vassal.lattice import Lattice, fit_lattice

# Raw hex (0, 0) is at 30, 35; each column is 60 further right, and the odd ones are 35 lower.
PLAIN = Lattice(60, 70, 30, 35, False)
EIGHT = [(30, 35), (90, 70), (150, 105), (150, 245), (210, 140), (330, 70), (390, 315), (90, 280)]
seeds = st.integers(0, 10**6).map(random.Random)


def snapped(column, row, dx, dy, sideways=False):
    u, v = int(column * dx) + 17, int(row * dy + column % 2 * dy / 2) + 40
    return (v, u) if sideways else (u, v)


def scattered(chance, count, size):
    return [(chance.randrange(size), chance.randrange(size)) for _ in range(count)]


def test_centres_cells_and_corners():
    assert PLAIN.centre(1, 0) == (90, 70)
    assert PLAIN.centre(-1, -1) == (-30, 0)
    assert PLAIN.cell(-30, 0) == (-1, -1)
    assert PLAIN.cell(90, 93) == (1, 0)
    assert PLAIN.cell(90, 94) is None
    assert PLAIN.corners(0, 0) == [(70, 35), (50, 70), (10, 70), (-10, 35), (10, 0), (50, 0)]


def test_a_sideways_lattice_swaps_the_axes():
    lattice = Lattice(60, 70, 30, 35, True)
    assert lattice.centre(1, 0) == (70, 90)
    assert lattice.cell(70, 90) == (1, 0)
    assert lattice.corners(0, 0)[:2] == [(35, 70), (70, 50)]


@pytest.mark.parametrize("others", [[], [(1003, 11), (47, 777)], [(2**31, -(2**31))]])
def test_eight_pieces_are_enough(others):
    lattice = fit_lattice(EIGHT + others)
    assert (lattice.dx, lattice.dy, lattice.u0, lattice.v0) == pytest.approx((60, 70, 30, 35))
    assert not lattice.sideways
    assert fit_lattice(others + EIGHT[::-1]) == lattice


@settings(max_examples=20)
@given(seeds, st.floats(20, 300), st.floats(0.85, 1.15), st.booleans(), st.integers(40, 300))
def test_pieces_get_the_hexes_that_vassal_gives_them(chance, dy, stretch, sideways, count):
    dx = dy * math.sqrt(3) / 2 * stretch
    lines = chance.randint(10, int(10_000 / dy))
    pieces = []
    for _ in range(count):
        x, y = snapped(chance.randrange(lines), chance.randrange(lines), dx, dy, sideways)
        pieces.append((x + chance.randint(-2, 2), y + chance.randint(-2, 2)))
    lattice = fit_lattice(pieces + scattered(chance, chance.randint(0, count // 2), 10_000))
    assert lattice.sideways == sideways
    board = fromstring(
        f'<Board><HexGrid dx="{dx}" dy="{dy}" x0="17" y0="40" sideways="{str(sideways).lower()}">'
        '<HexGridNumbering sep="," stagger="false" hOff="0" vOff="0"/></HexGrid></Board>'
    )
    shifts = set()
    for piece in pieces:
        column, row = lattice.cell(*piece)
        true_column, true_row = map(int, Locator(board, (0, 0)).locate(*piece).hex.split(","))
        shifts.add((column - true_column, 2 * (row - true_row) + column % 2 - true_column % 2))
        assert math.dist(lattice.centre(column, row), piece) < 6
    assert len(shifts) == 1


def test_twenty_thousand_points():
    pieces = [snapped(column, row, 55.43, 64) for column in range(120) for row in range(112)]
    lattice = fit_lattice(pieces + scattered(random.Random(1), 6560, 10_000))
    assert (lattice.dx, lattice.dy) == pytest.approx((55.43, 64), abs=0.01)


@pytest.mark.parametrize("count", range(6))
def test_too_few_points(count):
    assert fit_lattice(EIGHT[:count]) is None


@settings(max_examples=15)
@given(seeds, st.integers(8, 60), st.integers(100, 10_000))
def test_random_points(chance, count, size):
    assert fit_lattice(scattered(chance, count, size)) is None


@pytest.mark.parametrize("step", [(0, 70), (60, 0), (60, 35), (60, 105), (180, 35)])
@pytest.mark.parametrize("beside", [[], [(90, 0), (210, 280)]])
def test_points_on_one_line(step, beside):
    assert fit_lattice([(30 + n * step[0], 35 + n * step[1]) for n in range(15)] + beside) is None


@settings(max_examples=15)
@given(seeds, st.integers(20, 300), st.integers(20, 200))  # Fewer may fit by chance.
def test_a_square_grid(chance, side, count):
    squares = [(24 + x * side, 24 + y * side) for x, y in scattered(chance, count, 16)]
    assert fit_lattice(squares + scattered(chance, count // 4, 16 * side)) is None
