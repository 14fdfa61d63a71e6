"""Corrections: a new main line, with all that can be carried to it."""

import pytest

from hexreplay.editing.annotation_transfer import renumber_links
from hexreplay.store import games, records
from hexreplay.store.records import Details
from tests.archive.editing.annotated_game import DUEL, pack_giving, said
from tests.archive.editing.random_edits import bring
from tests.support import OPENING, ROOT

MARCH = DUEL.replace("Combat (Active)", "Movement") + (
    "1210-1211-1212 { South. }\nEgyptian Movement\n2020-2019\nIsraeli Movement\n1212-1213-1214\n"
)


def test_a_corrected_destination_does_not_strand_later_moves(study):
    game = study(MARCH)
    old, link = game.game.main, game.at(6)
    assert game.order(2) == "1210-1211-1212"
    answer = game.correct(2, "1210-1310")
    assert (answer["branch"], answer["step"]) == (None, 2)
    assert game.order(6) == "1310 -> 1213-1214"
    assert "At step 6" in answer["notes"][0]
    steps = game.game.steps()
    assert steps[2][-1].text == "South."
    assert steps[6][0].source.line == 13
    assert [(b["kind"], b["author"]) for b in game.branches()] == [
        ("superseded", ""),
        ("played", "Player B"),
    ]
    assert game.game.locate(link) == (old, 6)
    assert game.board(2, old).at("1212")


@pytest.mark.parametrize(
    ("order", "later"), [("1210-1211-1212-1213", "1213-1214"), ("1210 -> 1313", "1313-1213-1214")]
)
def test_a_later_path_is_joined_where_it_can_be(study, order, later):
    game = study(MARCH)
    assert game.correct(2, order)["notes"] == []
    assert game.order(6) == later


def test_notes_acceptances_and_variations_are_carried_and_renumbered(opening):
    old = opening.game.main
    opening.note(1, "Wait for #12.")
    opening.note(9, "As at #2, and see #12.", glyph="!")
    opening.accept("5.14", 10)
    early = opening.vary(1, "2311-2211")["branch"]
    late = opening.vary(8, "1809-1808\n1512-1513")["branch"]
    nested = opening.vary(9, "1512-1511", late)["branch"]
    opening.post(f"variations/{late}", name="North")
    opening.note(10, "Better than #9.", nested)

    answer = opening.correct(3, "2510 -> 1912\n2907-2906\n2906-2907")
    assert (answer["step"], answer["notes"]) == (5, [])
    assert opening.notes(1) == ["Wait for #14."]
    assert opening.notes(11) == ["As at #2, and see #14."]
    assert opening.notes(9, old) == ["As at #2, and see #12."]
    assert opening.archive.notebook(opening.id).acceptance("5.14", opening.at(12)) == "agreed"
    live = [b for b in opening.branches() if b["kind"] == "variation"]
    assert [(b["first_step"], b["name"]) for b in live] == [(2, ""), (11, "North"), (12, "")]
    assert (live[0]["id"], live[2]["parent"]) == (early, live[1]["id"])
    assert opening.notes(12, live[2]["id"]) == ["Better than #11."]
    assert opening.notes(10, nested) == ["Better than #9."]


def test_deleting_a_step_says_what_stays_behind(opening):
    opening.note(7, "Rash.")
    opening.vary(7, "Egyptian Movement\n1809-1808")
    opening.vary(7, "advance 1912-1811")
    answer = opening.correct(7, "")
    assert answer["step"] == 6
    assert len(opening.game.steps()) == 16
    assert opening.game.steps()[6][-1].text.startswith("The advance leaves")
    assert opening.order(11).startswith("1810 vs 1911")
    assert [note.split(":")[0] for note in answer["notes"]] == [
        "The variation after step 7 stays with the old line",
        "1 note on step 7 is now shown at the step before it",
    ]


def test_the_last_step_can_be_deleted(opening):
    assert opening.correct(16, "")["step"] == 15
    assert opening.client.get(f"/games/{opening.id}/frames.json").json["frames"][-1][
        "id"
    ] == opening.at(15)
    assert len(opening.branches()) == 2


def test_later_steps_are_left_out_only_when_asked(study):
    game = study(DUEL + "1010 vs 1011; Br\nEgyptian Movement\n1011-1012\n2020-2019\n")
    variation = game.vary(3, "1011-1111")["branch"]
    refused = game.correct(2, "1010 vs 1011; De", 422)
    assert refused["can_drop"]
    assert said(refused).startswith("Step 4, “1011-1012”, could then not be played.")
    answer = game.correct(2, "1010 vs 1011; De", drop=True)
    assert answer["notes"][0].startswith("Step 4 is left out.")
    assert "no longer reads" in answer["notes"][1]
    assert game.order(4) == "2020-2019"
    assert game.game.lines[variation].kind == "variation"


def test_a_loose_roll_does_not_pass_to_another_attack(study):
    game = study(DUEL + "1010 vs 1011\n1210 vs 2020\nroll 1\nroll 6\n")
    assert said(game.correct(2, "", 422)).startswith("Step 4, “roll 1”")
    game.correct(2, "", drop=True)
    assert [game.order(2), game.order(3)] == ["1210 vs 2020", "roll 6"]


def test_a_set_up_is_corrected_though_its_units_are_then_numbered_anew(study):
    game = study(MARCH)
    game.note(2, "This one.", unit="israeli-armor-2")
    game.correct(0, game.order(0).partition("\n")[2])
    assert game.board().stacks["1214"] == ("israeli-armor-1",)
    assert [n.unit for n in game.archive.notebook(game.id).at(game.at(2))] == ["israeli-armor-1"]


def test_corrections_that_make_no_sense_are_refused(opening):
    assert "nothing to correct" in said(opening.correct(9, "1809 - 1810", 422))
    assert opening.correct(9, "1809-1810\n0101-0102", 422)["problems"][0]["line"] == 2
    assert "same results" in said(opening.correct(5, None, 422, derive=True))
    assert "Give either" in said(opening.correct(5, None, 422))
    stale = opening.at(9)
    opening.correct(9, "1809 -> 1810")
    assert "main line" in said(opening.post("corrections", 422, at=stale, orders=""))


@pytest.mark.parametrize("name", ["chinese-farm-i", "mukden-guerrilla"])
def test_a_whole_game_reads_again_as_it_was(study, name):
    game = study(ROOT / "seeds" / f"{name}.txt")
    old = game.game.steps()
    assert game.correct(1, f'{game.order(1)}\nroll 3 "weather"')["notes"] == []
    assert game.game.steps()[3:] == old[2:]


def test_only_references_to_steps_are_renumbered():
    text = "#3 (#3) `#3` [a](#3) page#3 &#3; #30 #3rd"
    assert renumber_links(text, {3: 4}) == "#4 (#4) `#3` [a](#3) page#3 &#3; #30 #3rd"


def test_the_corrected_log_is_a_repeat(opening, cli, file):
    opening.correct(9, "1809 -> 1810")
    assert cli.store(file(cli.run("export", opening.id, "--format", "log").stdout)) == opening.id
    assert cli.store(OPENING) == opening.id
    assert opening.order(9) == "1809 -> 1810"


NEXT = "Israeli Movement\n1214-1215\n"


def test_a_log_that_still_has_the_mistake_adds_only_its_new_steps(study):
    game = study(MARCH)
    game.correct(2, "1210-1310")
    for more, last in ((NEXT, 8), (NEXT + "1215-1216 { On. }\n", 9)):
        outcome = bring(game.archive, MARCH + more, into=game.id)
        assert (outcome.problems, outcome.games[0].steps) == ([], last)
        assert "The correction stands." in outcome.notes[0]
    assert [game.order(2), game.order(9)] == ["1210-1310", "1215-1216"]
    assert len(game.branches()) == 2


def test_a_log_with_the_mistake_mended_goes_on_as_any_other(study):
    game = study(MARCH)
    game.correct(4, "2020-2021")
    outcome = bring(game.archive, MARCH.replace("2019", "2021") + NEXT, into=game.id)
    assert (outcome.problems, outcome.notes, outcome.games[0].added) == ([], [], 2)


@pytest.mark.parametrize("into", [False, True])
def test_the_original_log_does_not_bring_back_a_deleted_last_step(study, into):
    game = study(MARCH)
    game.correct(6, "")
    outcome = bring(game.archive, MARCH + "# sent again", into=game.id if into else None)
    assert (outcome.problems, outcome.games) == ([], [(game.id, 5, 0)])


def test_a_log_is_put_through_each_correction_in_turn(study):
    game = study(MARCH)
    game.correct(2, "1210-1211\n1010-1009\n1211-1212")
    game.correct(6, "2020-2021")
    assert bring(game.archive, MARCH + NEXT, into=game.id).games[0].added == 2
    assert [game.order(n) for n in (3, 6, 10)] == ["1010-1009", "2020-2021", "1214-1215"]
    other = bring(game.archive, MARCH.replace("1213-1214", "1213"), into=game.id)
    assert "differs from step" in other.problems[0].message


def test_a_result_is_derived_again_from_a_packs_table(study, archive):
    game = study(DUEL + "1010 vs 1011; roll 3\nEgyptian Movement\n2020-2019\n")
    pack_giving(archive, "De")
    change = games.GameChange(game.id, archive.stored(game.id))
    change.record(records.DetailsEdited(Details(pack="My box")))
    archive.log.append(change.events)
    old = game.game.main

    def contradicted():
        return [f.step for f in archive.view(game.id).review.findings if "today's" in f.message]

    assert contradicted() == [2]
    assert game.correct(2, derive=True)["step"] == 2
    assert contradicted() == []
    # Ax took the attacker, who could pay in no other way. De takes the defender.
    assert [bool(game.board(2, old).at(label)) for label in ("1010", "1011")] == [False, True]
    assert [bool(game.board(2).at(label)) for label in ("1010", "1011")] == [True, False]
    assert game.order(2) == "1010 vs 1011; roll 3"
    assert "same results" in said(game.correct(2, None, 422, derive=True))
