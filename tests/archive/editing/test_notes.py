from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from hexreplay.editing import notes
from hexreplay.errors import ConflictError, NotFoundError, RefusedError
from hexreplay.projections import comment_markdown
from hexreplay.store.records import Note, Shape
from hexreplay.web import create_app


@pytest.fixture
def note(archive, game):
    return Note("one", archive.view(game).game.step_id(2), "Player A", "First")


def test_an_edit_made_without_seeing_the_last_one_is_a_conflict(archive, game, note):
    notes.write(archive, game, note)
    notes.write(archive, game, replace(note, text="Second"), 1)
    for late in (replace(note, text="Third"), replace(note, text="")):
        with pytest.raises(ConflictError):
            notes.write(archive, game, late, 1)
    notes.write(archive, game, replace(note, text=""), 2)
    with pytest.raises(ConflictError):
        notes.write(archive, game, replace(note, text="Third"), 2)
    edits = notes.history(archive.notebook(game))
    assert [(e.what, e.note.text) for e in edits] == [
        ("Written", "First"),
        ("Edited", "Second"),
        ("Removed", "Second"),
    ]
    assert notes.restore(archive, game, 1).notes == {"one": note}


def test_people_annotating_at_once_lose_nothing(archive, game, note):
    theirs = [replace(note, id=f"n{n}", author=f"Player {n}") for n in range(12)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda each: notes.write(archive, game, each), theirs))
    assert set(archive.notebook(game).notes.values()) == set(theirs)


@pytest.mark.parametrize(
    "change",
    [
        {"unit": "nobody"},
        {"hex": "9999"},
        {"step": "nowhere-1"},
        {"id": "../x"},
        {"text": "x" * 20_001},
        {"shapes": (Shape("arrow", ("1010",)),)},
        {"shapes": (Shape("label", ("1010",), text=" "),)},
    ],
)
def test_a_note_that_makes_no_sense_is_refused_and_not_stored(archive, game, note, change):
    with pytest.raises((RefusedError, NotFoundError)):
        notes.write(archive, game, replace(note, **change))
    assert not archive.notebook(game).records


def test_addresses_are_not_stored_and_a_spreadsheet_gets_no_formula(archive, game, note):
    notes.write(archive, game, replace(note, author="a@example.org", text="=1+1 b@example.org"))
    assert not any(b"example.org" in path.read_bytes() for path in archive.folder.glob("events*"))
    client = create_app(archive).test_client()
    assert "'=1+1 [address removed]" in client.get(f"/games/{game}/notes.csv").text
    (row,) = client.get(f"/api/v1/games/{game}/notes").json
    assert (row["step"], row["author"], row["glyph"]) == (2, "[address removed]", None)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("1811, 1912.", [("hex", ("1811",)), ("hex", ("1912",))]),
        ("1973, 18110, 3.1811, 1811.5 and #17", []),
        ("(#16)", [("step", ("16",))]),
        ("israeli armor 7's end", [("units", ("israeli-armor-7",))]),
        ("Armor 1", [("units", ("egyptian-armor-1", "israeli-armor-1"))]),
    ],
)
def test_references_are_found_only_where_they_are_meant(archive, game, text, found):
    parts = list(comment_markdown.split_references(text, archive.view(game)))
    assert "".join(part for part, _ in parts) == text
    assert [(to.kind, tuple(sorted(to.targets))) for _, to in parts if to] == found
