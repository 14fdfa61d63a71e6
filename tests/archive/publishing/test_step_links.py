"""An article's links and captions, once its game has been corrected."""

import re

import pytest

from hexreplay.editing import corrections, variations
from hexreplay.publishing.articles import editing
from hexreplay.publishing.articles.editing import ArticleDraft
from hexreplay.store import articles, streams
from hexreplay.store.encoding import StreamHead
from hexreplay.store.records import ArticleListed, ArticleRevised
from tests.archive.publishing.builders import block, composed


def correct(archive, game):
    """Step 12 becomes step 14. Returns the new line's ids."""
    step = archive.view(game).game.step_id(3)
    corrections.correct(archive, game, step, "", "2510 -> 1912\n2907-2906\n2906-2907")
    return archive.view(game).game.step_id


def targets(html):
    return re.findall(r'\?at=([\w-]+)"[^>]*>#', html)


@pytest.fixture
def text(game, at):
    return "Wait for #12.\n\n" + block("figure", game, f"at: {at(2)}", "caption: Before #9.") + "\n"


def test_links_keep_their_steps_through_a_correction_and_later_edits(
    archive, client, game, at, text
):
    editing.create(archive, ArticleDraft("A", text))
    now = correct(archive, game)
    assert targets(client.get("/articles/a").text) == [at(12), at(9)]

    longer = "Now #12 is a move.\n\n" + text.replace("Before", "Well before")
    typed = {"title": "A", "text": longer, "revision": 1, "slug": "a"}
    preview = client.post("/editor/preview", json=typed).json["sections"]
    assert targets("".join(each["html"] for each in preview)) == [now(12), at(12), at(9)]
    client.put("/api/v1/articles/a", json=typed)
    editing.append(archive, "a", block("luck", game))
    assert targets(client.get("/articles/a").text) == [now(12), at(12), at(9)]
    editing.restore(archive, "a", 1)
    assert targets(client.get("/articles/a").text) == [at(12), at(9)]


def test_links_that_were_stored_without_their_steps_are_worked_out(archive, client, game, at, text):
    def stored(words):
        return ArticleRevised("A", words, streams.now())

    first = streams.encode_records(StreamHead("a:a"), [stored(text)])
    archive.log.append(
        first + streams.encode_records(StreamHead(articles.INDEX), [ArticleListed("a")])
    )
    now = correct(archive, game)
    articles.revise(archive.log, editing.find(archive, "a"), stored(f"{text}\nAnd #5.\n"))
    assert targets(client.get("/articles/a").text) == [at(12), at(9), now(5)]
    assert targets(client.get("/articles/a?revision=1").text) == [at(12), at(9)]
    editing.save(archive, "a", ArticleDraft("B", f"{text}\nAnd #5!\n", revision=2))
    assert targets(client.get("/articles/a").text) == [at(12), at(9), now(5)]


def test_played_corrected_and_what_if_figures_are_told_apart(archive, game, at):
    what_if = variations.play(archive, game, at(8), None, "", "1809-1808")
    variations.label_line(archive, game, what_if.branch, "North", None)
    steps = (correct(archive, game)(11), at(9), what_if.at)
    text = "\n\n".join(block("figure", game, f"at: {step}") for step in steps)
    assert [each.source.split(" · ")[2:-1] for each in composed(archive, text).shown] == [
        [],
        ["Not the main line: the game as recorded before a correction"],
        ["A variation, not what was played: “North”, from before a correction"],
    ]


def test_a_draft_of_a_variation_links_to_that_variations_steps(archive, client, game, at):
    what_if = variations.play(archive, game, at(8), None, "", "1809-1808 { Safer than #2. }")
    editor = client.post(f"/games/{game}/draft?branch={what_if.branch}").location
    found = targets(client.get(editor.removesuffix("/edit")).text)
    assert ({what_if.at, at(2)} <= set(found), at(9) in found) == (True, False)


def test_a_comparison_with_a_later_step_outlasts_a_correction_between_them(archive, game, at):
    text = block("figure", game, f"at: {at(2)}", "overlays: difference", f"since: {at(9)}")
    (before,) = composed(archive, text).shown
    correct(archive, game)
    assert [each.rendered.picture for each in composed(archive, text).shown] == [
        before.rendered.picture
    ]
