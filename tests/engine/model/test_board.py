from copy import deepcopy
from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.game import Game, Header, Line
from hexreplay_engine.model.pieces import Counter, OffMap, Point
from hexreplay_engine.model.replay import Replay
from tests.strategies import NAMES, SET_UP, lines


def test_a_stack_is_ordered_by_arrival_until_it_is_restacked():
    board = Board().after([*SET_UP, *(ev.Moved((name,), ("0101",)) for name in "abc")])
    assert board.stacks == {"0101": ("a", "b", "c")}
    board = board.after(
        [ev.Stacked(("c", "a", "b")), ev.Moved(("a",), ("0102", Point("Box", 1, 2)))]
    )
    assert board.stacks == {"0101": ("c", "b"), Point("Box", 1, 2): ("a",)}


def test_a_piece_has_steps_markers_concealment_and_a_box():
    board = Board().after(
        [
            ev.Placed(Counter("a", factors="4-4", reduced=("2-2",)), "0101"),
            ev.Flipped("a", 1),
            ev.Marked("a", "pinned"),
            ev.Marked("a", "low ammunition"),
            ev.Marked("a", "pinned", on=False),
            ev.Concealed("a", "masked", "Syrian"),
            ev.Moved(("a",), (OffMap("waiting", "Reserve"),)),
            ev.TrackSet("air", 5, "Israeli"),
            ev.TrackSet("air", 2, "Syrian"),
        ]
    )
    piece = board.pieces["a"]
    assert (piece.factors, piece.markers) == ("2-2", ("low ammunition",))
    assert (piece.concealment, piece.owner) == ("masked", "Syrian")
    assert (piece.status, piece.place.box, board.stacks) == ("waiting", "Reserve", {})
    assert board.tracks == {("Israeli", "air"): 5, ("Syrian", "air"): 2}


@given(lines)
def test_the_fold_is_pure_and_conserves_pieces(steps):
    board = Board()
    for step in steps:
        before = deepcopy(board)
        after = board.after(step)
        assert board == before
        board = after
        assert sorted(board.pieces) == sorted(NAMES)
        stacked = sorted((name, place) for place, stack in board.stacks.items() for name in stack)
        assert stacked == sorted(
            (p.id, p.place) for p in board.pieces.values() if p.status == "on_map"
        )


@given(lines, st.integers(1, 5), st.randoms())
def test_seeking_through_checkpoints_equals_folding_from_the_start(steps, interval, random):
    replay = Replay(steps, interval)
    for number in random.choices(range(len(steps)), k=12):
        board = replay.board(number)
        assert board == Board().after(chain.from_iterable(steps[: number + 1]))
        board.pieces.clear()  # The caller's board is its own: no checkpoint may notice.


@pytest.mark.parametrize("step", [-1, 1])
def test_a_step_outside_the_line_is_refused(step):
    with pytest.raises(IndexError, match="from 0 to 0"):
        Replay([SET_UP]).board(step)


def test_lines_fork_and_a_step_keeps_its_id_when_the_main_line_changes():
    a, b, c, d, e = ((ev.Said(text),) for text in "abcde")
    tree = {
        "root": Line("root", None, 0, (a, b, c)),
        "fork": Line("fork", "root", 2, (d, e)),
        "anew": Line("anew", "fork", 0, (e,)),
    }
    before, after = Game("g", Header(), tree, "root"), Game("g", Header(), tree, "fork")
    assert (after.steps(), after.steps("root"), after.steps("anew")) == (
        [a, b, d, e],
        [a, b, c],
        [e],
    )
    assert after.step_id(1) == before.step_id(1)
    assert after.locate(before.step_id(1)) == ("fork", 1)
    assert after.locate(before.step_id(2)) == ("root", 2)
    assert [after.locate(name) for name in ("root-3", "fork-1", "none-0", "root-x")] == [None] * 4
