"""What holds with accounts and without: other sites, proxies, rates, health and logs."""

import logging
import os
import re

import pytest
from waitress.server import BaseWSGIServer

from hexreplay.errors import ArchiveError
from hexreplay.web import create_app
from hexreplay.web.hosting import Site
from tests.archive.auth.members import PASSWORD, Club
from tests.support import OPENING

URL = "https://club.example/war/games"
ARTICLE = {"title": "A report", "text": "[The players](/players)"}


@pytest.fixture(params=["alone", "club"])
def anyone(request, archive):
    if request.param == "club":
        return Club(archive).client("member")
    return create_app(archive).test_client()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 201),
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Referer": "http://localhost.elsewhere.example/"}, 403),
        ({"Host": "elsewhere.example"}, 400),
        ({"X-Forwarded-For": "192.0.2.1"}, 400),
    ],
)
def test_only_the_sites_own_pages_can_write(anyone, archive, headers, status):
    before = archive.log.end
    assert anyone.post("/api/v1/articles", json=ARTICLE, headers=headers).status_code == status
    assert (archive.log.end > before) == (status == 201)


def test_pages_carry_the_protective_headers(anyone):
    headers = anyone.get("/").headers
    assert headers["X-Frame-Options"] == "DENY"
    assert headers["Referrer-Policy"] == "same-origin"
    assert "private" in headers["Cache-Control"]


def test_a_bare_address_is_answered_only_with_accounts(archive, client):
    assert client.get("/", headers={"Host": "192.0.2.5:8000"}).status_code == 400
    Club(archive)
    assert client.get("/", headers={"Host": "192.0.2.5:8000"}).status_code == 200


def test_each_archive_makes_its_own_key_once(archive, furnished):
    keys = [create_app(each).secret_key for each in (archive, archive, furnished[0].archive)]
    assert keys[0] == keys[1] != keys[2]
    assert os.name == "nt" or (archive.folder / "secret-key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("base", ["http://club.example/war/games", "http://127.0.0.1:8000"])
def test_links_are_right_whether_or_not_the_proxy_rewrites(cli, archive, base):
    game, client = cli.store(OPENING), create_app(archive, Site.at(URL)).test_client()
    host, prefix = re.fullmatch(r"http://([^/]+)(.*)", base).groups()
    headers = {
        "Host": host,
        "X-Forwarded-Host": "elsewhere.example",
        "Origin": "https://club.example",
    }
    slug = client.post(f"{prefix}/api/v1/articles", json=ARTICLE, headers=headers).json["slug"]
    for path in ("/", "/import", f"/articles/{slug}", f"/games/{game}", f"/games/{game}/publish"):
        page = client.get(prefix + path, headers=headers).text
        links = re.findall(
            r'(?:href|src|action|data-(?!path)[a-z]+|content)="((?:/|http)[^"]*)', page
        )
        assert len(links) > 5
        assert [each for each in links if not each.startswith(("/war/games/", URL))] == []


def test_the_cookie_is_secure_and_kept_to_the_prefix(archive):
    client = Club(archive, Site.at(URL)).client()
    answer = client.post(
        "/war/games/login?next=/players", data={"name": "member", "password": PASSWORD}
    )
    assert answer.location == "/war/games/players"
    assert {"Secure", "HttpOnly", "Path=/war/games", "SameSite=Lax"} < set(
        answer.headers["Set-Cookie"].split("; ")
    )
    assert "max-age" in answer.headers["Strict-Transport-Security"]


def test_the_rate_is_counted_by_the_address_that_the_proxy_saw(archive):
    client = Club(archive, Site.at(URL, rate=2)).client()

    def ask(forwarded):
        return client.get("/api/v1/games", headers={"X-Forwarded-For": forwarded})

    assert [ask(f"192.0.2.{n}, 198.51.100.1").status_code for n in range(3)] == [200, 200, 429]
    assert "limit of 2 requests a minute" in ask("198.51.100.1").text
    assert ask("198.51.100.2").status_code == 200


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--host", "0.0.0.0"], "has no accounts"),
        (["--url", "https://club.example"], "has no accounts"),
        (["--url", "club.example"], "Give the address whole"),
        (["--url", "https://club.example/games"], "Choose another path"),
    ],
)
def test_serve_refuses_what_would_be_unsafe_or_broken(cli, options, words, monkeypatch):
    monkeypatch.setattr(BaseWSGIServer, "run", BaseWSGIServer.close)
    result = cli.run("serve", *options)
    assert (result.exit_code, words in result.stderr) == (2, True)


def test_health_tells_whether_the_log_answers(archive, client, monkeypatch):
    assert client.get("/health", headers={"Host": "monitor"}).json == {"status": "ok"}

    def broken():
        raise ArchiveError("Gone.")

    monkeypatch.setattr(archive.log.database.reader.recorder, "max_notification_id", broken)
    assert client.get("/health").status_code == 503


def test_the_request_log_holds_no_secret(club, caplog):
    member, code = club.client("member"), club.accounts.invite("admin")
    with caplog.at_level(logging.INFO, "hexreplay.requests"):
        for path in (f"/join/{code}", "/?q=private", "/a%0Aforged"):
            member.get(path)
    assert [message.rpartition(" ")[0] for message in caplog.messages] == [
        "127.0.0.1 member GET /join/- 200",
        "127.0.0.1 member GET / 200",
        "127.0.0.1 member GET /a%0Aforged 404",
    ]
