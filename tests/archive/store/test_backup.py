"""Backups, moves, kills and full disks: nothing is lost, and nothing is half stored."""

import random
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from hexreplay.archive import Archive
from hexreplay.editing import notes
from hexreplay.store import backup
from hexreplay.web import create_app
from tests.archive.auth.members import Club
from tests.archive.vassal import writer as w
from tests.databases import tamper
from tests.support import OPENING, ROOT, needs_posix, on_both

LONG_GAME = ROOT / "seeds" / "chinese-farm-i.txt"


def contents(cli):
    with closing(Archive(*cli.storage)) as archive:
        events = [(each.originator_id, each.topic, each.state) for each in archive.log.events()]
    files = [path for name in backup.FOLDERS for path in (cli.folder / name).glob("*.*")]
    files = [path for path in files if not path.name.endswith("-turn")]
    return events, {path.name: path.read_bytes() for path in files}, cli.json("list")


def zip_unchecked(cli, file):
    with zipfile.ZipFile(file, "w") as packed:
        packed.write(cli.folder / "events.sqlite", "events.sqlite")


def elsewhere(cli, tmp_path, database=""):
    return type(cli)(tmp_path / "elsewhere", database)


@on_both
def test_a_backup_restores_whole_with_its_accounts_and_files(cli, archive, tmp_path):
    things, copy = Club(archive).furnish("private"), elsewhere(cli, tmp_path)
    backed_up = cli.json("backup", file := tmp_path / "backup.zip")
    assert copy.json("restore", file) == backed_up == {"events": len(contents(cli)[0])}
    assert contents(copy) == contents(cli)
    assert len(contents(copy)[1]) == 3  # A module, a scan, and the owner's use of the disk.
    with closing(Archive(copy.folder)) as restored:
        club, path = Club(restored), f"/games/{things.game}"
        assert [club.client(who).get(path).status_code for who in ("owner", "member")] == [200, 404]
    assert "holds an archive" in copy.run("restore", file).stderr


def test_a_backup_restores_into_postgresql(cli, postgres, tmp_path):
    cli.store(OPENING)
    cli.json("backup", file := tmp_path / "backup.zip")
    (copy := elsewhere(cli, tmp_path, postgres)).json("restore", file)
    assert contents(copy) == contents(cli)


@on_both
def test_a_backup_made_during_imports_holds_only_whole_games(cli, archive, tmp_path, file):
    text, store = OPENING.read_text(), Club(archive).store
    with ThreadPoolExecutor(1) as pool:
        stored = [pool.submit(store, "owner", text.replace("Player A", f"P{n}")) for n in range(12)]
        for number in (0, 4, 8):
            stored[number].result()
            backup.back_up(archive.log, archive.folder, tmp_path / f"{number}.zip")
    for number in (0, 4, 8):
        (copy := type(cli)(tmp_path / str(number))).json("restore", tmp_path / f"{number}.zip")
        steps = [game["steps"] for game in copy.json("list")]
        assert (set(steps), len(steps) > number) == ({16}, True)


@pytest.mark.parametrize("fault", ["cut short", "tampered", "escaping"])
def test_a_bad_backup_restores_nothing(cli, tmp_path, fault):
    cli.store(OPENING)
    cli.json("backup", file := tmp_path / "backup.zip")
    if fault == "tampered":
        tamper(cli.storage, "DELETE FROM {events} WHERE originator_version = 5")
        zip_unchecked(cli, file)
    elif fault == "cut short":
        file.write_bytes(file.read_bytes()[:-99])
    elif fault == "escaping":
        with zipfile.ZipFile(file, "a") as packed:
            packed.writestr("../outside.txt", "")
    copy = elsewhere(cli, tmp_path)
    assert "backup" in copy.json("restore", file, status=1)["problems"][0]["message"]
    assert list(copy.folder.iterdir()) == []


def test_a_backup_that_cannot_be_opened_is_named(cli, tmp_path):
    assert "xx cannot be opened" in cli.run("restore", tmp_path / ("x" * 300)).stderr


def test_a_damaged_backup_gives_up_the_rest_when_it_is_unzipped(cli, tmp_path):
    game = cli.store(OPENING)
    tamper(cli.storage, "UPDATE {events} SET originator_id = 's:x' WHERE topic LIKE 'source%'")
    zip_unchecked(cli, file := tmp_path / "backup.zip")
    copy = elsewhere(cli, tmp_path)
    assert "unzip it" in copy.run("restore", file).stderr
    with zipfile.ZipFile(file) as packed:
        packed.extractall(copy.folder)
    assert copy.json("show", game)["steps"] == 16


def test_backup_neither_replaces_another_file_nor_invents_an_archive(cli, file):
    assert "no archive" in cli.run("backup", notes := file("My notes")).stderr
    cli.store(OPENING)
    assert "not a backup" in cli.run("backup", notes).stderr
    assert notes.read_text() == "My notes"


def test_verify_names_a_missing_module_and_an_altered_scan(cli, archive):
    things = Club(archive).furnish("private")
    (cli.folder / "modules" / f"{things.module}.zip").unlink()
    (cli.folder / "files" / things.scan).write_bytes(b"something else")
    module, scan = faults(cli)
    assert module == f"The module of game {things.vassal}, modules/{things.module}.zip, is missing."
    assert scan == f"The scan of {things.pack}, files/{things.scan}, was altered."


def annotate(archive, game, *authors):
    at = archive.view(game).game.step_id(3)
    for author in authors:
        notes.write(archive, game, notes.Note(author.lower(), at, author, "Bold."), 0)


def faults(cli):
    return [each["message"] for each in cli.json("verify", status=1)["problems"]]


@on_both
def test_verify_names_the_last_events_of_the_log_even_once_others_take_their_place(cli, archive):
    annotate(archive, game := cli.store(OPENING), "One", "Two", "Three")
    tamper(cli.storage, "DELETE FROM {events} WHERE topic LIKE 'notes%' AND originator_version > 1")
    assert faults(cli) == [f"Event 2 of stream n:{game} is missing."]
    annotate(archive, game, "Four", "Five", "Six")
    assert faults(cli) == [f"Event 2 of stream n:{game} is missing."]


def test_verify_names_a_members_game_that_is_gone_whole(cli, archive):
    game = Club(archive).store("owner", OPENING.read_text())
    tamper(cli.storage, "DELETE FROM {events} WHERE originator_id != 'accounts'")
    assert f"Event 1 of stream g:{game} is missing." in faults(cli)


def test_a_receipt_that_is_cut_short_or_cannot_be_kept_harms_nothing(cli):
    cli.store(OPENING)
    receipts = cli.folder / "receipts.jsonl"
    receipts.write_bytes(receipts.read_bytes()[:-9])
    game = cli.store(LONG_GAME)
    assert cli.json("verify") == {"problems": []}
    tamper(cli.storage, f"DELETE FROM {{events}} WHERE originator_id = 'g:{game}'")
    assert faults(cli) == [f"Event 1 of stream g:{game} is missing."]
    receipts.unlink()
    receipts.mkdir()
    assert cli.json("import", ROOT / "seeds" / "chinese-farm-ii.txt")["problems"] == []


def test_a_backup_restored_over_a_lost_log_is_whole_and_has_receipts_of_its_own(cli, tmp_path):
    game = cli.store(OPENING)
    cli.json("backup", file := tmp_path / "backup.zip")
    cli.store(LONG_GAME)
    (cli.folder / "events.sqlite").unlink()
    cli.json("restore", file)
    assert cli.json("verify") == {"problems": []}
    tamper(cli.storage, f"DELETE FROM {{events}} WHERE originator_id = 'g:{game}'")
    assert f"Event 1 of stream g:{game} is missing." in faults(cli)


def test_an_archive_moves_to_postgresql_and_back(cli, postgres, file):
    cli.store(file(w.log_file(w.START, w.STEPS)), "--module", file(w.module_file()))
    before, moved = contents(cli), type(cli)(cli.folder, postgres)
    assert "run: hexreplay move" in moved.run("list").stderr
    assert cli.json("move", postgres) == {"events": len(before[0])}
    assert "Set HEXREPLAY_DATABASE" in cli.run("list").stderr
    assert contents(moved) == before
    moved.store(OPENING)
    grown = contents(moved)
    moved.json("move", "sqlite")
    assert contents(cli) == grown
    assert cli.json("verify") == {"problems": []}


def test_a_move_never_mixes_two_archives(cli, postgres, tmp_path):
    elsewhere(cli, tmp_path, postgres).store(LONG_GAME)
    cli.store(OPENING)
    assert "holds other events" in cli.run("move", postgres).stderr
    assert len(cli.json("list")) == 1


def test_two_sites_on_one_database_show_each_others_imports(cli, postgres, tmp_path):
    with (
        closing(Archive(cli.folder, postgres, tmp_path / "one.sqlite")) as one,
        closing(Archive(cli.folder, postgres, tmp_path / "two.sqlite")) as two,
    ):
        sites = [create_app(each).test_client() for each in (one, two)]
        for site, log in zip(sites, (OPENING, LONG_GAME), strict=True):
            assert site.post("/api/v1/games", data={"text": log.read_text()}).status_code == 200
        first, second = (site.get("/api/v1/games").json for site in sites)
    assert (len(first), first) == (2, second)


def test_a_database_that_cannot_be_reached_is_told_without_its_password(cli, tmp_path):
    cli.database = f"postgresql://club:zqsecret@/games?host={tmp_path}"
    said = cli.run("list").stderr
    assert ("cannot be used" in said, "zqsecret" in said) == (True, False)


ROOM = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({}, resource.RLIM_INFINITY))"
"""No file can grow past a size, which is how a full disk looks to one process."""


def in_a_process(cli, *arguments, before=""):
    code = f"{before}\nfrom hexreplay.cli import main\nmain()"
    command = [sys.executable, "-B", "-c", code, *cli.options, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


KILLED_WHILE_WRITING = """
import os
from eventsourcing import {0}
insert = {0}.{1}._insert_{2}
def die(*given, **named):
    insert(*given, **named)
    os._exit(9)
{0}.{1}._insert_{2} = die
"""


@on_both
def test_an_import_killed_before_its_commit_leaves_nothing_and_can_be_made_again(cli):
    cli.store(OPENING)
    before, where = contents(cli), ("sqlite", "SQLiteAggregateRecorder", "events")
    if cli.database:
        where = ("postgres", "PostgresApplicationRecorder", "stored_events")
    killed = in_a_process(cli, "import", LONG_GAME, before=KILLED_WHILE_WRITING.format(*where))
    assert killed.returncode == 9, killed.stderr
    assert contents(cli) == before
    (game,) = cli.json("import", LONG_GAME)["games"]
    assert game["added"] == game["steps"]
    assert cli.json("verify") == {"problems": []}


@needs_posix
@pytest.mark.parametrize("command", ["import", "module", "backup"])
def test_a_full_disk_is_named_and_harms_nothing(cli, file, tmp_path, command):
    cli.store(OPENING)
    weighty = w.png(600, 420, "tan") + random.Random(1).randbytes(400_000)
    module = file(w.module_file(**{"images/field.png": weighty}))
    before = contents(cli)
    arguments = {
        "import": ("import", LONG_GAME),
        "module": ("import", file(w.log_file(w.START, w.STEPS)), "--module", module),
        "backup": ("backup", tmp_path / "backup.zip"),
    }[command]
    room = 20_000 if command == "backup" else 150_000
    result = in_a_process(cli, *arguments, before=ROOM.format(room))
    assert (result.returncode, "Traceback" in result.stderr) == (1, False)
    assert "is full" in result.stderr
    assert contents(cli) == before
    assert not (tmp_path / "backup.zip").exists()
