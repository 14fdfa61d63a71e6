"""A VASSAL game's own pages, in a browser: its logs, its many pieces, and links into it."""

import pytest
from playwright.sync_api import expect

from tests.archive.ingest.vassal.test_joining import FIRST, SECOND, THIRD
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import drag, large_module, pixel, position, roll, say
from tests.archive.web.replays import at_step


def test_logs_are_shown_after_an_import_and_can_be_moved_and_left_out(page, cli, file):
    page.goto("/import")
    logs = {"one": FIRST, "two": SECOND, "three": THIRD}
    page.get_by_label("Log files").set_input_files(
        [file(data, name) for name, data in logs.items()]
    )
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator(".logs h3")).to_have_text(list(logs))
    expect(page.locator(".logs .join")).to_have_text(
        ["Begins the game", "Follows exactly", "Follows exactly"]
    )
    page.get_by_label("Move three earlier").click()
    page.get_by_label("Leave out one").check()
    page.get_by_role("button", name="Save and join again").click()
    expect(page.locator(".logs .join")).to_have_text(
        ["Left out", "Begins the game", "Follows after a gap: 3 pieces adjusted"]
    )
    page.get_by_label("Logs, or a module").set_input_files(file(w.module_file(), "game.vmod"))
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.locator("#outcome")).to_contain_text("now shown with the module")
    assert cli.json("show", cli.json("list")[0]["id"])["units"][0]["hex"] == "0103"


@pytest.fixture
def crowded(cli, file):
    places = {f"u{n}": f"{n % 20 + 1:02}{n // 20 + 1:02}" for n in range(250)}
    names = {f"u{n}": f"{n % 3 + 1}/{400 + n}" for n in range(250)}
    steps = [
        drag("u0", "0220"),
        say("3-1"),
        roll(4),
        drag("u1", "7050"),
        *[say("hm")] * 12,
        ["-/u102"],
    ]
    return cli.store(
        file(w.log_file(position(names, **places), steps)), "--module", file(large_module())
    )


def test_many_units_are_paged_and_searched(page, crowded):
    page.goto(f"/games/{crowded}/units")
    rows = page.locator("#order-of-battle tbody tr")
    expect(rows).to_have_count(100)
    expect(rows.first).to_contain_text("2/401")
    page.get_by_label("Page 3").click()
    expect(rows).to_have_count(50)
    page.get_by_label("Find a unit").fill("/502")
    page.keyboard.press("Enter")
    expect(rows).to_have_count(1)
    expect(rows.first).to_contain_text("Removed")


def test_the_finder_matches_part_of_a_name_and_leads_to_a_lost_units_story(page, crowded):
    page.goto(f"/games/{crowded}?step=17")
    at_step(page, 17)
    page.get_by_label("Find a unit or a hex").fill("502")
    page.locator("#found button", has_text="1/502").click()
    expect(page.locator("main")).to_contain_text("1/502 is removed")


@pytest.mark.parametrize("step", [2, 3, 6])
def test_a_link_to_a_roll_or_a_remark_opens_where_the_action_is(page, crowded, step):
    page.goto(f"/games/{crowded}?step={step}")
    at_step(page, step)
    expect(page.locator("#loading")).to_have_count(0)
    left, top, width, height = map(float, page.locator("#board").get_attribute("viewBox").split())
    x, y = pixel("7050")
    assert (left < x < left + width, top < y < top + height, width < 2000) == (True, True, True)


def test_what_is_typed_while_the_replay_loads_is_searched_for(page, crowded):
    held = []
    page.route("**/frames.json*", lambda route: held.append(route))
    with page.expect_request("**/frames.json*"):
        page.goto(f"/games/{crowded}?step=17")
    page.get_by_label("Find a unit or a hex").fill("502")
    held[0].continue_()
    expect(page.locator("#found button", has_text="1/502")).to_be_visible()


def test_the_replay_says_that_its_pictures_are_loading_until_they_have_come(page, cli, file):
    game = cli.store(file(w.log_file([w.add("1")], [])), "--module", file(w.module_file()))
    held = []
    page.route("**/atlases/*", lambda route: held.append(route))
    page.goto(f"/games/{game}", wait_until="domcontentloaded")
    expect(page.get_by_text("Loading the map and counters: 1 of 2")).to_be_visible()
    for route in held:
        route.continue_()
    expect(page.locator("#pictures-due")).to_have_count(0)
