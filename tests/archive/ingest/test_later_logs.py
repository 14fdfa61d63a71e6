"""A later log adds to a stored game."""

import pytest

from tests.databases import everything
from tests.support import OPENING

TEXT = OPENING.read_text()
LINES = TEXT.splitlines(keepends=True)


@pytest.mark.parametrize("cut", [5, 8, 12, 13, 18, 22, 24])
@pytest.mark.parametrize("repeats", [True, False], ids=["whole log", "new orders only"])
def test_a_game_grows_by_its_new_steps_only(cli, file, tmp_path, cut, repeats):
    whole = type(cli)(tmp_path / "whole")
    first = cli.json("import", file("".join(LINES[:cut])))["games"][0]
    before = everything(cli)
    rest = file("".join(LINES[0 if repeats else cut :]))
    grown = cli.json("import", rest, "--into", first["id"])["games"]
    assert grown == [{"id": first["id"], "steps": 16, "added": 16 - first["steps"]}]
    assert set(everything(cli)) >= set(before)
    assert (
        cli.json("show", first["id"])["units"] == whole.json("show", whole.store(OPENING))["units"]
    )
    after = everything(cli)
    for again in ([rest, "--into", first["id"]], [OPENING], [file("".join(LINES[:cut]))]):
        assert cli.json("import", *again)["games"] == [{"id": first["id"], "steps": 16, "added": 0}]
    assert everything(cli) == after


def test_a_log_may_restate_the_heading_of_the_phase_under_way(cli, file):
    game = cli.store(file("".join(LINES[:8])))
    cli.store(file("Turn 1 Israeli Movement\n2510 -> 1912"), "--into", game)
    hexes = [unit["hex"] for unit in cli.json("show", game)["units"]]
    assert {"1911", "1912"} <= set(hexes)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (TEXT.replace("1809-1810", "1809-1909"), 18, "differs from step 9"),
        (TEXT.replace("Scenario: I", "Scenario: II"), 1, "not that game's"),
        ("Turn 1 Special Weapons", 1, "already in turn 2"),
    ],
)
def test_a_log_that_contradicts_the_stored_game_is_refused(cli, file, text, line, message):
    game = cli.store(OPENING)
    before = everything(cli)
    (problem,) = cli.json("import", file(text), "--into", game, status=1)["problems"]
    assert (problem["line"], message in problem["message"]) == (line, True)
    assert everything(cli) == before
