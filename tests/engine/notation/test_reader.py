import pytest

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.replay import Replay
from tests.support import LOGS, OPENING, last_board, problems, read, refereed

FARM = "Title: Chinese Farm\nScenario: I\n"
MOVING = FARM + "Turn 1 Israeli Movement\n"
CUSTOM = "Title: Chinese Farm\nScenario: custom\nMap: blank\n"
CONTACT = MOVING + "2311 -> 1911\nIsraeli Combat\n"


def orders(text):
    return [ev.stated(step) for step in read(text).steps]


def test_the_opening_sample():
    reading = read(OPENING.read_text())
    replay = Replay(reading.steps)
    assert len(replay.board(0).on_map()) == 38
    end = replay.board(replay.last)
    (lost,) = [piece for piece in end.pieces.values() if piece.status == "eliminated"]
    assert (lost.side, lost.factors) == ("Israeli", "4-3-12")
    assert (end.turn, end.side, end.phase) == (2, "Israeli", "Movement")
    assert reading.header.players == (("Israeli", "Player A"), ("Egyptian", "Player B"))
    review = refereed(OPENING.read_text())
    assert (review.standings[-1].earned("Egyptian"), review.standings[-1].earned("Israeli")) == (
        7,
        0,
    )
    assert review.findings == []


@pytest.mark.parametrize("path", sorted(LOGS.glob("*.txt")), ids=lambda path: path.name)
def test_case_spacing_and_line_ends_never_matter(path):
    text = path.read_text()
    spread = text.replace("-", " - ").replace("- >", "->").replace(";", " ; ").replace(",", " , ")
    tight = (
        text.replace("; ", ";").replace(", ", ",").replace(" vs ", "vs").replace("roll ", "roll")
    )
    for variant in (text.upper(), text.lower(), spread, tight, text.replace("\n", "\r\n\r\n\t")):
        assert orders(variant) == orders(text)


@pytest.mark.parametrize(
    "line",
    [
        "2311 -> 2111",
        "2311 to 2111",
        "2311to2111",
        "2311 → 2111",
        "4-3-12 2311 -> 2111",
        "israeli-armor-7 -> 2111",
        "Armor 7 2311 to 21.11",
    ],
)
def test_ways_to_name_a_unit_and_its_ends(line):
    assert orders(MOVING + line)[2] == [ev.Moved(("israeli-armor-7",), ("2111",), by_ends=(0,))]


def test_a_designation_names_a_unit():
    board = last_board(
        CUSTOM + 'place Israeli 4-3-12 "Kahalani/A" 1010\nplace Israeli 4-3-12 "1/52" 1210\n'
        "Israeli Movement\nkahalani/a -> 1012\n1/52 1210-1211"
    )
    assert [(p.counter.designation, p.hex) for p in board.on_map()] == [
        ("Kahalani/A", "1012"),
        ("1/52", "1211"),
    ]


def test_a_bare_hex_moves_the_whole_stack():
    moved = orders(MOVING + "2311-2310\n2309-2310\n2310-2210")[-1]
    assert moved == [ev.Moved(("israeli-armor-7", "israeli-armor-6"), ("2210",))]


def test_identical_reinforcements_enter_in_order():
    steps = orders(FARM + "Turn 6 Israeli Movement\nenter 4-3-12 2901-2801\nenter 4-3-12 2901")
    assert steps[2:] == [
        [ev.Moved(("israeli-armor-10",), ("2901", "2801"), "enter")],
        [ev.Moved(("israeli-armor-11",), ("2901",), "enter")],
    ]


def test_a_heading_with_no_turn_is_the_next_such_phase():
    text = MOVING + "Egyptian Combat\nEgyptian Combat\nIsraeli Combat\nIsraeli Movement"
    assert [step[0].turn for step in orders(text)[1:]] == [1, 1, 1, 2, 3]


def test_the_parts_of_an_attack_come_in_any_order():
    usual = orders(CONTACT + "1911 vs 1811; barrage 2907; air 3; FPF 1406; FPF air 2; roll 1; D3")
    assert (
        orders(CONTACT + "1911 vs 1811; D3; FPF air 2; roll 1; FPF 1406; air 3; barrage 2907")
        == usual
    )
    support = [(each.kind, each.points) for each in usual[-1] if isinstance(each, ev.SupportGiven)]
    assert support == [("barrage", 0), ("FPF", 0), ("air", 3), ("FPF air", 2)]


def test_a_combat_may_span_steps_with_other_actions_inside_it():
    steps = read(CONTACT + '1911 vs 1811\nroll 3+4 "weather"\nFPF 1406\nroll 1').steps[-4:]
    assert [[event.combat for event in step] for step in steps] == [[1], [None], [1], [1, 1]]
    assert steps[1][0].dice == (3, 4)
    # 4 against 2 + 1 is the +1 column, where the Mobile table gives D2 for a 1.
    assert (steps[3][1].result, steps[3][1].derived) == ("D2", "schematic")


def test_comments_keep_their_text_and_join_the_step_before():
    reading = read(
        FARM + 'Name: "Game #3" # a remark\n{ before }\nIsraeli Movement { #1 \\} "a"\n  two }\n'
        "2311-2211 # { not a comment\n{}"
    )
    said = [[e.text for e in step if isinstance(e, ev.Said)] for step in reading.steps]
    assert said == [["before"], ['#1 } "a"\n  two'], []]
    assert reading.header.name == "Game #3"
    assert reading.steps[2][0].source == ev.Source("log.txt", 7)


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ("Scenario: I", 1, "Title: Chinese Farm"),
        ("Title: Chinese Farn\nScenario: I", 1, "Did you mean “Chinese Farm”?"),
        ("Title: Mukden\nScenario: Guerilla", 2, "Did you mean “Guerrilla”?"),
        ("Title: Chinese Farm", 1, "Scenario: I"),
        (FARM + "Isreali: A", 3, "Did you mean “Israeli”?"),
        (FARM + "Scenario: II", 3, "one game to a file"),
        (FARM + "Pack: stand-in", 3, "only for machine-played"),
        (FARM + "Turn 1 Israeli Movment", 3, "Did you mean “Israeli Movement”?"),
        (FARM + "Israeli Combat (Mobil)", 3, "Did you mean “Mobile”?"),
        (FARM + "Turn 0 Israeli Combat", 3, "from 1"),
        (MOVING + "2311-3311", 4, "0101 to 2932"),
        (MOVING + "2311-221", 4, "four digits"),
        (MOVING + "2311-2211-", 4, "four digits"),
        (MOVING + "2312-2211", 4, "Nearest: israeli-armor-7 (4-3-12, at 2311)"),
        (MOVING + "2-3-12 2311-2211", 4, "holds israeli-armor-7"),
        (MOVING + "4-3-12 -> 2211", 4, "several units: israeli-armor-1 (4-3-12, at 2022)"),
        (MOVING + "retraet 2311-2211", 4, "Did you mean “retreat”?"),
        (MOVING + "enter 9-9-9 2901", 4, "waiting: Israeli 4-3-12"),
        (MOVING + "2311-2211; roll 3", 4, "its own line"),
        (MOVING + "terrain 1010 town", 4, "before the first turn"),
        (MOVING + "2311", 4, "{ braces }"),
        (MOVING + "{ never closed\n2311-2211", 4, "Close it"),
        (MOVING + "restore 2311", 4, "has lost no step"),
        (MOVING + "2311" + "-2211" * 500, 4, "2,000 characters"),
        (CONTACT + "1911 vs 1811; rol 1", 6, "Did you mean “roll”?"),
        (CONTACT + "1911 vs 1811; roll 1; roll 2", 6, "given twice"),
        (CONTACT + "1911 vs 1811; roll", 6, "takes a number"),
        (CONTACT + "1911 vs", 6, "missing"),
        (CONTACT + "1911, 1911 vs 1811", 6, "named twice"),
        (CONTACT + "D3", 6, "No attack is waiting"),
        (CUSTOM + "terrain 1010 swamp", 4, "not a kind of terrain"),
        (CUSTOM + "terrain 1010 river", 4, "1011/1012 river"),
        (CUSTOM + "terrain 1010/1012 river", 4, "does not touch"),
        (CUSTOM + "place Israeli 9-9-9 1010", 4, "add the unit's type"),
        (CUSTOM + "place Israeli armor 1010", 4, "factors"),
    ],
)
def test_a_problem_names_its_line_and_suggests_a_cure(text, line, advice):
    (problem,) = problems(text)
    assert (problem.file, problem.line) == ("log.txt", line)
    assert advice in problem.message


def test_every_problem_is_collected_and_a_knock_on_says_so():
    found = problems(MOVING + "2311-22111\n2510-2410\nrol 3\n2211-2111\n2909-2808")
    assert [problem.line for problem in found] == [4, 6, 7, 8]
    assert ["line 4" in problem.message for problem in found] == [False, False, True, False]


def test_a_flood_of_problems_is_cut_off():
    found = problems(FARM + "2311\n\n" * 5000)
    assert len(found) == 201
    assert "too many problems" in found[-1].message
