"""The sample VASSAL game and the walkthroughs' files are what the manual says they are."""

import io
import zipfile

import pytest

from hexreplay.projections.analysis.turning_points import turning_points
from hexreplay.publishing.articles.drafting import draft_article
from hexreplay.render.surface_factory import surface_for
from scripts.heron_river import components, play
from scripts.heron_river.__main__ import SAMPLE_SEED, games
from tests.support import ROOT

SEEDS = ROOT / "seeds"
DOWNLOADS = SEEDS / "downloads"


@pytest.fixture
def sample(cli):
    return cli.store(SEEDS / "heron-river.zip", "--module", DOWNLOADS / "heron-river.vmod")


def unzipped(data):
    """Without the packing, which differs between builds of zlib."""
    if not data.startswith(b"PK"):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: unzipped(archive.read(name)) for name in archive.namelist()}


def test_the_script_makes_the_same_logs_again():
    for name, data in games().items():
        assert unzipped(data) == unzipped((SEEDS / name).read_bytes()), name


def test_all_that_the_machine_did_is_inferred_from_its_logs(cli, sample):
    match, turns = play.Match(SAMPLE_SEED), range(1, components.TURNS + 1)
    done = [act for n in turns for side in components.SIDES for act in match.player_turn(n, side)]
    board, stats = cli.json("show", sample), cli.json("stats", sample)
    names = {each["id"]: each["name"].removesuffix(" (reduced)") for each in board["units"]}
    checked = cli.json(
        "check", SEEDS / "heron-river.zip", "--module", DOWNLOADS / "heron-river.vmod"
    )
    assert [
        (each["step"], {*map(names.get, each["attackers"])}, [*map(names.get, each["defenders"])])
        for each in checked["combats"]
    ] == [
        (step, {each.name for each in act.attackers}, [act.defender.name])
        for step, act in enumerate(done, 1)
        if isinstance(act, play.Roll)
    ]
    assert len(stats["losses"]) == len(components.UNITS) - len(match.places)
    assert {side: score["earned"] for side, score in board["score"].items()} == match.points
    assert (board["turn"], match.points) == (6, {"Blue": 32, "Red": 33})


def test_the_practice_logs_make_a_game_of_their_own_which_the_last_log_continues(cli, sample):
    practice = cli.store(DOWNLOADS / "heron-river-logs.zip")
    assert practice == cli.store(DOWNLOADS / "red-turn-6.vlog") != sample
    joins = [each["join"] for each in cli.json("logs", practice)["logs"]]
    assert joins == ["first", *["exact"] * 11]
    score = cli.json("show", practice)["score"]
    assert (score["Blue"]["earned"], score["Red"]["earned"]) == (34, 29)
    assert [each["machine_played"] for each in cli.json("list")] == [True, True]


def test_an_exported_log_is_still_machine_played(cli, sample, tmp_path):
    cli.run("export", sample, "--format", "vlog", "-o", log := tmp_path / "whole.vlog")
    other = type(cli)(tmp_path / "other")
    other.store(log)
    assert [each["machine_played"] for each in other.json("list")] == [True]


def test_a_draft_quotes_talk_but_not_the_chat_that_is_play(archive, sample):
    view = archive.view(sample)
    text = draft_article(view, surface_for(view), archive.notebook(sample)).text
    assert "That ends the game." in text
    assert [each for each in ("movement phase", ", so 3-1", "DE: the") if each in text] == []
    assert [each.text for each in turning_points(view) if each.text.startswith("Step ")] == []


def test_the_practice_mail_has_its_question_and_then_its_breach(cli, client):
    def draft_of(name):
        sent = {"logs": (io.BytesIO((DOWNLOADS / name).read_bytes()), name)}
        return client.post("/import", data=sent).location

    draft = draft_of("chinese-farm.mbox")
    report = client.get(f"{draft}/lines.json").json
    asked, _ = [row for each in report["passages"] for row in each["rows"] if row.get("problem")]
    assert asked["choices"] == [["Play 1809-1810", "1809-1810"]]
    answer = {"revision": report["revision"], "row": asked["row"], "text": "1809-1810"}
    client.post(f"{draft}/lines.json", json=answer)
    replay = client.post(f"{draft}/import").location.partition("?")[0]
    assert client.post(f"{draft_of('turn-2.eml')}/import").location == f"{replay}?step=15"
    findings = client.get(f"/api/v1{replay}/findings").json["findings"]
    assert [(each["level"], each["step"]) for each in findings] == [("breach", 19)]
    assert cli.json("import", DOWNLOADS / "chinese-farm.mbox")["games"][0]["added"] == 0
