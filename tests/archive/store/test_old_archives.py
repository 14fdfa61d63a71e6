"""What was stored in each format must open, whole, for ever. Never regenerate these folders."""

import re
import shutil
from contextlib import closing
from pathlib import Path

from hexreplay.archive import Archive
from hexreplay.web import create_app
from tests.archive.auth.members import Club
from tests.support import OPENING


def test_format_1(cli):
    """The opening sample; and two VASSAL logs with a module, a side line and a dead pile."""
    shutil.copytree(Path(__file__).parent / "format-1", cli.folder)
    vassal, typed = cli.json("list")
    assert cli.json("verify") == {"problems": []}

    assert cli.json("show", typed["id"])["score"]["Egyptian"]["earned"] == 7
    assert "{ The advance leaves" in cli.run("export", typed["id"], "--format", "log").stdout
    assert cli.json("import", OPENING)["games"] == [{"id": typed["id"], "steps": 16, "added": 0}]

    units = cli.json("show", vassal["id"])["units"]
    fates = [(unit["hex"], unit["status"]) for unit in units]
    assert fates == [("0102", "on_map"), ("0501", "on_map"), (None, "eliminated")]


def test_format_1_of_a_club(cli):
    """Four accounts. Both private and public: a typed game with a note and a variation, a VASSAL
    game with its module, an article, a pack with a scan, and a title of one's own."""
    shutil.copytree(Path(__file__).parent / "format-1-club", cli.folder)
    assert cli.json("verify") == {"problems": []}
    assert [len(cli.json(*each)) for each in (["list"], ["articles"], ["pack", "list"])] == [
        4,
        2,
        4,
    ]
    with closing(Archive(cli.folder)) as archive:
        club = Club(archive)
        stranger, editor = club.client(), club.client("editor")
        (game,) = stranger.get("/api/v1/games?title=chinese-farm").json
        (note,) = stranger.get(f"/api/v1/games/{game['id']}/notes").json
        assert (note["step"], note["text"]) == (3, "Note zqpublic")
        lines = stranger.get(f"/api/v1/games/{game['id']}/branches").json
        assert [line["kind"] for line in lines] == ["played", "variation"]
        for client, status in ((stranger, 404), (editor, 200)):
            assert client.get("/articles/article-zqprivate").status_code == status
        page = stranger.get("/articles/article-zqpublic").text
        assert ("About zqpublic." in page, 'class="article-block' in page) == (True, True)
        scan = archive.library.title("chinese-farm", "Box zqpublic").map.scan
        assert stranger.get(f"/pictures/{scan.file}").mimetype == "image/jpeg"


def test_format_1_of_an_annotated_vassal_game(cli):
    """Three logs, with a missing one between the last two, in which the truck moved. Two notes,
    a variation and an article."""
    shutil.copytree(Path(__file__).parent / "format-1-vassal", cli.folder)
    assert cli.json("verify") == {"problems": []}
    (game,) = cli.json("list")
    assert (game["steps"], game["module"]) == (9, "Test Module")

    def hexes(*options):
        units = cli.json("show", game["id"], *options)["units"]
        return {unit["name"]: unit["hex"] for unit in units}

    still = {"Fort": "0605", "Rifles": "0104", "Mortar": "0805", "Depot": "0905"}
    start = still | {"Tank": "0101", "Scout": "0201", "Gun": "0505", "Truck": "0103"}
    before_the_gap = start | {"Tank": "0202", "Scout": None, "Gun": "0403"}
    assert (hexes("--step", 0), hexes("--step", 6)) == (start, before_the_gap)
    assert hexes("--step", 7) == before_the_gap | {"Truck": "0203"}
    assert hexes() == before_the_gap | {"Truck": "0203", "Tank": "0303"}
    assert "Off we go" in cli.run("export", game["id"], "--format", "csv").stdout

    with closing(Archive(cli.folder)) as archive:
        client, api = create_app(archive).test_client(), f"/api/v1/games/{game['id']}"
        assert client.get(f"{api}/findings").json["rolls"]["standing"] == 2

        main, variation = client.get(f"{api}/branches").json
        assert (variation["name"], variation["author"]) == ("The gun holds back", "Player B")
        moved = {"Tank": "0202", "Scout": "0302", "Gun": "0504"}
        assert hexes("--branch", variation["id"]) == start | moved

        notes = client.get(f"{api}/notes").json
        assert [(n["branch"], n["step"], n["author"], n["text"]) for n in notes] == [
            (main["id"], 1, "Player A", "The tank *leads*."),
            (variation["id"], 4, "Player B", "Safer."),
        ]
        assert (notes[0]["unit"], notes[0]["glyph"], notes[0]["bookmark"]) == ("a", "!", True)
        (arrow,) = notes[0]["drawings"]
        assert [(end["x"], end["y"]) for end in arrow["places"]] == [(30, 35), (90, 140)]

        page = client.get("/articles/a-short-fight").text
        for words in ("The scout went too far.", "Before the gun moves.", "The gun answers."):
            assert words in page
        assert page.count('<figure class="article-block') == 2
        picture = re.search(r"/modules/\w+/atlases/0", page)[0]
        assert client.get(picture).mimetype == "image/png"
