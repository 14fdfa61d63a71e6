"""Dates, results and words, as people write them."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexreplay.projections.dates import sortable_date
from hexreplay.projections.results import read_result
from hexreplay.projections.search_text import snippet, tokenize

SIDES = ("Israeli", "Egyptian")


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2024-03-15T10:00:00", "2024-03-15"),
        ("2024/3/5", "2024-03-05"),
        ("2024-03", "2024-03"),
        ("Tue, 5 Mar 2024 10:00 +0100", "2024-03-05"),
        ("the 3rd of SEPT. 1999", "1999-09-03"),
        ("March 5th, 2024", "2024-03-05"),
        ("5-Mar-2024", "2024-03-05"),
        ("May\u00a02024", "2024-05"),
        ("03/2024", "2024-03"),
        ("25/12/2023", "2023-12-25"),
        ("12/25/2023", "2023-12-25"),
        ("4.4.2023", "2023-04-04"),
        ("6/10/1973", "1973"),
        ("6.10.1973", "1973"),
        ("30 February 2024", "2024"),
        ("2023-24", "2023"),
        ("Dec 2023 to 2024-02-01", "2023-12"),
        ("maybe 2024", "2024"),
        ("6/10/73", ""),
        ("game 120245", ""),
        ("last summer", ""),
    ],
)
def test_only_what_is_certain_of_a_date_is_read(text, day):
    assert sortable_date(text) == day


@given(
    st.dates(date(1950, 1, 1), date(2099, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%b %d, %Y", "%d/%m/%Y", "%m/%d/%Y", "%B %Y"]),
)
def test_a_date_is_never_read_as_another(day, form):
    read = sortable_date(day.strftime(form))
    assert read
    assert day.isoformat().startswith(read)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Israeli Marginal", "Israeli"),
        ("egyptian", "Egyptian"),
        ("Decisive Egyptian victory", "Egyptian"),
        ("Egyptian concedes", "Israeli"),
        ("The Israelis resigned on turn 5", "Egyptian"),
        ("Israeli win by concession", "Israeli"),
        ("Israeli decisive defeat", "Egyptian"),
        ("Israeli victory over the Egyptians", "Israeli"),
        ("Egyptian lost to Israeli", "Israeli"),
        ("Egyptian defeated Israeli", "Egyptian"),
        ("Egyptian defeated by Israeli", "Israeli"),
        ("Conceded by the Egyptian", "Israeli"),
        ("Conceded to the Egyptian", "Egyptian"),
        ("Victory for the Egyptians", "Egyptian"),
        ("Player B wins", "Egyptian"),
        ("Player A concedes", "Egyptian"),
        ("Draw", "draw"),
        ("Drawn, Israeli 40, Egyptian 20", "draw"),
        ("", "unfinished"),
        ("Abandoned", "unfinished"),
        ("Israeli 40, Egyptian 20", "unclear"),
        ("Israeli victory?", "unclear"),
        ("Not an Israeli victory", "unclear"),
        ("Israeli tactical, Egyptian strategic", "unclear"),
        ("Israeli lost the bridge but won", "unclear"),
        ("Israeli victory (Israeli conceded nothing)", "unclear"),
        ("1-0", "unclear"),
    ],
)
def test_the_winner_is_read_from_a_results_words(text, expected):
    players = [("Israeli", "Player A"), ("Egyptian", "Player B")]
    outcome, winner, _ = read_result(text, SIDES, players)
    assert (winner or outcome) == expected


def test_a_name_that_played_both_sides_or_a_loser_among_three_tells_no_winner():
    assert read_result("Solo wins", SIDES, [(side, "Solo") for side in SIDES])[0] == "unclear"
    assert read_result("Red concedes", ("Red", "Green", "Blue"))[0] == "unclear"


def test_words_lose_their_case_and_accents():
    text = "Łódź, STRASSE straße Cafe\u0301 ЁЖ 奉天 4-3-12"
    assert tokenize(text) == [
        "lodz",
        "strasse",
        "strasse",
        "cafe",
        "еж",
        "奉",
        "天",
        "4",
        "3",
        "12",
    ]


def test_a_snippet_is_cut_between_words_round_its_match():
    before, found, after = snippet("early " * 30 + "Cafés " + "later " * 40, ["cafe"])
    assert (found, before[:7], after[-7:]) == ("Cafés", "…early ", " later…")
    assert len(before + found + after) <= 152


@given(st.text(max_size=100), st.text("abé", min_size=1, max_size=2))
def test_a_snippet_is_a_stretch_of_its_text(text, word):
    assert "".join(snippet(text, tokenize(word))).strip("…") in " ".join(text.split())
