"""The hidden pieces of an unfinished game reach nobody who may not see them."""

import pytest

from hexreplay.auth import sharing
from hexreplay.editing import notes
from hexreplay.publishing import website
from tests.archive.auth.members import text_of
from tests.archive.auth.test_routes import known_routes
from tests.archive.publishing.builders import block
from tests.archive.vassal import writer as w

# In Crisis: Sinai 1973, a stack shows only its top unit.
TYPED = """Title: Crisis: Sinai 1973
Scenario: custom
place Egyptian 1-6 engineer "Zqsappers" 2224
place Egyptian 9-15 tank "Strongest" 2224; size brigade
place Israeli 6-15 tank "Reshef" 2820
Turn 1 Egyptian Movement
Strongest, Zqsappers 2224-2124
"""
FACE_DOWN = w.log_file(
    [*w.START, w.add("2", "Zqsappers", owner=w.PASSWORD), w.stack("20", "Main;150;105", "2")],
    [[w.move("20", "Main;90;70"), "CHAT* Zqsappers moves 0302 &rarr; 0201 *"]],
)
KINDS = pytest.mark.parametrize(
    ("log", "side"), [(TYPED, "Egyptian"), (FACE_DOWN, "Player A")], ids=["typed", "vassal"]
)


def everything_sent(club, who, game, side):
    client, said = club.client(who), []
    values = {"<game>": game, "<path:hex>": "2124", "<path:unit>": "2", "<table>": "units"}
    values |= {"<any(svg, png):extension>": "svg", "<any(csv, gif, html):form>": "html"}
    for _, method, route in known_routes():
        for gap, value in values.items():
            route = route.replace(gap, value)
        if method == "GET" and "<" not in route and "assets" not in route:
            more = f"seen_by={side}&step=1&near=1&hasty=1&show=moves&show=zones"
            answer = client.get(f"{route}{'&' if '?' in route else '?'}{more}")
            assert answer.status_code < 500, route
            said.append(text_of(answer.data))
    for kind in ("figure", "excerpt", "score", "luck", "losses", "unit") if who else ():
        at = club.archive.view(game).game.step_id
        lines = {"figure": [f"at: {at(1)}"], "excerpt": [f"from: {at(0)}", f"to: {at(1)}"]}
        text = block(kind, game, *lines.get(kind, ["unit: 2"] * (kind == "unit")))
        answer = client.post("/editor/preview", json={"text": text})
        assert answer.status_code == 200
        said.append(text_of(answer.data))
    return " ".join(said)


@KINDS
def test_no_route_sends_them_until_the_game_is_over(club, cli, tmp_path, log, side):
    game = club.store("owner", log)
    at = club.archive.view(game).game.step_id(1)
    notes.write(club.seen_by("owner"), game, notes.Note("n", at, text="Zqsappers wait."), 0)
    club.share(sharing.game(game), visibility="public", editors=["editor"], seats={"member": side})
    assert "zqsappers" in text_of(club.client("owner").get(f"/games/{game}/frames.json").data)
    assert "zqsappers" in text_of(club.client("member").get(f"/games/{game}/frames.json").data)
    for who in (None, "editor", "admin"):
        assert club.client(who).get(f"/games/{game}").status_code == 200
        sent = everything_sent(club, who, game, side)
        assert "zqsappers" not in sent
        assert "egyptian-engineer" not in sent
        assert club.client(who).get("/api/v1/games?q=zqsappers").json == []
    website.publish(club.archive, site := tmp_path / "site")
    assert "zqsappers" not in text_of((site / "games" / f"{game}.html").read_bytes())

    cli.json("details", game, "--result", "Draw")
    assert "zqsappers" in text_of(club.client().get(f"/games/{game}/frames.json").data)
    assert club.client().get(f"/games/{game}/units").status_code == 200


def test_a_seat_sees_its_own_side_only_and_cannot_write(club):
    game = club.store("owner", TYPED)
    club.share(sharing.game(game), editors=["member"], seats={"member": "Israeli"})
    member = club.client("member")
    names = [unit["name"] for unit in member.get(f"/api/v1/games/{game}").json["units"]]
    assert sorted(name.split()[0] for name in names) == ["Hidden", "Reshef", "Strongest"]
    refused = member.post(f"/games/{game}/variations", json={"at": "x"})
    assert (refused.status_code, "hidden pieces" in refused.text) == (403, True)


def test_a_variation_of_a_game_in_play_is_its_owners_alone(club):
    game, owner = club.store("owner", TYPED), club.client("owner")
    club.share(sharing.game(game), visibility="public")
    sent = {"at": club.archive.view(game).game.step_id(1), "orders": "Zqsappers 2224-2223"}
    line = owner.post(f"/games/{game}/variations", json=sent).json["branch"]
    for path in (
        f"/v/{line}",
        f"/games/{game}/frames.json?branch={line}",
        f"/games/{game}?at={line}-2",
    ):
        assert owner.get(path, follow_redirects=True).status_code == 200
        assert club.client().get(path).status_code == 404
