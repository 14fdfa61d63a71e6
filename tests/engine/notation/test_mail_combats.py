"""One player-turn over several messages."""

import pytest

from hexreplay_engine.analysis.review import review
from hexreplay_engine.model import events as ev
from hexreplay_engine.notation.log_text import LogLine, LogSection
from hexreplay_engine.notation.reader import read_log_text
from tests.support import LIBRARY

DECLARED = """Title: Chinese Farm
Scenario: custom
Map: blank
place Israeli 4-3-12 1010
place Israeli 4-3-12 2010
place Egyptian 2-2-12 armor 1011
place Egyptian 2-2-12 armor 2011
Turn 1 Israeli Combat (Mobile)
Two attacks this turn.
1010 vs 1011
2010 vs 2011"""
DICE = "roll 1\nroll 3"
"""At +2 on the Mobile table these are D2 and D1."""
RETREATS = ("retreat 1011-1012-1013", "retreat 2011-2012")


def thread(*texts):
    def message(number, text):
        role = "dice" if text is DICE else "own"
        lines = tuple(LogLine(n, line, role) for n, line in enumerate(text.split("\n"), 1))
        author = "Dice server" if text is DICE else f"Player {'B' if number else 'A'}"
        return LogSection(
            "box", lines, f"m{number}", author, f"2026-03-0{number + 1}T10:00:00+00:00"
        )

    return tuple(message(number, text) for number, text in enumerate(texts))


def events(reading, kind):
    assert reading.problems == []
    return [event for step in reading.steps for event in step if isinstance(event, kind)]


def test_prose_and_orders_know_their_author_and_their_message():
    reading = read_log_text(thread(DECLARED, "Ouch.\nroll 1"), LIBRARY)
    assert [(each.author, each.text, each.source) for each in events(reading, ev.Said)] == [
        ("Player A", "Two attacks this turn.", ev.Source("box", 9, "m0")),
        ("Player B", "Ouch.", ev.Source("box", 1, "m1")),
    ]
    assert events(reading, ev.Rolled)[0].source == ev.Source("box", 2, "m1")


@pytest.mark.parametrize(
    "reply",
    [
        "{}\n{}",
        "D2\n{}\nD1\n{}",
        "roll 1\n{}\nroll 3\n{}",
        "I rolled a 1\nResult: D2\n{}\nDR 3: D1\n{}",
        "1010 vs 1011; roll 1; D2\n{}\n2010 vs 2011; roll 3; D1\n{}",
    ],
)
@pytest.mark.parametrize("in_two_goes", [False, True])
def test_a_servers_rolls_go_to_the_attacks_in_order_and_count_once(reply, in_two_goes):
    mail = thread(DECLARED, DICE, reply.format(*RETREATS))
    earlier = read_log_text(mail[:2], LIBRARY) if in_two_goes else None
    reading = read_log_text(mail, LIBRARY, earlier)
    assert len(events(reading, ev.CombatDeclared)) == 2
    assert [(each.combat, each.total, each.origin) for each in events(reading, ev.Rolled)] == [
        (1, 1, "dice-server"),
        (2, 3, "dice-server"),
    ]
    assert {(e.combat, e.result) for e in events(reading, ev.CombatResolved)} == {
        (1, "D2"),
        (2, "D1"),
    }
    assert [(each.combat, each.path[-1]) for each in events(reading, ev.Moved)] == [
        (1, "1013"),
        (2, "2012"),
    ]
    if not in_two_goes:
        findings = review(LIBRARY.setup(reading.header), reading.steps).findings
        assert [each.message for each in findings if each.level != "unchecked"] == []


def test_the_defender_names_the_attack_that_he_fires_against():
    reading = read_log_text(thread(DECLARED, "2010 vs 2011: FPF air 2", DICE), LIBRARY)
    assert len(events(reading, ev.CombatDeclared)) == 2
    assert [(each.combat, each.points) for each in events(reading, ev.SupportGiven)] == [(2, 2)]


def test_a_roll_that_differs_from_the_servers_is_a_problem_in_its_message():
    (problem,) = read_log_text(thread(DECLARED, DICE, "So:\n1010 vs 1011, DR 2"), LIBRARY).problems
    assert (problem.file, problem.line) == ("box", 2)
    assert problem.message.startswith("In Player B's message of 2026-03-03 10:00 UTC: ")
    assert "already has a roll of 1" in problem.message


def test_only_an_authors_own_lines_are_orders():
    roles = ("quotation", "aside", "comment")
    lines = tuple(LogLine(n, "eliminate 1011", role) for n, role in enumerate(roles, 1))
    reading = read_log_text((*thread(DECLARED), LogSection("box", lines, "m1")), LIBRARY)
    assert events(reading, ev.Eliminated) == []
    assert events(reading, ev.Said)[-1].text == "eliminate 1011"
