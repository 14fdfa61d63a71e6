import re

import pytest
from playwright.sync_api import expect

from hexreplay.editing import notes
from hexreplay.store.records import Note
from tests.archive.web.checks import MARKUP, assert_sound
from tests.archive.web.replays import HEXES, at_step, choose, open_replay, spot, stroke
from tests.support import OPENING

TEXT = OPENING.read_text()


def comment(page, text, author=None):
    page.get_by_role("button", name="Comment", exact=True).click()
    if author:
        page.locator("#author").fill(author)
        page.locator("#author").blur()
    page.locator("#comment").fill(text)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#comment-panel")).to_be_hidden()


def shapes(archive, game):
    return [shape for note in archive.notebook(game).notes.values() for shape in note.shapes]


def test_a_comments_references_light_the_map_and_lead_to_steps(page, game):
    open_replay(page, game, "?step=2")
    comment(page, "**Bold**: Israeli Armor 7 ignores 1809, and pays at #13. In 1973, too.")
    page.reload()
    card = page.locator("#card")
    expect(card.locator("blockquote strong")).to_have_text(["Commentator", "Bold"])
    expect(card.locator(".ref")).to_have_text(["Israeli Armor 7", "1809", "#13"])
    for name, label in (("Israeli Armor 7", "1911"), ("1809", "1809")):
        card.get_by_role("link", name=name).click()
        ring = page.locator("#highlights circle").bounding_box()
        centre = (ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2)
        assert centre == pytest.approx(spot(page, label), abs=5)
    card.get_by_role("link", name="#13").click()
    at_step(page, 13)


def test_voices_are_shown_or_hidden_separately(page, game):
    open_replay(page, game, "?step=2")
    comment(page, "Bold.", "Player A")
    comment(page, "Rash.", "Player B")
    expect(page.locator("#card blockquote")).to_have_count(2)
    choose(page, "Player A")
    page.reload()
    expect(page.locator("#card blockquote")).to_have_text(re.compile("Player B.*Rash", re.S))


def test_a_unit_is_commented_on_and_a_step_is_judged_and_bookmarked(page, archive, game):
    open_replay(page, game, "?step=2")
    page.locator("[data-unit=israeli-armor-7]").click()
    page.locator("#tip").get_by_role("button", name="Comment").first.click()
    page.keyboard.type("Doomed.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#card .byline")).to_contain_text("on Israeli Armor 7")
    page.get_by_label("Judge this step").select_option("?!")
    page.get_by_label("Bookmark", exact=True).click()
    expect(page.locator("#steps .current .words b")).to_have_count(2)
    kept = [(n.unit, n.text, n.glyph, n.bookmark) for n in archive.notebook(game).notes.values()]
    assert kept == [("israeli-armor-7", "Doomed.", "", False), ("", "", "?!", True)]
    page.keyboard.press("End")
    page.keyboard.press("Shift+B")
    at_step(page, 2)


def test_each_tool_draws_and_a_drawing_is_erased_and_undone(page, archive, game):
    open_replay(page, game, "?step=2")
    page.get_by_role("button", name="Draw").click()
    sketches = page.locator("#sketches")
    for count, (tool, labels) in enumerate(
        [
            ("Arrow", ["1911", "1711"]),
            ("Circle", ["1809"]),
            ("Shade", ["2010", "2012"]),
            ("Front", ["1508", "1511", "1912"]),
            ("Label", ["2108"]),
        ],
        1,
    ):
        page.get_by_label(tool, exact=True).check()
        if tool == "Label":
            page.get_by_label("Blue").check()
            page.get_by_label("The label's words").fill(MARKUP[:70])
        stroke(page, *labels)
        expect(page.locator("#scratch > *")).to_have_count(0)
        assert len(shapes(archive, game)) == count
    arrow, circle, shade, front, label = shapes(archive, game)
    assert (arrow.places, circle.places) == (("1911", "1711"), ("1809",))
    assert (shade.places, len(front.places), label.colour) == (("2010", "2011", "2012"), 3, "blue")
    expect(sketches.locator("text")).to_have_text(MARKUP[:70])

    page.get_by_label("Erase").check()
    stroke(page, "2108")
    expect(sketches.locator("text")).to_have_count(0)
    page.get_by_role("button", name="Clear").click()
    expect(sketches.locator("> *")).to_have_count(0)
    page.keyboard.press("Control+z")
    expect(sketches.locator("> *").first).to_be_attached()
    page.get_by_role("button", name="Undo").click()
    expect(sketches.locator("text")).to_have_count(1)
    assert shapes(archive, game) == [arrow, circle, shade, front, label]


def test_a_finger_draws_too(page, archive, game):
    open_replay(page, game, "?step=2")
    page.keyboard.press("d")
    page.get_by_label("Circle").check()
    page.touchscreen.tap(*spot(page, "1809"))
    expect(page.locator("#sketches > *").first).to_be_attached()
    assert shapes(archive, game)[0].places == ("1809",)


def test_unsaved_text_survives_a_reload_and_a_clash_is_shown_before_it_is_settled(
    page, archive, game
):
    open_replay(page, game, "?step=2")
    page.keyboard.press("a")
    page.keyboard.type("Mine")
    page.reload()
    expect(page.locator("#comment")).to_have_value("Mine")
    notes.write(
        archive, game, Note("theirs", archive.view(game).game.step_id(2), "Commentator", "Theirs")
    )
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#comment-trouble q")).to_have_text("Theirs")
    assert [note.text for note in archive.notebook(game).notes.values()] == ["Theirs"]
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#card blockquote")).to_contain_text("Mine")

    page.get_by_role("link", name="Notes").click()
    page.get_by_role("button", name="Restore this").click()
    expect(page.locator(".notes:not(.history)")).to_contain_text("Theirs")


def test_a_variation_is_dragged_typed_refereed_nested_and_linked(page, cli, game):
    open_replay(page, game, "?step=1")
    page.get_by_role("button", name="What if").click()
    stroke(page, "2311", "2111")
    at_step(page, 2)
    expect(page.locator("#side-line")).to_contain_text("What if, by Commentator")
    assert page.evaluate(HEXES)["israeli-armor-7"] == "2111"
    page.locator("#orders").fill("2306 -> 9999")
    page.get_by_role("button", name="Play these orders").click()
    expect(page.locator("#what-if-trouble")).to_contain_text("Hex 9999 is not on the map")
    page.locator("#orders").fill("2306 -> 0132")
    page.get_by_role("button", name="Play these orders").click()
    expect(page.locator("#card .finding")).to_contain_text("Rule 5.13")
    page.get_by_label("The variation's name").fill("Too far")
    page.get_by_label("Previous step").click()
    page.get_by_label("Show the whole map").click()
    stroke(page, "2510", "2410")
    expect(page.locator("#card h2")).to_contain_text("2510 → 2410")
    page.get_by_role("button", name="Back one level").click()
    expect(page.get_by_label("The variation's name")).to_have_value("Too far")
    link = page.get_by_role("link", name="Short link").get_attribute("href")
    page.get_by_role("button", name="Back to the game").click()
    page.get_by_role("link", name="What if: Too far").click()
    expect(page.locator("#card h2")).to_contain_text("2311 → 2111")
    page.get_by_role("button", name="Hide it").click()
    expect(page.locator("#side-line")).to_be_hidden()
    expect(page.locator("#card .fork")).to_have_count(0)
    page.goto(link)
    expect(page.locator("#card h2")).to_contain_text("2311 → 2111")
    page.get_by_role("link", name="Notes").click()
    page.get_by_role("button", name="Show it again").click()
    expect(page.locator("main")).not_to_contain_text("hidden")
    assert cli.json("show", game)["steps"] == 16


def test_a_correction_carries_notes_over_and_leaves_old_links_as_they_were(page, game):
    open_replay(page, game, "?step=9")
    comment(page, "The trap closes.")
    page.locator("#slider").fill("3")
    old = page.get_by_text("Permanent link").get_attribute("href")
    page.get_by_role("button", name="Correct this step").click()
    expect(page.locator("#correction")).to_have_value(re.compile("2510 -> 1912"))
    page.locator("#correction").fill("2510 -> 1912\n2306-2206")
    page.get_by_role("button", name="Correct the game").click()
    expect(page.locator("#length")).to_have_text("17")
    page.locator("#slider").fill("10")
    expect(page.locator("#card blockquote")).to_contain_text("The trap closes.")
    page.goto(old)
    expect(page.locator("#card h2")).to_contain_text("2510 → 1912")


def test_a_finding_that_was_agreed_accuses_nobody(page, cli, file):
    game = cli.store(file(TEXT + "2306 -> 0132\n1912 -> 0131"))
    open_replay(page, game, "?step=17")
    page.get_by_label("Mark the finding under rule 5.13").select_option(
        label="Agreed by the players, this once"
    )
    expect(page.locator("#card .finding .level")).to_have_text("agreed")
    expect(page.locator("#steps .level")).to_have_count(1)
    page.get_by_role("button", name="Take that back").click()
    page.get_by_label("Mark the finding under rule 5.13").select_option(
        label="A house rule, for the whole game"
    )
    expect(page.locator("#steps .level, #marks .fault")).to_have_count(0)
    page.get_by_role("link", name="Referee").click()
    expect(page.locator(".findings .level")).to_have_text(["house rule"] * 2)
    expect(page.locator(".tabs .count")).to_have_count(0)


def test_markup_in_a_note_or_a_name_stays_text(page, game):
    open_replay(page, game, "?step=2")
    comment(page, f"{MARKUP} [x](javascript:alert(1)) ![y](/planted.png)", MARKUP[:70])
    expect(page.locator("#card blockquote")).to_contain_text(MARKUP)
    expect(page.locator("#card :is(img, [href^=javascript])")).to_have_count(0)
    for path in ("?step=2", "/notes"):
        assert_sound(page, f"/games/{game}{path}")


def test_from_a_comment_to_an_article_that_replays_offline(page, game, tmp_path):
    open_replay(page, game, "?step=2")
    comment(page, "Armor 7 goes in alone.")
    page.get_by_role("button", name="Draw").click()
    stroke(page, "1911", "1711")
    expect(page.locator("#sketches > *")).to_have_count(1)
    page.get_by_role("button", name="What if").click()
    page.locator("#orders").fill("2510-2410")
    page.get_by_role("button", name="Play these orders").click()
    at_step(page, 3)
    page.get_by_role("button", name="Figure").click()
    page.get_by_label("Caption").fill("Had it waited")
    page.get_by_role("button", name="Add to").click()
    page.locator("#toast a").click()
    page.wait_for_url("**/edit*")

    page.locator("#text").press("Control+End")
    page.get_by_role("button", name="Playable excerpt").click()
    expect(page.locator(".picker-preview .article-block")).to_be_visible()
    page.fill("#picker-first", "1")
    page.fill("#picker-step", "2")
    page.get_by_role("button", name="Insert", exact=True).click()
    expect(page.locator("#preview .article-block")).to_have_count(2)
    page.get_by_role("button", name="Read and export").click()
    page.click(".menu summary")
    with page.expect_download() as download:
        page.get_by_role("link", name="Web page").click()
    download.value.save_as(tmp_path / "article.html")
    page.context.set_offline(True)
    page.goto((tmp_path / "article.html").as_uri())
    expect(page.locator("figcaption").first).to_contain_text("Had it waited")
    page.get_by_role("button", name="Next step").click()
    expect(page.locator(".step-card")).to_contain_text("Armor 7 goes in alone.")
    expect(page.locator(".player .sketches-layer > *")).to_have_count(1)
