"""What is typed or drawn outlasts corrections, other people's edits, and signing out."""

import re

import pytest
from playwright.sync_api import expect

from hexreplay.auth import sharing
from hexreplay.editing import corrections, notes, variations
from hexreplay.ingest import draft_preview
from hexreplay.publishing.articles import editing
from hexreplay.publishing.articles.editing import ArticleDraft
from hexreplay.store import streams
from hexreplay.store.records import Note, NoteWritten, Shape
from hexreplay.web import editor
from tests.archive.auth.members import PASSWORD, Club
from tests.archive.publishing.builders import block
from tests.archive.web.replays import at_step, open_replay, stroke
from tests.support import OPENING

TWO_MORE = "2510 -> 1912\n2907-2906\n2906-2907"


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def begin_comment(page, game, step, text):
    open_replay(page, game, f"?step={step}")
    press(page, "Comment")
    page.fill("#comment", text)


def written(archive, game):
    return [(note.author, note.text) for note in archive.notebook(game).notes.values()]


def test_a_page_opened_before_a_correction_saves_to_the_corrected_game(page, archive, game, at):
    begin_comment(page, game, 9, "Then #12.")
    corrections.correct(archive, game, at(3), "", TWO_MORE)
    press(page, "Save")
    at_step(page, 11)
    expect(page.locator("#card blockquote")).to_contain_text("Then #14.")
    expect(page.locator("#comment-panel")).to_be_hidden()
    page.reload()
    expect(page.locator("#card blockquote")).to_contain_text("Then #14.")


@pytest.mark.parametrize(
    ("step", "corrected", "orders", "now", "text"),
    [(9, 3, TWO_MORE, 11, "Then #14."), (7, 7, "", 6, "Then #11.")],
    ids=["moved", "struck out"],
)
def test_an_unsaved_comment_follows_its_step(
    page, archive, game, at, step, corrected, orders, now, text
):
    begin_comment(page, game, step, "Then #12.")
    corrections.correct(archive, game, at(corrected), "", orders)
    open_replay(page, game)
    page.locator("#toast").get_by_role("link", name=f"step {now}").click()
    expect(page.locator("#comment")).to_have_value(text)
    press(page, "Save")
    expect(page.locator("#comment-panel")).to_be_hidden()
    assert written(archive, game) == [("Commentator", text)]


def test_a_struck_out_steps_note_and_an_old_what_if_lead_where_they_should(page, archive, game, at):
    notes.write(archive, game, Note("n", at(7), "Player A", "Rash."))
    line = variations.play(archive, game, at(8), None, "", "1809-1808").branch
    variations.label_line(archive, game, line, "North", None)
    corrections.correct(archive, game, at(7), "", "")
    open_replay(page, game, "?step=6")
    page.get_by_role("link", name="See it there").click()
    expect(page.locator("#card h2")).to_contain_text("advances")
    page.goto(f"/v/{line}")
    expect(page.locator("#line-kind")).to_have_text("What if, from before a correction")
    expect(page.get_by_label("The variation's name")).to_have_value("North")
    page.get_by_role("link", name="See it in the corrected game").click()
    at_step(page, 8)
    expect(page.locator("#line-kind")).to_have_text("What if")


def test_edit_and_delete_hit_the_twin_that_was_chosen(page, archive, game, at):
    twins = [NoteWritten(Note(text, at(2), "Commentator", text), streams.now()) for text in "AB"]
    archive.log.append(streams.encode_records(archive.notebook(game).head, twins))
    open_replay(page, game, "?step=2")
    press(page.locator("#card blockquote").last, "Edit")
    expect(page.locator("#comment")).to_have_value("B")
    press(page, "Delete")
    expect(page.locator("#card blockquote")).to_have_count(1)
    assert written(archive, game) == [("Commentator", "A")]


def test_editing_anothers_comment_leaves_ones_own_signature(page, archive, game, at):
    notes.write(archive, game, Note("n", at(2), "Player B", "Rahs."))
    open_replay(page, game, "?step=2")
    press(page, "Edit")
    page.get_by_label("Player B’s comment on step 2").fill("Rash.")
    press(page, "Save")
    expect(page.locator("#comment-panel")).to_be_hidden()
    press(page, "Comment")
    page.fill("#comment", "Bold.")
    press(page, "Save")
    expect(page.locator("#card blockquote")).to_have_count(2)
    assert written(archive, game) == [("Player B", "Rash."), ("Commentator", "Bold.")]


def test_undo_takes_back_only_ones_own_stroke(page, archive, game, at):
    open_replay(page, game, "?step=2")
    press(page, "Draw")
    stroke(page, "1911", "1711")
    expect(page.locator("#sketches > *")).to_have_count(1)
    (mine,), theirs = archive.notebook(game).notes.values(), Shape("arrow", ("1809", "1811"))
    notes.write(archive, game, Note(mine.id, at(2), mine.author, shapes=(*mine.shapes, theirs)), 1)
    stroke(page, "2010", "2012")
    expect(page.locator("#sketches > *")).to_have_count(3)
    for left in (2, 1):
        press(page, "Undo")
        expect(page.locator("#sketches > *")).to_have_count(left)
    assert archive.notebook(game).notes[mine.id].shapes == (theirs,)


def test_taking_theirs_keeps_the_writers_other_edits_and_their_whole_text(page, archive):
    editing.create(archive, ArticleDraft("A", "One.\n\nTwo.\n\nThree.\n"))
    page.goto("/articles/a/edit")
    page.fill("#text", "Mine.\n\nTwo.\n\nThree, at length.\n")
    editing.save(archive, "a", ArticleDraft("A", "Theirs.\n\nTwo.\n\nThree.\n", revision=1))
    press(page, "Save")
    expect(page.locator("#conflict .differences > *")).to_have_text(["Theirs.", "Mine."])
    press(page, "Take theirs")
    expect(page.locator("#text")).to_have_value("Theirs.\n\nTwo.\n\nThree, at length.\n")
    expect(page.locator("#status")).to_have_text("Saved")
    page.goto(page.get_by_role("link", name="Yours is in the history").get_attribute("href"))
    page.locator("li", has_text="Set aside").get_by_role("link", name="Read").click()
    expect(page.locator(".article")).to_contain_text("Mine.")


def test_each_member_of_one_browser_has_their_own_unsaved_text(page, archive):
    club = Club(archive)
    club.share(sharing.game(game := club.store("owner", OPENING.read_text())), editors=["editor"])

    def visit(name):
        """What the member finds, who then leaves words of their own."""
        page.goto("/login")
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Sign in")
        open_replay(page, game)
        found = [page.input_value(field) for field in ("#author", "#comment", "#orders")]
        press(page, "Draw")
        page.fill("#author", name.title())
        page.locator("#author").blur()
        for button, field in (("What if…", "#orders"), ("Comment", "#comment")):
            press(page, button)
            page.fill(field, name)
        page.goto("/articles/new")
        found.append(page.input_value("#text"))
        page.fill("#text", name)
        page.goto("/account")
        press(page, "Sign out")
        return found

    assert visit("owner") == ["owner", "", "", ""]
    assert visit("editor") == ["editor", "", "", ""]
    assert visit("owner") == ["Owner", "owner", "owner", "owner"]


def test_the_editor_asks_for_the_rest_of_a_long_preview(page, archive, game, at, monkeypatch):
    monkeypatch.setattr(editor, "PREVIEW_PART", 1000)
    text = "\n\n".join(block("figure", game, f"at: {at(step)}") for step in (1, 2, 3))
    editing.create(archive, ArticleDraft("A", text))
    page.goto("/articles/a/edit")
    expect(page.locator("#preview figcaption b")).to_have_text([f"Figure {n}" for n in "123"])


def test_a_drafts_map_follows_the_chosen_line_from_part_to_part(page, monkeypatch):
    monkeypatch.setattr(draft_preview, "MOST_FRAMES", 4)
    page.goto("/import")
    page.get_by_label("Or paste the moves").fill(OPENING.read_text() + "9999-9998")
    press(page, "Import")
    for line, told in (("2311-2211", "2311 → 1911"), ("retreat 1812-1713", "1812 → 1713")):
        page.locator(".line-text", has_text=line).click()
        expect(page.locator(".step-card")).to_contain_text(re.compile(told))
