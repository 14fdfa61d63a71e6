"""A club's site in a browser, under a path prefix."""

import pytest
from playwright.sync_api import expect

from hexreplay.auth import sharing
from tests.archive.auth.members import PASSWORD, Club
from tests.archive.auth.test_hidden_pieces import TYPED
from tests.archive.web.checks import assert_sound
from tests.support import OPENING


@pytest.fixture
def prefix():
    return "/wargames"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_member_joins_imports_annotates_and_shares_and_a_stranger_only_reads(page, archive):
    club = Club(archive)
    assert_sound(page, f"/wargames/join/{club.accounts.invite('admin')}")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.get_by_label("Your name").fill("newcomer")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    press(page, "Join")
    page.get_by_role("link", name="Import", exact=True).click()
    page.get_by_label("Log files").set_input_files(OPENING)
    press(page, "Import")
    expect(page.locator("#steps li")).to_have_count(17)
    press(page, "Comment")
    page.fill("#comment", "A quiet start.")
    press(page, "Save")
    expect(page.locator("#card")).to_contain_text("newcomer")

    page.get_by_role("link", name="Private · Share").click()
    page.get_by_label("Unlisted").check()
    page.get_by_label("editor").select_option("Co-editor")
    press(page, "Save")
    link = page.locator(".secret").inner_text()
    assert_sound(page, page.url)
    assert_sound(page, "/wargames/account")
    press(page, "Sign out")
    expect(page.get_by_role("heading", name="No game here is public yet")).to_be_visible()
    assert_sound(page, "/wargames/login")

    page.goto(link)
    expect(page.locator("#card")).to_contain_text("A quiet start.")
    page.keyboard.press("a")
    expect(page.locator(".note-tools button:visible, #card button:visible")).to_have_text(
        ["Figure"]
    )
    expect(page.locator("#comment")).to_be_hidden()
    page.get_by_role("link", name="Sign in").click()
    page.get_by_label("Name").fill("editor")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_role("button", name="Comment", exact=True)).to_be_visible()


def test_a_spectator_steps_through_a_game_with_hidden_pieces(page, archive):
    club = Club(archive)
    club.share(sharing.game(game := club.store("owner", TYPED)), visibility="public")
    page.goto(f"/wargames/games/{game}")
    expect(page.locator("#pieces [data-unit]")).to_have_count(3)
    page.keyboard.press("End")
    expect(page.locator("#card")).to_contain_text("2224 → 2124")
    expect(page.locator(".game-head")).to_contain_text("as a spectator sees it")
    expect(page.locator(".game-head .tabs a")).to_have_text(["Replay"])
