import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexreplay_engine.model.hexes import Grid

grids = st.builds(
    Grid,
    st.integers(1, 9),
    st.integers(1, 9),
    st.sampled_from(["even", "odd"]),
    st.sampled_from(["plain", "dotted"]),
    st.sampled_from(["west-east", "north-south"]),
)


@pytest.mark.parametrize(
    ("stagger", "label", "around"),
    [
        ("even", "1811", "1810 1911 1912 1812 1712 1711"),
        ("even", "1911", "1910 2010 2011 1912 1811 1810"),
        ("odd", "1811", "1810 1910 1911 1812 1711 1710"),
        ("odd", "1911", "1910 2011 2012 1912 1812 1811"),
    ],
)
def test_neighbours_run_clockwise_from_north(stagger, label, around):
    assert Grid(29, 32, stagger).around(label) == tuple(around.split())


def test_only_the_odd_stagger_joins_the_hexes_that_crisis_sinai_says_touch():
    for one, other in (("4530", "4631"), ("4334", "4435")):
        assert Grid(46, 45, "odd").distance(one, other) == 1
        assert Grid(46, 45, "even").distance(one, other) == 2


def test_either_label_style_is_read_and_the_grids_own_is_written():
    assert Grid(51, 29, labels="dotted").find("2515") == "25.15"
    assert Grid(29, 32).find("25.15") == "2515"
    assert [Grid(29, 32).find(text) for text in ("3001", "0133", "0001", "701")] == [None] * 4


def test_edges_follow_the_orientation():
    assert Grid(5, 7).edges("0107") == {"west", "south"}
    assert Grid(5, 7, first_number="north-south").edges("0107") == {"north", "east"}
    assert Grid(29, 34, ragged=True).edges("0833") == {"south"}
    assert Grid(29, 34, ragged=True).edges("0933") == set()


@given(grids, st.data())
def test_distance_is_the_fewest_steps(grid, data):
    start = data.draw(st.sampled_from(grid.hexes))
    steps, frontier = {start: 0}, [start]
    for here in frontier:
        for there in grid.neighbours[here]:
            if there not in steps:
                steps[there] = steps[here] + 1
                frontier.append(there)
    assert steps == {label: grid.distance(start, label) for label in grid.hexes}


@given(grids)
def test_hexes_are_neighbours_exactly_when_they_are_drawn_touching(grid):
    for label in grid.hexes:
        touching = {
            other
            for other in grid.hexes
            if math.isclose(math.dist(grid.centre(label), grid.centre(other)), math.sqrt(3))
        }
        assert touching == set(grid.neighbours[label])
        width, height = grid.size
        assert all(
            -1e-9 < x < width + 1e-9 and -1e-9 < y < height + 1e-9 for x, y in grid.corners(label)
        )
