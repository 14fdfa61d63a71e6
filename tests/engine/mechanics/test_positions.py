"""Positions that are kept up move by move must be those that a look at the board gives."""

from random import Random

from hexreplay_engine.mechanics.hexsets import hex_sets
from hexreplay_engine.mechanics.positions import ANY_UNIT, Positions
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.hexes import Grid
from hexreplay_engine.model.pieces import WAITING, Counter


def test_positions_follow_units_that_move_stack_flip_and_leave():
    grid, board, dice = Grid(3, 2, "even"), Board(), Random(1)
    sets, names = hex_sets(grid), [f"unit-{number}" for number in range(7)]
    for name in names:
        board.apply(ev.Placed(Counter(name, "Red"), dice.choice(grid.hexes)))
    positions = Positions("Red", board, sets, lambda unit: [unit.face])
    for _ in range(500):
        if moved := dice.random() < 0.8:
            units = tuple(dice.sample(names, dice.randint(1, 3)))
            board.apply(ev.Moved(units, (dice.choice([*grid.hexes, WAITING]),)))
        else:
            units = (dice.choice(names),)
            board.apply(ev.Flipped(units[0], dice.randrange(2)))
        for name in units:
            positions.update(board.pieces[name], moved)
        for role in (ANY_UNIT, 0, 1):
            expected = [unit for unit in board.on_map() if role in (ANY_UNIT, unit.face)]
            assert positions.units(role) == expected
            assert set(sets.labels(positions.hexes[role])) == {unit.hex for unit in expected}
            assert positions.count(sets.every, role) == len(expected)
        assert set(positions.stacks()) == {h for h, stack in board.stacks.items() if stack[1:]}
