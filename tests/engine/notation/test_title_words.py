"""The general forms of order that a title can give its own words to."""

from dataclasses import replace

import pytest

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import OffMap
from hexreplay_engine.notation.writer import write_log
from hexreplay_engine.titles.registry import RULEBOOKS
from tests.support import LIBRARY, problems, read

START = """
Title: Chinese Farm
Scenario: custom
Map: blank
place Israeli 4-3-12 1010
place Israeli 2-3-12 "101" waiting
place Egyptian 1-2-8 1011
Turn 1 Israeli Movement
"""
TANK, JET, FOE = "israeli-armor-1", "israeli-mech-1", "egyptian-infantry-1"


@pytest.fixture(autouse=True)
def more_words(monkeypatch):
    book = RULEBOOKS["chinese-farm"]
    words = replace(
        book.vocabulary,
        moves=("ferry",),
        after_combat=("pursue",),
        attacks=("overrun",),
        flags=("no retreat",),
        result_pattern=r"A\dD\d",
        markers=("reserve",),
        hex_markers=("wreck",),
        title_actions={"build": "pontoon|ferry site"},
        tracks=("air points",),
        boxes=("Ready Box",),
    )
    monkeypatch.setitem(RULEBOOKS, "chinese-farm", replace(book, vocabulary=words))


FORMS = {
    "ferry 1010-1009; roll 3": [ev.Moved((TANK,), ("1009",), "ferry"), ev.Rolled(3, "typed")],
    "pursue 1010-1009": [ev.Moved((TANK,), ("1009",), "pursue")],
    "overrun 1010 vs 1011; no retreat; barrage 101; A1D2": [
        ev.CombatDeclared((TANK,), (FOE,), "overrun", combat=1),
        ev.SupportGiven("barrage", (JET,), combat=1),
        ev.SupportGiven("no retreat", combat=1),
        ev.CombatResolved("A1D2", combat=1),
    ],
    "end reserve 1010": [ev.Marked(TANK, "reserve", on=False)],
    "wreck 1212": [ev.GroundMarked("1212", "wreck")],
    "end wreck 1212": [ev.GroundMarked("1212", "wreck", on=False)],
    "build": [ev.Acted("build")],
    "Build Ferry Site 1010, 101 at 1010/1011, 1212; roll 2; D1": [
        ev.Acted("build", (TANK, JET), ("1010/1011", "1212"), "ferry site"),
        ev.Rolled(2, "typed"),
        ev.Acted("outcome", detail="D1"),
    ],
    "track Israeli air points 0": [ev.TrackSet("air points", 0, "Israeli")],
    "track air points -2": [ev.TrackSet("air points", -2)],
    "send 101, 1010 to ready box": [
        ev.Moved((JET, TANK), (OffMap("waiting", "Ready Box"),), "send")
    ],
}


@pytest.mark.parametrize("line", FORMS)
def test_a_form_is_read_and_written_back(line):
    reading = read(START + line)
    assert ev.stated(reading.steps[-1]) == FORMS[line]
    written = write_log(reading.header, reading.steps, LIBRARY.title("chinese-farm"))
    assert ev.stated(read(written).steps[-1]) == FORMS[line]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("send 1010 to Redy Box", "Did you mean “Ready Box”?"),
        ("overrun 1010", "Say who is attacked"),
        ("build 1010 at 1010/1212", "1010 does not touch 1212"),
        ("track Israeli air points", "End with a number"),
    ],
)
def test_a_form_that_cannot_be_read_says_why(line, advice):
    (problem,) = problems(START + line)
    assert advice in problem.message
