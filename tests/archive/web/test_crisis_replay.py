"""What a replay of Crisis: Sinai 1973 shows besides the ground war."""

from playwright.sync_api import expect

from tests.archive.web.checks import assert_sound

LOG = """Title: Crisis: Sinai 1973
Scenario: custom
place Egyptian 9-15 tank "Strongest" 2224; size brigade
place Egyptian 1-6 engineer "Sappers" 2224
place Egyptian PMP 2224
place Israeli 6-15 tank "Reshef" 2423
place Israeli Skyhawk in Ready 1
bridge at 2224/2323
date October 8 day
track Ismailia SAM 6
Turn 1 Egyptian Movement
Strongest 2224-2323
Egyptian Combat
Strongest vs Reshef; cover 0
cas Skyhawk
SAM Skyhawk; roll 2+3; miss
snafu Egyptian; roll 5+6; 1/0
roll 4+4; EX
"""


def test_the_replay_shows_bridges_aircraft_tracks_and_every_modifier(page, cli, file):
    game = cli.store(file(LOG))
    page.goto(f"/games/{game}?step=3")
    board, scores = page.locator("#board"), page.locator(".scoreboard")
    expect(board.get_by_text("+3", exact=True)).to_be_visible()
    expect(scores).to_contain_text("SAM full / 6 / full")
    expect(scores).to_contain_text("October 8, day")

    page.goto(f"/games/{game}?step=9")
    expect(board.get_by_text("+12", exact=True)).to_be_visible()
    expect(board.get_by_text("Skyhawk", exact=True)).to_be_in_viewport()
    page.get_by_role("button", name="Trays").click()
    expect(page.locator("[data-tray='Ready 2'] a")).to_have_accessible_name("Israeli Skyhawk 1")

    assert_sound(page, f"/games/{game}?step=11")
    expect(board.get_by_text("Skyhawk", exact=True)).to_have_count(0)
    # Two left for haste, two for the Skyhawk, one for the snafu.
    for words in (
        "1:1, 5L",
        "Hasty attack: 2 columns left",
        "Israeli close air support: 2 columns left",
    ):
        expect(page.locator(".combat")).to_contain_text(words)


def test_the_enemy_sees_only_the_strongest_unit_of_a_stack(client, cli, file):
    game = cli.store(file(LOG.partition("bridge at")[0]))
    frames = client.get(f"/games/{game}/frames.json?seen_by=Israeli").text
    assert ("Strongest" in frames, "Sappers" in frames) == (True, False)
    assert "Sappers" in client.get(f"/games/{game}/frames.json?seen_by=Egyptian").text
