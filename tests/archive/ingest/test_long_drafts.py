"""A long draft, of an import or of an article, must not weigh on the site's own process."""

import pytest

from hexreplay.ingest import typed_logs
from hexreplay.publishing.articles import parser
from hexreplay.web import editor
from tests.archive.publishing.builders import block
from tests.support import OPENING

LONG = OPENING.read_text() + "9999-9998\n" + "2907-2906\n2906-2907\n" * 3000
"""The opening's 16 steps, a problem on its 28th line, and 6,000 steps more."""


def test_a_long_import_draft_is_read_in_jobs_and_filmed_in_parts(client, archive, monkeypatch):
    draft = client.post("/import", data={"text": LONG}).location
    monkeypatch.setattr(typed_logs, "plan", lambda *_: pytest.fail("The site read it."))
    assert "pasted text" in client.get(draft).text
    film = client.get(f"{draft}/frames.json?near=3000").json
    assert (film["first"], film["last"], film["length"]) == (2250, 3750, 6016)
    mending = {"revision": 1, "row": 27, "role": "comment"}
    assert "problem" not in client.post(f"{draft}/lines.json", json=mending).json["counts"]
    assert client.post(f"{draft}/lines.json", json=mending).status_code == 409
    assert client.post(f"{draft}/import", data={"revision": 2}).location.startswith("/games/")
    assert [each.steps for each in archive.catalogue.search("")] == [6016]


WIDE = "|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "a\n" * 250


@pytest.mark.parametrize("piece", ["a\n\n", "- a\n", "*a* ", "![", "1911 ", f"{WIDE}\n"], ids=len)
def test_an_article_of_nothing_but_marks_is_refused_unread(client, monkeypatch, piece):
    monkeypatch.setattr(parser._BLOCKS, "parse", lambda *_: pytest.fail("It was parsed."))
    answer = client.post("/editor/preview", json={"text": piece * (400_000 // len(piece))})
    assert (answer.status_code, "limit of 60,000" in answer.text) == (422, True)


def test_the_longest_article_of_plain_prose_is_taken(client):
    paragraph = (
        "The armor goes to 1911 and **waits** there, as at #3, all through the hot day. " * 6
    )
    text = (f"{paragraph}\n\n" * 1100)[:500_000]
    assert client.post("/api/v1/articles", json={"title": "A", "text": text}).status_code == 201


def test_a_preview_of_many_maps_comes_in_parts(cli, archive, client, monkeypatch):
    monkeypatch.setattr(editor, "PREVIEW_PART", 1000)
    game = cli.store(OPENING)
    at = archive.view(game).game.step_id
    text = "\n\n".join(block("figure", game, f"at: {at(step)}") for step in (1, 2, 3))
    have, answers = [], []
    for _ in range(3):
        answer = client.post("/editor/preview", json={"text": text, "have": have}).json
        have = [each["key"] for each in answer["sections"]]
        answers.append(([bool(each["html"]) for each in answer["sections"]], answer["whole"]))
    assert answers == [([True], False), ([False, True], False), ([False, False, True], True)]
