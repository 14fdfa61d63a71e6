"""What is not shared shows in no list, count, picture, article or static site."""

import re

import pytest

from hexreplay.auth import sharing
from hexreplay.editing import notes
from hexreplay.errors import ForbiddenError, NotFoundError
from hexreplay.publishing import website
from hexreplay.publishing.articles import editing
from tests.archive.auth.members import PASSWORD, Club, text_of
from tests.archive.packs import builders
from tests.archive.publishing.builders import every_block
from tests.support import OPENING, on_both

TEXT = OPENING.read_text()


@pytest.mark.parametrize(("who", "games"), [(None, 1), ("member", 1), ("editor", 3), ("admin", 3)])
def test_search_and_counts_take_in_only_what_is_listed(furnished, who, games):
    club, things = furnished
    get = club.client(who).get
    assert len(get("/api/v1/games?title=chinese-farm").json) == games
    assert get("/api/v1/players/player b").json["record"]["games"] == games
    assert get("/api/v1/titles/chinese-farm/I").json["games"]["people"] == games
    assert len(get("/api/v1/articles").json) == games
    assert len(get("/api/v1/packs").json) == 2 * games
    for visibility, each in things.items():
        listed = games == 3 or visibility == "public"
        assert bool(get(f"/api/v1/games?q=note+{each.word}").json) == listed
        assert bool(get(f"/api/v1/games?tag=t{each.word}").json) == listed
        assert (each.word in text_of(get("/?csv=games").data)) == listed


def test_a_private_game_is_answered_like_one_that_does_not_exist(furnished):
    club, things = furnished
    game, get = things["private"].game, club.client("member").get
    for path in ("/games/{}", "/api/v1/games/{}", "/games/{}/details", "/embed/{}"):
        real, unreal = (get(path.format(each)) for each in (game, "nosuchgame"))
        assert (real.status_code, real.text.replace(game, "nosuchgame")) == (404, unreal.text)


def test_the_static_site_holds_only_what_is_public(furnished, tmp_path):
    club, _ = furnished
    assert website.publish(club.archive, tmp_path)[:2] == (2, 1)
    everything = " ".join(text_of(p.read_bytes()) for p in tmp_path.rglob("*") if p.is_file())
    assert [w for w in ("zqprivate", "zqunlisted", "zqpublic") if w in everything] == ["zqpublic"]


def test_a_public_article_does_not_publish_its_private_game(club):
    game = club.store("owner", TEXT.replace("A first turn", "zqsecret"))
    text = every_block(club.archive, game)
    slug = editing.create(club.seen_by("owner"), editing.ArticleDraft("Report", text)).slug
    club.share(sharing.article(slug), visibility="public")
    owner, stranger = club.client("owner"), club.client()
    assert "israeli-armor-7" in owner.get(f"/articles/{slug}").text
    assert "figures of 1 private game" in owner.get(f"/articles/{slug}/access").text
    for path in (f"/articles/{slug}", "/articles", "/", f"/articles/{slug}/export/html"):
        said = stranger.get(path).text
        assert [word for word in ("zqsecret", "Player A", "hex-numbers") if word in said] == []
    assert stranger.get(f"/articles/{slug}/cover.png").status_code == 404


def test_what_was_cut_from_an_article_is_not_published(club):
    own = club.seen_by("owner")
    slug = editing.create(own, editing.ArticleDraft("Report", "zqregret")).slug
    editing.save(own, slug, editing.ArticleDraft("Report", "Second thoughts", revision=1))
    club.share(sharing.article(slug), visibility="public")
    for path in (f"/articles/{slug}", f"/api/v1/articles/{slug}", f"/articles/{slug}/export/html"):
        assert club.client("member").get(f"{path}?revision=1").status_code == 403


def test_a_public_game_does_not_publish_its_private_scan(club):
    things = club.furnish("private")
    club.client("owner").post(f"/games/{things.game}/pack", data={"pack": things.pack})
    club.share(sharing.game(things.game), visibility="public")
    frames = f"/games/{things.game}/frames.json"
    assert things.scan in club.client("owner").get(frames).text
    assert things.scan not in club.client().get(frames).text
    assert "data:image/jpeg" not in club.client().get(f"/games/{things.game}/diagram.svg").text


@on_both
def test_each_member_has_a_private_copy_of_one_log(club):
    mine, theirs = club.store("owner", TEXT), club.store("member", TEXT)
    assert mine != theirs
    assert club.store("owner", TEXT) == mine
    assert [game["id"] for game in club.client("member").get("/api/v1/games").json] == [theirs]
    club.share(sharing.game(mine), editors=["editor"])
    assert club.store("editor", TEXT) == mine


def test_the_log_itself_refuses_a_write_that_no_page_checked(club):
    game = club.store("owner", TEXT)
    note = notes.Note("n", club.archive.view(game).game.step_id(1), text="Mine")
    with pytest.raises(NotFoundError):
        notes.write(club.seen_by("member"), game, note, 0)
    club.share(sharing.game(game), visibility="public")
    with pytest.raises(ForbiddenError):
        notes.write(club.seen_by("member"), game, note, 0)
    sent = club.client("member").post("/api/v1/games", data={"text": "2510-2410", "into": game})
    assert sent.status_code == 403


def test_a_members_pack_cannot_be_taken_over_by_its_name(club):
    builders.begin(club.seen_by("owner"))
    club.seen_by("owner").library.remove(club.archive.library.stored(builders.FARM, "My box"))
    with pytest.raises(ForbiddenError, match="Another member"):
        builders.begin(club.seen_by("member"))


def test_the_first_account_closes_a_running_site_and_share_opens_a_game(cli, archive, client):
    game = cli.store(OPENING)
    assert client.get(f"/games/{game}").status_code == 200
    assert "now private" in cli.run("user", "add", "admin", typing=PASSWORD).stdout
    assert client.get(f"/games/{game}").status_code == 404
    assert Club(archive).client("admin").get(f"/games/{game}").status_code == 200
    shared = cli.json("share", game, "--visibility", "unlisted", "--owner", "Admin")
    assert (shared["visibility"], shared["owner"]) == ("unlisted", "admin")
    assert client.get(f"/games/{game}").status_code == 200
    assert (
        "no member" in cli.json("share", game, "--editor", "x", status=1)["problems"][0]["message"]
    )


def test_a_stale_change_of_access_is_a_conflict(club):
    game, owner = club.store("owner", TEXT), club.client("owner")
    path = f"/api/v1/games/{game}/access"
    assert owner.put(path, json={"editors": ["editor"], "revision": 1}).json["revision"] == 2
    assert owner.put(path, json={"visibility": "public", "revision": 1}).status_code == 409
    assert owner.get(path).json["visibility"] == "private"


def test_an_articles_address_cannot_be_guessed_and_tells_of_no_other(club):
    draft = editing.ArticleDraft("The Farm", "Text")
    slugs = [editing.create(club.seen_by(who), draft).slug for who in ("owner", "member")]
    assert all(re.fullmatch("the-farm-[a-z2-7]{10}", slug) for slug in slugs)
    assert slugs[0] != slugs[1]
