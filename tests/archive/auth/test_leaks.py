"""Walks every route, the search and the static site, looking for each of the secrets."""

import re

import pytest

from hexreplay.editing import notes, variations
from hexreplay.publishing import website
from hexreplay.publishing.articles import editing
from tests.archive.auth.members import text_of
from tests.archive.auth.private_content import SECRETS, WORD, hidden_variation
from tests.archive.auth.test_routes import addresser, known_routes
from tests.archive.publishing.builders import block
from tests.support import OPENING

PICTURES = (".png", ".webp", "/gif", ".ttf", ".js")
"""No word can be found in these."""


def readable_routes():
    """Each that is read with GET, once for each of its formats."""
    for _, method, route in known_routes():
        choice = re.search(r"<any\((.*?)\):\w+>", route)
        forms = [route.replace(choice[0], f) for f in choice[1].split(", ")] if choice else [route]
        yield from (each for each in forms if method == "GET" and not each.endswith(PICTURES))


def site_text(archive, folder):
    website.publish(archive, folder)
    return " ".join(text_of(path.read_bytes()) for path in folder.rglob("*.html"))


@pytest.mark.parametrize("store", SECRETS, ids=lambda each: each.__name__)
def test_no_route_tells_a_secret(club, store, tmp_path):
    secret = store(club, club.furnish("public"))
    assert WORD in club.client("owner").get(secret.owners_page).text
    address, told = addresser(club, secret.things), []
    for who in (None, "member"):
        get = club.client(who).get
        for route in readable_routes():
            queries = ["", *secret.queries]
            if "/export/" in route:  # Each is a process, so only those are made that may differ.
                of_a_line = [each for each in queries if each.startswith(("branch=", "at="))]
                queries = [] if who else ["", *(of_a_line if "<game>" in route else ())]
            for query in queries:
                path = address(route) + ("&" if "?" in route else "?") + query
                answer = get(path, follow_redirects=True)
                if WORD in text_of(answer.data) or answer.status_code >= 500:
                    told.append((who, route, query, answer.status_code))
        assert get(f"/api/v1/games?q={WORD}").json == []
    assert told == []
    assert WORD not in site_text(club.archive, tmp_path / "site")


def test_a_hidden_variation_is_answered_like_one_that_never_was(club):
    things = hidden_variation(club, club.furnish("public")).things
    get, game = club.client().get, f"/games/{things.game}"
    for path in ("/v/{}", game + "?branch={}", game + "/preview.png?at={}-3"):
        real, unreal = (get(path.format(each)) for each in (things.line, "nosuchline"))
        assert (real.status_code, real.text.replace(things.line, "nosuchline")) == (
            404,
            unreal.text,
        )
    assert [each["kind"] for each in get(f"/api/v1{game}/branches").json] == ["played", "variation"]
    assert [each["text"] for each in get(f"/api/v1{game}/notes").json] == ["Note zqpublic"]


def test_a_member_cannot_copy_a_hidden_variation_into_an_article(club):
    things = hidden_variation(club, club.furnish("public")).things
    member, text = club.client("member"), editing.find(club.archive, things.slug).content.text
    assert WORD in club.client("owner").get(f"/articles/{things.slug}").text
    assert WORD not in member.post("/editor/preview", json={"title": "T", "text": text}).text
    assert WORD not in member.post(f"/games/{things.game}/draft", follow_redirects=True).text


def test_a_variation_that_is_shown_again_is_read_and_found_again(club):
    things = hidden_variation(club, club.furnish("public")).things
    get, search = club.client().get, f"/api/v1/games?q={WORD}+note"
    assert (get(search).json, get(f"/v/{things.line}").status_code) == ([], 404)
    variations.label_line(club.seen_by("owner"), things.game, things.line, None, False)
    assert (len(get(search).json), get(f"/v/{things.line}").status_code) == (1, 302)
    assert WORD in get(f"/games/{things.game}/notes").text


def test_the_static_site_of_an_archive_with_no_accounts_has_no_hidden_variation(
    cli, archive, tmp_path
):
    game = cli.store(OPENING)
    at = archive.view(game).game.step_id(2)
    line = variations.play(archive, game, at, None, "A", "2510-2509\n2509-2508").branch
    variations.play(archive, game, f"{line}-3", None, "A", "2509-2409")
    notes.write(archive, game, notes.Note("n", f"{line}-3", "A", WORD), 0)
    editing.create(
        archive, editing.ArticleDraft("T", block("excerpt", game, f"from: {at}", f"to: {line}-4"))
    )
    assert WORD in site_text(archive, tmp_path / "site")
    variations.label_line(archive, game, line, None, True)
    assert WORD not in site_text(archive, tmp_path / "site")
