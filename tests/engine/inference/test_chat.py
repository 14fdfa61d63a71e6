"""What a line of chat says of attacks, turns and phases. The lines are model-written."""

import pytest

from hexreplay_engine.inference import chat
from hexreplay_engine.inference.evidence import side_named


@pytest.mark.parametrize(
    ("line", "odds", "modifier"),
    [
        ("2RWR vs the battery 5-1:", "5-1", ""),
        ("All adjacent attack, 39-6, 6-1, +2 for armour", "6-1", "+2"),
        ("Let's try the town again at 3 to 1, -1 for the river", "3 to 1", "-1"),
        ("I make that 14:9, so 1.5:1", "1.5:1", ""),
        ("3:2 on the hill", "3:2", ""),
        ("arty fires on the 4-3-12 at 1-2", "1-2", ""),
        ("1911 attacks on the +3 column", "+3", ""),
        ("two cruisers vs the fort", "", ""),
    ],
)
def test_a_declaration(line, odds, modifier):
    assert chat.read_declaration(line)[:2] == (odds, modifier)


@pytest.mark.parametrize(
    "line",
    [
        "Weather: I need a 1-2",
        "it lands safely on 1-4",
        "1-3 = clear, 4-6 = rain",
        "back in 1-2 days",
        "see you at 10:30",
        "the 4-3-12 moves up",
        "reinforcements due June 13-17",
        "landing zone V",
    ],
)
def test_no_declaration(line):
    assert chat.read_declaration(line) is None


@pytest.mark.parametrize(
    ("line", "turn"),
    [
        ("JUNE 7 TURN", (0, "June 7")),
        ("Phew. OK, on to turn 3.", (3, "")),
        ("GT4, 18 Dec", (4, "18 Dec")),
        ("They arrive on turn 5", None),
        ("End of turn 2", None),
        ("Is it turn 4 already?", None),
        ("It rained on June 7", None),
    ],
)
def test_a_turn(line, turn):
    assert chat.read_turn(line) == turn


@pytest.mark.parametrize(
    ("line", "phase"),
    [
        ("start Allied Movement Phase...", "Allied Movement"),
        ("German Replacement Phase, June 7", "German Replacement"),
        ("end German combat phase", ""),
        ("I forgot that in the supply phase", ""),
    ],
)
def test_a_phase(line, phase):
    assert chat.read_phase(line) == phase


@pytest.mark.parametrize(
    ("line", "result"),
    [("Argh. No effect.", "No effect"), ("A2/L1R3", "A2/L1R3"), ("Now for the other flank", "")],
)
def test_a_result(line, result):
    assert chat.read_result(line) == result


@pytest.mark.parametrize(
    ("text", "side"),
    [
        ("Unit (Allied)", "Allies"),
        ("GermanInf_2.png", "Germans"),
        ("Alliance", ""),
        ("Allied or German", ""),
    ],
)
def test_a_side_is_known_by_any_form_of_its_name(text, side):
    assert side_named(text, ("Allies", "Germans")) == side
