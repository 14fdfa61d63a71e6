"""A damaged archive is never taken for a whole one, nor allowed to replace a good backup."""

import shutil
import sqlite3
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from waitress.server import BaseWSGIServer

from hexreplay.archive import Archive
from hexreplay.errors import DiskFullError
from hexreplay.vassal.module import Module
from hexreplay.web import create_app
from tests.archive.store.test_backup import (
    LONG_GAME,
    ROOM,
    annotate,
    elsewhere,
    faults,
    in_a_process,
    zip_unchecked,
)
from tests.archive.vassal import writer as w
from tests.databases import sql, tamper
from tests.support import OPENING, needs_posix, on_both


@pytest.fixture
def backup(cli, file, tmp_path):
    cli.store(OPENING)
    cli.store(file(w.log_file(w.START, w.STEPS)), "--module", file(w.module_file()))
    cli.json("backup", path := tmp_path / "backup.zip")
    return path


def zero_an_index_page(cli):
    with closing(sqlite3.connect(path := cli.folder / "events.sqlite")) as database:
        ((page,),) = database.execute("SELECT rootpage FROM sqlite_master WHERE type = 'index'")
        ((size,),) = database.execute("PRAGMA page_size")
    with path.open("r+b") as events:
        events.seek((page - 1) * size)
        events.write(bytes(size))


def rewrite_the_module(cli):
    (path,) = cli.folder.glob("modules/*.zip")
    with zipfile.ZipFile(path) as packed:
        entries = {name: packed.read(name) for name in packed.namelist()}
    path.write_bytes(w.zipped(entries | {"images/field.png": w.png(600, 420, "red")}))


def empty_the_file(cli):
    (cli.folder / "events.sqlite").write_bytes(b"")


def empty_the_file_and_lose_the_receipts(cli):
    empty_the_file(cli)
    (cli.folder / "receipts.jsonl").unlink()


def delete_the_file(cli):
    (cli.folder / "events.sqlite").unlink()


def delete_every_event(cli):
    tamper(cli.storage, "DELETE FROM {events}")


def cut_the_last_event(cli):
    tamper(cli.storage, "DELETE FROM {events} WHERE rowid = (SELECT max(rowid) FROM {events})")


EMPTYINGS = [
    empty_the_file,
    empty_the_file_and_lose_the_receipts,
    delete_the_file,
    delete_every_event,
]


@pytest.mark.parametrize(
    "harm", [zero_an_index_page, rewrite_the_module, cut_the_last_event, *EMPTYINGS]
)
def test_damage_fails_verify_and_leaves_the_backup_as_it_was(cli, backup, harm):
    before = backup.read_bytes()
    harm(cli)
    assert faults(cli)
    assert [cli.run("backup", to).exit_code for to in (backup, f"{backup}.new")] == [1, 1]
    assert backup.read_bytes() == before
    assert list(backup.parent.glob(".hexreplay*")) + list(backup.parent.glob("*.new")) == []


@on_both
def test_a_refused_backup_names_the_damage(cli, backup):
    tamper(cli.storage, "DELETE FROM {events} WHERE originator_version = 5")
    assert "Event 5 of stream" in cli.run("backup", backup).stderr


def test_a_backup_with_a_zeroed_index_is_not_restored(cli, backup, tmp_path):
    zero_an_index_page(cli)
    zip_unchecked(cli, backup)
    assert "database is damaged" in elsewhere(cli, tmp_path).run("restore", backup).stderr


@pytest.mark.parametrize("harm", EMPTYINGS)
def test_an_emptied_archive_is_not_taken_for_a_new_one(cli, harm, monkeypatch):
    monkeypatch.setattr(BaseWSGIServer, "run", BaseWSGIServer.close)
    cli.store(OPENING)
    harm(cli)
    for command in (["serve", "--port=0"], ["list"], ["import", OPENING]):
        result = cli.run(*command)
        assert (result.exit_code, "is not new" in result.stderr) == (1, True)


def test_an_empty_database_is_not_taken_for_the_archives_own(cli, postgres):
    cli.database = postgres
    cli.store(OPENING)
    sql(cli.storage, "DROP SCHEMA public CASCADE", "CREATE SCHEMA public")
    assert "is not new" in cli.run("list").stderr


def test_verify_checks_a_module_by_its_id(cli, backup):
    (path,) = cli.folder.glob("modules/*.zip")
    assert (Module(path).id, cli.json("verify")) == (path.stem, {"problems": []})


@needs_posix
@on_both
def test_a_backup_replaces_an_earlier_one_of_the_same_archive(cli, backup, tmp_path):
    (link := tmp_path / "latest.zip").symlink_to(backup)
    cli.store(LONG_GAME)
    (cli.folder / "cache").mkdir()
    (cli.folder / "cache" / f"{'0' * 32}.png").touch()
    cli.json("backup", link)
    (copy := elsewhere(cli, tmp_path)).json("restore", backup)
    assert (len(copy.json("list")), link.is_symlink()) == (3, True)
    assert not (copy.folder / "cache").exists()


def test_a_backup_replaces_no_other_zip(cli, backup, file):
    module = file(w.module_file(), "game.vmod")
    before = [each.read_bytes() for each in (module, backup)]
    assert "not a backup" in cli.run("backup", module).stderr
    shutil.rmtree(cli.folder)
    cli.store(LONG_GAME)
    assert "holds events that this archive does not" in cli.run("backup", backup).stderr
    assert [each.read_bytes() for each in (module, backup)] == before


def with_no_room(cli, *arguments, before=""):
    return in_a_process(cli, *arguments, before=f"{ROOM.format(0)}\n{before}")


# The archive is open by then, and the backup's disk is another.
ROOM_FOR_THE_BACKUP = """
from hexreplay.store import backup
back_up = backup.back_up
def elsewhere(log, folder, file):
    assert log.database.read_only
    resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    return back_up(log, folder, file)
backup.back_up = elsewhere
"""


@needs_posix
def test_on_a_full_disk_an_archive_is_verified_and_backed_up_elsewhere(cli, tmp_path):
    cli.store(OPENING)
    assert "is whole" in with_no_room(cli, "verify").stdout
    done = with_no_room(cli, "backup", file := tmp_path / "b.zip", before=ROOM_FOR_THE_BACKUP)
    assert done.returncode == 0, done.stderr
    (copy := elsewhere(cli, tmp_path)).json("restore", file)
    assert copy.json("list") == cli.json("list")


@needs_posix
@pytest.mark.parametrize("read_models", ["current", "behind", "deleted"])
def test_on_a_full_disk_the_games_are_listed(cli, read_models):
    game = cli.store(OPENING)
    if read_models == "current":
        cli.run("list")
    elif read_models == "deleted":
        (cli.folder / "read-models.sqlite").unlink()
    assert game in with_no_room(cli, "list").stdout
    assert "is full" in with_no_room(cli, "import", LONG_GAME).stderr
    assert len(cli.json("list")) == 1


def test_a_site_started_on_a_full_disk_writes_once_there_is_room(cli):
    resource = pytest.importorskip("resource")
    game = cli.store(OPENING)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        archive = Archive(*cli.storage)
        with pytest.raises(DiskFullError):
            annotate(archive, game, "Early")
        assert archive.view(game).last == 16
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    with closing(archive), ThreadPoolExecutor(3) as pool:
        readers = [pool.submit(lambda: [archive.log.end for _ in range(300)]) for _ in range(3)]
        annotate(archive, game, "Late")
        assert all(min(each.result()) > 0 for each in readers)
        assert len(archive.notebook(game).notes) == 1
        assert create_app(archive).test_client().get("/health").status_code == 200
    assert cli.json("verify") == {"problems": []}


def test_health_fails_while_the_disk_is_full(cli, client):
    resource = pytest.importorskip("resource")
    cli.store(OPENING)
    assert client.get("/health").status_code == 200
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, limits[1]))
    try:
        statuses = [client.get(path).status_code for path in ("/health", "/api/v1/games")]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (statuses, client.get("/health").status_code) == ([503, 200], 200)


@pytest.mark.parametrize("schema", ["{role}", "games", '"War-Games. ""1973"" "', None])
def test_a_role_needs_only_a_schema_of_its_own(cli, postgres, tmp_path, schema):
    other = elsewhere(cli, tmp_path, postgres)
    other.store(LONG_GAME)  # Another archive, in the schema "public".
    role = conninfo_to_dict(postgres)["dbname"]
    with psycopg.connect(postgres, autocommit=True) as server:
        server.execute(f"CREATE ROLE {role} LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
        cli.database = make_conninfo(postgres, user=role)
        try:
            if not schema:
                assert "CREATE SCHEMA hexreplay" in cli.run("list").stderr
                return
            server.execute(f"CREATE SCHEMA {schema.format(role=role)} AUTHORIZATION {role}")
            game = cli.store(OPENING)
            assert [each["id"] for each in cli.json("list")] == [game]
            assert (cli.json("verify"), len(other.json("list"))) == ({"problems": []}, 1)
        finally:
            server.execute(f"DROP OWNED BY {role} CASCADE; DROP ROLE {role}")
