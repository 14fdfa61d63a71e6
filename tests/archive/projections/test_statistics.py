"""The figures of scenarios, players and comparisons, against games worked by hand."""

import csv
import io

import pytest

from hexreplay.editing.details import DetailsEditor
from hexreplay.projections.catalogue import catalogue
from tests.archive.projections.games import log, season, store
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import drag
from tests.archive.vassal.test_interpretation import FARM_MODULE, FARM_STEPS, farm_log
from tests.support import OPENING

SCENARIO = "/titles/chinese-farm/custom"


def table(client, path):
    return list(csv.reader(io.StringIO(client.get(path).data.decode("utf-8-sig"))))[1:]


def earned(figures, side="Israeli"):
    return [
        (turn["turn"], turn["games"], score["value"])
        for turn in figures["turns"]
        for score in turn["scores"]
        if (score["side"], score["measure"]) == (side, "earned")
    ]


def test_a_scenario_adds_up_its_games_and_keeps_the_machines_apart(archive, client):
    season(archive)
    figures = client.get(f"/api/v1{SCENARIO}").json
    assert figures["games"] == {"people": 4, "machine": 1}
    assert table(client, f"{SCENARIO}?csv=results") == [
        ["won", "Israeli", "1"],
        ["won", "Egyptian", "1"],
        ["draw", "", "1"],
        ["unfinished", "", "1"],
    ]
    assert [(each["turns"], each["games"]) for each in figures["lengths"]] == [
        (1, 1),
        (2, 1),
        (3, 1),
    ]
    # A 1-2-8 is worth 3 (17.11). After turn 1: 13, 33, 20 and 40. After turn 2: 33 and 43, the
    # unfinished game being still in it. After turn 3: 48.
    assert earned(figures) == [(0, 4, 0), (1, 4, 26.5), (2, 2, 38), (3, 1, 48)]
    assert figures["fighting"] == [{"hex": "1011", "attacks": 2, "losses": 2}]
    machine = client.get(f"/api/v1{SCENARIO}?played_by=machine").json
    assert (earned(machine), machine["fighting"]) == ([(0, 1, 0), (1, 1, 500)], [])


def test_sums_follow_edits_and_equal_those_built_afresh(archive, client):
    ids = season(archive)
    paths = [f"/api/v1{SCENARIO}", "/api/v1/players", "/api/v1/players/player a", "/api/v1/games"]
    before = [client.get(path).json for path in paths]
    DetailsEditor(archive, ids["Summer"]).edit({}, withdrawn=True)
    DetailsEditor(archive, ids["Winter"]).edit({"result": "IDF wins"})
    edited = [client.get(path).json for path in paths]
    # Turn 1: 13, 20 and 40. Turn 2: 33 and 1,040.
    assert earned(edited[0]) == [(0, 3, 0), (1, 3, 24.3), (2, 2, 536.5)]
    assert [each["games"] for each in edited[0]["results"]] == [2, 0, 1]
    archive.catalogue.rebuild()
    assert [client.get(path).json for path in paths] == edited
    DetailsEditor(archive, ids["Summer"]).edit({}, withdrawn=False)
    DetailsEditor(archive, ids["Winter"]).edit({"result": None})
    assert [client.get(path).json for path in paths[:3]] == before[:3]


def test_a_request_referees_only_a_few_games_and_says_how_many_are_left(
    archive, client, monkeypatch
):
    monkeypatch.setattr(catalogue, "MEASURED_AT_ONCE", (50, 1))
    season(archive)
    assert [client.get(f"/api/v1{SCENARIO}").json["pending"] for _ in range(5)] == [3, 2, 1, 0, 0]
    assert earned(client.get(f"/api/v1{SCENARIO}").json)[1] == (1, 4, 26.5)


def test_a_changed_pack_changes_the_scores_the_names_and_the_thumbnail(archive, client):
    def files(rules, name):
        """Scenario I gives the Egyptian 10 points for each unit east of the Canal."""
        head = f'id = "house"\nname = "{name}"\nfirst = "Israeli"\nprovenance = "supplied"'
        force = 'side = "Egyptian"\nrule = ""\nunits = { "1-2-8" = "1811 1812" }'
        return {"house.toml": f'{head}\nbased_on = "{rules}"\n[[forces]]\n{force}'}

    def state():
        (start,) = client.get("/api/v1/titles/chinese-farm/house").json["turns"]
        points = sum(score["value"] for score in start["scores"])
        return points, [each.id for each in archive.catalogue.search("cellar")]

    pack = archive.library.begin("chinese-farm", "Mine", files("I", "Attic"), "Begun")
    game = store(archive, "Title: Chinese Farm\nPack: Mine\nScenario: house\nResult: Draw")
    assert state() == (20, [])
    stamp = archive.catalogue.entry(game).stamp
    pack = archive.library.replace(pack, pack.version, files("", "Attic"), "No points")
    assert state() == (0, [])
    assert archive.catalogue.entry(game).stamp != stamp
    pack = archive.library.replace(pack, pack.version, files("I", "Cellar"), "Renamed")
    assert state() == (20, [game])
    archive.library.remove(pack)
    assert client.get("/titles/chinese-farm/house").status_code == 200


def test_a_players_record_is_by_side_and_opponent(archive, client):
    season(archive)
    store(archive, log("Alone", "Solo/1 <s@example.org>", "solo 1", (1,), "Israeli victory"))
    assert table(client, "/players?csv=players") == [
        ["Player A", "4", "2", "1", "0", "0", "1"],
        ["Player B", "3", "0", "0", "2", "0", "1"],
        ["Plàyer Ç", "1", "0", "1", "0", "0", "0"],
        ["Solo 1", "1", "0", "0", "0", "1", "0"],
    ]
    assert table(client, "/players/PLAYER A?csv=sides") == [
        ["Chinese Farm, Custom", "Egyptian", "2", "1", "1", "0", "0", "0"],
        ["Chinese Farm, Custom", "Israeli", "2", "1", "0", "0", "0", "1"],
    ]
    assert table(client, "/players/Player A?csv=opponents") == [
        ["Player B", "3", "2", "0", "0", "0", "1"],
        ["Plàyer Ç", "1", "0", "1", "0", "0", "0"],
    ]
    machine = client.get("/api/v1/players/Player B?played_by=machine").json
    assert (machine["games"], machine["record"]["lost"]) == ({"people": 3, "machine": 1}, 1)


def test_two_games_are_compared_turn_by_turn(archive, client):
    ids = season(archive)
    both = f"compare?a={ids['Summer']}&b={ids['Autumn']}"

    def told(end):
        points = end and next(s["value"] for s in end["scores"] if s["measure"] == "earned")
        return end and (points, end["losses"])

    turns = client.get(f"/api/v1/{both}").json["turns"]
    assert [(each["turn"], told(each["a"]), told(each["b"])) for each in turns] == [
        (0, (0, {}), (0, {})),
        (1, (33, {"Egyptian": 1}), (20, {})),
        (2, (43, {"Egyptian": 1}), None),
        (3, (48, {"Egyptian": 1}), None),
    ]
    rows = table(client, f"/{both}&csv=turns")
    assert [(row[0], row[2], row[-2]) for row in rows[2:4]] == [
        ("1", "Summer", "1"),
        ("1", "Autumn", "0"),
    ]
    assert "This game has no turn 3" in client.get(f"/{both}&turn=3").text


def test_a_unit_that_is_put_back_is_no_loss_to_its_scenario(cli, client, file):
    steps = [*FARM_STEPS, drag("p2311", "1811")]
    bound = cli.store(file(farm_log(steps)), "--module", file(FARM_MODULE))
    cli.json("settings", bound, "--dead-pile", "Dead", "--bind", "chinese-farm", "I")
    assert cli.json("stats", bound)["losses"] == []
    fighting = client.get("/api/v1/titles/chinese-farm/I").json["fighting"]
    assert sum(each["losses"] for each in fighting) == 0


def test_vassal_games_take_part_as_far_as_their_data_allows(cli, client, file):
    bound = cli.store(file(farm_log(FARM_STEPS)), "--module", file(FARM_MODULE))
    cli.json("settings", bound, "--dead-pile", "Dead", "--bind", "chinese-farm", "I")
    typed = cli.store(OPENING)
    # Each game loses a unit at 1811, and attacks it once from each side.
    worst = client.get("/api/v1/titles/chinese-farm/I").json["fighting"][0]
    assert worst == {"hex": "1811", "attacks": 4, "losses": 2}
    assert client.get(f"/compare?a={bound}&b={typed}").status_code == 200
    one = cli.store(file(w.log_file(w.START, w.STEPS, module="Other")))
    other = cli.store(file(w.log_file([w.add("a")], [drag("a", "0102")], module="Other")))
    last = client.get(f"/api/v1/compare?a={one}&b={other}").json["turns"][-1]
    assert (last["a"]["losses"], last["b"]["losses"]) == ({"": 1}, {})
    assert "Pieces removed" in client.get(f"/compare?a={one}&b={other}").text
    assert "same scenario" in client.get(f"/compare?a={one}&b={typed}").text


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/", 200, "No games yet"),
        ("/players", 200, "No players yet"),
        ("/compare", 200, "No games yet"),
        ("/titles/mukden/guerrilla", 200, "Import a game"),
        ("/titles/mukden/none", 404, "Mukden has no scenario"),
        ("/titles/none/none", 404, "There is no title"),
        ("/players/none", 404, "has a player called"),
        ("/compare?a=x&b=y", 404, "There is no game"),
        ("/api/v1/compare?a=x", 422, "Name two games"),
        ("/players?csv=x", 404, "Use players"),
    ],
)
def test_an_empty_archive_says_what_to_do(client, path, status, words):
    answer = client.get(path)
    assert (answer.status_code, words in answer.text) == (status, True)


def test_the_fighting_is_shaded_on_the_map_itself(archive, client):
    season(archive)
    page = client.get(SCENARIO).text
    drawing = page[page.index("The map, shaded") : page.index('class="heat"')]
    assert ('<pattern id="terrain-sand"' in drawing, ">1811</text>" in drawing) == (True, True)
