"""The pages of a title whose units have formations."""

from playwright.sync_api import expect

from hexreplay.web import create_app
from tests.archive.web.checks import assert_sound

LOG = """
Title: Heights of Courage
Scenario: custom
place Israeli "Kahalani/A" 20.10
place Israeli "Barak/B" 22.10
place Israeli "Erez/C" 24.10
place Israeli "Zvika" 26.10
place Syrian 4-4-6 infantry "1/68" 20.11; formation 7 Inf Div
Turn 1 Israeli Movement
22.10-22.11
Israeli Combat
20.10 vs 20.11; odds 4:1; roll 9
eliminate 1/68
"""


def test_units_are_grouped_by_formation_and_a_search_keeps_their_headings(page, cli, file):
    game = cli.store(file(LOG))
    assert_sound(page, f"/games/{game}/units")
    headings = page.locator("tr.formation:visible")
    expect(headings).to_have_text(
        [
            "7 Inf Div 1 unit, 1 eliminated",
            "68 Bde 1 unit, 1 eliminated",
            "Eitan Division 3 units",
            "7 Arm Bde 2 units",
            "Barak Arm Bn 1 unit",
            "Kahalani Arm Bn 1 unit",
            "188 Arm Bde 1 unit",
            "Erez Arm Bn 1 unit",
            "Other Israeli units 1 unit",
        ]
    )
    expect(headings.first.get_by_role("link")).to_have_css("display", "inline")  # All on one line.
    page.get_by_label("Find a unit").fill("188 arm")
    expect(headings).to_have_count(3)
    page.get_by_role("link", name="Erez/C").click()
    expect(page.locator(".facts").last).to_contain_text("Factors missing")
    page.get_by_role("link", name="188 Arm Bde").click()
    expect(page.locator(".subject h2")).to_have_text("188 Arm Bde")
    page.get_by_role("link", name="Units", exact=True).click()
    page.get_by_role("link", name="As one list").click()
    expect(page.locator("#order-of-battle tbody tr")).to_have_count(5)


def test_the_formation_is_in_the_json_and_the_tree_is_on_the_titles_page(archive, cli, file):
    client = create_app(archive).test_client()
    units = client.get(f"/api/v1/games/{cli.store(file(LOG))}/units").json
    assert units[1]["formation"] == "Eitan Division > 7 Arm Bde > Kahalani Arm Bn"
    assert "<li>Kastel Inf Bde</li>" in client.get("/titles/heights-of-courage").text
