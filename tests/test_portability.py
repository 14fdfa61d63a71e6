"""What differs on Windows, as far as it can be shown anywhere. windows_check.py runs there."""

import io
import mimetypes
import os
import subprocess
import sys
import webbrowser
from pathlib import Path
from threading import Thread

import psutil
import pytest
from waitress.server import BaseWSGIServer

from hexreplay.store import atomic
from hexreplay.web import create_app
from tests.archive.auth.members import PASSWORD
from tests.archive.vassal import writer as w
from tests.support import OPENING

TEXT = OPENING.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("platform", "setting", "how", "opens"),
    [
        ("win32", "", "", True),
        ("darwin", "", "", True),
        ("linux", "DISPLAY", "", True),
        ("linux", "WAYLAND_DISPLAY", "", True),
        ("linux", "", "", False),
        ("darwin", "SSH_CONNECTION", "", False),
        ("win32", "HEXREPLAY_NO_BROWSER", "", False),
        ("win32", "", "--no-browser", False),
        ("win32", "", "hosted", False),
    ],
)
def test_the_site_opens_the_browser(cli, monkeypatch, platform, setting, how, opens):
    cli.store(OPENING)
    if how == "hosted":
        cli.run("user", "add", "keeper", typing=PASSWORD)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SSH_CONNECTION", "HEXREPLAY_NO_BROWSER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv(setting or "UNRELATED", "1")
    monkeypatch.setattr("hexreplay.cli.serving.sys", type("sys", (), {"platform": platform}))
    monkeypatch.setattr(
        "hexreplay.cli.serving.Thread", type("Now", (Thread,), {"start": Thread.run})
    )
    monkeypatch.setattr("hexreplay.cli.serving._log_requests", lambda _file: None)
    monkeypatch.setattr(webbrowser, "open", (opened := []).append)
    monkeypatch.setattr(BaseWSGIServer, "run", BaseWSGIServer.close)
    said = cli.run("serve", "--port=0", *[how] * how.startswith("-")).stderr
    assert opened == [said.partition("Open ")[2].split()[0]] * opens


def test_scripts_and_styles_keep_their_types_whatever_the_system_says(archive):
    mimetypes.add_type("text/plain", ".js")
    script = create_app(archive).test_client().get("/static/js/replay/main.js")
    assert script.mimetype == "text/javascript"


def test_wildcards_are_expanded_and_brackets_are_not(cli, file, tmp_path):
    for name in ("turn[1].txt", "turn[2].txt", "turn1.txt"):
        file(TEXT.replace("Player A", name), name)
    assert len(cli.json("import", tmp_path / "turn[*")["games"]) == 2
    assert "cannot be opened" in cli.run("import", tmp_path / "*.vlog").stderr


def test_a_folders_system_files_are_passed_over(cli, client, tmp_path):
    clutter = dict.fromkeys(("Thumbs.db", "desktop.ini", "~$turns.xlsx"), b"\0\1\2")
    files = clutter | {"game.txt": TEXT.encode()}
    (folder := tmp_path / "logs").mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    assert cli.json("import", folder)["problems"] == []
    sent = [(io.BytesIO(data), f"logs/{name}") for name, data in files.items()]
    assert client.post("/api/v1/games", data={"logs": sent}).json["problems"] == []


def test_piped_output_is_utf_8_whatever_the_code_page(cli, file):
    cli.store(file(TEXT.replace("A first turn", "Юрий")))
    command = [sys.executable, "-m", "hexreplay", *cli.options, "list"]
    narrow = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    listed = subprocess.check_output(command, env=os.environ | narrow)
    assert "Юрий" in listed.decode()


def test_a_piped_password_in_a_code_page_is_refused(cli):
    result = cli.run("user", "add", "keeper", typing="très long mot de passe".encode("cp850"))
    assert (result.exit_code, "not UTF-8" in result.stderr) == (1, True)


def test_no_account_is_named_for_a_device(cli):
    assert "Choose another" in cli.run("user", "add", "Con", typing=PASSWORD).stderr


def test_a_file_is_replaced_once_its_reader_lets_go(file, monkeypatch):
    refusals, replace = [PermissionError()] * 3, Path.replace

    def as_on_windows(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    atomic.write_bytes(path := file("old"), b"new")
    assert (path.read_bytes(), refusals) == (b"new", [])


def test_a_module_in_use_is_not_held_open(cli, archive, file):
    game = cli.store(file(w.log_file(w.START, w.STEPS)), "--module", file(w.module_file()))
    module = archive.view(game).module
    assert module.picture_data(module.picture("unit.png")) == w.png(40, 40, "navy")
    held = [Path(each.path) for each in psutil.Process().open_files()]
    assert [path for path in held if path.parent == cli.folder / "modules"] == []
