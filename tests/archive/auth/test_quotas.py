"""A member's share of the disk, and the bodies that strangers send."""

import io
import os
import random
import socket
from http.client import HTTPConnection
from threading import Thread

import pytest

from hexreplay.errors import RefusedError
from hexreplay.jobs import queue
from hexreplay.publishing.articles import editing
from hexreplay.web.server import make_server
from tests.archive.vassal import writer as w
from tests.support import OPENING

ARTICLE = {"title": "Long", "text": "x" * 400_000}
MEGABYTE = 1024 * 1024


def test_a_member_is_stopped_at_their_share_and_nobody_else_is(club, cli):
    for name in ("member", "admin"):
        cli.run("user", "set", name, "--quota", 1)

    def write_three(name):
        articles = (ARTICLE | {"title": f"Part {number}"} for number in range(3))
        return [club.client(name).post("/api/v1/articles", json=each) for each in articles]

    *stored, refused = write_three("member")
    assert [each.status_code for each in (*stored, refused)] == [201, 201, 422]
    assert "limit of 1 MB for your share of the disk" in refused.text
    assert len(editing.list_articles(club.archive)) == 2
    assert {each.status_code for each in (*write_three("owner"), *write_three("admin"))} == {201}
    cli.run("user", "set", "member", "--quota", 2)
    assert club.client("member").post("/api/v1/articles", json=ARTICLE).status_code == 201
    assert "with 2 of 2&nbsp;MB used" in club.client("member").get("/account").text


def test_modules_and_scans_count_and_are_not_stored_past_the_share(club):
    club.accounts.change("member", quota=1)
    noise = random.Random(1).randbytes(MEGABYTE)
    module = w.module_file(**{"images/field.png": w.png(600, 420, "tan") + noise})
    files = {"logs": w.log_file(w.START, w.STEPS), "module": module}
    sent = {name: (io.BytesIO(data), name) for name, data in files.items()}
    assert "share of the disk" in club.client("member").post("/api/v1/games", data=sent).text
    with pytest.raises(RefusedError, match="share of the disk"):
        club.seen_by("member").library.files.add(noise + b"!", ".jpg")
    assert [*club.archive.folder.glob("modules/*"), *club.archive.folder.glob("files/*")] == []
    assert club.seen_by("member").access.quota.used == 0


def test_drafts_count_until_they_are_discarded(club):
    club.accounts.change("member", quota=1)
    member = club.client("member")
    log = {"text": "Title: Chinese Farm\nScenario: I\n2999-2998\n" + f"# {'x' * 1100}\n" * 1000}
    draft = member.post("/import", data=log).location
    assert "share of the disk" in member.post("/import", data=log).text
    member.post(f"{draft}/discard")
    assert member.post("/import", data={"text": OPENING.read_text()}).status_code == 303


def test_the_oldest_exports_make_room_for_new_ones(cli, client, monkeypatch):
    path = f"/games/{cli.store(OPENING)}/export/csv"
    monkeypatch.setattr(queue, "RETENTION_BYTES", len(client.get(path).data))
    (first,) = cli.folder.glob("jobs/*")
    client.get(path)
    assert first.exists()
    os.utime(first / "job.json", (then := first.stat().st_mtime - 60, then))
    client.get(path)
    assert (first.exists(), len(list(cli.folder.glob("jobs/*")))) == (False, 2)


@pytest.fixture
def connection(club):
    listener = socket.create_server(("127.0.0.1", 0))
    server = make_server(club.app, listener)
    (thread := Thread(target=server.run, daemon=True)).start()
    opened = HTTPConnection(*listener.getsockname(), timeout=20)
    yield opened
    opened.close()
    server.trigger.pull_trigger(server.close)
    thread.join()
    server.task_dispatcher.shutdown()


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/api/v1/games", {}, 401),
        ("/api/v1/games", {"Authorization": "Bearer hxr_wrong", "Expect": "100-continue"}, 401),
        ("/import", {"Cookie": "hexreplay=stale"}, 401),
        ("/login", {"Content-Type": "application/x-www-form-urlencoded"}, 413),
    ],
)
def test_a_stranger_is_refused_before_the_body_is_sent(connection, path, headers, status):
    connection.request("POST", path, headers=headers | {"Content-Length": str(1000 * MEGABYTE)})
    answer = connection.getresponse()
    assert (answer.status, answer.headers["Connection"]) == (status, "close")


def test_a_strangers_body_in_chunks_is_refused_after_a_megabyte(connection):
    connection.request("POST", "/api/v1/games", headers={"Transfer-Encoding": "chunked"})
    connection.send(b"10000000\r\n" + bytes(MEGABYTE - 9))  # One byte past, with its heading.
    assert connection.getresponse().status == 401


@pytest.mark.parametrize("by", ["token", "cookie"])
def test_a_members_large_body_is_taken(club, connection, by):
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    if by == "token":
        headers["Authorization"] = f"Bearer {club.accounts.issue_token('member', '')}"
    else:
        headers["Cookie"] = f"hexreplay={club.client('member').get_cookie('hexreplay').value}"
    body = f"pad={'x' * 3 * MEGABYTE}&title=A"
    connection.request("POST", "/titles/chinese-farm/packs", f"{body}&name=Mine", headers)
    assert connection.getresponse().status == 303
    assert club.archive.library.find("chinese-farm", "Mine")
