import re

import pytest

from hexreplay.auth import accounts
from tests.archive.auth.members import PASSWORD
from tests.databases import sql
from tests.support import OPENING, on_both

NEW = {"password": "quite other words", "again": "quite other words"}


def is_signed_in(client):
    return client.get("/account").status_code == 200


def secret_on(answer):
    return re.search(r'id="secret"[^>]*>([^<]+)', answer.text)[1]


def guess(client, name="member", password="not the password", place="127.0.0.1"):
    sent = {"name": name, "password": password}
    return client.post("/login", data=sent, environ_base={"REMOTE_ADDR": place})


@on_both
def test_no_password_token_or_invitation_is_stored(club, cli):
    secrets = [PASSWORD, club.accounts.issue_token("owner", ""), club.accounts.invite("admin")]
    stored = repr(sql(cli.storage, "SELECT state FROM {events}"))
    assert stored.count("scrypt:") == 4
    assert [secret for secret in secrets if secret in stored] == []


def test_an_invitation_lets_one_person_join_once(club):
    link = secret_on(club.client("admin").post("/account/invitations", follow_redirects=True))
    client = club.client()
    for name, words in (("Owner", "is taken"), ("two words", "2 to 30")):
        assert words in client.post(link, data=NEW | {"name": name}).text
    assert "differ" in client.post(link, data=NEW | {"name": "new", "again": "x"}).text
    assert client.post(link, data=NEW | {"name": " New "}).status_code == 303
    assert is_signed_in(client)
    assert not club.accounts.named("new").admin
    assert club.client().post(link, data=NEW | {"name": "second"}).status_code == 404


def test_an_invitation_runs_out(club, monkeypatch):
    monkeypatch.setattr(accounts, "INVITATION_DAYS", -1)
    assert "run out" in club.client().get(f"/join/{club.accounts.invite('admin')}").text


def test_a_new_password_signs_out_everywhere_else(club, cli):
    here, elsewhere = club.client("member"), club.client("member")
    assert here.post("/account/password", data=NEW | {"old": "wrong"}).status_code == 422
    assert here.post("/account/password", data=NEW | {"old": PASSWORD}).status_code == 303
    assert (is_signed_in(here), is_signed_in(elsewhere)) == (True, False)
    link = cli.run(
        "user", "invite", "--reset", "member", "--url", "http://localhost"
    ).stdout.strip()
    assert elsewhere.post(link, data=NEW).status_code == 303
    assert (is_signed_in(here), is_signed_in(elsewhere)) == (False, True)


def test_signing_out_ends_a_copied_cookie_and_no_other_sign_in(club):
    here, elsewhere, copy = club.client("member"), club.client("member"), club.client()
    name = club.app.config["SESSION_COOKIE_NAME"]
    copy.set_cookie(name, here.get_cookie(name).value)
    assert is_signed_in(copy)
    here.post("/logout")
    assert list(map(is_signed_in, (here, copy, elsewhere))) == [False, False, True]


def test_a_disabled_account_loses_its_cookie_for_good(club, cli):
    client, token = club.client("member"), cli.run("user", "token", "member").stdout.strip()
    cli.run("user", "set", "member", "--disabled")
    assert not is_signed_in(client)
    assert (
        client.get("/api/v1/games", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    )
    assert guess(client, password=PASSWORD).status_code == 422
    assert {"name": "member", "admin": False, "disabled": True} in cli.json("user", "list")
    cli.run("user", "set", "member", "--enabled")
    assert not is_signed_in(client)
    assert guess(client, password=PASSWORD).status_code == 303


def test_a_token_acts_as_its_member_until_it_is_revoked(club):
    member, script = club.client("member"), club.client()
    token = secret_on(
        member.post("/account/tokens", data={"label": "ladder"}, follow_redirects=True)
    )
    bearing = {"Authorization": f"Bearer {token}"}
    stored = script.post("/api/v1/games", data={"text": OPENING.read_text()}, headers=bearing).json
    (game,) = stored["games"]
    assert member.get(f"/api/v1/games/{game['id']}/access").json["owner"] == "member"
    assert script.post("/account/tokens", headers=bearing).status_code == 403
    member.post("/account/tokens/revoke", data={"token": club.accounts.tokens("member")[0].digest})
    assert script.get("/api/v1/games", headers=bearing).status_code == 401


@pytest.mark.parametrize("name", ["member", "nobody"])
def test_five_wrong_guesses_stop_even_the_right_one(club, name):
    client = club.client()
    assert [guess(client, name).status_code for _ in range(6)] == [422] * 5 + [429]
    assert "limit of 5 tries at a password in 15 minutes" in guess(client, name, PASSWORD).text
    assert guess(client, "member", PASSWORD, "192.0.2.7").status_code == 303


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/players?page=2", "/players?page=2"),
        ("//example.org", "/"),
        ("/\\example.org", "/"),
        ("/\t/example.org", "/"),
        ("https://example.org", "/"),
    ],
)
def test_signing_in_leads_only_to_this_site(club, wanted, reached):
    sent = {"name": "member", "password": PASSWORD}
    assert (
        club.client().post("/login", query_string={"next": wanted}, data=sent).location == reached
    )


def test_the_user_command_refuses_a_poor_password_and_a_second_use_of_a_name(cli):
    assert "10 to 200" in cli.run("user", "add", "first", typing="short\n").stderr
    assert "administrator" in cli.run("user", "add", "first", typing=PASSWORD).stdout
    assert "taken" in cli.run("user", "add", "FIRST", typing=PASSWORD).stderr
    assert cli.json("user", "list") == [{"name": "first", "admin": True, "disabled": False}]
