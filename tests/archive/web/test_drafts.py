"""The import page: the source beside the map, mended in place."""

from playwright.sync_api import expect

from tests.archive.ingest.mail.mailboxes import OPENING, B, letter, mbox
from tests.archive.web.checks import MARKUP, assert_sound
from tests.archive.web.replays import HEXES

UNTIDY = f"""GT1 Israeli Movement
2311 to 1911
That ought to worry you. {MARKUP}
4-3-12 to 2411
2306-22O6
2303 might go to 2103, if the dice allow
"""


def paste(page, text, scenario=None):
    page.goto("/import")
    page.get_by_label("Or paste the moves").fill(text)
    if scenario:
        page.get_by_label("Title and scenario").select_option(scenario)
    press(page, "Import")
    page.wait_for_url("**/import/drafts/*")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def line(page, text):
    return page.locator(".line", has=page.locator(".line-text", has_text=text))


def test_a_draft_is_mended_in_each_way_and_its_steps_lead_back_to_their_lines(page, cli):
    paste(page, UNTIDY)
    expect(page.locator("#no-map")).to_be_visible()
    page.get_by_label("Title and scenario").select_option("chinese-farm/I")
    kinds = page.locator(".line-kind")
    expect(kinds).to_have_text(["Order", "Order", "Comment", *["Problem"] * 3])
    for text, told, label in (("2311 to 1911", "moves", "1911"), ("GT1", "Movement", "2311")):
        line(page, text).locator(".line-text").click()
        expect(page.locator(".step-card")).to_contain_text(told)
        assert page.evaluate(HEXES)["israeli-armor-7"] == label

    press(line(page, "if the dice allow"), "It is a comment")
    expect(page.locator("#tally")).to_contain_text("2 problems")
    press(line(page, "2306-22O6"), "Edit")
    page.get_by_label("Line 5").fill("2306-2206")
    page.keyboard.press("Enter")
    expect(page.locator("#tally")).to_contain_text("1 problem ")
    assert cli.json("list") == []

    page.goto("/import")
    page.locator(".waiting a").click()
    line(page, "4-3-12 to 2411").get_by_role("button", name="at 2309").click()
    expect(page.locator("#tally")).to_contain_text("Every line is understood")
    assert_sound(page, page.url)
    page.set_viewport_size({"width": 1280, "height": 800})
    press(page, "Import")
    page.wait_for_url("**/games/*")
    (game,) = cli.json("list")
    hexes = {unit["hex"] for unit in cli.json("show", game["id"])["units"]}
    assert (game["steps"], hexes & {"1911", "2411", "2206", "2311", "2309", "2306"}) == (
        4,
        {"1911", "2411", "2206"},
    )
    expect(page.locator(".step-card")).to_contain_text("Before play")
    page.locator("#slider").fill("2")
    page.get_by_role("link", name="line 2").click()
    expect(page.locator("[aria-current].line")).to_contain_text("2311 to 1911")
    assert_sound(page, page.url)
    page.goto("/import")
    expect(page.locator(".waiting")).to_have_count(0)


def test_mail_is_shown_with_its_quotations_and_without_addresses(page, cli, file):
    reply = "Right.\n2303 to 2203\n\n" + "".join(f"> {each}\n" for each in OPENING.splitlines())
    box = file(mbox([letter(1, OPENING), letter(2, reply, B, answers=[1])]), "game.mbox")
    page.goto("/import")
    page.get_by_label("Log files").set_input_files(box)
    press(page, "Import")
    expect(page.locator("#tally")).to_contain_text("quoted lines")
    expect(page.locator(".passage-head")).to_have_count(2)
    drafts = list((cli.folder / "drafts").iterdir())
    assert [b"@" in draft.read_bytes() for draft in drafts] == [False]
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Discard")
    page.wait_for_url("**/import")
    assert (list((cli.folder / "drafts").iterdir()), cli.json("list")) == ([], [])


def test_a_tables_columns_are_mapped_on_the_page(page, cli):
    cells = "Runde;Seite;von;nach\n1;Israeli;2510;1912\n;;2311;1911\n"
    paste(page, cells.replace(";", "\t"), "chinese-farm/I")
    for select, column in enumerate(("turn", "side", "from", "to")):
        page.locator("#columns select").nth(select).select_option(column)
    page.locator("#columns button").click()
    expect(page.locator("#tally")).to_contain_text("Every line is understood")
    press(page, "Import")
    page.wait_for_url("**/games/*")
    assert page.request.get(page.url.split("?")[0] + "/log.txt").text().endswith("2311 -> 1911\n")


def test_add_to_is_searched_and_a_stored_beginning_is_confirmed(page, cli, file):
    log = "Title: Chinese Farm\nScenario: I\nIsraeli: {}\nDate: 2026-03-02\n2311-2211"
    for player in ("Ann Ash", "Cy Cole"):
        cli.store(file(log.format(player)))
    page.goto("/import")
    page.get_by_label("Find a game").fill("Cole")
    games = page.locator("#into option", has_text="Chinese Farm")
    expect(games).to_have_count(1)
    expect(games).to_contain_text(["Cy Cole"])
    expect(games).to_contain_text(["2026-03-02"])

    paste(page, "GT1 Israeli Movement\n2309-2209\nI might try 2306 to 2106", "chinese-farm/I")
    press(page, "Import the beginning")
    expect(page.locator(".notice.good")).to_contain_text("up to step 2")
    press(page, "Play 2306 -> 2106")
    expect(page.locator("#tally")).to_contain_text("Every line is understood")
