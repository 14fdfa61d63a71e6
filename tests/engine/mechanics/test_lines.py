"""A line that is kept up from its last answer must be the one that a fresh search finds."""

from random import Random

import pytest

from hexreplay_engine.mechanics.hexsets import hex_sets
from hexreplay_engine.mechanics.lines import LineTracer
from hexreplay_engine.mechanics.paths import reach
from hexreplay_engine.model.hexes import Grid


@pytest.mark.parametrize("stagger", ["even", "odd"])
@pytest.mark.parametrize("closed_share", [0, 0.15, 0.4])
def test_a_line_is_right_after_each_hex_opens_or_closes(stagger, closed_share):
    grid, dice = Grid(9, 8, stagger), Random(1)
    sets = hex_sets(grid)
    # Each direction is closed by itself, so many steps go only one way.
    steps = {step for step in sorted(grid.steps) if dice.random() >= closed_share}
    tracer = LineTracer(sets, sets.priced(grid.hexes, lambda *step: step in steps)[1])
    starts, through = {"0101", "0908"}, set(grid.hexes)

    def onward(here):
        return [(h, 1) for h in grid.neighbours[here] if h in through and (here, h) in steps]

    for _ in range(400):
        through |= set(dice.sample(grid.hexes, 3))
        through -= set(dice.sample(grid.hexes, dice.randrange(4)))
        if dice.random() < 0.2:
            starts = {*dice.sample(sorted(starts), 1), *dice.sample(grid.hexes, dice.randrange(3))}
        found = tracer.trace(sets.of(starts), sets.of(through))
        assert set(sets.labels(found)) == set(reach(dict.fromkeys(starts, 0), onward).costs)
