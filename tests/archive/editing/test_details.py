"""Editing a game's details, and withdrawing it."""

import io

import pytest
from msgspec.structs import replace

from hexreplay.editing.details import DetailsEditor
from hexreplay.store import records, streams
from tests.archive.projections.games import log, store
from tests.archive.vassal import writer as w

TEXT = log("Spring", points=(1,), head="Date: 2023\nTags: ladder")


@pytest.fixture
def game(archive):
    return store(archive, TEXT)


def test_edits_are_events_that_outlast_later_logs(archive, cli, client, file, game):
    words = ["--name", " The\nrematch ", "--player", "israeli=Player C", "--tags", "a, b,A,"]
    cli.json("details", game, *words, "--date", "", "--result", "Player C wins")
    cli.store(file("1010-0909"), "--into", game)
    (listed,) = cli.json("list", "rematch")
    assert [listed[key] for key in ("name", "players", "tags", "date", "winner")] == [
        "The rematch",
        {"Israeli": "Player C", "Egyptian": "Player B"},
        ["a", "b"],
        "",
        "Israeli",
    ]
    end = archive.log.end
    now = cli.json("details", game, *words)
    assert (archive.log.end, client.get(f"/api/v1/games/{game}/details").json) == (end, now)
    assert [(each["field"], each["before"]) for each in now["history"]][::2] == [
        ("name", "Spring"),
        ("date", "2023"),
        ("result", ""),
    ]
    assert "name,Spring,The rematch" in client.get(f"/games/{game}/details?csv=history").text
    assert cli.json("details", game, "--reset")["name"] == "Spring"
    assert cli.json("verify") == {"problems": []}


def test_a_stale_form_is_a_conflict_but_a_new_pack_or_move_is_not(archive, cli, client, file, game):
    path, revision = f"/games/{game}/details", DetailsEditor(archive, game).revision
    cli.store(file("1010-0909"), "--into", game)
    stored = archive.stored(game)
    pack = records.DetailsEdited(replace(stored.details, pack="stand-in"))
    archive.log.append(streams.encode_records(stored.head, [pack]))
    assert client.post(path, data={"name": "First", "revision": revision}).status_code == 303
    late = client.post(path, data={"name": "Second", "revision": revision})
    assert (late.status_code, 'value="Second"' in late.text) == (409, True)
    assert archive.view(game).header.name == "First"
    client.post(path, data={"action": "reset", "revision": DetailsEditor(archive, game).revision})
    header = archive.view(game).header
    assert (header.name, header.pack) == ("Spring", "stand-in")


def test_addresses_are_removed_from_every_field(cli, game):
    options = ("--name", "--date", "--tags", "--result")
    words = [word for option in options for word in (option, "a@example.org")]
    now = cli.json("details", game, *words, "--player", "Israeli=A <a@example.org>")
    assert now["name"] == "[address removed]"
    assert cli.json("list", "example") == []
    assert [p.name for p in cli.folder.iterdir() if b"example.org" in p.read_bytes()] == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--player", "Israli=A"], "Did you mean “Israeli”?"),
        (["--winner", "Israli"], "Did you mean “Israeli”?"),
        (["--outcome", "won"], "Choose the side that won"),
        (["--name", "x" * 201], "longer than 200"),
        (["--tags", ",".join(map(str, range(31)))], "at most 30 tags"),
    ],
)
def test_a_bad_edit_is_explained_and_nothing_is_stored(archive, cli, game, words, cause):
    end = archive.log.end
    answer = cli.json("details", game, "--date", "2020", "--withdraw", *words, status=1)
    assert (cause in answer["problems"][0]["message"], archive.log.end) == (True, end)


@pytest.mark.parametrize(
    "content", [TEXT.encode(), w.log_file(w.START, w.STEPS)], ids=["typed", "vassal"]
)
def test_a_withdrawn_game_is_only_under_its_own_filter(cli, client, file, content):
    game = cli.store(file(content))
    cli.json("details", game, "--withdraw")
    assert cli.json("import", file(content))["games"][0]["added"] == 0
    assert client.post("/import", data={"logs": (io.BytesIO(content), "a")}).status_code == 200
    assert (cli.json("list"), cli.json("list", "player")) == ([], [])
    assert client.get("/api/v1/players").json == []
    assert client.get("/api/v1/titles/chinese-farm/custom").json["games"]["people"] == 0
    assert "player a" not in client.get("/").text.lower()
    assert [each["id"] for each in cli.json("list", "player", "--withdrawn")] == [game]
    assert client.get(f"/games/{game}/thumbnail.webp").status_code == 200
    cli.json("details", game, "--restore")
    assert (len(cli.json("list")), cli.json("list", "--withdrawn")) == (1, [])


def test_one_field_is_reset_and_the_others_stay(cli, game):
    cli.json("details", game, "--name", "Thaw", "--date", "2020", "--tags", "cup")
    now = cli.json("details", game, "--reset", "name", "--reset", "tags")
    assert (now["name"], now["date"], now["tags"]) == ("Spring", "2020", ["ladder"])
