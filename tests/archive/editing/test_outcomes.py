"""Choosing a game's outcome, and who may open its hidden pieces to all."""

import io
from contextlib import closing

import pytest

from hexreplay.archive import Archive
from hexreplay.auth import sharing
from hexreplay.editing.details import DetailsEditor
from hexreplay.errors import ForbiddenError
from hexreplay.ingest.importing import import_logs
from hexreplay.ingest.unpacking import Upload
from hexreplay.publishing import bundles
from tests.archive.auth.members import Club
from tests.archive.auth.test_hidden_pieces import FACE_DOWN, TYPED
from tests.archive.projections.games import log, store


def counted(cli):
    (game,) = cli.json("list")
    return game["outcome"], game["winner"], game["result"], game["open_to_all"]


def test_a_chosen_outcome_counts_whatever_the_wording(archive, cli, client):
    game = store(archive, log("A", points=(1,), result="A hard fight"))
    assert counted(cli) == ("unclear", None, "A hard fight", False)
    cli.json("details", game, "--winner", "egyptian")
    assert counted(cli) == ("won", "Egyptian", "A hard fight", True)
    assert client.get("/api/v1/players/Player B").json["record"]["won"] == 1
    cli.json("details", game, "--result", "Israeli Marginal")
    assert counted(cli) == ("won", "Egyptian", "Egyptian victory", True)
    cli.json("details", game, "--reset", "outcome")
    assert counted(cli) == ("won", "Israeli", "Israeli Marginal", True)
    cli.json("details", game, "--outcome", "unfinished")
    assert counted(cli) == ("unfinished", None, "", False)
    cli.json("details", game, "--outcome", "unclear")
    assert counted(cli) == ("unclear", None, "Ended with no winner", True)
    assert cli.json("verify") == {"problems": []}


@pytest.mark.parametrize("where", ["log", "details"])
def test_renaming_a_player_keeps_the_win_and_changing_sides_takes_it_along(archive, cli, where):
    game = store(archive, log("A", points=(1,), result="Player A wins" * (where == "log")))
    if where == "details":
        cli.json("details", game, "--player", "Israeli=Player C", "--result", "Player C wins")
    winner = "Player A" if where == "log" else "Player C"
    for name in ("Player D", "Player E"):
        cli.json("details", game, "--player", f"Israeli={name}")
        assert counted(cli)[:2] == ("won", "Israeli")
    cli.json("details", game, "--player", f"Egyptian={winner}")
    assert counted(cli)[:2] == ("won", "Egyptian")


@pytest.mark.parametrize("result", [["--result", "Red wins"], ["--winner", "Red"]])
def test_renaming_a_modules_side_keeps_its_win(archive, cli, file, result):
    game = cli.store(file(FACE_DOWN))
    DetailsEditor(archive, game).edit({"players": [("Red", "A"), ("Blue", "B")]})
    cli.json("details", game, *result)
    DetailsEditor(archive, game).edit({"players": [("Soviet", "A"), ("Blue", "B")]})
    assert counted(cli)[:2] == ("won", "Soviet")


@pytest.mark.parametrize(
    ("result", "is_open"),
    [("Still playing", False), ("TBD", False), ("-", False), ("40-20", False), ("Draw", True)],
)
def test_only_a_certain_ending_or_the_owners_choice_opens_a_game(cli, file, result, is_open):
    game = cli.store(file(FACE_DOWN))
    cli.json("details", game, "--result", result)
    assert counted(cli)[3] is is_open
    assert cli.json("details", game, "--reveal")["revealed"] is counted(cli)[3] is True
    cli.json("details", game, "--no-reveal")
    assert counted(cli)[3] is is_open


def test_a_logs_result_does_not_open_a_game_that_goes_on_after_it(archive, cli, file):
    game = store(archive, log("A", points=(1,), result="Draw") + "\n{ Well played. }")
    assert counted(cli)[3]
    cli.store(file("Turn 2 Israeli Movement\n1010-0909"), "--into", game)
    assert not counted(cli)[3]


@pytest.mark.parametrize("who", ["editor", "admin"])
def test_whoever_may_not_see_the_hidden_pieces_cannot_end_the_game(archive, who):
    club = Club(archive)
    game = club.store("owner", TYPED)
    club.share(sharing.game(game), editors=["editor"])
    client, end = club.client(who), archive.log.end
    revision = DetailsEditor(archive, game).revision
    for form in ({"result": "Draw"}, {"outcome": "draw"}, {"revealed": "yes"}):
        sent = client.post(f"/games/{game}/details", data=form | {"revision": revision})
        assert sent.status_code == 403
    ending = {"logs": (io.BytesIO(b"Result: Draw"), "end.txt"), "into": game}
    assert client.post(f"/import?into={game}", data=ending).status_code >= 400
    assert (archive.log.end, archive.view(game).summary.open_to_all) == (end, False)


def test_a_co_editors_ending_opens_nothing_that_is_hidden_later(archive):
    club = Club(archive)
    game = club.store("owner", log("A", points=(1,)))
    club.share(sharing.game(game), editors=["editor"])

    def edit(who, **changes):
        DetailsEditor(club.seen_by(who), game).edit(changes)
        return archive.view(game).summary.open_to_all

    for who in ("editor", "admin"):
        with pytest.raises(ForbiddenError, match="Only its owner"):
            edit(who, revealed=True)
    assert not edit("editor", result="Israeli victory")
    assert archive.view(game).summary.winner == "Israeli"
    assert not edit("owner", name="Another name")
    assert edit("owner", winner="Israeli")
    assert edit("editor", winner="Egyptian")


@pytest.mark.parametrize("changes", [{"revealed": True}, {"outcome": "draw"}])
def test_a_co_editor_cannot_bring_either_in_a_bundle(archive, tmp_path, changes):
    club = Club(archive)
    game = club.store("owner", log("A", points=(1,)))
    club.share(sharing.game(game), editors=["editor"])
    bundles.write(archive, game, bundle := tmp_path / "game.zip")
    with closing(Archive(tmp_path / "own")) as own:
        import_logs(own, [Upload("game.zip", io.BytesIO(bundle.read_bytes()))])
        DetailsEditor(own, game).edit(changes)
        bundles.write(own, game, bundle)
    for who, is_open in (("editor", False), ("owner", True)):
        import_logs(club.seen_by(who), [Upload("game.zip", io.BytesIO(bundle.read_bytes()))])
        assert archive.view(game).summary.open_to_all is is_open
