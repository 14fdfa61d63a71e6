"""Links to unlisted things, changes of owner, and what sharing tells its owner."""

import html
import io
import re
from contextlib import closing

import pytest

from hexreplay.archive import Archive
from hexreplay.auth import sharing
from hexreplay.publishing.articles import editing
from tests.archive.auth.members import PASSWORD, Club
from tests.archive.publishing.builders import block
from tests.support import OPENING

TEXT = OPENING.read_text()


def link_on(client, path):
    return html.unescape(re.search(r'class="secret">([^<]+)', client.get(f"{path}/access").text)[1])


def test_an_unlisted_pack_opens_by_its_link_and_not_by_its_name(club):
    things, owner = club.furnish("unlisted"), club.client("owner")
    for page in (f"/titles/chinese-farm/packs/{things.pack}", f"/titles/{things.title}/edit"):
        reader = club.client()
        assert [reader.get(each).status_code for each in (page, f"{page}/export")] == [404, 404]
        assert reader.get(link_on(owner, page)).status_code == 200
        assert reader.get(f"{page}/export").status_code == 200
    assert club.client().get(f"/titles/{things.title}").status_code == 404


def test_a_member_needs_the_link_to_play_with_an_unlisted_pack(club):
    things, member = club.furnish("unlisted"), club.client()
    log = {"text": f"Pack: {things.pack}\n{TEXT}"}
    guess = club.client("member").post("/api/v1/games", data={"text": f"Pack: Box\n{TEXT}"})
    assert things.pack not in guess.text
    assert club.client("member").post("/api/v1/games", data=log).status_code == 422
    member.get(link_on(club.client("owner"), f"/titles/chinese-farm/packs/{things.pack}"))
    member.post("/login", data={"name": "member", "password": PASSWORD})
    (game,) = member.post("/api/v1/games", data=log).json["games"]
    elsewhere = club.client("member")
    assert things.scan in elsewhere.get(f"/games/{game['id']}/frames.json").text
    assert elsewhere.get(f"/pictures/{things.scan}").status_code == 200


def test_a_bundle_that_names_an_unlisted_pack_does_not_open_it(club, cli, tmp_path):
    things, other = club.furnish("unlisted"), type(cli)(tmp_path / "other")
    with closing(Archive(other.folder)) as theirs:
        pack = theirs.library.begin("chinese-farm", things.pack, {}, "")
        (log := tmp_path / "log.txt").write_text(f"Pack: {things.pack}\n{TEXT}")
        game = other.store(log)
        theirs.library.remove(pack)
    bundle = io.BytesIO(other.run("export", game, "--format", "bundle").stdout_bytes)
    sent = club.client("member").post("/api/v1/games", data={"logs": (bundle, "a.zip")})
    assert "Another member has used that name" in sent.text
    assert club.client("member").get(f"/games/{game}").status_code == 404


def test_an_old_articles_link_has_a_key_that_outlasts_a_restore(cli, archive, tmp_path):
    slug = editing.create(archive, editing.ArticleDraft("The farm", "Words")).slug
    Club(archive)
    key = cli.json("share", slug, "--visibility", "unlisted")["key"]
    assert f"?key={key}" in cli.run("share", slug).stdout
    cli.json("backup", file := tmp_path / "backup.zip")
    (copy := type(cli)(tmp_path / "copy")).json("restore", file)
    with closing(Archive(copy.folder)) as restored:
        stranger = Club(restored).client()
        assert stranger.get(f"/api/v1/articles/{slug}").status_code == 404
        assert stranger.get(f"/articles/{slug}?key={key}").status_code == 200
        assert "Words" in stranger.get(f"/articles/{slug}/export/html").text


def test_a_members_game_has_another_address_in_each_club(club, furnished):
    """Or whoever has its log could work the address out."""
    assert club.seen_by("owner").new_game_id("x") != furnished[0].seen_by("owner").new_game_id("x")


@pytest.mark.parametrize(("asked", "status"), [({}, 200), ({"former-owner": "none"}, 404)])
def test_a_former_owner_stays_a_co_editor_unless_they_ask_not_to(club, asked, status):
    game, owner = club.store("owner", TEXT), club.client("owner")
    form = {"owner": "member", "visibility": "private"} | asked
    assert owner.post(f"/games/{game}/access", data=form, follow_redirects=True).status_code == 200
    assert owner.get(f"/games/{game}/details").status_code == status


def test_the_command_and_the_api_keep_a_former_owner_too(club, cli):
    game = club.store("owner", TEXT)
    assert cli.json("share", game, "--owner", "member")["editors"] == ["owner"]
    member, path = club.client("member"), f"/api/v1/games/{game}/access"
    changed = member.put(path, json=member.get(path).json | {"owner": "owner"})
    assert changed.json["editors"] == ["member"]


def test_sharing_an_article_names_its_private_games_beforehand(club, cli):
    mine = club.store("owner", TEXT.replace("A first turn", "Our turn"))
    theirs = club.store("member", TEXT.replace("A first turn", "Their turn"))
    text = f"{block('score', mine)}\n\n{block('score', theirs)}"
    slug = editing.create(club.seen_by("owner"), editing.ArticleDraft("Report", text)).slug
    page = club.client("owner").get(f"/articles/{slug}/access").text
    assert ("Our turn" in page, theirs in page, "Their turn" in page) == (True, True, False)
    assert "private game Our turn" in cli.run("share", slug, "--visibility", "public").stdout
    club.share(sharing.game(mine), visibility="unlisted")
    assert cli.json("share", slug)["private_games"] == [theirs]


@pytest.mark.parametrize("path", ["/account/tokens", "/account/invitations"])
def test_the_page_with_a_new_secret_can_be_reloaded(club, path):
    admin = club.client("admin")
    shown = admin.post(path, data={"label": "ladder"}, follow_redirects=True)
    assert (shown.request.method, 'id="secret"' in shown.text) == ("GET", True)
    before = club.archive.log.end
    assert 'id="secret"' not in admin.get(shown.request.path).text
    assert club.archive.log.end == before
