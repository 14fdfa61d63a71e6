"""Walks every route as a stranger, a member, a co-editor and the owner."""

import re
from pathlib import Path

import pytest

from hexreplay.auth import sharing
from hexreplay.packs.editors import saving as pack_editing
from hexreplay.web.auth import access, rate_limits
from tests.archive.auth.members import text_of

PACKS = ("/titles/<title>/edit", "/titles/<title>/packs/<pack>")
LATER = {"Prefer": "respond-async"}


def known_routes():
    level = None
    for line in (Path(__file__).parent / "routes.txt").read_text().splitlines():
        if line.startswith("["):
            level = line[1:-1]
        elif line and not line.startswith("#"):
            for each in dict.fromkeys(line.replace("~", pack) for pack in PACKS):
                yield level, *each.split(" ", 1)


def test_no_route_is_unknown_to_this_test(client):
    rules = client.application.url_map.iter_rules()
    served = {(method, r.rule) for r in rules for method in r.methods - {"HEAD", "OPTIONS"}}
    assert served == {(method, route.partition("?")[0]) for _, method, route in known_routes()}


def admitted(level, who, visibility):
    edits = who in ("owner", "editor")
    reads = edits or visibility != "private"
    return {
        "anyone": True,
        "those it is listed for": edits or visibility == "public",
        "a reader": reads,
        "a member": bool(who),
        "a member who may read": bool(who) and reads,
        "an editor": edits,
        "the owner": who == "owner",
        "whoever began it": who == "owner",
        "an administrator": False,
    }[level]


def addresser(club, things):
    """Fills a route's gaps with the owner's things."""
    owner, own = club.client("owner"), club.seen_by("owner")
    export = owner.get(f"/games/{things.game}/export/csv", headers=LATER).json["id"]
    log = {"text": f"Title: Chinese Farm\nScenario: I\nName: {things.word}\n2999-2998"}
    imported = owner.post("/import", data=log, headers=LATER).json["id"]
    queue = club.app.extensions["job_queue"]
    jobs = [queue.wait_for(queue.find(job, "owner"), None) for job in (export, imported)]
    pack_editing.add_scenario(own.library, own.library.stored(things.title, ""), "I", "")
    values = things._asdict() | {
        "at": club.archive.view(things.game).game.step_id(2),
        "code": club.accounts.invite("admin"),
        "draft": jobs[1].result["drafts"][0],
        "file": things.scan,
        "filename": "icon.svg",
        "page": "titles/sinai",
        "download": "heron-river-logs.zip",
        "hex": "1811",
        "table": "units",
        "formation": "israeli",
        "number": "1",
        "unit": "israeli-armor-7",
        "version": "1",
    }

    def address(route):
        own_title = "/edit" in route and route.startswith("/titles")
        given = values | {
            "title": things.title if own_title else "chinese-farm",
            "scenario": next(iter(club.archive.library.title(things.title).scenarios), "")
            if own_title
            else "I",
            "name": f"{things.word}.png" if "module" in route else f"p{things.word}",
            "job": imported if route.startswith("/import") else export,
            "game": things.vassal
            if route.endswith(("<game>/settings", "<game>/logs", "/understood", "<int:number>"))
            else things.game,
        }
        route = re.sub(r"<any\((\w+)[^>]*>", r"\1", route)
        return re.sub(r"<(?:\w+:)?(\w+)>", lambda gap: given[gap[1]], route)

    return address


@pytest.mark.parametrize("visibility", ["private", "unlisted", "public"])
def test_each_visitor_gets_what_is_theirs_and_no_more(club, visibility):
    things = club.furnish(visibility)
    address, wrong = addresser(club, things), []
    clients = {who: club.client(who) for who in (None, "member", "editor", "owner")}
    for client in clients.values() if visibility == "unlisted" else ():  # Each is sent the links.
        for pack in (("chinese-farm", things.pack), (things.title, "")):
            page = PACKS[bool(pack[1])].replace("<title>", pack[0]).replace("<pack>", pack[1])
            client.get(page, query_string={"key": club.key(sharing.pack(*pack))})
    # All the reading first, so that no write has changed what is read.
    for level, method, route in sorted(known_routes(), key=lambda each: each[1] != "GET"):
        for who, client in clients.items():
            allowed = admitted(level, who, visibility)
            if route.endswith(("/logout", "/remove", "/discard")) and allowed:
                if who == "editor":
                    continue
                client = club.client(who)
            before, path = club.archive.log.end, address(route)
            answer = client.open(path, method=method)
            status, said = answer.status_code, text_of(answer.data)
            sent_to_sign_in = status == 401 or (answer.location or "").startswith("/login")
            if allowed:
                sound = status < 400 if method == "GET" else status != 403 and status < 500
                sound = sound and not sent_to_sign_in
            else:
                sound = (sent_to_sign_in or status in (403, 404)) and club.archive.log.end == before
            # An address that holds the word has told it already.
            listed = admitted("those it is listed for", who, visibility)
            may_know = listed or (allowed and level not in ("anyone", "a member"))
            if not sound or (things.word in said and things.word not in path and not may_know):
                wrong.append((who, method, route, status))
    assert wrong == []


def test_every_endpoint_that_a_permission_or_a_limit_names_exists(client):
    """A view that was renamed would otherwise lose its check without a sign."""
    endpoints = client.application.view_functions
    whole = {
        *(*access.UNCHECKED, *access.FOR_ANYONE, *access.WRITE_ELSEWHERE, *access.LINKED_WITH_KEY),
        *(*access.WITH_HIDDEN_PIECES, *rate_limits.COSTLY, *rate_limits.PICTURES),
    }
    assert whole - endpoints.keys() == set()
    for start in (*access.FOR_MEMBERS, *access.FOR_OWNERS, *access.FOR_EDITORS, *access.NEED_QUOTA):
        assert any(each.startswith(start) for each in endpoints), start


def test_the_sign_in_link_on_the_sign_in_page_keeps_the_page_to_return_to(club):
    page = club.client(None).get("/login?next=/import").text
    assert 'href="/login?next=/import"' in page
