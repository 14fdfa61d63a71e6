"""Taking a game back to VASSAL from the replay and from the Publish tab."""

from hexreplay.vassal.log import read_vassal
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Point
from tests.archive.vassal import pbem
from tests.archive.vassal import writer as w
from tests.archive.web.replays import at_step, open_replay
from tests.support import OPENING

LOG = w.log_file(pbem.position(a="0101"), [pbem.drag("a", "0201"), pbem.roll(4)])


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_text(name).click()
    with download.value.path().open("rb") as file:
        return read_vassal(file, download.value.suggested_filename)


def test_a_variation_is_saved_at_the_step_that_is_shown(page, client, cli, archive, file):
    game = cli.store(file(LOG))
    drag = {"unit": "a", "to": {"map": "Main", "x": 150, "y": 105}}
    body = {"at": archive.view(game).game.step_id(1), "drag": drag}
    branch = client.post(f"/games/{game}/variations", json=body).json["branch"]
    open_replay(page, game, f"?branch={branch}&step=1")
    page.keyboard.press("ArrowRight")
    at_step(page, 2)
    page.get_by_role("button", name="Open in VASSAL").click()
    save = downloaded(page, "Download the save")
    assert save.file.endswith(".vsav")
    (start,) = save.steps
    assert Board().after(start).pieces["a"].place == Point("Main", 150, 105)


def test_the_log_has_the_comments_if_they_are_ticked(page, cli, file):
    game = cli.store(file(LOG))
    open_replay(page, game, "?step=1")
    page.locator("[data-opens=comment]").click()
    page.locator("#comment").fill("Too far")
    page.locator("#comment-panel").get_by_role("button", name="Save").click()
    page.locator("#card").get_by_text("Too far").wait_for()
    page.goto(f"/games/{game}/publish")
    for said in ([], ["Too far"]):
        page.get_by_label("Add the comments").set_checked(bool(said))
        _, moved, rolled = downloaded(page, "Download the log").steps
        assert [each.text for each in moved if isinstance(each, ev.Said)] == said
        assert rolled == (ev.Rolled(4, "vassal", (), "d6", "A"),)


def test_a_typed_game_cannot_go_to_vassal(client, cli):
    game = cli.store(OPENING)
    assert "Open in VASSAL" not in client.get(f"/games/{game}").text
    assert "was not played in VASSAL" in client.get(f"/games/{game}/export/vsav").text
