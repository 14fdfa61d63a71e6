"""Turn tracker states, written out from the description of the format."""

from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexreplay.vassal.turn_tracker import MOST_LEVELS, read_turn
from tests.archive.vassal.writer import join

TRACKER = fromstring(r"""<x.TurnTracker>
  <x.TurnGlobalHotkey/>
  <x.CounterTurnLevel name="Turn" turnFormat="$value$">
    <x.ListTurnLevel list="Israeli,Egyptian">
      <x.ListTurnLevel list="Movement,Combat" turnFormat="$value$"/>
      <x.CounterTurnLevel name="Impulse" turnFormat="$value$"/>
      <x.CounterTurnLevel name="Round" turnFormat="(round $value$)"/>
      <x.ListTurnLevel list="Supply" turnFormat="{script()}"/>
    </x.ListTurnLevel>
  </x.CounterTurnLevel>
  <x.ListTurnLevel list="October 15,October 16\, night">
    <x.ListTurnLevel list="Movement,Combat"/>
  </x.ListTurnLevel>
</x.TurnTracker>""")


def counter(value, *children, active=0):
    return join([value, active, "false", -1, *children], ";")


def items(index, length, *children, active=0):
    return join([index, active, 0, ",".join(["true"] * length), *children], ";")


def game(top=0, side=0, active=0):
    sides = items(side, 2, items(0, 2), counter(4), counter(5), items(0, 1), active=active)
    return join([top, counter(3, sides), items(1, 2, items(1, 2))], "|")


@pytest.mark.parametrize(
    ("state", "turn", "named", "unnamed"),
    [
        ("0|1;0;false;10", 1, "", ""),
        (r"0|7;0;false;-1;1\;0\;0\;true,true", 7, "Egyptian", "part 2 of 2"),
        (game(), 3, "Israeli Movement", "part 1 of 2, part 1 of 2"),
        (game(side=1, active=1), 3, "Egyptian Impulse 4", "part 2 of 2, count 4"),
        (game(active=2), 3, "Israeli (round 5)", "part 1 of 2, count 5"),
        (game(active=3), 3, "Israeli Supply", "part 1 of 2, part 1 of 1"),
        (game(active=-1), 3, "Israeli", "part 1 of 2"),
        (game(top=1), 2, "October 16, night Combat", "part 2 of 2"),
    ],
)
def test_with_and_without_the_module(state, turn, named, unnamed):
    assert read_turn(state, TRACKER) == (turn, named)
    assert read_turn(state, None) == (turn, unnamed)


@pytest.mark.parametrize(
    ("level", "words"), [(counter(1), "count 1"), (items(1, 3), "part 2 of 3")]
)
def test_a_module_that_disagrees_with_the_state_lends_no_names(level, words):
    assert read_turn(f"0|{counter(2, level)}", TRACKER) == (2, words)


@pytest.mark.parametrize(
    "state",
    ["", "0", "0|", "0|1", "1|1;0;false;1", "-1|1;0;false;1", "0|x;0;false;1", "0|2;0;0;true"],
)
def test_a_malformed_state_is_no_turn(state):
    assert read_turn(state, TRACKER) == read_turn(state, None) == (0, "")


@given(st.text("01-9;|\\,'²x"))
def test_damage_below_the_top_level_leaves_the_turn(damage):
    assert read_turn(f"0|6;0;false;-1;{damage}", TRACKER)[0] == 6


def test_depth_is_bounded():
    state = counter(1)
    for _ in range(100):
        state = counter(1, state)
    assert read_turn(f"0|{state}", None) == (1, ", ".join(["count 1"] * (MOST_LEVELS - 1)))
