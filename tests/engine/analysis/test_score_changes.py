"""Every change in a score has a line in the ledger."""

from itertools import pairwise

import pytest

from hexreplay_engine.analysis.score_changes import held_point_changes
from hexreplay_engine.referee.score import Points, Standing
from tests.engine.test_simulation import SEEDS, played
from tests.support import LIBRARY, ROOT, refereed

MACHINE_GAMES = [
    ("chinese-farm", "II"),
    ("mukden", "guerrilla"),
    ("sinai", "1956"),
    ("sinai", "1967"),
    ("sinai", "1973"),
    ("heights-of-courage", "short"),
    ("crisis-sinai-1973", "1"),
]


def assert_every_change_has_a_line(standings, sides):
    earned = [each for each in standings[-1].points if each.step is not None]
    every = [*earned, *held_point_changes(standings)]
    assert earned
    for side in sides:
        for lines, figure in ((earned, Standing.earned), (every, Standing.if_ended)):
            sums = [0] * len(standings)
            for line in lines:
                sums[line.step] += line.points * (line.side == side)
            figures = [0, *(figure(each, side) for each in standings)]
            assert sums == [new - old for old, new in pairwise(figures)]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("title", "scenario"), MACHINE_GAMES)
def test_the_lines_of_each_step_add_up_to_its_change_of_score(title, scenario, seed):
    standings = refereed(played(title, scenario, seed)).standings
    assert_every_change_has_a_line(standings, LIBRARY.title(title).sides)


def test_a_goal_that_is_lost_again_has_a_line_each_way():
    standings = refereed((ROOT / "seeds" / "sinai-1967.txt").read_text(encoding="utf-8")).standings
    # 21.1: 10 points, and 2 for each turn before the twelfth. It is cleared on turns 8 and 11.
    lines = [(each.step, each.points) for each in standings[-1].points if "Goal C" in each.reason]
    assert lines == [(352, 18), (359, -18), (491, 12)]
    assert_every_change_has_a_line(standings, ("Israeli", "Arab"))


def test_points_held_are_told_as_they_come_change_and_go():
    one, two = Points("A", 5, "1", "1 hex captured"), Points("A", 10, "1", "2 hexes captured")
    town = Points("A", 15, "1", "The town taken")
    held = [(one,), (two, town), (two, town), (town._replace(step=3),)]
    assert [
        (p.step, p.points, p.reason) for p in held_point_changes(list(map(Standing, held)))
    ] == [
        (0, 5, "1 hex captured"),
        (1, 5, "Now 2 hexes captured"),
        (1, 15, "The town taken"),
        (3, -10, "No longer: 2 hexes captured"),
        (3, -15, "Now earned: The town taken"),
    ]
