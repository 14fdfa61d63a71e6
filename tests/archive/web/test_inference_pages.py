"""The pages on which a user checks and corrects what was inferred."""

import pytest
from playwright.sync_api import expect

from tests.archive.inference import skirmish
from tests.archive.web.checks import assert_accessible
from tests.archive.web.replays import at_step, open_replay


@pytest.fixture
def game(cli, file):
    return cli.store(file(skirmish.LOG, "skirmish.vlog"), "--module", file(skirmish.MODULE))


def test_what_was_understood_is_changed_and_confirmed(page, cli, game):
    open_replay(page, game)
    page.get_by_role("link", name="check them").click()
    assert_accessible(page)
    page.get_by_label("Side of British").select_option("Germans")
    page.get_by_label("Eliminated").uncheck()
    page.get_by_label("Objective hexes").fill("0403 = five")
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("alert")).to_contain_text("“five” is not a whole number")
    page.get_by_label("Objective hexes").fill("0403 = 5")
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("link", name="check them")).to_have_count(0)
    board = cli.json("show", game)
    units = {unit["id"]: (unit["side"], unit["status"]) for unit in board["units"]}
    assert (units["c"], units["x"]) == (("Germans", "on_map"),) * 2
    assert board["score"]["Allies"]["earned"] == 5


def test_an_attack_has_a_card_and_its_evidence_is_a_click_away(page, game):
    open_replay(page, game)
    page.keyboard.press("c")
    at_step(page, 8)
    expect(page.locator("#card .combat")).to_contain_text("Odds3:1Modifier+1")
    expect(page.locator("#card .combat")).to_contain_text("Inferred")
    page.get_by_role("link", name="Evidence").click()
    expect(page.locator(".evidence")).to_contain_text("go in against I/916")
    assert_accessible(page)
    page.get_by_label("2/16 at 0304").select_option("Takes no part")
    page.get_by_role("button", name="Confirm the attack").click()
    expect(page.locator("#card h2")).to_have_text("1/16 attacks I/916 at 0403")
    expect(page.locator("#card .combat")).to_contain_text("Entered by hand")


@pytest.mark.parametrize(
    "path", ["talk", "score", "luck", "units", "formations/germans-352nd-division"]
)
def test_its_pages_are_accessible(page, game, path):
    assert page.goto(f"/games/{game}/{path}").ok
    assert_accessible(page)


def test_every_tab_is_in_sight_on_a_phone(page, game):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"/games/{game}/logs")
    expect(page.get_by_role("link", name="Settings", exact=True)).to_be_in_viewport(ratio=1)


def test_a_step_past_the_end_is_refused_by_its_own_number(client, game):
    answer = client.get(f"/games/{game}/steps/900")
    assert (answer.status_code, "There is no step 900:" in answer.text) == (404, True)
