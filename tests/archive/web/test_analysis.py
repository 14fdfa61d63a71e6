"""The units, hex, score and luck pages, with their JSON and CSV."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from hexreplay.editing import notes
from hexreplay.store.records import Note
from tests.archive.projections.analysis.test_luck import BY_HAND
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import drag, position, roll
from tests.archive.web.checks import MARKUP, assert_sound
from tests.support import OPENING

PAGES = ("units", "score", "luck", "hexes/0101")


def rows(response):
    assert response.mimetype == "text/csv"
    return list(csv.DictReader(io.StringIO(response.data.decode("utf-8-sig"))))


def annotate(archive, game, step, text, **about):
    at = archive.view(game).game.step_id(step)
    notes.write(archive, game, Note(f"note{step}", at, "Commentator", text, **about))


def test_the_api_and_the_tables_give_the_figures_of_the_command_line(client, cli, file):
    game = cli.store(file(BY_HAND))
    api, tables = f"/api/v1/games/{game}", f"/games/{game}/tables"
    assert client.get(f"{api}/luck").json == cli.json("stats", game)
    assert client.get(f"{api}/units").json[-1]["lost_at_step"] == 12
    assert client.get(f"{api}/hexes/1514").json["stays"][0]["lost"]
    assert client.get(f"{api}/course").json["losses"][0]["hex"] == "1514"
    combats = rows(client.get(f"{tables}/combats.csv"))
    assert [each["luck"] for each in combats] == ["1.0", "-0.6667", "-4.1667"]
    assert combats[0]["column"] == "'+2,3"  # Or a spreadsheet would take it for a formula.
    assert [each["total"] for each in rows(client.get(f"{tables}/rolls.csv"))] == list("1362")


def test_the_levels_of_victory_are_those_of_the_rulebook(client, cli):
    course = client.get(f"/api/v1/games/{cli.store(OPENING)}/course").json
    assert course["levels"]["bands"][-2] == {"name": "Israeli Substantive", "from": 2.5, "to": 3}
    assert course["verdicts"] == [{"step": 0, "verdict": "Egyptian Decisive"}]


def test_every_download_on_every_page_has_rows(client, cli):
    game, found = cli.store(OPENING), set()
    for page in ("units", "units/israeli-armor-7", "hexes/1811", "score", "luck"):
        found.update(
            re.findall(r'href="([^"]*/tables/[^"]*)"', client.get(f"/games/{game}/{page}").text)
        )
    assert len(found) == 14
    for path in found:
        table = rows(client.get(path))
        assert [column for column in table[0] if not any(row[column] for row in table)] in (
            [],
            ["purpose"],
        ), path


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("hexes/9999", "run from 0101 to"),
        ("hexes/x", "run from 0101 to"),
        ("tables/x.csv", "Ask for units"),
        ("tables/unit.csv?unit=israeli-armour-7", "Did you mean israeli-armor-7"),
    ],
)
def test_what_is_not_there_is_refused_with_advice(client, cli, path, advice):
    response = client.get(f"/games/{cli.store(OPENING)}/{path}")
    assert (response.status_code, advice in response.text) == (404, True)


def test_empty_pages_say_what_to_do_and_load_no_chart(client, cli, file):
    typed = cli.store(file("Title: Mukden\nScenario: custom\n"))
    vassal = cli.store(file(w.log_file([], [])))
    advice = {
        typed: ("<code>place</code>", "Import the game", "Give each attack its roll", "Choose"),
        vassal: ("Import another", "Choose its title", "dice buttons", "Choose another hex"),
    }
    for game, words in advice.items():
        for page, expected in zip(PAGES, words, strict=True):
            text = client.get(f"/games/{game}/{page}").text
            assert expected in text
            assert "plotly" not in text


def test_notes_show_on_the_pages_of_what_they_are_about(client, cli, archive):
    game = cli.store(OPENING)
    annotate(archive, game, 7, "*Too far*, past 1911.", unit="israeli-armor-7")
    annotate(archive, game, 5, "The key.", hex="1811")
    unit, place = (
        client.get(f"/games/{game}/{p}").text for p in ("units/israeli-armor-7", "hexes/1811")
    )
    assert "<em>Too far</em>" in unit
    assert f"/games/{game}/hexes/1911" in unit
    assert ("The key." in place, "The key." in unit, "Too far" in place) == (True, False, False)


def test_a_label_on_two_maps_is_two_hexes(client, cli, file):
    start = w.BUILD_FILE.index("<VASSAL.build.module.Map ")
    head, end, _ = w.BUILD_FILE.rpartition("</VASSAL.build.GameModule>")
    build = head + head[start:].replace('"Main"', '"Inset"') + end
    log = w.log_file(position(a="0101", b="Inset;30;35"), [])
    game = cli.store(file(log), "--module", file(w.module_file(**{"buildFile.xml": build})))
    for query, unit in (("", "a"), ("?map=Inset", "b")):
        stays = client.get(f"/api/v1/games/{game}/hexes/0101{query}").json["stays"]
        assert [each["unit"] for each in stays] == [unit]
    assert "0101 on Inset" in client.get(f"/games/{game}/hexes/0101").text


def test_the_order_of_battle_is_sorted_and_narrowed(page, cli):
    page.goto(f"/games/{cli.store(OPENING)}/units")
    shown = page.locator("#order-of-battle tbody tr:visible")
    page.get_by_role("button", name="Hexes moved").click()
    expect(shown.first).to_contain_text("Infantry 6")
    expect(page.locator("[aria-sort=descending]")).to_have_text("Hexes moved")
    page.get_by_role("button", name="Hexes moved").press("Enter")
    expect(shown.last).to_contain_text("Infantry 6")
    page.get_by_role("button", name="Unit", exact=True).click()
    page.get_by_label("Side", exact=True).select_option("Egyptian")
    page.get_by_label("Find a unit").fill("INFANTRY")
    expect(shown.nth(1)).to_contain_text("Infantry 2 ")  # Not 10: numbers sort as numbers.
    page.get_by_label("Find a unit").fill("eliminated")
    expect(page.locator("#shown")).to_contain_text("Nothing matches")
    page.get_by_label("Side", exact=True).select_option("Israeli")
    expect(shown).to_have_count(1)
    with page.expect_download() as download:
        page.get_by_label("CSV of the order of battle").click()
    assert "israeli-armor-7" in download.value.path().read_text(encoding="utf-8-sig")
    shown.get_by_text("Armor 7").click()
    page.get_by_text("History of hex 1811").click()
    expect(page.locator(".track-map .ring")).to_be_visible()
    expect(page.locator(".moments a").last).to_have_attribute("href", re.compile(r"\?step=13$"))


def test_charts_follow_the_theme_and_lead_into_the_replay(page, cli):
    page.emulate_media(color_scheme="light")
    page.goto(f"/games/{cli.store(OPENING)}/score")
    tick, dark, light = page.locator("#strength .ytick text").first, "236, 229, 211", "38, 34, 27"
    expect(tick).to_have_css("fill", f"rgb({light})")
    page.emulate_media(color_scheme="dark")
    expect(tick).to_have_css("fill", f"rgb({dark})")
    page.locator("#theme").click()
    expect(tick).to_have_css("fill", f"rgb({light})")
    expect(page.locator(".turning-points a")).to_have_attribute("href", re.compile(r"\?step=13$"))
    plot = page.locator("#levels .nsewdrag")
    plot.hover(position={"x": plot.bounding_box()["width"] * 13 / 16, "y": 60}, force=True)
    expect(page.locator("#levels .hoverlayer")).to_contain_text("0 to 177: Egyptian Decisive")
    with page.expect_request(re.compile(r"\?step=13$")):
        page.mouse.down()
        page.mouse.up()


def test_the_luck_page_gives_the_game_worked_by_hand(page, cli, file):
    page.goto(f"/games/{cli.store(file(BY_HAND))}/luck")
    expect(page.locator(".verdict")).to_contain_text("Israeli side came out 4.5 ahead")
    expect(page.locator("#left-out")).to_contain_text("1 combat where the column is not known")
    expect(page.locator("#rests-on .secondary")).to_be_visible()
    expect(page.locator("#combat-luck .trace")).to_have_count(3)
    page.get_by_role("button", name="Luck").click()
    page.get_by_role("button", name="Luck").click()
    expect(page.locator("#combats mark")).to_have_text(["got Ax", "got D1", "got D2"])


def test_a_typed_games_pages_are_sound(page, cli, archive, file):
    name = MARKUP.replace('"', "")
    game = cli.store(file(BY_HAND.replace("armor 1517", f'armor "{name}" 1517')))
    annotate(archive, game, 12, MARKUP, hex="1514")
    for path in ("units", "units/egyptian-armor-1", "hexes/1514", "score", "luck"):
        assert_sound(page, f"/games/{game}/{path}")


def test_a_vassal_games_pages_are_sound(page, cli, file):
    start = position({"a": MARKUP.replace("/", "")}, a="0101")
    log = w.log_file(start, [drag("a", "0103"), roll(3, "W" * 90), ["-/a"]])
    game = cli.store(file(log), "--module", file(w.module_file()))
    for path in ("units", "score", "luck"):
        assert_sound(page, f"/games/{game}/{path}")
