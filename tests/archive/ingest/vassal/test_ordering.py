"""The order of a game's logs: finding it, changing it, and repairing it."""

import io
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hexreplay.editing import notes, variations
from hexreplay.ingest.vassal.joining import join_logs
from hexreplay.store import games, records
from hexreplay.vassal.joins import JoinChoices
from hexreplay.vassal.log import read_vassal
from hexreplay_engine.model.pieces import Point
from tests.archive.ingest.vassal.test_joining import FIRST, SECOND, SET_UP, THIRD, hexes
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import drag, large_game, position, roll
from tests.conftest import CommandLine


@pytest.fixture
def files(file):
    logs = {"one": FIRST, "two": SECOND, "three": THIRD, "module": w.module_file()}
    return [file(data, name) for name, data in logs.items()]


def joins(report):
    return [(log["file"], log["join"], log["size"]) for log in report["logs"]]


def noted(archive, game):
    view = archive.view(game)
    steps = {
        note.text: view.number(note.step)
        for note in archive.notebook(game).notes.values()
        if view.number(note.step) is not None
    }
    return {text: view.steps[at][0].source for text, at in steps.items()}


@settings(max_examples=15)
@given(st.integers(0, 10_000))
def test_any_shuffle_of_nameless_logs_with_gaps_is_put_in_order(seed):
    logs, _ = large_game(logs=7, pieces=400, steps=560, seed=seed)
    parts = [
        read_vassal(io.BytesIO(log), f"log {name}")
        for log, name in zip(logs, Random(seed).sample(range(7), 7), strict=True)
    ]
    joined = join_logs(Random(seed).sample(parts, len(parts)))
    assert [each.file for each in joined.joins] == [part.file for part in parts]


def test_a_log_is_moved_left_out_and_put_back_and_notes_keep_their_steps(cli, archive, files):
    game = cli.store(*files)
    before = cli.json("show", game)
    notes.write(
        archive, game, notes.Note("n", archive.view(game).game.step_id(7), text="b goes on"), 0
    )
    where = noted(archive, game)

    assert joins(cli.json("logs", game, "--leave-out", "two")) == [
        ("one", "first", 0),
        ("two", "left out", 0),
        ("three", "gap", 2),
    ]
    assert (cli.json("show", game)["steps"], noted(archive, game)) == (6, where)
    assert cli.json("show", game, "--branch", before["branch"]) == before
    moved = cli.json("logs", game, "--put-back", "two", "--move", "three", 1)
    assert [log["file"] for log in moved["logs"]] == ["three", "one", "two"]
    assert (hexes(cli, {"id": game}), noted(archive, game)) == ("0103 0502 0902", where)
    assert cli.json("import", *files)["games"][0]["added"] == 0
    assert joins(cli.json("logs", game, "--auto")) == [
        ("one", "first", 0),
        ("two", "exact", 0),
        ("three", "exact", 0),
    ]
    assert (cli.json("show", game)["units"], noted(archive, game)) == (before["units"], where)
    assert cli.json("verify") == {"problems": []}


def test_a_join_that_goes_back_is_said_to_look_wrong(cli, file):
    moves = [drag(piece, f"0{column}05") for piece, column in zip("abc", "159", strict=True)]
    later = position(a="0105", b="0505", c="0905")
    game = cli.store(
        file(w.log_file(SET_UP, moves), "one"), file(w.log_file(later, [drag("a", "0106")]), "two")
    )
    assert [log["warning"] for log in cli.json("logs", game)["logs"]] == [None, None]
    assert "out of order" in cli.run("logs", game, "--move", "one", 2).stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--leave-out", "twoo"), "Did you mean “two”"),
        (("--move", "one", 4), "from 1 to 3"),
        (("--leave-out", "one", "--leave-out", "two", "--leave-out", "three"), "At least one"),
    ],
)
def test_an_impossible_arrangement_changes_nothing(cli, archive, files, options, cause):
    game, end = cli.store(*files), archive.log.end
    assert (cause in cli.run("logs", game, *options).stderr, archive.log.end) == (True, end)


def stored_without_its_logs(archive, files, order):
    """A game as format 1 has it: a line of steps, and the digests of the files."""
    parts = {path.name: read_vassal(io.BytesIO(path.read_bytes()), path.name) for path in files[:3]}
    chosen = [parts[name] for name in order]
    joined = join_logs(chosen, JoinChoices(tuple(part.digest for part in chosen)))
    change = games.GameChange("oldgameabc", None)
    change.record(records.GameDescribed(joined.first.header))
    change.set_main_line(joined.main)
    for name in order:
        change.record_import(name, f"old {name}", f"old {name}")
    archive.log.append(change.events)
    return "oldgameabc"


def test_importing_again_repairs_a_game_in_the_wrong_order_with_its_notes_and_variations(
    cli, archive, files
):
    game = stored_without_its_logs(archive, files, ["two", "three", "one"])
    at = archive.view(game).game.step_id(3)
    notes.write(archive, game, notes.Note("n", at, text="b goes on"), 0)
    what_if = variations.drag(archive, game, at, None, "A", "a", Point("Main", 30, 315))
    where = noted(archive, game)
    assert [log["file"] for log in cli.json("logs", game)["logs"]] == ["two", "three", "one"]

    assert cli.json("import", *files)["games"] == [{"id": game, "steps": 7, "added": 0}]
    assert (hexes(cli, {"id": game}), noted(archive, game)) == ("0103 0503 0902", where)
    lines = archive.view(game).game.lines.values()
    (copy,) = [line for line in lines if line.kind == "variation"]
    assert (copy.id != what_if.branch, copy.first_step) == (True, 8)


def test_a_game_stored_without_its_logs_is_extended_on_its_own_line(cli, archive, files, file):
    game = stored_without_its_logs(archive, files, ["one", "three"])
    later = file(w.log_file(position(a="0103", b="0503", c="0902"), [roll(2)]))
    assert cli.json("import", later)["games"] == [{"id": game, "steps": 7, "added": 1}]
    assert len(archive.view(game).game.lines) == 1
    assert cli.json("import", files[1])["games"][0]["steps"] == 8


def test_logs_of_one_name_are_told_apart(cli, file):
    game = [cli.store(file(log, "turn.vlog")) for log in (FIRST, SECOND)][1]
    assert [log["file"] for log in cli.json("logs", game)["logs"]] == ["turn.vlog", "turn.vlog (2)"]


def test_unrelated_saves_of_one_set_up_stay_apart(cli, file):
    places = [f"{column:02}{row:02}" for column in range(1, 9) for row in range(1, 7)]
    saves = [
        position(**dict(zip("abcdefgh", Random(seed).sample(places, 8), strict=True)))
        for seed in range(3)
    ]
    assert len(cli.json("import", *(file(w.log_file(save, [])) for save in saves))["games"]) == 3


def test_refreshed_pieces_with_no_lasting_id_are_known_by_what_and_where_they_are(cli, file):
    names = {"x": "A", "y": "B", "z": "C"}
    later = w.log_file(position(names, x="0102", y="0502", z="0901"), [drag("x", "0104")])
    game = cli.store(file(FIRST), "--module", file(w.module_file()))
    assert cli.json("import", file(later))["games"] == [{"id": game, "steps": 5, "added": 1}]
    assert [moment["hex"] for moment in cli.json("history", game, "x")] == ["0101", "0102", "0104"]
    assert [(unit["id"], unit["vassal_id"]) for unit in cli.json("show", game)["units"]] == [
        *zip("abc", "xyz", strict=True)
    ]


def test_a_module_is_added_to_a_stored_game_and_replaced_and_a_stranger_is_refused(cli, file):
    game = cli.store(file(FIRST))
    shifted = w.BUILD_FILE.replace('stagger="false"', 'stagger="false" hOff="11"')
    for build, first in ((w.BUILD_FILE, "0102"), (shifted, "1102")):
        cli.json("import", file(w.module_file(**{"buildFile.xml": build})), "--into", game)
        assert hexes(cli, {"id": game}).split()[0] == first
    other = w.module_file(**{"buildFile.xml": w.BUILD_FILE.replace("Test Module", "Another")})
    assert "“Another”" in cli.run("import", file(other), "--into", game).stderr


def test_the_api_arranges_logs_and_a_bundle_keeps_them(cli, client, files, tmp_path):
    game = cli.store(*files)
    assert joins(client.put(f"/api/v1/games/{game}/logs", json={"left_out": ["one"]}).json)[1] == (
        "two",
        "first",
        0,
    )
    cli.run("export", game, "--format", "bundle", "-o", bundle := tmp_path / "game.zip")
    elsewhere = CommandLine(tmp_path / "elsewhere")
    elsewhere.store(bundle)
    elsewhere.json("logs", game, "--put-back", "one")
    assert elsewhere.json("show", game)["steps"] == 7
