"""A file that the user names is replaced whole, or not at all."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from hexreplay.store import atomic
from tests.archive.packs import builders
from tests.archive.store.test_backup import ROOM, in_a_process
from tests.support import OPENING, needs_posix

pytestmark = needs_posix


@pytest.mark.parametrize("command", ["pack export", "export", "publish"])
def test_a_full_disk_leaves_the_file_that_was_there(cli, archive, tmp_path, command):
    game, folder = cli.store(OPENING), tmp_path / "out"
    builders.begin(archive)
    folder.mkdir()
    arguments = {
        "pack export": ("pack", "export", builders.FARM, "My box", "-o", folder / "file"),
        "export": ("export", game, "--format", "log", "-o", folder / "file"),
        "publish": ("publish", folder),
    }[command]
    assert cli.run(*arguments).exit_code == 0
    if command == "publish":  # So that it is a page that finds no room.
        (folder / ".hexreplay-site").write_text("")

    def files():
        paths = (p for p in folder.rglob("*") if p.is_file() and p.name != ".hexreplay-site")
        return {path: path.read_bytes() for path in paths}

    before, result = files(), in_a_process(cli, *arguments, before=ROOM.format(100))
    assert (result.returncode, "cannot be written" in result.stderr) == (1, True)
    assert files() == before


def test_a_link_is_followed_and_the_files_permissions_are_kept(file, tmp_path):
    (target := file("old")).chmod(0o640)
    for name, to in (("link", target), ("dangling", tmp_path / "new")):
        (tmp_path / name).symlink_to(to)
        atomic.write_bytes(tmp_path / name, b"new")
        assert ((tmp_path / name).is_symlink(), to.read_bytes()) == (True, b"new")
    assert target.stat().st_mode & 0o777 == 0o640
    assert (tmp_path / "new").stat().st_mode == file("plain").stat().st_mode


def test_a_named_pipe_is_written_to(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as pool:
        read = pool.submit(pipe.read_bytes)
        atomic.write_bytes(pipe, b"through")
        assert (read.result(), pipe.is_fifo()) == (b"through", True)


def test_standard_output_is_written_to_be_it_a_pipe_or_a_file(cli, tmp_path):
    arguments = ("export", cli.store(OPENING), "--format", "log", "-o", "/dev/stdout")
    assert "Title: Chinese Farm" in in_a_process(cli, *arguments).stdout
    with (tmp_path / "redirected").open("w+") as output:
        command = [sys.executable, "-m", "hexreplay", *cli.options, *arguments]
        subprocess.run(command, stdout=output, check=True)
        assert "Title: Chinese Farm" in output.read()
