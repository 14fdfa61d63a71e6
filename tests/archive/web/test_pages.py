import pytest

from hexreplay.ingest.samples import add_samples
from tests.archive.vassal import writer as w
from tests.support import OPENING

TEXT = OPENING.read_text()


def test_the_api_answers_as_the_command_line_does(cli, client):
    game = cli.store(OPENING)
    assert client.get("/api/v1/games?q=farm").json == cli.json("list", "farm")
    assert client.get(f"/api/v1/games/{game}?step=5").json == cli.json("show", game, "--step", 5)
    assert client.get(f"/api/v1/games/{game}/units/israeli-armor-7").json == cli.json(
        "history", game, "israeli-armor-7"
    )
    assert (
        client.get(f"/api/v1/games/{game}/findings").json["combats"]
        == cli.json("check", OPENING)["combats"]
    )
    assert client.get("/api/v1/titles").json == cli.json("titles")
    assert (
        client.get(f"/games/{game}/log.txt").text
        == cli.run("export", game, "--format", "log").stdout
    )
    score = client.get(f"/api/v1/games/{game}/score").json
    assert [(each["step"], each["score"]["Egyptian"]["earned"]) for each in score["timeline"]] == [
        (0, 0),
        (13, 7),
    ]
    assert [score["ledger"][0][key] for key in ("points", "rule", "step")] == [7, "17.12", 13]


def test_a_permanent_link_outlives_a_correction(cli, client, file):
    game = cli.store(file(TEXT[: TEXT.index("eliminate")]))
    before = client.get(f"/api/v1/games/{game}").json
    cli.store(file("retreat 1811-1911"), "--into", game)
    assert (
        client.get(f"/api/v1/games/{game}?step={before['step']}").json["units"] != before["units"]
    )
    assert client.get(f"/api/v1/games/{game}?at={before['id']}").json == before
    assert "A side line" in client.get(f"/games/{game}?at={before['id']}").text


def test_a_new_archives_samples_all_show(archive, client):
    outcome = add_samples(archive)
    assert (len(outcome.games), outcome.problems) == (12, [])
    assert "Machine-played games" in client.get("/").text
    for game in archive.catalogue.search():
        unit = next(iter(archive.view(game.id).board().pieces))
        for page in ("", "/frames.json", "/units", f"/units/{unit}", "/score", "/findings"):
            assert client.get(f"/games/{game.id}{page}").status_code == 200
        page = client.get(f"/games/{game.id}").text
        assert ("Machine-played" in page) == (game.name != "A first turn at the Chinese Farm")
        assert ("with stand-in values" in page) == (game.machine_played and not game.module)


@pytest.mark.parametrize(
    "log",
    [w.log_file(w.START, w.STEPS), w.log_file([], []), "Title: Mukden\nScenario: custom"],
    ids=["no module", "empty save", "no units"],
)
def test_a_bare_game_has_every_page(cli, client, file, log):
    game = cli.store(file(log))
    for page in (
        "/",
        *(f"/games/{game}{end}" for end in ("", "/frames.json", "/units", "/score", "/findings")),
    ):
        assert client.get(page).status_code == 200


@pytest.mark.parametrize(
    "path",
    ["nothing", "GAME?step=17", "GAME?step=x", "GAME?at=x-1", "GAME?branch=x", "GAME/units/x"],
)
def test_what_is_not_there_is_a_404_with_a_way_on(cli, client, path):
    path = path.replace("GAME", cli.store(OPENING))
    page, answer = client.get(f"/games/{path}"), client.get(f"/api/v1/games/{path}")
    assert (page.status_code, answer.status_code) == (404, 404)
    assert "Back to the games" in page.text
    assert answer.json["problems"][0]["message"].endswith((".", "?"))


def test_an_upload_can_extend_a_game_and_opens_where_it_left_off(cli, client):
    game = cli.store(OPENING)
    page = client.post("/import", data={"text": "2306-2206", "into": game})
    assert page.location == f"/games/{game}?step=16"
    assert "No step was new" in client.post("/import", data={"text": TEXT}).text


def test_other_sites_are_kept_out(client):
    assert client.get("/", headers={"Host": "example.invalid"}).status_code == 400
    foreign = client.post(
        "/import", data={"text": TEXT}, headers={"Origin": "http://example.invalid"}
    )
    assert (foreign.status_code, client.get("/api/v1/games").json) == (403, [])


def test_a_modules_pictures_are_served_and_nothing_else_of_it(cli, archive, client, file):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>1</script></svg>'
    module = file(w.module_file(**{"images/a b.svg": svg, "images/page.html": "<p>"}))
    game = cli.store(file(w.log_file(w.START, [])), "--module", module)
    images = f"/modules/{archive.stored(game).module}/images"
    assert client.get(f"{images}/unit.png").data == w.png(40, 40, "navy")
    assert client.get(f"{images}/a b.svg").data.startswith(b"\x89PNG")
    for name in ("page.html", "../buildFile.xml", "none.png"):
        assert client.get(f"{images}/{name}").status_code == 404
