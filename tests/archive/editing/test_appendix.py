"""A text log keeps notes, drawings, accepted findings and variations."""

import re

import pytest
from hypothesis import Phase, given, settings
from msgspec.structs import replace

from hexreplay.editing import notes
from hexreplay.publishing.text_formats import export_log
from hexreplay.store.records import Shape
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.pieces import Point
from hexreplay_engine.notation.revision import event_counts
from tests.archive.editing.annotated_game import DUEL
from tests.archive.editing.random_edits import bring, edits, new_archive, worked_on
from tests.support import OPENING, ROOT

LOG = OPENING.read_text(encoding="utf-8")
HEADING = "== Annotations ==\n"
FIRST_LINE = LOG.count("\n") + 2
(EXAMPLE,) = re.findall(
    r"```text\n(== .*?)```", (ROOT / "docs/bundles.md").read_text("utf-8"), re.S
)


def exported(archive, game, line=None, step=None):
    return export_log(archive.view(game, line), step, archive.notebook(game))


def outline(archive, game_id):
    """All that hangs on the main line, with each step known by the orders that lead to it."""
    game, notebook = archive.stored(game_id).game, archive.notebook(game_id)
    live, found = {game.step_id(n) for n in range(len(game.steps()))}, set()
    lines = [game.lines[game.main]]
    for line in game.lines.values():
        if line.kind == "variation" and game.fork(line) in live:
            live |= {f"{line.id}-{n}" for n in range(line.first_step, line.last_step + 1)}
            lines.append(line)
    for line in lines:
        route = ()
        for number, step in enumerate(game.steps(line.id)):
            route += (frozenset(event_counts([ev.stated(step)])),)
            at = game.step_id(number, line.id)
            found |= {(route, replace(note, id="", step="")) for note in notebook.at(at)}
            found |= {(route, e.text) for e in step if isinstance(e, ev.Said)}
            found |= {(route, a.rule, a.author) for a in notebook.accepted.values() if a.step == at}
        found.add((route, line.name, line.hidden, line.kind == "variation" and line.author))
    return found | {(a.acceptance, a.author) for a in notebook.accepted.values() if not a.step}


@settings(max_examples=25, phases=[Phase.generate])  # Shrinking whole archives takes minutes.
@given(edits)
def test_a_text_log_round_trips(work):
    with new_archive() as home, new_archive() as away:
        game = worked_on(home, work)
        text = exported(home, game)
        outcome = bring(away, text)
        assert outcome.problems == []
        assert outline(away, outcome.games[0].id) == outline(home, game)
        for archive in (away, home):
            end = archive.log.end
            assert bring(archive, text).problems == []
            assert archive.log.page_after(end) == []


def test_the_manuals_example_says_what_it_seems_to(study):
    game = study(LOG + EXAMPLE)
    notebook = game.archive.notebook(game.id)
    (note,) = notebook.at(game.at(7))
    assert (note.author, note.glyph, note.bookmark, note.hex) == ("Commentator", "?!", True, "1811")
    assert note.text == "Bold, but the armor is **alone** here. See #12."
    assert note.shapes == (
        Shape("arrow", ("1809", "1810"), "red"),
        Shape("label", ("1811",), "blue", "No way back"),
    )
    assert notebook.acceptance("5.14", game.at(2)) == "house rule"
    outer, inner = game.branches()[1:]
    assert (outer["name"], outer["author"], outer["first_step"]) == ("Stay put", "Player A", 7)
    assert (inner["parent"], inner["first_step"]) == (outer["id"], 8)
    assert game.notes(8, outer["id"]) == ["Nothing to attack."]


def test_an_appendix_may_be_typed_loosely(study):
    loose = "= annotations =\r\nSTEP 3:\r\n{ Plain. }\r\nnote by “Player B”; !\r\n"
    game = study(LOG + loose + 'draw blue arrow 2510–1912\r\ndraw circle (5, -6, "Map")\r\n')
    plain, drawn = game.archive.notebook(game.id).at(game.at(3))
    assert (plain.text, drawn.author, drawn.glyph) == ("Plain.", "Player B", "!")
    assert drawn.shapes == (
        Shape("arrow", ("2510", "1912"), "blue"),
        Shape("circle", (Point("Map", 5, -6),)),
    )


@pytest.mark.parametrize(
    ("lines", "offset", "words"),
    [
        ("note\n", 0, "which step"),
        ("Step 17\n{ Late. }", 1, "no step 17"),
        ("Step twelve", 0, "number"),
        ("Step 1\nnote", 1, "empty"),
        ("Step 1\nnote !!!", 1, "no part of a note"),
        ('Step 1\nnote by "A', 1, "never closed"),
        ("Step 1\nnote on nobody\n{ Hm. }", 1, "no unit"),
        ("Step 1\n{ Hm.", 1, "never ends"),
        ("Step 1\ndraw arow 1811, 1812", 1, "Did you mean “arrow”"),
        ("Step 1\ndraw arrow pink 1811, 1812", 1, "not a colour"),
        ("Step 1\ndraw arrow 1811", 1, "too few points"),
        ("Step 1\ndraw hexes 9999", 1, "no hex"),
        ('Step 1\ndraw arrow 1811, (1 2 "Moon")', 1, "no map “Moon”"),
        ("Step 1\naccept 5.14", 1, "as agreed"),
        ("Step 1\n1912-1913", 1, "go above"),
        ("End", 0, "closes a variation"),
        ("Variation after step 1\n2311-2211", 0, "never ends"),
        ("Variation after step 1\nEnd", 0, "no orders"),
        ("Variation after step 99\n2311-2211\nEnd", 0, "no step 99"),
        ("Variation after step 1\n2311-2211\n2311-2211\nEnd", 2, "no unit at 2311"),
    ],
)
def test_a_bad_line_is_a_problem_and_nothing_is_stored(archive, lines, offset, words):
    (problem,) = bring(archive, LOG + HEADING + lines).problems
    assert (problem.file, problem.line) == ("sent", FIRST_LINE + offset)
    assert words in problem.message
    assert archive.log.end == 0


def test_check_reads_the_appendix(cli, file):
    assert cli.json("check", file(LOG + EXAMPLE))["problems"] == []
    (problem,) = cli.json("check", file(LOG + HEADING + "End"), status=1)["problems"]
    assert problem["line"] == FIRST_LINE


def test_a_heading_within_a_comment_begins_no_appendix(study):
    assert study(LOG + "{\n" + HEADING + "}\n").game.steps()[16][-1].text == HEADING.strip()


def test_a_newer_log_brings_what_is_new_and_undoes_no_edit(study):
    first = 'Step 2\nnote by A\n{ One. }\nnote by B\n{ Two. }\nVariation "Old"\n2510-2410\n'
    game = study(LOG + HEADING + first + "End")
    archive, line = game.archive, game.branches()[1]["id"]
    second = archive.notebook(game.id).at(game.at(2))[1]
    notes.write(archive, game.id, replace(second, text="Mine."), 2)
    game.post(f"variations/{line}", name="Mine")
    assert study(LOG + HEADING + first.replace("One", "Better") + "2410-2409\nEnd").id == game.id
    assert game.notes(2) == ["Mine.", "Better."]
    assert [(b["name"], b["last_step"]) for b in game.branches()[1:]] == [("Mine", 4)]


def test_a_variation_that_changes_its_forks_losses_round_trips(study):
    game = study(DUEL + "1010 vs 1011; De\n")
    line = game.vary(2, "retreat 1011-1012")["branch"]
    game.note(2, "Still there.", line)
    with new_archive() as away:
        (copy,) = bring(away, exported(game.archive, game.id)).games
        assert outline(away, copy.id) == outline(game.archive, game.id)


def test_a_part_of_a_game_takes_only_its_own_annotations(opening):
    line = opening.vary(1, "2311-2211\n2510-2410")["branch"]
    opening.vary(2, "2510-2509", line)
    opening.note(1, "Early.")
    opening.note(9, "Late.")
    assert "Late." not in exported(opening.archive, opening.id, step=8)
    assert exported(opening.archive, opening.id, line).partition(HEADING)[2] == (
        "\nStep 1   # Turn 1 Israeli Movement\nnote\n  { Early. }\n"
        '\nStep 2   # 2311-2211\nVariation by "Player A"\n  2510-2509\nEnd\n'
    )
