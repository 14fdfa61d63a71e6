"""Luck and ``stats``, against a game worked by hand.

The game is tests/logs/luck-by-hand.txt. From the tables of 7.63 and 7.64:

    step  attacker  column           rolls 1 to 6        worth            mean   got  luck
    2     Israeli   Mobile +2,3      D2 D2 D1 D1 Br Br   2  2 1 1  0  0    1      2   +1
    4     Israeli   the same, by air (only D2 tells)     2  2 0 0  0  0    2/3    0   -2/3
    5     Israeli   a city, whose shift is missing: left out
    10    Egyptian  Active +1        D2 Ax Ex Br A1 A1   2 -5 0 0 -1 -1   -5/6   -5   -25/6

To the Israelis that is 2 + 0 + 5 = 7 where 2.5 was due. Their own attacks come to 0, 1, 2, 3 or 4
in 2, 2, 3, 1 and 1 ninths of games. The sum is 7 or more with Ax and at least 2 (1/6 of 5/9), and
-2 with D2 and 0 (1/6 of 2/9), so fair dice stray as far in 7 games of 54.
"""

import pytest

from hexreplay.projections.analysis.luck import luck_of
from hexreplay_engine.analysis.dice import read_rolls
from hexreplay_engine.analysis.luck import combat_luck
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.referee.chance import Chance, Dice
from hexreplay_engine.referee.combat import Combat, CombatOdds
from hexreplay_engine.referee.findings import StepSource
from hexreplay_engine.titledata.charts import Chart, ChartLayer
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import position, roll
from tests.support import LOGS, ROOT

BY_HAND = (LOGS / "luck-by-hand.txt").read_text(encoding="utf-8")


def near(*values):
    return pytest.approx(values, abs=1e-4)


def vassal_stats(cli, file, steps):
    return cli.json("stats", cli.store(file(w.log_file(position(a="0101"), steps))))


def test_each_combat_is_set_against_its_column(cli, file):
    stats = cli.json("stats", cli.store(file(BY_HAND)))
    combats = stats["combats"]
    assert [(c["step"], c["table"], c["column"], " ".join(c["offered"])) for c in combats] == [
        (2, "Mobile", "+2,3", "D2 D2 D1 D1 Br Br"),
        (4, "Mobile", "+2,3", "D2 D2 D1 D1 Br Br"),
        (10, "Active", "+1", "D2 Ax Ex Br A1 A1"),
    ]
    assert [each["expected"] for each in combats] == near(1, 2 / 3, -5 / 6)
    assert [each["luck"] for each in combats] == near(1, -2 / 3, -25 / 6)
    assert [each["luck"] for each in stats["attacks"]] == near(1 / 3, -25 / 6)
    assert stats["luck"] == {
        "side": "Israeli",
        "combats": 3,
        "expected": 2.5,
        "worth": 7,
        "luck": 4.5,
        "p": pytest.approx(7 / 54, abs=1e-4),
        "verdict": "too_few",
    }
    assert stats["combats_left_out"] == [
        {"step": 5, "side": "Israeli", "reason": "the column is not known"}
    ]
    assert combats[0]["rests_on"] == ["cells of the table (secondary)"]


def test_each_sides_rolls_are_set_against_a_fair_die(cli, file):
    stats = cli.json("stats", cli.store(file(BY_HAND)))
    israeli, egyptian = stats["dice"]
    assert (stats["rolls"], israeli["by"], egyptian["by"]) == (4, "Israeli", "Egyptian")
    assert [each["count"] for each in israeli["totals"]] == [1, 0, 1, 0, 0, 1]
    assert (israeli["mean"], israeli["totals"][0]["expected"]) == near(10 / 3, 0.5)
    # A 2 is as far from the middle as 1, 2, 5 and 6 are.
    assert (egyptian["p_mean"], egyptian["verdict"]) == (pytest.approx(4 / 6, abs=1e-4), "too_few")


def test_stats_says_the_same_in_words(cli, file):
    said = cli.run("stats", cli.store(file(BY_HAND))).stdout
    for words in (
        "Rolls: 4",
        "Israeli side came out 4.5 ahead",
        "Too few combats",
        "own convention",
        "Left out: 1 combat where the column is not known",
        "Losses: 1 Egyptian",
    ):
        assert words in said
    assert "no game" in cli.json("stats", "nothing", status=1)["problems"][0]["message"]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("Combat (Active)", "Combat", "the table is not known"),
        ("roll 2; Ax", "roll 1; Ax", "the result is not the one that the column gives"),
        ("; roll 2; Ax\nretreat 1513-1512\neliminate 1514", "", "there is no roll and no result"),
    ],
)
def test_a_combat_that_cannot_be_weighed_is_left_out_and_counted(cli, file, old, new, reason):
    stats = cli.json("stats", cli.store(file(BY_HAND.replace(old, new))))
    assert stats["combats_left_out"][1:] == [{"step": 10, "side": "Egyptian", "reason": reason}]
    assert (stats["luck"]["combats"], stats["luck"]["luck"]) == near(2, 1 / 3)


def test_a_result_with_no_roll_still_counts(cli, file):
    stats = cli.json("stats", cli.store(file(BY_HAND.replace("roll 2; Ax", "Ax"))))
    assert (stats["rolls"], stats["luck"]["luck"]) == (3, 4.5)


def test_a_step_loss_that_the_title_does_not_have_changes_nothing(cli, file):
    assert cli.json("stats", cli.store(file(BY_HAND + "reduce 0505")))["luck"]["luck"] == 4.5


def test_a_sam_roll_is_the_egyptians_and_an_impossible_roll_is_left_out(cli, archive, file):
    log = BY_HAND.replace("place Israeli", "place Egyptian 2-8/1-0 SAM 1011\nplace Israeli", 1)
    log = log.replace("1010; roll 3", "1010; SAM 1011; SAM roll 5; roll 3") + 'roll 9 "weather"'
    luck = luck_of(archive.view(cli.store(file(log))))
    assert [(each.by, each.rolls) for each in luck.tallies] == [("Israeli", 3), ("Egyptian", 2)]
    assert (len(luck.rolls), luck.unread) == (6, 1)


def test_a_title_may_have_other_dice_and_other_results():
    rows = dict.fromkeys(map(str, range(2, 12)), "-") | {"12": "Hit"}
    chart = Chart(
        "CRT", "1", ("1:1",), tuple(rows), "Dice", (ChartLayer(Provenance.PRINTED, rows),)
    )
    chance = Chance(Dice(2), worth=lambda _combat, result, _board: 36 * (result == "Hit"))
    combat = Combat(
        1, "attack", StepSource(1, ev.NOWHERE), "Red", ("a",), ("b",), "", {"b": "0101"}
    )
    combat.roll, combat.computed_odds = 12, CombatOdds(tables=("CRT",), column=0)
    gamble = combat_luck(combat, {"CRT": chart}, chance, Board())
    assert (gamble.expected, gamble.luck) == near(1, 35)
    without_7 = {row: cells for row, cells in rows.items() if row != "7"}
    layers = (ChartLayer(Provenance.PRINTED, without_7),)
    chart = Chart("CRT", "1", ("1:1",), tuple(rows), "Dice", layers)
    assert "missing" in combat_luck(combat, {"CRT": chart}, chance, Board()).reason


def test_vassal_rolls_are_by_player_and_an_undone_one_is_not_counted(cli, file):
    undo = ["UNDO\ttrue", "CHAT* UNDO: *** d6 = 1 *** <B>", "UNDO\tfalse"]
    stats = vassal_stats(cli, file, [*[roll(6)] * 10, roll(1, "B"), undo, roll(4, "B")])
    assert (stats["rolls"], stats["rolls_undone"], stats["luck"]) == (11, 1, None)
    assert [(d["by"], d["rolls"], d["mean"], d["verdict"]) for d in stats["dice"]] == [
        ("A", 10, 6, "very_unusual"),
        ("B", 1, 4, "too_few"),
    ]
    assert stats["dice"][0]["p_mean"] == pytest.approx(2 / 6**10, rel=1e-3)


def test_rolls_that_average_out_can_still_be_too_uneven(cli, file):
    (tally,) = vassal_stats(cli, file, [roll(1), roll(6)] * 15)["dice"]
    assert (tally["p_mean"], tally["verdict"]) == (1, "very_unusual")


@pytest.mark.parametrize(
    ("purpose", "throws", "dice", "assumed"),
    [
        ("2d6", [(3, 4), (7,)], Dice(2), False),
        ("1D10", [(10,), (1,)], Dice(1, 10), False),
        ("d10", [(0,), (9,)], Dice(1, 10, 0), False),
        ("IFT DR", [(6, 6)], Dice(2), False),
        ("SA dr", [(2,)], Dice(), False),
        ("Combat", [(1,), (6,)], None, False),
        ("Combat", [(2, 5)], None, False),
        ("Combat", [(1,), (8,)], None, False),
        ("d6+1", [(4,)], None, False),
        ("d1", [(1,)], None, False),
        ("999d999", [(5000,)], None, False),
    ],
)
def test_the_size_of_vassal_dice_is_read_from_their_purpose(purpose, throws, dice, assumed):
    step = tuple(ev.Rolled(sum(t), "vassal", t if t[1:] else (), purpose) for t in throws)
    rolls = read_rolls([(), step], (), {}, None)
    assert {(each.dice, each.assumed) for each in rolls} == {(dice, assumed)}


def test_the_headline_calls_no_dice_ordinary_above_a_very_unusual_set_of_rolls(cli, client):
    game = cli.store(ROOT / "seeds" / "crisis-sinai-1973-1.txt")
    for text in (client.get(f"/games/{game}/luck").text, cli.run("stats", game).output):
        assert "within the ordinary" not in text
        assert "luckier in combat, but the Israeli d6 rolls were very unusual" in text


@pytest.mark.parametrize(("button", "left_out"), [("Roll", 40), ("d6", 0)])
def test_an_unnamed_die_that_never_passes_4_is_not_judged_as_a_d6(cli, file, button, left_out):
    steps = [[line.replace("d6", button) for line in roll(pips)] for pips in (1, 2, 3, 4) * 10]
    stats = vassal_stats(cli, file, steps)
    assert (stats["rolls"], stats["rolls_left_out"]) == (40, left_out)
