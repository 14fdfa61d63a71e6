"""Notes that meet a correction: none vanishes, and each link keeps its step."""

import re

import pytest
from msgspec.structs import replace

from hexreplay.editing import notes
from hexreplay.projections import comment_markdown
from hexreplay.store import games, notebooks, streams
from hexreplay.store.records import Note, NoteWritten, Shape
from tests.archive.editing.annotated_game import DUEL
from tests.archive.editing.random_edits import bring
from tests.support import OPENING

TWO_MORE = "2510 -> 1912\n2907-2906\n2906-2907"
"""In place of step 3, it makes step 9 into step 11."""
RING, ARROW = Shape("circle", ("1811",)), Shape("arrow", ("1811", "1711"))


def write(game, at, text, id="n", revision=0, **fields):
    note = Note(id, at, "Player A", text, **fields)
    return notes.write(game.archive, game.id, note, revision)


def shown(game, branch=None):
    """The notes in the replay: each one's step and HTML."""
    frames = game.client.get(f"/games/{game.id}/frames.json", query_string={"branch": branch}).json
    return [(each["step"], each["html"]) for each in frames["annotations"]["notes"]]


def links(game, branch=None):
    found = " ".join(html for _, html in shown(game, branch))
    return re.findall(r'data-(?:step|at)="([^"]+)"[^>]*>([^<]+)', found)


def listed(game):
    """The Notes tab, without its history."""
    return game.client.get(f"/games/{game.id}/notes").text.partition("<h2>History")[0]


def test_a_comment_from_a_page_opened_before_two_corrections_reaches_its_step(opening):
    stale = opening.at(9)
    opening.correct(3, TWO_MORE)
    opening.correct(7 + 2, "")
    opening.post("notes", note={"id": "n", "step": stale, "text": "See #12.", "glyph": "!"})
    assert opening.notes(10) == ["See #13."]
    assert [step for step, _ in shown(opening)] == [10]
    assert listed(opening).count("See ") == 1


def test_a_late_edit_or_deletion_reaches_the_copy(opening):
    stale = opening.at(9)
    write(opening, stale, "First")
    opening.correct(3, TWO_MORE)
    revision = write(opening, stale, "Second", revision=1).revisions["n"]
    assert opening.notes(11) == ["Second"]
    write(opening, stale, "", revision=revision)
    assert shown(opening) == []


def test_a_late_edit_of_a_note_that_has_changed_since_keeps_both(opening):
    stale = opening.at(9)
    write(opening, stale, "First")
    opening.correct(3, TWO_MORE)
    (copy,) = opening.archive.notebook(opening.id).at(opening.at(11))
    write(opening, copy.step, "Theirs", copy.id, 2, shapes=(RING,))
    (merged,) = write(opening, stale, "Mine", revision=1, shapes=(ARROW,)).at(copy.step)
    assert (merged.text, merged.shapes) == ("Theirs\n\nMine", (RING, ARROW))
    assert len(shown(opening)) == 1


def test_a_late_comment_on_a_variation_or_a_unit_follows_it(study):
    game = study(DUEL.replace("Combat (Active)", "Movement") + "1210-1211\n")
    old = game.vary(2, "1211-1212")
    game.correct(0, game.order(0).partition("\n")[2])  # The second unit becomes the first.
    (note, _) = write(game, old["at"], "This one.", unit="israeli-armor-2").notes.values()
    copy = game.branches()[-1]["id"]
    (carried,) = game.archive.notebook(game.id).at(game.at(3, copy))
    assert (note.unit, carried.unit) == ("israeli-armor-2", "israeli-armor-1")


def test_a_finding_is_accepted_from_a_stale_page(study):
    game = study(DUEL.replace("Combat (Active)", "Movement") + "1210-1211\n1211 -> 1232\n")
    stale, rule = game.at(3), game.archive.view(game.id).review.findings[0].rule
    game.correct(2, "1210-1209\n1209-1210-1211")
    game.post("acceptances", rule=rule, at=stale, acceptance="agreed")
    assert game.archive.notebook(game.id).acceptance(rule, game.at(4)) == "agreed"


def test_a_note_on_a_struck_out_step_is_shown_at_the_step_before_and_says_so(opening):
    write(opening, opening.at(7), "Rash.", glyph="?")
    opening.correct(7, "")
    opening.correct(3, TWO_MORE)
    ((step, html),) = shown(opening)
    assert (step, "struck out" in html, "Rash." in html) == (8, True, True)
    assert re.search(r"struck out.*Rash\.", listed(opening), re.S)


def test_a_text_log_takes_a_struck_out_steps_note_along_and_is_still_a_repeat(opening):
    write(opening, opening.at(7), "Rash.", glyph="?")
    opening.correct(7, "")
    log = opening.client.get(f"/games/{opening.id}/log.txt").text
    assert re.search(r"Step 6.*\nnote.*\n.*struck out \(\?\): Rash\.", log)
    bring(opening.archive, log)
    assert len(shown(opening)) == 1


def test_a_step_that_is_corrected_twice_takes_a_late_note_where_it_took_the_others(opening):
    opening.correct(16, "roll 2")
    stale = opening.at(16)
    write(opening, stale, "Early")
    opening.correct(16, "roll 1\nroll 5")
    write(opening, stale, "Late", revision=1)
    assert (opening.notes(16), opening.notes(17)) == ([], ["Late"])


def test_a_note_that_was_stored_on_a_replaced_step_comes_to_light(opening):
    old = opening.game.main
    opening.correct(3, TWO_MORE)
    opening.note(9, "Lost at #12.", old)
    assert [step for step, _ in shown(opening)] == [11]
    assert links(opening) == [("14", "#14")]
    assert "Lost at" in listed(opening)


def test_a_note_is_found_again_when_a_later_log_puts_steps_in_another_order(opening):
    write(opening, opening.at(2), "Before #3.")
    steps = opening.game.steps()
    change = games.GameChange(opening.id, opening.archive.stored(opening.id))
    change.set_main_line([*steps[:2], steps[3], steps[2], *steps[4:]])
    opening.archive.log.append(change.events)
    assert ([step for step, _ in shown(opening)], links(opening)) == ([3], [("2", "#2")])


def test_a_restored_comment_replaces_its_authors_later_one(opening):
    at = opening.at(2)
    write(opening, at, "First")
    write(opening, at, "", revision=1)
    write(opening, at, "Second", "other")
    notebook = notes.restore(opening.archive, opening.id, 1)
    assert [note.text for note in notebook.notes.values()] == ["First"]
    assert [edit.current for edit in notes.history(notebook)] == [True, True, False, True]
    notes.restore(opening.archive, opening.id, 3)
    assert opening.notes(2) == ["Second"]


def test_a_comment_is_restored_to_the_step_as_it_now_is(opening):
    write(opening, opening.at(9), "See #12.")
    write(opening, opening.at(9), "", revision=1)
    opening.correct(3, TWO_MORE)
    notes.restore(opening.archive, opening.id, 1)
    assert opening.notes(11) == ["See #14."]


def test_an_old_lines_links_keep_their_steps(opening):
    old = opening.game.main
    write(opening, opening.at(1), "Wait for #12.")
    opening.correct(3, TWO_MORE)
    assert (links(opening), links(opening, old)) == ([("14", "#14")], [("12", "#12")])
    assert f"at={old}-12" not in listed(opening)


def test_a_logs_own_comment_keeps_its_link(study):
    game = study(OPENING.read_text().replace("open flanks.", "open flanks: see #12."))
    game.correct(3, TWO_MORE)
    frames = game.client.get(f"/games/{game.id}/frames.json").json["frames"]
    assert 'data-step="14">#14<' in frames[9]["comments"][0]["html"]


def test_a_link_to_a_struck_out_step_does_not_pass_to_the_next(opening):
    gone = opening.at(7)
    write(opening, opening.at(1), "Not #7 but #8.")
    opening.correct(7, "")
    assert links(opening) == [(gone, "#7"), ("7", "#7")]
    assert f"?at={gone}" in listed(opening)


@pytest.mark.parametrize(
    ("texts", "live"),
    [
        (["Not #7."], []),
        (["Not #7 but #8.", "Not #7 but #7."], [("7", "#7")]),
        (["Not #7 but #8.", "Not #7 but #7.", "Not #9 but #9."], [("9", "#9")]),
    ],
)
def test_a_stored_link_to_a_struck_out_step_is_worked_out(opening, monkeypatch, texts, live):
    """The records name no line, and each correction renumbers whatever number it finds."""
    monkeypatch.setattr(
        "hexreplay.editing.annotation_transfer.AnnotationTransfer.annotations", lambda *_: ()
    )
    gone = opening.at(7)
    opening.note(1, texts[0], id="n")
    opening.correct(7, "")
    for number, text in enumerate(texts[1:]):
        if number:
            opening.correct(3, TWO_MORE)
        opening.note(1, text, id="n")
    assert links(opening) == [(gone, "#7"), *live]


def test_a_link_counts_along_the_line_that_its_writer_was_reading(opening):
    what_if = opening.vary(8, "1809-1808\n1512-1513")
    line = what_if["branch"]
    write(opening, opening.at(1), "Played: #10.")
    opening.post(f"notes?branch={line}", note={"id": "v", "step": opening.at(2), "text": "#10"})
    assert links(opening) == [("10", "#10"), (what_if["at"], "#10")]
    assert links(opening, line) == [(opening.at(10), "#10"), ("10", "#10")]


def test_a_what_if_keeps_its_name_and_is_hidden_with_its_copy(opening):
    old = opening.vary(8, "1809-1808")["branch"]
    opening.post(f"variations/{old}", name="North")
    opening.correct(3, TWO_MORE)
    copy = opening.branches()[-1]["id"]
    line = opening.client.get(f"/games/{opening.id}/frames.json?branch={old}").json["line"]
    assert (line["kind"], line["name"], line["copy"]) == ("variation", "North", copy)
    assert listed(opening).count("North") == 1
    opening.post(f"variations/{old}", hidden=True)
    assert [each["hidden"] for each in opening.branches()] == [False, True, False, True]


def test_nested_variations_each_find_their_own_copy_through_two_corrections(opening):
    first = opening.vary(8, "1809-1808\n1512-1513")["branch"]
    stale = [
        opening.at(9, first),
        opening.vary(9, "1512-1511", first)["at"],
        opening.vary(8, "1809-1909")["at"],
    ]
    opening.correct(3, TWO_MORE)
    opening.correct(2, "2311-2211\n2211-2111-2011-1911")
    for number, at in enumerate(stale):
        write(opening, at, "Late", f"n{number}")
    live = [each for each in opening.branches() if each["kind"] == "variation"]
    found = [
        (opening.order(b["first_step"], b["id"]), opening.notes(b["first_step"], b["id"]))
        for b in live
    ]
    assert found == [(order, ["Late"]) for order in ("1809-1808", "1512-1511", "1809-1909")]


def counting(monkeypatch, module, name):
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *given: calls.append(1) or real(*given))
    return calls


def test_saving_a_note_reads_and_draws_no_other(opening, monkeypatch):
    note = Note("", opening.at(2), text="At 1811.")
    many = [NoteWritten(replace(note, id=f"n{n}", author=f"{n}"), streams.now()) for n in range(50)]
    opening.archive.log.append(
        streams.encode_records(opening.archive.notebook(opening.id).head, many)
    )
    opening.archive.notebook(opening.id)
    drawn, read = (
        counting(monkeypatch, comment_markdown, "render_markdown"),
        counting(monkeypatch, notebooks.streams, "read"),
    )
    answer = opening.post("notes", note={"id": "new", "step": note.step, "text": "One more."})
    assert (len(answer["annotations"]["notes"]), len(drawn), len(read)) == (1, 1, 0)


def test_the_notes_tab_loads_its_game_once_however_many_variations_have_notes(opening, monkeypatch):
    for number in range(1, 7):
        opening.note(9, "At #9.", opening.vary(8, f"Egyptian Combat\nroll {number}")["branch"])
    loads = counting(monkeypatch, games, "load")
    page = listed(opening)
    assert (page.count("Turn 1 · Egyptian Combat"), page.count("side line")) == (6, 6)
    assert len(loads) <= 2  # The catalogue catches up, too.
