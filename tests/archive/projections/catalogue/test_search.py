"""Search, filters, paging and thumbnails."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from hexreplay.editing.details import DetailsEditor
from hexreplay.projections.catalogue import catalogue
from hexreplay.projections.catalogue.types import GameFilter
from hexreplay.store import event_log, games, notebooks, streams
from hexreplay.store.records import Note, NoteRemoved, NoteWritten, Shape
from tests.archive.projections.games import log, season, store
from tests.archive.vassal import writer as w


def names(client, query):
    return " ".join(game["name"] for game in client.get(f"/api/v1/games?{query}").json)


def test_filters_and_search_narrow_the_list(archive, client, cli):
    season(archive)
    expected = {
        "": "Robot Winter Autumn Summer Spring",
        "played_by=people&sort=name": "Autumn Spring Summer Winter",
        "played_by=machine": "Robot",
        "sort=date&since=2000": "Summer Autumn Spring",
        "title=mukden": "",
        "title=chinese-farm&scenario=custom&result=israeli": "Robot Spring",
        "scenario=chinese-farm/custom&result=Egyptian": "Summer",
        "result=draw": "Autumn",
        "result=unfinished": "Winter",
        "tag=LADDER": "Summer Spring",
        "tag=lad": "",
        "player=PLÀYER Ç": "Autumn",
        "player=Player A&tag=teaching": "Spring",
        "until=2023": "Spring",
        "until=2023-03-14": "",
        "since=2023-03-15&until=2023-03-15": "Spring",
        "since=2024-08": "Autumn",
        "since=July 2024&until=2024-07-02": "Autumn Summer",
        "q=teach": "Spring",
        "q=player c autumn": "Autumn",
        "q=CAFE wint": "Winter",
        "q=café summer": "",
        "q=rossroads": "",
        "q=summer OR winter": "",
    }
    assert {query: names(client, query) for query in expected} == expected
    assert client.get("/api/v1/games?q=cafe&result=unfinished&player=player b").json == cli.json(
        "list", "cafe", "--result", "unfinished", "--player", "player b"
    )
    rows = csv.DictReader(io.StringIO(client.get("/?csv=games&tag=ladder").text))
    assert [(row["name"], row["winner"]) for row in rows] == [
        ("Summer", "Egyptian"),
        ("Spring", "Israeli"),
    ]


@pytest.mark.parametrize(
    "query", ["since=6/10/2024", "until=soon", "sort=x", "played_by=x", "page=0", "page=1e9"]
)
def test_a_filter_that_cannot_be_read_is_explained(client, query):
    page, answer = client.get(f"/?{query}"), client.get(f"/api/v1/games?{query}")
    assert (page.status_code, answer.status_code) == (422, 422)
    assert answer.json["problems"][0]["message"] in page.text


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("\"'*^():-+{}\0§ \\%_é\ud800") | st.text())
def test_any_text_is_a_safe_search(archive, text):
    if not archive.log.end:
        store(archive, log("Quiet"))
    before = (archive.folder / "read-models.sqlite").exists() and archive.catalogue.search()
    archive.catalogue.entries(GameFilter(text, tag=text, player=text))
    found = archive.catalogue.search(f"NEAR({text}")
    assert found == []
    assert before is False or archive.catalogue.search() == before


def test_a_match_in_a_comment_links_to_its_step(archive, client):
    game = store(archive, log("Spring", points=(1,)) + "\n{ The Café held. }\n1010-0909")
    (found,) = client.get("/api/v1/games?q=spring cafe").json
    assert found["match"]["parts"] == ["The ", "Café", " held."]
    # The heading is step 1 and the award step 2.
    assert client.get(f"/api/v1/games/{game}?at={found['match']['at']}").json["step"] == 2
    assert client.get("/api/v1/games?q=spring").json[0]["match"] is None


def test_chat_is_searched_and_a_modules_reports_are_not(cli, client, file):
    cli.store(file(w.log_file(w.START, w.STEPS)))
    assert client.get("/api/v1/games?q=luck").json[0]["match"]["author"] == "Player A"
    assert client.get("/api/v1/games?q=moves").json == []
    assert len(client.get("/api/v1/games?title=vassal:Test Module").json) == 1


def test_annotations_are_searched_as_they_now_stand(archive, client):
    game = store(archive, log("Spring", points=(1,)))
    step = archive.view(game).game.step_id(1)

    def write(record):
        archive.log.append(streams.encode_records(notebooks.load(archive.log, game).head, [record]))

    label = Shape("label", ("1010",), text="Schwerpunkt")
    write(NoteWritten(Note("n", step, text="A **bold** [stroke](/x)", shapes=(label,)), ""))
    match = client.get("/api/v1/games?q=bold").json[0]["match"]
    assert (match["at"], match["parts"]) == (step, ["A ", "bold", " stroke"])
    archive.catalogue.rebuild()
    assert names(client, "q=schwer") == "Spring"
    write(NoteWritten(Note("n", step, text="A timid one"), ""))
    assert (names(client, "q=bold"), names(client, "q=timid")) == ("", "Spring")
    write(NoteRemoved("n", ""))
    assert (names(client, "q=timid"), names(client, "q=spring")) == ("", "Spring")


def test_pages_follow_on_past_where_counting_stops(archive, client, monkeypatch):
    monkeypatch.setattr(catalogue, "COUNTED_AHEAD", 1)
    season(archive)
    seen, address = [], "/api/v1/games?per_page=2&q=farm"
    while address:
        answer = client.get(address)
        seen.append([game["name"] for game in answer.json])
        links = answer.headers.get("Link", "").split(", ")
        address = next((link[1 : link.index(">")] for link in links if 'rel="next"' in link), "")
    assert seen == [["Robot", "Winter"], ["Autumn", "Summer"], ["Spring"]]
    page = archive.catalogue.page(GameFilter(), 1, 2)
    assert (page.total, page.more) == (4, True)
    assert "The list ends before this page" in client.get("/?page=9").text


def test_games_and_notes_that_span_pages_of_the_log_are_built_the_same(archive, monkeypatch):
    ids = season(archive)
    note = NoteWritten(Note("n", archive.view(ids["Spring"]).game.step_id(1), text="Bold"), "")
    archive.log.append(
        streams.encode_records(notebooks.load(archive.log, ids["Spring"]).head, [note])
    )
    DetailsEditor(archive, ids["Spring"]).edit({"name": "Thaw"})
    monkeypatch.setattr(event_log, "PAGE_SIZE", 2)
    archive.catalogue.rebuild()
    listed = [game.name for game in archive.catalogue.search()]
    assert listed == ["Thaw", "Robot", "Winter", "Autumn", "Summer"]
    assert [game.name for game in archive.catalogue.search("bold")] == ["Thaw"]


def test_no_game_is_loaded_to_list_search_or_sum(archive, client, monkeypatch):
    season(archive)
    client.get("/titles/chinese-farm/custom")
    monkeypatch.delattr(games, "load")
    for path in ("/", "/?q=cafe", "/players", "/players/Player A", "/titles/chinese-farm/custom"):
        assert client.get(path).status_code == 200, path


def middle(answer):
    picture = Image.open(io.BytesIO(answer.data)).convert("RGB")
    return picture.getpixel((picture.width // 2, picture.height // 2))


NAVY, TAN = pytest.approx((0, 0, 128), abs=12), pytest.approx((210, 180, 140), abs=12)


def test_a_thumbnail_is_drawn_once_and_follows_its_game(archive, cli, client, file, monkeypatch):
    start = [w.add("1", at="Main;300;210")]
    game = cli.store(file(w.log_file(start, [])), "--module", file(w.module_file()))
    path, stamp = f"/games/{game}/thumbnail.webp", archive.catalogue.entry(game).stamp
    first = client.get(f"{path}?v={stamp}")
    assert (middle(first), first.cache_control.immutable) == (NAVY, True)
    assert client.get(path, headers={"If-None-Match": first.headers["ETag"]}).status_code == 304
    with monkeypatch.context() as patch:
        patch.delattr(games, "load")
        assert client.get(path).data == first.data
    cli.store(file(w.log_file(start, [[w.move("1", "Main;30;210")]])), "--into", game)
    later = client.get(f"{path}?v={stamp}")
    assert (middle(later), later.cache_control.immutable) == (TAN, False)
    assert middle(client.get(f"{path}?opening=1")) == NAVY
    assert client.get("/games/none/thumbnail.webp").status_code == 404


@pytest.mark.parametrize("case", ["masked", "svg", "damaged"])
def test_a_thumbnail_shows_no_hidden_face_and_opens_no_file(cli, client, file, case):
    navy = file(w.png(40, 40, "navy"), "navy.png")
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">'
        f'<image href="{navy}" width="40" height="40"/></svg>'
    )
    piece = w.add("1", at="Main;300;210", owner=w.PASSWORD if case == "masked" else "null")
    piece = piece.replace("unit.png", {"svg": "a.svg", "damaged": "cut.png"}.get(case, "unit.png"))
    module = w.module_file(**{"images/a.svg": svg, "images/cut.png": navy.read_bytes()[:60]})
    game = cli.store(file(w.log_file([piece], [])), "--module", file(module))
    assert middle(client.get(f"/games/{game}/thumbnail.webp")) != NAVY
