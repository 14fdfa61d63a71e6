"""Text as people type it says the same as the strict notation, or is a problem, or is prose."""

from functools import cache
from random import Random

import pytest

from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.notation.log_text import LogLine, LogSection, section_of
from hexreplay_engine.notation.reader import (
    looks_like_order,
    read_continuation,
    read_log,
    read_log_text,
)
from hexreplay_engine.notation.writer import write_log
from tests.engine.notation import styles
from tests.support import LIBRARY, OPENING, ROOT, problems, read

FARM = "Title: Chinese Farm\nScenario: I\n"
MOVING = FARM + "Turn 1 Israeli Movement\n"
CONTACT = MOVING + "2311 -> 1911\n2510 -> 1912\nIsraeli Combat (Mobile)\n"
BEATEN = CONTACT + "1911, 1912 vs 1811; roll 1; D2\n"
CORNER = """Title: Mukden
Scenario: custom
place Soviet 4-2-12 0701
place Chinese 1-1-3 0801
Turn 1 Soviet Movement
"""


def orders(text):
    return [ev.stated(step) for step in read(text).steps]


def said(reading):
    return [each.text for step in reading.steps for each in step if isinstance(each, ev.Said)]


def cases(before, table):
    rows = (line.split(" | ") for line in table.strip().splitlines())
    return [(before, *(each.strip().replace("\\n", "\n") for each in row)) for row in rows]


SAME = [
    *cases(
        MOVING,
        r"""
        2311>2211>2111 | 2311-2211-2111
        2311 > 2011 | 2311 -> 2011
        2311 — 2211 — 2111. | 2311-2211-2111
        I move the armor from 2311 to 2111 | 2311 -> 2111
        tanks at 2311 move to 2111 | 2311 -> 2111
        4-3-12 (2311): 2211, 2111 | 2311-2211-2111
        2311 to 2011 via 2211, 2111 | 2311-2211-2111-2011
        12) 2311-2211 (heading for the bridge) | 2311-2211
        2311-2211, 2510-2410 | 2311-2211\n2510-2410
        2311 -> 2011, then 2309 -> 2009 | 2311 -> 2011\n2309 -> 2009
        2311>2011 2309>2009 | 2311 -> 2011\n2309 -> 2009
        2311-2211\n-2111 | 2311-2211-2111
        2311-22\n11-2111 | 2311-2211-2111
        - 2311-2211\n- 2211-2111 | 2311-2211\n2211-2111
        Israeli: 2311 moves to 2111 | 2311 -> 2111
        GT 3 - Arab player turn | Turn 3 Egyptian Movement
        Game-Turn Three, Israeli Combat Phase (Mobile CRT) | Turn 3 Israeli Combat (Mobile)
        Arabs' movement, 3rd turn | Turn 3 Egyptian Movement
        Turn 3 Israeli\nCombat | Turn 3 Israeli Combat
        Combat:\nMovement: | Israeli Combat\nEgyptian Movement
        Israeli Movement: 2311-2211 | Israeli Movement\n2311-2211
        GT6 Israeli\n4-3-12 enters at 2901, 2801 | Turn 6 Israeli Movement\nenter 4-3-12 2901-2801
        Result: Arab concedes | Result: Egyptian concedes
        """,
    ),
    *cases(
        CONTACT,
        r"""
        1911 & 1912 v 1811 (+4) DR3 D2 | 1911, 1912 vs 1811; odds +4; roll 3; D2
        1911+1912 vs. 1811 at 3-1, die = 3, result D2 | 1911, 1912 vs 1811; odds 3:1; roll 3; D2
        Attack #1: 1911 vs 1811 (4-2 = +2), roll 2 - D3 | 1911 vs 1811; odds +2; roll 2; D3
        attack 1811 with 1911 and 1912; rolled a three | 1911, 1912 vs 1811; roll 3
        1911 attacks 1811 with barrage from 2907 and 3 air | 1911 vs 1811; barrage 2907; air 3
        1911 vs 1811\nOdds: -2\nDie: 3\nResult: D2 | 1911 vs 1811; odds -2\nroll 3\nD2
        1911, 1912\nvs 1811; FPF\n1406; roll\n1 | 1911, 1912 vs 1811; FPF 1406; roll 1
        1911 vs 1811, DR 1, D1, retreat 1811-1711 | 1911 vs 1811; roll 1; D1\nretreat 1811-1711
        Suppress 902, air 2, rolled 1, S1 | suppress 0902; air 2; roll 1; S1
        """,
    ),
    *cases(
        BEATEN,
        r"""
        1811 retreats 1711-1611 | retreat 1811-1711-1611
        Retreat: 1811, 1711, 1611 | retreat 1811-1711-1611
        1811 is destroyed. 1911 advances into 1811 | eliminate 1811\nadvance 1911 -> 1811
        advance 1911-1811, 1912-1812 | advance 1911-1811\nadvance 1912-1812
        """,
    ),
    *cases(
        CORNER,
        r"""
        701-702-703 | 0701-0702-0703
        Russian 701 to 1011 | 0701 -> 1011
        701 v. 801, DR 3 | 0701 vs 0801; roll 3
        demolish 917/918 | demolish 0917/0918
        place Russian 4-2-12 at 901 | place Soviet 4-2-12 0901
        """,
    ),
]


@pytest.mark.parametrize(("before", "typed", "strict"), SAME, ids=[case[1] for case in SAME])
def test_an_untidy_order_is_the_strict_one(before, typed, strict):
    assert orders(before + typed) == orders(before + strict)
    assert len(orders(before + strict)) > len(orders(before))


@pytest.mark.parametrize(
    "line",
    [
        *styles.CHATTER,
        "1811 is a tough nut.",
        "1811 - what a mess",
        "The line from 1911 to 1811 looks thin to me.",
        "Watch out for 1811!",
        "Advance at your peril",
        "Israeli movement was slow this turn",
        "Israeli armor vs Egyptian infantry is no fun",
        "In 1973 they did it in 3 days",
        "See you at 19:30 on 2026-03-02",
        "You rolled a 6 again!",
        "Result was bad for me",
        "This is game #3 of our “series”",
        "Israeli: what a way to start!",
        "Br,",
    ],
)
def test_prose_is_kept_as_it_was_written(line):
    reading = read(BEATEN + line)
    assert [ev.stated(step) for step in reading.steps] == orders(BEATEN)
    assert (said(reading), reading.header.players) == ([line], ())


@pytest.mark.parametrize(
    "line",
    [
        "1911-19l2",
        "l911-1912",
        "1911, 2311",
        "1911 vz 1811",
        "1911 attaks 1811",
        "1911 vs 18111",
        "retreet 1811 to 1711",
        "1811 destroyd",
        "zap 1811",
        "eliminate Kahalni",
        "Die: x",
        "D5",
        "Result: D5",
        "Result: defender goes back two",
        "Isreali Combat",
        "Turn 3 Isreali Movement",
        "Turn 3 Red Army Movement",
        "Then I send my tanks 1911-1810 to cover the flank.",
        "My tanks race from 1911 to 1810",
        "For the first attack I rolled a 3",
        "1911-1810 (cancelled)",
        "> 1911-1810",
    ],
)
def test_what_looks_like_an_order_is_never_taken_for_prose(line):
    reading = read_log(BEATEN + line, "log.txt", LIBRARY)
    assert ([problem.line for problem in reading.problems], said(reading)) == ([8], [])


@pytest.mark.parametrize("level", ["Marginal", "Substantive", "Decisive", "Overwhelming"])
def test_a_level_of_victory_ends_the_game_even_straight_after_a_roll(level):
    ending = read(f"{CONTACT}1911 vs 1811; roll 6\nResult: {level} Israeli").steps[-1][0]
    assert ending.result == f"{level} Israeli"


def test_a_paragraph_is_one_comment_and_words_after_an_order_are_one_too():
    text = "I have thought about this for a long time and decided to stay at\n1811.\n\nSo there.\n"
    assert said(read(MOVING + text + "2311-2211 - covering the flank")) == [
        "I have thought about this for a long time and decided to stay at 1811.",
        "So there.",
        "covering the flank",
    ]


def test_each_line_is_marked_with_its_kind_and_its_step():
    text = MOVING + "2311 > 2211\nHello\n# a remark\n> 2311 > 2211\n2312-2212\n2510-2410"
    reading = read_log(text, "log.txt", LIBRARY)
    assert [(mark.kind, mark.step) for mark in reading.marks] == [
        ("header", None),
        ("header", None),
        ("order", 1),
        ("order", 2),
        ("comment", 2),
        ("aside", None),
        ("quotation", None),
        ("problem", 2),
        ("order", 3),
    ]
    assert (reading.marks[3].read_as, len(reading.steps), len(reading.tentative)) == (
        "2311-2211",
        3,
        4,
    )


@pytest.mark.parametrize(
    ("line", "label", "mended"),
    [
        (
            "* 4-3-12 to 2211",
            "israeli-armor-7 (4-3-12, at 2311)",
            "* israeli-armor-7 4-3-12 to 2211",
        ),
        ("retraet 2311-2211 { oops }", "retreat", "retreat 2311-2211 { oops }"),
        ("Israeli Combat (Mobil)", "Mobile", "Israeli Combat (Mobile)"),
    ],
)
def test_a_problem_offers_the_line_as_it_might_be_mended(line, label, mended):
    assert (label, mended) in read_log(MOVING + line, "log.txt", LIBRARY).marks[-1].choices
    read(MOVING + mended)


@pytest.mark.parametrize(
    ("subject", "asked", "expected"),
    [
        ("Re: Chinese Farm II - turn 3", {}, ("chinese-farm", "II")),
        ("[PBEM] chinese-farm, sc. 3", {}, ("chinese-farm", "III")),
        ("The Siege of Mukden, game 3", {}, ("mukden", "siege-of-mukden")),
        ("Chinese Farm I", {"scenario": "2"}, ("chinese-farm", "II")),
        ("Chinese Farm I", {"title": "mukden", "scenario": "Guerrilla"}, ("mukden", "guerrilla")),
    ],
)
def test_with_no_header_the_title_is_asked_for_or_in_the_subject(subject, asked, expected):
    passage = LogSection("box", (LogLine(1, "Turn 1"),), subject=subject)
    header = read_log_text((passage,), LIBRARY, **asked).header
    assert (header.title, header.scenario) == expected


@pytest.mark.parametrize(
    ("opening", "advice"),
    [
        ("Chinese Farm: I think I go first", "needs a line such as “Scenario: I”"),
        ("Chinse Farm, scenario 1", "Is “Chinse Farm” meant for “Chinese Farm”?"),
    ],
)
def test_a_title_or_scenario_is_never_guessed(opening, advice):
    (problem,) = problems(opening + "\n2311-2211")
    assert advice in problem.message


def test_the_texts_own_header_wins():
    reading = read_log_text((section_of(FARM, "a"),), LIBRARY, title="Mukden", scenario="II")
    assert (reading.header.title, reading.header.scenario) == ("chinese-farm", "I")


def test_orders_that_go_onward_are_neither_repeats_nor_prose():
    earlier = read(MOVING + "2311-2211\n2211-2311")
    again = read_continuation("Turn 1 Israeli Movement\n2311 > 2211", "what if", LIBRARY, earlier)
    assert (len(again.steps), again.problems) == (6, [])
    assert [
        each.line for each in read_continuation("Hello", "what if", LIBRARY, earlier).problems
    ] == [1]


def test_stated_odds_are_written_back():
    reading = read(CONTACT + "1911 vs 1811 at +2, DR 1")
    log = write_log(reading.header, reading.steps, LIBRARY.title("chinese-farm"))
    assert "1911 vs 1811; odds +2; roll 1\n" in log


def test_a_games_mail_is_told_from_other_mail():
    ours = ["2311-2211", "* 1911 v. 1811, DR 3", "GT3 Arab Movement", "1811 retreats to 1711"]
    others = ["Meeting 1030-1130 tomorrow", "Budget 2019-2020", "Call 555-1212", "2026-03-02"]
    assert list(filter(looks_like_order, ours + others + list(styles.CHATTER))) == ours


def boards(reading):
    board, seen = Board(), []
    for step in reading.steps:
        for event in step:
            board.apply(event)
        seen.append((board.turn, board.side, board.phase, [p.place for p in board.pieces.values()]))
    return seen


@cache
def machine_game(name):
    log = (ROOT / "seeds" / f"{name}.txt").read_text(encoding="utf-8")
    return log, boards(read(log))


@pytest.mark.parametrize(
    ("name", "style"),
    [("chinese-farm-ii", style) for style in styles.SAME_STEPS]
    + [("mukden-battle-for-asia", style) for style in ("everything", "wrapped at 30")],
)
def test_a_whole_game_gives_the_same_boards_in_each_style(name, style):
    log, expected = machine_game(name)
    assert (text := styles.SAME_STEPS[style](log)) != log
    assert boards(read(text)) == expected


@pytest.mark.parametrize("style", styles.MORE_STEPS)
def test_rolls_on_their_own_lines_add_steps_and_no_other_board(style):
    log, expected = machine_game("chinese-farm-ii")
    found = boards(read(styles.MORE_STEPS[style](log)))
    remaining = iter(found)
    assert len(found) > len(expected)
    assert all(board in remaining for board in expected)
    assert found[-1] == expected[-1]


SCRAPS = [
    *'- > -> , ; : . ( ) { } " “ # * + / = \n \n\n @ ² ٣ İ ſ \ue000 \u2028 \x85'.split(" "),  # noqa: SIM905
    *"to vs v. DR die: rolled GT Turn Three odds 3:1 +4 Result: D3 air SAM via and with".split(),  # noqa: SIM905
    *"Arab Combat retreat enters attack 701 1811 25.1 4-3-12 99999999999 Title: place".split(),  # noqa: SIM905
    " ",
]


def fuzzed(seed):
    random = Random(seed)
    text = random.choice(list(styles.SAME_STEPS.values()))(OPENING.read_text())
    for _ in range(random.randint(1, 12)):
        at = random.randrange(35, len(text))
        scraps = random.choice(["", " "]).join(random.choices(SCRAPS, k=random.randint(0, 4)))
        text = text[:at] + scraps + text[at + random.choice([0, 0, 1, 5]) :]
    return text


def assert_accounted_for(text):
    """Every line with a word on it is marked as something, unless it is a remark."""
    reading, lines = read_log(text, "log.txt", LIBRARY), text.split("\n")
    assert all(1 <= problem.line <= len(lines) for problem in reading.problems)
    if not reading.problems:
        lost = [
            line
            for line, mark in zip(lines, reading.marks, strict=True)
            if mark.kind == "aside" and any(map(str.isalnum, line.partition("#")[0]))
        ]
        assert lost == []


def test_fuzzed_text_is_read_or_refused_and_never_lost():
    for seed in range(200):
        assert_accounted_for(fuzzed(seed))


@pytest.mark.parametrize("scrap", ["1811 ", "1811, ", "- ", "a ", "(", "DR ", "701-", "a-", "1 "])
def test_long_repetitive_lines_do_not_hang_the_reader(scrap):
    for text in (scrap * 390, scrap * 50_000, f"{scrap}\n" * 100):
        assert_accounted_for(MOVING + text)
