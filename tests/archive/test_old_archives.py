"""What was stored in each format must open, whole, for ever. Never regenerate these folders."""

import shutil
from pathlib import Path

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
