from hexreplay_engine.analysis.overlays import front_line
from hexreplay_engine.model.hexes import Grid
from hexreplay_engine.model.pieces import Counter, Piece


def columns_of_the_front(grid, *pairs):
    units = [
        Piece(Counter(label, side), label)
        for pair in pairs
        for side, label in zip("ab", pair, strict=True)
    ]
    return {int(label[:2]) for edge in front_line(grid, units) for label in edge.split("/")}


def test_the_front_ends_a_hex_past_the_units_on_its_flanks():
    # Its last hexsides are those of the units' neighbours, in columns 9 and 11.
    assert columns_of_the_front(Grid(20, 20), ("1010", "1011")) == set(range(8, 13))


def test_the_front_crosses_empty_ground_between_two_battles():
    found = columns_of_the_front(Grid(30, 20), ("1010", "1011"), ("1810", "1811"))
    assert found == set(range(8, 21))


def test_the_front_goes_on_to_an_edge_of_the_map_that_it_can_reach():
    assert columns_of_the_front(Grid(20, 20), ("0410", "0411")) == set(range(1, 7))
