"""A game's logs, in any order, make one replay. Each log's board is worked out by hand."""

from itertools import permutations
from zlib import crc32

import pytest

from hexreplay_engine.model import events as ev
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import drag, large_game, pixel, position, roll, say
from tests.support import OPENING

SET_UP = position(a="0101", b="0501", c="0901")
FIRST = w.log_file(SET_UP, [drag("a", "0102"), roll(3), drag("b", "0502"), say("your move")])
AFTER_FIRST = position(a="0102", b="0502", c="0901")
SECOND = w.log_file(AFTER_FIRST, [drag("c", "0902"), drag("a", "0103")])
THIRD = w.log_file(position(a="0103", b="0502", c="0902"), [drag("b", "0503")])


@pytest.fixture
def bring(cli, file):
    """Imports logs, under names that say nothing of their order."""
    module = file(w.module_file())

    def run(*logs, more=(), status=0):
        paths = [file(log, f"{crc32(log):08x}") for log in logs]
        return cli.json("import", *paths, "--module", module, *more, status=status)["games"]

    return run


def hexes(cli, game, *more):
    return " ".join(unit["hex"] or "-" for unit in cli.json("show", game["id"], *more)["units"])


def talk(archive, game):
    steps = archive.view(game["id"]).steps
    return [(n, e.text) for n, step in enumerate(steps) for e in step if isinstance(e, ev.Said)]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_logs_are_put_in_order_by_their_positions(cli, file, order):
    logs = [FIRST, SECOND, THIRD]
    paths = [file(logs[n], f"{place}.log") for place, n in enumerate(order)]
    (game,) = cli.json("import", *paths, "--module", file(w.module_file()))["games"]
    assert (game["steps"], hexes(cli, game)) == (7, "0103 0503 0902")
    assert hexes(cli, game, "--step", 0) == "0101 0501 0901"


def test_repeated_steps_count_once_and_their_new_comments_are_kept(cli, archive, bring):
    steps = [roll(3), say("lucky", "B"), drag("b", "0502"), say("your move"), say("here goes", "B")]
    reply = w.log_file(position(a="0102", b="0501", c="0901"), [*steps, drag("c", "0902")])
    (game,) = bring(reply, FIRST)
    assert (game["steps"], hexes(cli, game)) == (6, "0102 0502 0902")
    assert talk(archive, game) == [(2, "lucky"), (4, "your move"), (5, "here goes")]
    assert len(archive.view(game["id"]).game.lines) == 1


@pytest.mark.parametrize("together", [True, False])
def test_an_abandoned_ending_becomes_a_side_line(cli, archive, bring, together):
    instead = w.log_file(position(a="0102", b="0501", c="0901"), [roll(3), drag("c", "0801")])
    (game,) = bring(instead, FIRST) if together else (bring(FIRST), bring(instead))[1]
    assert (game["steps"], hexes(cli, game)) == (3, "0102 0501 0801")
    stored = archive.view(game["id"]).game
    (side,) = stored.lines.keys() - {stored.main}
    assert hexes(cli, game, "--branch", side) == "0102 0502 0901"
    assert stored.last_shared(side, stored.main) == 2
    assert bring(FIRST, instead) == [game | {"added": 0}]


def test_an_ending_that_was_played_on_from_stays_the_main_line(cli, bring):
    bring(FIRST, SECOND, THIRD)
    (game,) = bring(
        w.log_file(position(a="0102", b="0501", c="0901"), [roll(3), drag("c", "0801")])
    )
    assert (game["added"], hexes(cli, game)) == (0, "0103 0503 0902")


def test_a_gap_is_one_step_and_the_later_start_wins(cli, archive, bring):
    later = w.log_file(position(a="0104", b="0502", d="0303"), [drag("d", "0304")])
    (game,) = bring(later, FIRST)
    assert (game["steps"], hexes(cli, game)) == (6, "0104 0502 - 0304")
    assert archive.view(game["id"]).steps[5][0].detail == "3 pieces"
    assert hexes(cli, game, "--step", 5) == "0104 0502 - 0303"


def test_dates_order_logs_whose_positions_do_not(cli, bring):
    logs = [
        w.log_file(position(a=start, b="0501"), [drag("a", end)], saved=when)
        for start, end, when in (
            ("0101", "0102", 3000),
            ("0201", "0202", 1000),
            ("0301", "0302", 2000),
        )
    ]
    (game,) = bring(*logs)
    assert [hexes(cli, game, "--step", step)[:4] for step in (1, 3, 5)] == ["0202", "0302", "0102"]


def test_next_weeks_log_extends_the_game_and_finds_its_module(cli, file, bring):
    (game,) = bring(FIRST)
    assert cli.json("import", file(SECOND))["games"] == [{"id": game["id"], "steps": 6, "added": 2}]
    assert bring(THIRD, FIRST, SECOND) == [{"id": game["id"], "steps": 7, "added": 1}]
    other = cli.store(file(w.log_file(position(x="0404"), [])))
    assert hexes(cli, {"id": other}) == "0404"
    assert cli.json("verify") == {"problems": []}


@pytest.mark.parametrize(
    ("early", "late"), [((FIRST, THIRD), SECOND), ((SECOND, THIRD), FIRST)], ids=["gap", "start"]
)
def test_a_log_that_turns_up_late_takes_its_place(cli, bring, early, late):
    (game,) = bring(*early)
    before = cli.json("show", game["id"])
    (grown,) = bring(late)
    assert (grown["id"], grown["steps"], hexes(cli, grown)) == (game["id"], 7, "0103 0503 0902")
    assert cli.json("show", game["id"], "--branch", before["branch"]) == before


def test_extending_a_game_with_a_gap_only_appends(cli, archive, bring):
    bring(FIRST, THIRD)
    (game,) = bring(w.log_file(position(a="0103", b="0503", c="0902"), [drag("c", "0903")]))
    assert (game["added"], hexes(cli, game)) == (1, "0103 0503 0903")
    assert len(archive.view(game["id"]).game.lines) == 1


def test_logs_of_different_games_become_different_games(cli, bring):
    same_set_up = w.log_file(SET_UP, [drag("c", "0905"), drag("b", "0505")])
    its_reply = w.log_file(position(a="0101", b="0505", c="0904"), [drag("a", "0105")])
    other_pieces = w.log_file(position(x="0404"), [drag("x", "0405")])
    games = bring(its_reply, SECOND, other_pieces, same_set_up, FIRST)
    assert sorted(hexes(cli, game) for game in games) == [
        "0103 0502 0902",
        "0105 0505 0904",
        "0405",
    ]


def rolls(archive, game):
    return [
        e.total for step in archive.view(game["id"]).steps for e in step if isinstance(e, ev.Rolled)
    ]


MOVED = position(a="0102", b="0501", c="0901")


@pytest.mark.parametrize(
    ("first", "second", "all_rolls"),
    [([3], [3], [3, 3]), ([2, 3], [2, 6], [2, 3, 2, 6]), ([1, 2, 3], [1, 2, 3, 4], [1, 2, 3, 4])],
)
def test_a_like_roll_across_a_join_is_a_new_roll(archive, bring, first, second, all_rolls):
    (game,) = bring(
        w.log_file(SET_UP, [drag("a", "0102"), *map(roll, first)]),
        w.log_file(MOVED, [*map(roll, second), drag("b", "0502")]),
    )
    assert rolls(archive, game) == all_rolls
    assert len(archive.view(game["id"]).game.lines) == 1


def test_a_log_of_dice_alone_displaces_nothing(cli, archive, bring):
    bring(FIRST, SECOND)
    (game,) = bring(w.log_file(AFTER_FIRST, [roll(5, "B")]))
    assert (rolls(archive, game), hexes(cli, game)) == ([3, 5], "0103 0502 0902")


def test_a_log_that_ends_at_the_set_up_is_no_rival(cli, archive, bring):
    (game,) = bring(w.log_file(SET_UP, [roll(4), say("I go first")], saved=1000), FIRST)
    assert (rolls(archive, game), hexes(cli, game)) == ([4, 3], "0102 0502 0901")


def test_two_games_may_open_with_the_same_move(cli, bring):
    other = w.log_file(SET_UP, [drag("a", "0102"), drag("c", "0905")])
    its_reply = w.log_file(position(a="0102", b="0501", c="0905"), [drag("b", "0505")])
    games = bring(FIRST, SECOND, other, its_reply)
    assert sorted(hexes(cli, game) for game in games) == ["0102 0505 0905", "0103 0502 0902"]


def test_a_player_may_change_his_name(bring):
    logs = (
        w.log_file([f"PLAYER\tsecret\t{name}\tBlue", *start], [drag("a", to)])
        for name, start, to in (("Bob", SET_UP, "0102"), ("Robert", MOVED, "0103"))
    )
    assert [game["steps"] for game in bring(*logs)] == [2]


def test_saying_the_same_thing_again_is_not_a_repeat(archive, bring):
    (game,) = bring(
        w.log_file(SET_UP, [drag("a", "0102"), say("ok"), say("well?", "B")]),
        w.log_file(MOVED, [say("ok"), drag("b", "0502")]),
    )
    assert talk(archive, game) == [(2, "ok"), (3, "well?"), (4, "ok")]


def test_a_log_kept_apart_says_so_and_can_be_added(cli, file, bring):
    (game,) = bring(FIRST)
    far_on = file(w.log_file(position(a="0606", b="0706", c="0806"), [drag("a", "0607")]))
    (note,) = cli.json("import", far_on)["notes"]
    assert game["id"] in note
    assert cli.json("import", far_on, "--into", game["id"])["games"][0]["steps"] == 6


def test_a_save_is_a_starting_position(cli, bring):
    (game,) = bring(w.log_file(SET_UP, []))
    assert bring(FIRST) == [{"id": game["id"], "steps": 4, "added": 4}]


def test_into_takes_any_log_of_the_game_and_no_stranger(cli, file, bring):
    (game,) = bring(FIRST)
    far_on = w.log_file(position(a="0606", b="0706", c="0806"), [roll(1)])
    assert bring(far_on, more=["--into", game["id"]])[0]["added"] == 2
    for stranger, cause in (
        (w.log_file(position(x="0404"), []), "other pieces"),
        (OPENING.read_bytes(), "typed log and a VASSAL"),
    ):
        assert cause in cli.run("import", file(stranger), "--into", game["id"]).stderr
    assert cli.json("show", game["id"])["steps"] == 6


def test_a_damaged_log_names_its_step_and_spoils_no_other(cli, tmp_path):
    folder = tmp_path / "game"
    folder.mkdir()
    broken = w.log_file(AFTER_FIRST, [roll(1), [w.move("sa", "Main;x;y")]])
    for name, data in {
        "1": FIRST,
        "2": broken,
        "3": THIRD,
        "m": w.module_file(),
        "map.png": w.png(1, 1, "red"),
    }.items():
        (folder / name).write_bytes(data)
    result = cli.run("import", folder)
    assert (result.exit_code, "[2/3] Reading 2" in result.stderr) == (1, True)
    answer = cli.json("import", folder, status=1)
    assert [(p["file"], "damaged in step 2" in p["message"]) for p in answer["problems"]] == [
        (str(folder / "2"), True)
    ]
    assert (hexes(cli, answer["games"][0]), answer["skipped"]) == (
        "0103 0503 0902",
        [str(folder / "map.png")],
    )


def test_a_zip_of_logs_is_checked_as_one_game(cli, file):
    bundle = file(w.zipped({"b": THIRD, "c": FIRST, "a": SECOND, "module": w.module_file()}))
    board = cli.json("check", bundle)["board"]
    assert [unit["hex"] for unit in board["units"]] == ["0103", "0503", "0902"]


def test_a_chat_line_that_ends_in_a_backslash_loses_no_move(cli, file):
    # From 3.4 such a line swallows the delimiter after it, and so the next step.
    text = w.log_text(SET_UP, [say("oh no :X"), drag("a", "0102"), drag("b", "0502")]).replace(
        "X", "\\"
    )
    game = cli.store(file(w.zipped({"savedGame": text})))
    board = cli.json("show", game)
    assert board["steps"] == 2
    assert [(u["at"]["x"], u["at"]["y"]) for u in board["units"]] == [
        pixel(h) for h in ("0102", "0502", "0901")
    ]


def test_a_long_game_with_inexact_joins_is_put_together(cli, archive, bring):
    logs, where = large_game(logs=11, pieces=200, steps=1500)
    (game,) = bring(*reversed(logs))
    units = cli.json("show", game["id"])["units"]
    assert {unit["id"]: "{map};{x};{y}".format(**unit["at"]) for unit in units} == where
    assert game["steps"] == 1500 + 4
    assert len(archive.view(game["id"]).undo_history.chapters) == 11


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize(("a", "stepped"), [("0101", 0), ("0102", 1)])
def test_a_log_replayed_after_a_piece_was_shifted_counts_once(
    cli, archive, bring, together, a, stepped
):
    moves = [drag("a", "0102"), drag("b", "0502"), roll(3), drag("b", "0503"), roll(5)]
    first = w.log_file(SET_UP, moves)
    shifted = position(a=a, b="0501", c="0902")
    reply = w.log_file(shifted, [*moves[stepped:], drag("c", "0903")])
    (game,) = bring(reply, first) if together else bring(first) and bring(reply)
    steps = archive.view(game["id"]).steps
    assert [e.total for step in steps for e in step if isinstance(e, ev.Rolled)] == [3, 5]
    # Five steps, the shift as an adjustment, and the reply's own move.
    assert (game["steps"], hexes(cli, game)) == (7, "0102 0503 0903")


def test_a_log_of_another_module_than_the_one_given_is_imported_with_a_note(cli, file):
    stranger = w.log_file(position(x="0303"), [drag("x", "0304")], module="Another")
    paths = file(FIRST, "ours.vlog"), file(stranger, "theirs.vlog")
    result = cli.run("import", *paths, "--module", file(w.module_file()))
    assert result.stdout.count("of them new") == 2
    notes = [line for line in result.stderr.splitlines() if "not given" in line]
    assert notes == ["theirs.vlog: It was played with the module “Another”, which was not given."]
