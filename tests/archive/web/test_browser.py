import re
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import drag, position, roll
from tests.archive.vassal.test_interpretation import FARM_MODULE, FARM_STEPS, farm_log
from tests.archive.web.replays import (
    HEXES,
    POINTS,
    art,
    assert_follows_show,
    at_step,
    choose,
    open_replay,
    there_and_back,
    view_box,
)
from tests.support import OPENING, VASSAL_SAMPLES, needs_vassal_samples

TEXT = OPENING.read_text()


def test_counters_are_in_the_hexes_that_show_gives_stepping_both_ways(page, cli):
    game = cli.store(OPENING)
    open_replay(page, game)
    requests = []
    page.on("request", lambda sent: requests.append(sent.url))
    for step in there_and_back(page, 16):
        units = cli.json("show", game, "--step", step)["units"]
        assert page.evaluate(HEXES) == {unit["id"]: unit["hex"] for unit in units if unit["hex"]}
    assert [url for url in requests if "/games/" in url] == []


@needs_vassal_samples
def test_the_vassal_tour_replays_on_its_own_maps(page, cli):
    game = cli.store(VASSAL_SAMPLES / "tour.log", "--module", VASSAL_SAMPLES / "tour.mod")
    assert_follows_show(page, cli, game, 114)
    open_replay(page, game, "?step=75")
    with zipfile.ZipFile(VASSAL_SAMPLES / "tour.mod") as module:
        assert art(page, "#sheet") == [list(Image.open(module.open("images/bd41.gif")).size)]
    page.get_by_role("button", name="Force Pool").click()
    assert len(page.evaluate(POINTS)) == 11


def test_the_controls_and_the_address_keep_in_step(page, cli):
    open_replay(page, cli.store(OPENING), "?step=5")
    expect(page.locator("#card")).to_contain_text("+4,5")
    expect(page.locator("#over path")).to_have_count(2)
    for action, step in (
        (lambda: page.get_by_label("Next step").click(), 6),
        (lambda: page.get_by_label("Last step").click(), 16),
        (lambda: page.keyboard.press("ArrowRight"), 16),
        (lambda: page.keyboard.press("ArrowLeft"), 15),
        (lambda: page.get_by_label("First step").click(), 0),
        (lambda: page.locator("#slider").fill("9"), 9),
        (lambda: page.keyboard.press("ArrowRight"), 10),
        (lambda: page.locator("#steps").get_by_text("is eliminated").click(), 13),
    ):
        action()
        at_step(page, step)
        expect(page).to_have_url(re.compile(rf"\?step={step}$"))
    expect(page.locator("#score")).to_contain_text("7 earned")
    page.get_by_text("Permanent link").click()
    expect(page).to_have_url(re.compile(r"\?at="))
    expect(page.locator("#card h2")).to_have_text("Armor 7 (4-3-12) is eliminated")


def test_play_runs_to_the_end_and_stops(page, cli):
    open_replay(page, cli.store(OPENING), "?step=14")
    page.get_by_label("Play", exact=True).click()
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "true")
    at_step(page, 16)
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")


def test_the_map_pans_and_zooms_and_a_drag_is_not_a_click(page, cli):
    open_replay(page, cli.store(OPENING))
    width = view_box(page)[2]
    page.get_by_label("Zoom in").click()
    assert view_box(page)[2] == pytest.approx(width / 1.4)
    page.locator("#board").hover()
    page.mouse.wheel(0, -200)
    page.wait_for_function(
        f"document.getElementById('board').viewBox.baseVal.width < {width / 1.5}"
    )
    left = view_box(page)[0]
    page.mouse.down()
    page.mouse.move(900, 400, steps=4)
    page.mouse.up()
    assert view_box(page)[0] < left
    page.get_by_label("Show the whole map").click()
    assert view_box(page)[2] > width


def test_a_counter_leads_to_its_history_and_back_into_the_replay(page, cli):
    open_replay(page, cli.store(OPENING))
    page.locator("[data-unit=israeli-armor-7]").click()
    page.get_by_role("link", name="Its story").click()
    expect(page.locator(".moments li")).to_have_count(6)
    expect(page.locator(".track-map .track path").first).to_be_attached()
    page.get_by_text("advances 1911 → 1811").click()
    at_step(page, 7)


def test_a_click_on_the_timeline_goes_to_that_step(page, cli):
    page.goto(f"/games/{cli.store(OPENING)}/score")
    plot = page.locator("#timeline .nsewdrag")
    box = plot.bounding_box()
    plot.hover(position={"x": box["width"] * 13 / 16, "y": 100}, force=True)
    expect(page.locator("#timeline .hoverlayer")).to_contain_text("Step 13")
    page.mouse.down()
    page.mouse.up()
    at_step(page, 13)


def test_a_finding_shows_beside_its_step(page, cli, file):
    page.goto(f"/games/{cli.store(file(TEXT + '2306 -> 0132'))}/findings")
    page.get_by_role("link", name="Step 17").click()
    expect(page.locator("#card .finding")).to_contain_text("Rule 5.13")
    expect(page.locator("#steps [aria-current] .level")).to_have_text("breach")


def test_what_players_write_stays_text_and_fits_a_phone(page, cli, file):
    markup = "</script></svg><img src=x id=planted>" + "W" * 60
    typed = cli.store(
        file(
            f"Title: Mukden\nScenario: custom\nName: {markup}\nSoviet: {markup}\n"
            f'place Soviet 4-2-12 "{markup}" 1010\n'
            f'{{ {markup} }}\nvp Soviet +1 "{markup}"\n1010-1212'
        )
    )
    piece = w.add("1", markup.replace("/", ""))
    vassal = cli.store(file(w.log_file([piece], [[f"CHAT<A> - {markup}"]])))
    page.set_viewport_size({"width": 375, "height": 700})
    pages = ["?step=0", "?step=1", "/units", "/score", "/findings"]
    paths = [f"/games/{game}{end}" for game in (typed, vassal) for end in pages]
    for path in (
        "/",
        "/import",
        "/titles/mukden",
        f"/games/{typed}/units/soviet-armor-1",
        f"/games/{vassal}/units/1",
        *paths,
    ):
        page.goto(path, wait_until="networkidle")
        expect(page.locator("#planted")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
    open_replay(page, typed)
    expect(page.locator("#card blockquote")).to_have_text(markup)


def test_drags_and_undos_are_passed_over_until_they_are_asked_for(page, cli, file):
    steps = [
        drag("a", "0102"),
        drag("a", "0103"),
        drag("b", "0502"),
        ["UNDO\ttrue", *drag("b", "0501")],
        roll(6),
        ["UNDO\ttrue"],
        roll(1),
    ]
    log = w.log_file(position(a="0101", b="0501"), steps)
    open_replay(page, cli.store(file(log), "--module", file(w.module_file())))
    for step, words in ((2, "A moves 0101 → 0103"), (5, "undone roll"), (7, "A rolls 1")):
        page.keyboard.press("ArrowRight")
        at_step(page, step)
        expect(page.locator("#card")).to_contain_text(words)
    expect(page.locator("#steps li:visible")).to_have_count(4)
    choose(page, "Show every drag and undo")
    expect(page.locator("#steps li:visible")).to_have_count(8)
    page.get_by_role("link", name="Referee").click()
    expect(page.locator("main")).to_contain_text("A rolled 6 (d6), and took it back")


def test_a_game_is_bound_to_a_title_on_its_settings_page(page, cli, file):
    game = cli.store(file(farm_log(FARM_STEPS)), "--module", file(FARM_MODULE))
    page.goto(f"/games/{game}/score")
    page.get_by_text("Choose its title and scenario").click()
    page.get_by_label("Title and scenario").select_option(label="Chinese Farm, Scenario I")
    page.locator("#title button").click()
    expect(page.locator("#units h3")).to_contain_text("39 of")
    page.get_by_label("Egyptian Armor 3 (").fill("tray2: mystery")
    page.locator("#units button").click()
    expect(page.locator("#units h3")).to_contain_text("40 of")
    page.get_by_role("link", name="Score").click()
    expect(page.locator("main")).to_contain_text("Israeli Armor 7 (4-3-12) eliminated")
    open_replay(page, game, "?step=8")
    expect(page.locator("#score")).to_contain_text("7 earned")
