"""The tests of significance, against counting and against printed tables."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexreplay_engine.analysis import significance as s
from hexreplay_engine.referee.chance import Dice

D6 = s.odds_of(Dice())


def test_two_dice_make_seven_in_six_ways():
    ways = {total: round(36 * chance, 9) for total, chance in s.odds_of(Dice(2)).items()}
    assert ways == dict(zip(range(2, 13), (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1), strict=True))
    assert (Dice(1, 10, 0).mean, list(Dice(1, 10, 0).totals)) == (4.5, list(range(10)))


@given(st.lists(st.lists(st.integers(-6, 6), min_size=6, max_size=6), min_size=1, max_size=3))
def test_the_chance_of_straying_is_what_counting_every_game_gives(columns):
    got, sixfold_mean = sum(column[0] for column in columns), sum(map(sum, columns))
    games = [abs(6 * sum(game) - sixfold_mean) for game in product(*columns)]
    counted = sum(each >= abs(6 * got - sixfold_mean) for each in games) / len(games)
    draws = [{value: column.count(value) / 6 for value in column} for column in columns]
    assert s.chance_of_straying(draws, got) == pytest.approx(counted)


def test_a_long_game_is_judged_by_the_normal_curve():
    # 4,200 rolls have a mean of 14,700 and a deviation of 110.68. 217.5 is 1.965 of those.
    assert s.chance_of_straying([D6] * 4200, 14_700 + 218) == pytest.approx(0.0494, abs=0.0002)


@pytest.mark.parametrize(
    ("statistic", "freedom", "tail"),
    [(3.841, 1, 0.05), (11.070, 5, 0.05), (15.086, 5, 0.01), (18.307, 10, 0.05), (0, 5, 1)],
)
def test_chi_squared_agrees_with_the_printed_table(statistic, freedom, tail):
    assert s.chi_squared_tail(statistic, freedom) == pytest.approx(tail, abs=0.0001)


def test_spread_is_tested_only_when_each_face_is_due_five_times():
    assert s.chance_of_unevenness({1: 29}, D6) is None
    # Five of each are due, so the statistic is (25 + 25) / 5 = 10, on five degrees of freedom.
    counts = {1: 10, 2: 0, 3: 5, 4: 5, 5: 5, 6: 5}
    assert s.chance_of_unevenness(counts, D6) == pytest.approx(0.0752, abs=0.0001)


@pytest.mark.parametrize(
    ("chance", "trials", "verdict", "words"),
    [
        (1, 10, "ordinary", "in nearly every game"),
        (0.42, 10, "ordinary", "in about 4 games in 10"),
        (0.04, 10, "unusual", "in about 1 game in 25"),
        (0.0008, 10, "very_unusual", "in about 1 game in 1,200"),
        (0, 9, "too_few", "in fewer than 1 game in 10,000"),
    ],
)
def test_a_chance_is_put_in_words(chance, trials, verdict, words):
    assert (s.verdict(chance, trials), s.how_often(chance)) == (verdict, words)
