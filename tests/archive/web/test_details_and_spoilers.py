"""The Details form, the score's turning points, the tabs and spoiler-free mode, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from hexreplay.editing.details import DetailsEditor
from tests.archive.auth.test_hidden_pieces import FACE_DOWN
from tests.archive.projections.games import log, season, store
from tests.support import OPENING, ROOT


@pytest.fixture
def game(archive):
    return store(archive, log("Spring", points=(1,), head="Date: 2023\nTags: ladder"))


def save(page):
    with page.expect_navigation():
        page.get_by_role("button", name="Save", exact=True).click()


def test_saving_after_a_conflict_keeps_the_other_editors_fields(page, archive, game):
    page.goto(f"/games/{game}/details")
    players = [("Israeli", "Player A"), ("Egyptian", "Player D")]
    theirs = {"name": "Theirs", "date": "2024", "tags": ["ladder, final"], "players": players}
    DetailsEditor(archive, game).edit(theirs)
    page.get_by_label("Name", exact=True).fill("Mine")
    page.get_by_label("Israeli player").fill("Player C")
    page.get_by_label("Tags").fill("teaching")
    save(page)
    expect(page.get_by_role("alert")).to_contain_text("changed the name while")
    assert archive.view(game).summary.name == "Theirs"
    save(page)
    now = archive.view(game).summary
    assert (now.name, now.date, now.tags) == ("Mine", "2024", ("final", "teaching"))
    assert now.players == {"Israeli": "Player C", "Egyptian": "Player D"}


def test_withdrawing_and_restoring_save_the_edits_and_leaving_asks_first(page, archive, game):
    page.goto(f"/games/{game}/details")
    name = page.locator("input[name=name]")
    for text, press, withdrawn in (
        ("One", page.get_by_role("button", name="Withdraw the game").click, True),
        ("Two", lambda: name.press("Enter"), True),
        ("Three", page.get_by_role("button", name="Restore").click, False),
    ):
        name.fill(text)
        with page.expect_navigation():
            press()
        stored = archive.stored(game)
        assert (stored.details.name, stored.withdrawn) == (text, withdrawn)
    name.fill("Four")
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Luck").click(no_wait_after=True)
    expect(name).to_have_value("Four")


def test_the_outcome_is_chosen_from_lists_and_hidden_pieces_are_revealed(page, archive, cli, file):
    game = cli.store(file(FACE_DOWN))
    page.goto(f"/games/{game}/details")
    page.get_by_label("Side", exact=True).first.fill("Red")
    page.locator("[name=winner]").select_option("Red")
    expect(page.locator("[name=outcome]")).to_have_value("won")
    save(page)
    expect(page.locator("#counted")).to_contain_text("a win for Red")
    page.locator("[name=outcome]").select_option(label="As the wording says")
    for tick in (True, False):
        page.get_by_label("Reveal them").set_checked(tick)
        save(page)
        assert (archive.stored(game).details.revealed, archive.stored(game).details.winner) == (
            tick,
            None,
        )


def test_a_turning_point_on_the_chart_opens_its_step(page, cli):
    page.set_viewport_size({"width": 375, "height": 700})  # Where the first two are closest.
    page.goto(f"/games/{cli.store(ROOT / 'seeds' / 'sinai-1967.txt')}/score")
    step = page.locator(".turning-points a").first.get_attribute("href").rpartition("=")[2]
    page.locator("#levels .annotation").first.wait_for()
    page.locator("#timeline .annotation-text-g").first.click()
    expect(page.locator("#position")).to_have_text(step)


def test_the_replay_tab_keeps_its_step_and_a_spoiler_free_link_stays_so(page, cli):
    page.goto(f"/games/{cli.store(OPENING)}?step=3&spoilers=no")
    expect(page.locator("#loading")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    for tab in ("Units", "Luck", "Replay"):
        with page.expect_navigation():
            page.get_by_role("link", name=tab, exact=True).click()
        expect(page.locator("html")).to_have_class(re.compile("spoiler-free"))
    expect(page.locator("#position")).to_have_text("4")


def test_a_bad_date_leaves_the_other_filters_as_they_were(page, archive):
    season(archive)
    page.goto("/?tag=ladder&sort=name&until=2024&since=6/10/24")
    expect(page.get_by_role("alert")).to_contain_text("not a clear date")
    expect(page.locator("#games .tile h3")).to_have_text(["Spring", "Summer"])
    for name, value in {"tag": "ladder", "until": "2024", "since": "6/10/24"}.items():
        expect(page.locator(f"[name={name}]")).to_have_value(value)


def test_no_page_of_the_archive_gives_away_an_ending_to_a_spoiler_free_reader(page, archive):
    ids = season(archive)
    page.add_init_script("localStorage['spoiler-free'] = 'true'")
    telling = re.compile(r"\b(won|lost|total|marginal|concedes|drawn)\b", re.I)
    for path in (
        f"/compare?a={ids['Spring']}&b={ids['Summer']}",
        "/titles/chinese-farm/custom",
        "/players",
        "/players/Player A",
    ):
        page.goto(path)
        assert not telling.search(page.locator("main").inner_text()), path
        page.get_by_role("button", name="Show anyway").click()
        assert telling.search(page.locator("main").inner_text()), path
