"""Sentences are read by what they name and by the position. The readings are model-labelled."""

import pytest

from hexreplay_engine.notation.reader import read_log
from tests.engine.notation import fresh_lines
from tests.engine.notation.fresh_lines import MOVING, POSITIONS, meaning
from tests.engine.notation.sentences import in_sentences
from tests.engine.notation.test_normalizer import boards, said
from tests.support import LIBRARY, ROOT, read


def cases(table):
    rows = (line.strip().replace("\\n", "\n").split(" | ") for line in table.strip().splitlines())
    return [pytest.param(POSITIONS[position], *rest, id=rest[0]) for position, *rest in rows]


ORDERS = r"""
    moving | 2309 and 2306 both move to 2107. | 2309 -> 2107\n2306 -> 2107
    moving | 2309 moves to 2109 to cover 1811. | 2309 -> 2109
    moving | I bring a tank to 2109 from 2309. | 2309 -> 2109
    moving | I don't like it, but 2309 goes to 2109. | 2309 -> 2109
    moving | Since you didn't cover the road, 2309 races to 2109. | 2309 -> 2109
    moving | 2309 stays put and 2306 rumbles over to 2106 | 2306 -> 2106
    moving | My engineers wander over to 2704. | 2904 -> 2704
    moving | The tank in 2407 drives up\nto 1910 to help out. | 2407 -> 1910
    moving | Tank at 2309 advances to 2209 | 2309-2209
    moving | 2309 moves to 2109. It carries on to 2009. | 2309 -> 2109\n2109-2009
    moving | Back at last to do the Egyptian move.\n0902-1002 | Egyptian Movement\n0902-1002
    moving | 2309 and 2306 go to 2109 and 2106 respectively. | 2309 -> 2109\n2306 -> 2106
    fighting | 1911 hits 1811 - a 2 on the die | 1911 vs 1811; roll 2
    beaten | 1811 can't retreat and is eliminated. | eliminate 1811
    moving | 2309 moves to 2109, which blocks the road to 2009. | 2309 -> 2109
    moving | Nice try. Now for the combat: | Israeli Combat
    moving | 2311 -> 1911\nCombat: 1911 vs 1811 | 2311 -> 1911\nIsraeli Combat\n1911 vs 1811
    fighting | Combat: 1911 vs 1811 | 1911 vs 1811
    fighting | 1911 vs 1811 [3] | 1911 vs 1811; roll 3
    fighting | 1911 v 1811 DR5 - Br, ugh | 1911 vs 1811; roll 5; Br
    fighting | 1911 pounds 1811, rolled 5 | 1911 vs 1811; roll 5
    fighting | Tank in 1911 attacks 1811 supported by artillery at 2907 | 1911 vs 1811; barrage 2907
    fighting | 1911 hits 1811. DR 2. He runs to 1611. | 1911 vs 1811; roll 2\nretreat 1811 -> 1611
    beaten | Please retreat 1811 to 1611. | retreat 1811 -> 1611
    beaten | 1811 goes to 1611 | retreat 1811 -> 1611
    beaten | The infantry retreats to 1611 | retreat 1811 -> 1611
    beaten | 1811 retreats 1711-1611. No advance. | retreat 1811-1711-1611
    beaten | Your 1811 has nowhere to go and dies. | eliminate 1811
    retreated | 1911 moves into 1811. | advance 1911-1811
    retreated | I'll advance with the tank to 1811 | advance 1911-1811
    arriving | Two 3-2-12 show up at 2732 | enter 3-2-12 2732\nenter 3-2-12 2732
"""
TALK = r"""
    moving | I thought about going 2309 to 2109
    moving | The road from 2309 to 2109 is clear.
    moving | I won't move 2309 to 2109 just yet.
    moving | If I move 2309 to 2109, you will hit it.
    moving | 2309 will go to 2109 next turn
    moving | Your infantry in 1811 is blocking the way to 1711.
    moving | Good luck with Egyptian turn 1!
    moving | That's it, your turn 3.
    moving | Ring me on +1 555-0142
    fighting | 1911 is next to 1811.
    fighting | I decided not to attack 1809 with 1909.
    retreated | No advance into 1811.
"""
QUESTIONS = r"""
    moving | 2309 covers the gap to 2109 | 2309 -> 2109
    moving | 2309 is now in 2109. | 2309 -> 2109
    moving | 2309 to 2109, maybe | 2309 -> 2109
    moving | I'm away from 2309 to 2310. | 2309-2310
    moving | 2109 gets the tank from 2309. | 2309 -> 2109
    fighting | 1911 vs 1811\nLucky number 3. | 1911 vs 1811\nroll 3
    moving | 23O9-22O9 | 2309-2209
    moving | 0902 goes down to 1004 | Egyptian Movement\n0902 -> 1004
    moving | I thought about going\n2309 to 2109 | 2309 -> 2109
    fighting | Now 1909, 1911 and 1912 go after 1811; roll 1 | 1909, 1911, 1912 vs 1811; roll 1
    fighting | I might attack 1811 with 1911. | 1911 vs 1811
"""


@pytest.mark.parametrize(("before", "typed", "strict"), cases(ORDERS))
def test_a_sentence_is_played(before, typed, strict):
    assert meaning(read(before + typed)) == meaning(read(before + strict))


@pytest.mark.parametrize(("before", "typed"), cases(TALK))
def test_talk_stays_talk(before, typed):
    reading = read(before + typed)
    assert (meaning(reading), said(reading)) == (meaning(read(before)), [typed])


@pytest.mark.parametrize(("before", "typed", "strict"), cases(QUESTIONS))
def test_a_doubt_is_asked_about_and_one_click_plays_it(before, typed, strict):
    *above, _ = lines = (before + typed).split("\n")
    reading = read_log("\n".join(lines), "log.txt", LIBRARY)
    assert [problem.line for problem in reading.problems] == [len(lines)]
    (choice,) = reading.marks[-1].choices
    assert meaning(read("\n".join([*above, choice.text]))) == meaning(read(before + strict))


def test_an_order_that_is_taken_back_is_asked_about():
    reading = read_log(MOVING + "2309 to 2109\nScratch that.", "log.txt", LIBRARY)
    assert [problem.line for problem in reading.problems] == [5]


@pytest.mark.parametrize(
    "name",
    [
        "chinese-farm-ii",
        "mukden-guerrilla",
        "sinai-1967",
        "heights-of-courage-short",
        "crisis-sinai-1973-1",
    ],
)
def test_a_machine_game_in_sentences_gives_its_boards_or_a_problem_at_the_line(name):
    log = (ROOT / "seeds" / f"{name}.txt").read_text(encoding="utf-8")
    typed, strict = map(list, zip(*in_sentences(log, seed=1), strict=True))
    changed = sum(map(str.__ne__, typed, strict))
    clean = read_log("\n".join(strict), "log.txt", LIBRARY)
    assert not clean.problems
    expected = boards(clean)
    asked = 0
    while (reading := read_log("\n".join(typed), "log.txt", LIBRARY)).problems:
        rows = [problem.line - 1 for problem in reading.problems]
        assert typed[rows[0]] != strict[rows[0]]
        assert boards(reading) == expected[: len(reading.steps)]
        # Each question is answered in the notation.
        for row in rows:
            asked, typed[row] = asked + (typed[row] != strict[row]), strict[row]
    assert boards(reading) == expected
    # A question leaves its unit behind, so the unit's later lines are counted too.
    assert asked < changed / 4
    assert changed > 50


@pytest.mark.parametrize("path", fresh_lines.SETS, ids=lambda path: path.stem)
def test_fresh_lines_have_no_misread_and_nine_in_ten_no_question(path):
    outcomes = fresh_lines.outcomes(path)
    assert [line for line, found in outcomes.items() if found == "misread"] == []
    # The traps were written to leave a doubt.
    least = 0.6 if "traps" in path.stem else 0.9
    assert sum(found == "right" for found in outcomes.values()) >= least * len(outcomes)
