import pytest
from playwright.sync_api import expect

from hexreplay.editing import notes, variations
from hexreplay.publishing.articles import editing
from hexreplay.publishing.articles.editing import ArticleDraft
from hexreplay.store.records import Note, Shape
from tests.archive.publishing.builders import block, every_block
from tests.archive.web.checks import MARKUP, assert_accessible, assert_sound
from tests.support import OPENING


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def insert(page, name, **numbers):
    press(page, name)
    expect(page.locator(".picker-preview .article-block")).to_be_visible()
    for field, number in numbers.items():
        page.fill(f"#picker-{field}", str(number))
    press(page, "Insert")
    expect(page.locator("#block-dialog")).to_be_hidden()


def offline(page, path, query=""):
    page.context.set_offline(True)
    page.goto(path.as_uri() + query)


def test_an_article_is_written_with_buttons_and_replays_from_a_file(page, archive, game, tmp_path):
    at = archive.view(game).game.step_id
    notes.write(archive, game, Note("n", at(6), "Player A", "Back they go."))
    page.goto("/articles/new")
    page.fill("#title", "Open flanks")
    page.fill("#text", "The armor goes to 1911")
    page.keyboard.press("Control+Shift+ArrowLeft")
    page.keyboard.press("Control+b")
    expect(page.locator("#preview strong")).to_have_text("1911")
    insert(page, "Map", step=2)
    page.locator("#preview .ref").first.hover()
    expect(page.locator("#preview .spotlight")).to_have_count(1)

    press(page, "Change")
    expect(page.locator(".picker-preview[aria-busy=false] .picture")).to_be_visible()
    page.wait_for_load_state("networkidle")
    box = page.locator(".picker-preview .picture > svg").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 20)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.9, box["y"] + box["height"] / 2)
    page.mouse.up()
    page.get_by_label("Front line").check()
    page.get_by_label("Caption").fill("A *thin* line.")
    press(page, "Keep the changes")
    expect(page.locator("#preview figcaption em")).to_have_text("thin")

    insert(page, "Playable excerpt", first=5, step=7)
    for name in ("Combat card", "Score chart", "Luck chart", "Unit’s story", "Losses"):
        insert(page, name)
    expect(page.locator("#preview .article-block")).to_have_count(7)
    page.locator("#preview .change").last.click()
    press(page, "Remove from the article")
    press(page, "Read and export")
    page.wait_for_url("**/articles/open-flanks")
    text = editing.find(archive, "open-flanks").content.text
    assert text.startswith(f"The armor goes to **1911**\n\n```figure\ngame: {game}\nat: {at(2)}\n")
    assert 530 < float(text.split("crop: ")[1].split()[2]) < 550  # Two fifths of 1,352.
    assert "overlays: front" in text

    page.click(".menu summary")
    with page.expect_download() as download:
        page.get_by_role("link", name="Web page").click()
    download.value.save_as(tmp_path / "article.html")
    offline(page, tmp_path / "article.html")
    expect(page.locator(".article-block")).to_have_count(6)
    press(page, "Next step")
    expect(page.locator(".step-card")).to_contain_text("retreats 1811 → 1512")
    expect(page.locator(".step-card")).to_contain_text("Back they go.")
    assert page.evaluate("[...document.fonts].some((font) => font.status === 'loaded')")
    page.emulate_media(media="print")
    expect(page.locator(".player")).to_be_hidden()
    expect(page.locator(".is-excerpt td").last).to_be_visible()


def test_unsaved_text_survives_a_reload_and_clashes_with_no_one(page, archive):
    editing.create(archive, ArticleDraft("A", "One."))
    page.goto("/articles/a/edit")
    page.fill("#text", "Mine.\n\n```luck\ngame: lost\n```")
    page.reload()
    expect(page.locator("#kept")).to_be_visible()
    expect(page.locator("#preview .fault")).to_contain_text("Line 3: There is no game “lost”")
    page.fill("#text", "Mine.")
    editing.append(archive, "a", "From the replay.")
    press(page, "Save")
    expect(page.locator("#status")).to_have_text("Saved")
    expect(page.locator("#text")).to_have_value("Mine.\n\nFrom the replay.\n")

    editing.save(archive, "a", ArticleDraft("A", "Theirs.", revision=3))
    page.fill("#text", "Mine again.")
    press(page, "Save")
    expect(page.locator("#conflict .differences > *")).to_have_text(["Theirs.", "Mine again."])
    assert editing.find(archive, "a").content.text == "Theirs."
    press(page, "Save mine over theirs")
    expect(page.locator("#status")).to_have_text("Saved")
    assert [e.content.text for e in editing.history(archive, "a")][3:] == ["Theirs.", "Mine again."]
    page.reload()
    expect(page.locator("#preview p").last).to_have_text("Mine again.")
    expect(page.locator("#kept")).to_be_hidden()


def test_the_publish_tab_gives_what_is_chosen(page, archive, game):
    landing = variations.play(
        archive, game, archive.view(game).game.step_id(1), None, "", "2311-2211"
    )
    page.goto(f"/games/{game}/publish?at={landing.at}")
    expect(page.locator(".picker-preview")).to_contain_text("step 2 · A variation")
    with page.expect_download() as download:
        press(page, "Download GIF")
    assert download.value.path().read_bytes().startswith(b"GIF89a")
    assert "moves 2311 → 2211" in page.request.get(page.get_attribute("#svg", "href")).text()
    page.route("**/elsewhere", lambda route: route.fulfill(body=code, content_type="text/html"))
    code = page.input_value("#embed")
    page.goto("/elsewhere")
    expect(page.frame_locator("iframe").locator(".step-card")).to_contain_text("2311 → 2211")
    page.goto(f"/games/{game}/publish")
    press(page, "Draft from this game")
    expect(page.locator("#preview h2").first).to_have_text("Turn 1")


def test_markup_stays_text_on_every_page_and_in_every_file(page, cli, archive, file, tmp_path):
    game = cli.store(file(OPENING.read_text().replace("A first turn at the Chinese Farm", MARKUP)))
    label = Shape("label", ("1811",), text=MARKUP[:70])
    at = archive.view(game).game.step_id
    notes.write(archive, game, Note("n", at(5), MARKUP[:70], MARKUP, shapes=(label,)))
    labelled = block("figure", game, f"at: {at(5)}", f"label: 1811 “{MARKUP}”")
    text = f"{MARKUP}\n\n{labelled}\n\n{every_block(archive, game, MARKUP)}"
    slug = editing.create(archive, ArticleDraft(MARKUP, "", MARKUP)).slug
    editing.save(archive, slug, ArticleDraft(MARKUP, text, MARKUP, 1))
    article = f"/articles/{slug}"
    for path in ("/articles", article, f"{article}/history", f"/games/{game}/publish"):
        assert_sound(page, path)
    assert_sound(page, f"/embed/{game}?step=5")
    assert_sound(page, f"{article}/edit")
    expect(page.locator("#preview .article-block")).to_have_count(8)
    press(page, "Map")
    expect(page.locator(".picker-preview .article-block")).to_be_visible()
    expect(page.locator("#planted")).to_have_count(0)
    assert_accessible(page)

    cli.run("export", slug, "--format", "html", "-o", tmp_path / "article.html")
    cli.run("export", game, "--format", "html", "-o", tmp_path / "replay.html")
    cli.run("publish", tmp_path / "site")
    for name in ("article", "replay", f"site/articles/{slug}", f"site/games/{game}"):
        offline(page, tmp_path / f"{name}.html", "?step=5")
        expect(page.locator(".step-card")).to_contain_text("id=planted>")
        expect(page.locator("#planted")).to_have_count(0)
    page.get_by_role("link", name="All games").click()
    expect(page.locator(".teaser h3")).to_have_text([MARKUP, MARKUP])


@pytest.mark.parametrize(
    ("status", "words"),
    [(502, "hexreplay is not answering."), (403, "That could not be done (error 403).")],
)
def test_a_proxys_own_error_page_is_put_in_words(page, status, words):
    page.goto("/articles/new")
    page.get_by_label("Title").fill("A title")
    # In the page, since the browser would report a real one on its console.
    page.evaluate("(status) => { fetch = async () => new Response('<html>', { status }) }", status)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#trouble")).to_contain_text(words)
