"""The scripts' types describe the JSON that the server really sends."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from hexreplay.editing import notes
from hexreplay.render.replay import frame_pages
from hexreplay.store.records import Note, Shape
from tests.archive.vassal import pbem, writer
from tests.archive.web.test_crisis_replay import LOG

ROOT = Path(__file__).parents[3]
TSC = ROOT / "node_modules" / "typescript" / "bin" / "tsc"
TYPES = ROOT / "templates" / "static" / "js" / "types" / "frames.d.ts"


@pytest.fixture
def type_errors(tmp_path):
    """Checks pages as literals, so a field that the types lack is an error too."""
    if not (node := shutil.which("node")) or not TSC.exists():
        message = "NO TYPESCRIPT: install Node.js, and run npm install"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)

    def check(*pages):
        source = f"const pages: FramePageData[] = {json.dumps(pages, indent=1)};"
        (tmp_path / "pages.ts").write_text(source, encoding="utf-8")
        command = [node, TSC, "--noEmit", "--strict", "--lib", "es2024", "pages.ts", TYPES]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.stdout + done.stderr

    return check


def test_frames_have_the_declared_types(type_errors, archive, cli, client, file, monkeypatch):
    drags = [pbem.drag("a", "0203"), pbem.roll(4), pbem.say("Your move.")]
    vassal = file(writer.log_file(pbem.position(a="0202"), drags), "turn.vlog")
    games = [cli.store(file(LOG + "Reshef 2423-2424 { Too late. }\n")), cli.store(vassal)]
    step = archive.view(games[0]).game.step_id(2)
    note = Note("n", step, "Player A", "Bold.", glyph="!", shapes=(Shape("circle", ("2224",)),))
    notes.write(archive, games[0], note, 0)
    whole = [client.get(f"/games/{game}/frames.json").json for game in games]
    monkeypatch.setattr(frame_pages, "SENT_WHOLE", 2)
    paged = [client.get(f"/games/{game}/frames.json?near=1").json for game in games]
    fields = {name for page in whole for frame in page["frames"] for name in frame}
    assert fields >= {"card", "changes", "comments", "findings", "score", "sheets", "tracks"}
    assert whole[0]["annotations"]["notes"][0]["drawn"]
    assert paged[0]["outline"]["findings"]
    assert type_errors(*whole, *paged) == ""


def test_a_renamed_field_is_noticed(type_errors, cli, client, file):
    page = client.get(f"/games/{cli.store(file(LOG))}/frames.json").json
    page["frames"][1]["heading"] = page["frames"][1].pop("title")
    assert "heading" in type_errors(page)
