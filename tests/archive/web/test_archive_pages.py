"""The front page, and the pages of players, scenarios, comparisons and details, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from hexreplay.editing.details import DetailsEditor
from hexreplay.projections.catalogue import catalogue
from hexreplay.web import home
from tests.archive.projections.games import log, season, store
from tests.archive.web.checks import MARKUP, assert_sound

SCENARIO = "/titles/chinese-farm/custom"


@pytest.fixture
def ids(archive):
    return season(archive)


def expect_cards(page, *names):
    expect(page.locator("#games .tile h3")).to_have_text(list(names))


def test_search_filters_and_paging(page, ids, monkeypatch):
    monkeypatch.setattr(home, "CARDS", 3)
    page.goto("/")
    expect_cards(page, "Winter", "Autumn", "Summer")
    expect(page.locator("#machine-played h3")).to_have_text("Robot")
    assert (
        page.locator(".tile img").first.evaluate("img => img.decode().then(() => img.naturalWidth)")
        == 640
    )
    page.get_by_role("link", name="Next").click()
    expect_cards(page, "Spring")
    page.locator(".tile").get_by_role("link", name="ladder").click()
    expect_cards(page, "Summer", "Spring")
    page.wait_for_load_state()  # The cards are there before the script that sends the filters.
    for name, choice, cards in [
        ("sort", "Name", ["Spring", "Summer"]),
        ("title", "Chinese Farm", ["Spring", "Summer"]),
        ("scenario", "Chinese Farm, Custom", ["Spring", "Summer"]),
        ("tag", "Any", ["Autumn", "Spring", "Summer"]),
        ("player", "Player B", ["Spring", "Summer", "Winter"]),
        ("result", "Egyptian won", ["Summer"]),
    ]:
        with page.expect_navigation():
            page.locator(f"select[name={name}]").select_option(label=choice)
        expect_cards(page, *cards)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download these games").click()
    assert len(download.value.path().read_text().splitlines()) == 2
    page.get_by_role("link", name="Show every game").click()
    page.wait_for_load_state()
    page.get_by_label("From").fill("2023")
    page.get_by_label("Until").fill("2024-06")
    page.get_by_role("button", name="Apply").click()
    expect_cards(page, "Autumn", "Spring")
    expect(page).to_have_url(re.compile(r"/\?since=2023&until=2024-06$"))
    page.goto("/")
    page.get_by_role("searchbox").fill("cafe")
    page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text("Café")
    page.locator(".found").click()
    expect(page.get_by_text("The Café at the crossroads").first).to_be_visible()


def test_a_phone_folds_the_filters_and_spoiler_free_cards_show_the_opening(page, ids):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("/?q=spring")
    expect(page.get_by_label("Until")).to_be_hidden()
    page.get_by_text("Filters").click()
    expect(page.get_by_label("Until")).to_be_visible()
    expect(page.get_by_text("Israeli Marginal")).to_be_visible()
    page.evaluate("document.documentElement.classList.add('spoiler-free')")
    expect(page.get_by_text("Israeli Marginal")).to_be_hidden()
    expect(page.locator(".tile img:visible")).to_have_attribute("src", re.compile("opening"))


def test_from_a_card_to_a_player_a_scenario_and_a_comparison(page, ids, monkeypatch):
    monkeypatch.setattr(catalogue, "MEASURED_AT_ONCE", (1, 1))
    page.goto("/")
    page.locator(".tile").get_by_role("link", name="Plàyer Ç").click()
    expect_cards(page, "Autumn")
    page.get_by_role("link", name="Chinese Farm, Custom").first.click()
    # The page works through its games, and then shows them all.
    expect(page.locator("#lengths tbody tr")).to_have_count(3)
    expect(page.locator("#pending")).to_have_count(0)
    expect(page.locator(".heat path")).to_have_count(1)
    page.get_by_text("The figures").click()
    expect(page.get_by_role("cell", name="26.5").first).to_be_visible()
    page.get_by_role("link", name="Machine-played").click()
    expect_cards(page, "Robot")
    page.get_by_role("link", name="Compare two").click()
    page.wait_for_load_state()
    page.get_by_label("Game A").select_option(ids["Summer"])
    page.get_by_label("Game B").select_option(ids["Spring"])
    page.get_by_role("button", name="Compare").click()
    current = page.locator("#turns [aria-current]")
    expect(current).to_have_text("2")
    expect(page.locator(".position use")).to_have_count(2)
    with page.expect_navigation():
        page.locator("#turns").get_by_role("link", name="Start").click()
    expect(page.locator(".position use")).to_have_count(4)
    page.keyboard.press("ArrowRight")
    expect(current).to_have_text("1")
    page.go_back()
    expect(current).to_have_text("Start")


def test_details_are_edited_and_a_game_withdrawn_and_restored(page, ids):
    page.goto(f"/games/{ids['Winter']}/details")
    page.get_by_label("Name", exact=True).fill("Midwinter")
    page.get_by_role("textbox", name="Wording").fill("Egypt resigns")
    page.get_by_role("button", name="Add a player").click()
    page.get_by_label("Another player").fill("Player D")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Midwinter")
    expect(page.get_by_text("Counted as a win for Israeli")).to_be_visible()
    expect(page.locator("#history")).to_contain_text("Israeli: Player D")
    page.get_by_role("button", name="Go back to the log's").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Winter")
    page.get_by_role("button", name="Withdraw the game").click()
    expect(page.get_by_role("button", name="Restore")).to_be_visible()
    page.goto("/")
    expect_cards(page, "Autumn", "Summer", "Spring")
    page.get_by_role("link", name="Withdrawn").click()
    expect_cards(page, "Winter")
    page.go_back()
    page.go_back()
    page.get_by_role("button", name="Restore").click()
    expect(page.locator("#history li").first).to_contain_text("Restored")


def test_every_page_is_sound(page, archive, ids):
    game = store(archive, log("Odd", points=(1,)) + f"\n{{ needle {MARKUP} }}")
    texts = dict.fromkeys(("name", "date", "result"), MARKUP)
    players = [("Israeli", MARKUP), ("Egyptian", "Player A")]
    DetailsEditor(archive, game).edit(texts | {"tags": [MARKUP], "players": players})
    page.goto("/players")
    odd_player = page.get_by_role("link", name="planted").get_attribute("href")
    for path in (
        "/",
        "/?q=needle&since=&result=unclear",
        "/players",
        odd_player,
        SCENARIO,
        f"/compare?a={game}",
        f"/compare?a={game}&b={ids['Spring']}",
        f"/games/{game}/details",
    ):
        assert_sound(page, path)


def lines_drawn(page):
    expect(page.locator(".plot .scatterlayer .trace").first).to_be_visible()
    return page.locator(".plot").evaluate(
        "plot => Object.fromEntries(plot.data.map(({ name, y }) => [name, y]))"
    )


def test_a_scenario_plots_its_average_score_by_turn(page, ids):
    page.goto(SCENARIO)
    # A 1-2-8 is worth 3 (17.11). Turn 1: 13, 33, 20 and 40. Turn 2: 33 and 43. Turn 3: 48.
    assert lines_drawn(page)["Israeli earned"] == [0, 26.5, 38, 48]
    expect(page.locator(".plot .xtick")).to_have_text(["Start", "1", "2", "3"])
    expect(page.locator(".chart-key")).to_contain_text("Israeli earned")


def test_the_shorter_games_line_ends_where_the_game_did(page, ids):
    page.goto(f"/compare?a={ids['Spring']}&b={ids['Summer']}")
    lines = lines_drawn(page)
    assert lines["A: Israeli total"][1:] == [13, 33, None]
    assert lines["B: Israeli total"][1:] == [33, 43, 48]
