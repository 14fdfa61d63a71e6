"""What was stored in each format must open, whole, for ever. Never regenerate these folders."""

import shutil
from contextlib import closing
from pathlib import Path

from hexreplay.archive import Archive
from tests.archive.club.members import Club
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
        assert ("About zqpublic." in page, 'class="exhibit' in page) == (True, True)
        scan = archive.library.title("chinese-farm", "Box zqpublic").map.scan
        assert stranger.get(f"/pictures/{scan.file}").mimetype == "image/jpeg"
