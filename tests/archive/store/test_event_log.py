import io
import os
import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from hexreplay.archive import Archive
from hexreplay.errors import ArchiveError, ConflictError
from hexreplay.ingest.importing import import_logs
from hexreplay.ingest.unpacking import Upload
from hexreplay.store import games, records
from hexreplay_engine.model import events as ev
from tests.databases import everything, sql, tamper
from tests.support import LOGS, OPENING, on_both

TEXT = OPENING.read_text(encoding="utf-8")
OF_THE_LINE = "WHERE originator_id LIKE 'l:%' AND originator_version"
KILL = """Title: Chinese Farm
Scenario: custom
Map: blank
place Israeli 4-3-12 1010
place Egyptian 1-2-8 1011
Turn 1 Israeli Combat (Mobile)
1010 vs 1011"""


pytestmark = on_both


def boards(cli, game):
    steps = cli.json("show", game)["steps"]
    shown = (cli.json("show", game, "--step", step) for step in range(steps + 1))
    return [(each["turn"], each["phase"], each["units"], each["score"]) for each in shown]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE {events} SET topic = 'x'",
        "DELETE FROM {events}",
        "INSERT INTO {events} SELECT * FROM {events} LIMIT 1",
        "INSERT INTO {events} VALUES ('new', 2, 'x', '')",
        "wholesale",
    ],
)
def test_events_cannot_be_changed_removed_replaced_or_skipped(cli, statement):
    cli.store(OPENING)
    before = everything(cli)
    if statement == "wholesale":
        replacing = "INSERT OR REPLACE INTO {events} SELECT * FROM {events} LIMIT 1"
        statement = "TRUNCATE {events}" if cli.database else replacing
    with pytest.raises(
        (sqlite3.IntegrityError, psycopg.IntegrityError, psycopg.errors.RaiseException)
    ):
        sql(cli.storage, statement)
    assert everything(cli) == before


@pytest.mark.parametrize(
    ("tampering", "verdict"),
    [
        (
            f"UPDATE {{events}} SET state = (SELECT state FROM {{events}} {OF_THE_LINE} = 9) "
            f"{OF_THE_LINE} IN (3, 7)",
            "Event 3 of stream l:.* was altered",
        ),
        (f"UPDATE {{events}} SET topic = 'play.said.1' {OF_THE_LINE} = 1", "Event 1 of .* altered"),
        (f"DELETE FROM {{events}} {OF_THE_LINE} = 5", "Event 5 of stream l:.* is missing"),
        (f"DELETE FROM {{events}} {OF_THE_LINE} >= 20", "Event 20 of stream l:.* is missing"),
    ],
)
def test_the_hash_chain_shows_tampering(cli, tampering, verdict):
    cli.store(OPENING)
    assert cli.json("verify") == {"problems": []}
    tamper(cli.storage, tampering)
    (problem,) = cli.json("verify", status=1)["problems"]
    assert re.search(verdict, problem["message"])


def test_an_import_that_fails_at_its_last_event_stores_nothing(cli):
    cli.json("list")
    trap = (
        "CREATE TRIGGER full BEFORE INSERT ON {events} WHEN NEW.topic LIKE '%imported%' "
        "BEGIN SELECT RAISE(ABORT, 'no room'); END"
    )
    check = "ALTER TABLE {events} ADD CHECK (topic NOT LIKE '%imported%')"
    sql(cli.storage, check if cli.database else trap)
    assert cli.json("import", OPENING, status=1)["games"] == []
    assert everything(cli) == []


def test_a_log_with_problems_stores_nothing(cli, file):
    answer = cli.json("import", path := file(TEXT + "2999-2998\nrol 3"), status=1)
    assert [(p["file"], p["line"]) for p in answer["problems"]] == [
        (str(path), 28),
        (str(path), 29),
    ]
    assert (answer["games"], everything(cli)) == ([], [])


def test_a_repeat_adds_nothing_however_it_is_written(cli, file):
    game = cli.store(OPENING)
    before = everything(cli)
    exported = cli.run("export", game, "--format", "log").stdout
    for path in (OPENING, file(TEXT.replace("\n", "\r\n").replace("vs", "VS")), file(exported)):
        assert cli.json("import", path)["games"] == [{"id": game, "steps": 16, "added": 0}]
        assert cli.json("import", path, "--into", game)["games"][0]["added"] == 0
    assert everything(cli) == before


def test_a_repeat_keeps_its_new_comments(cli, archive, file):
    game = cli.store(OPENING)
    for _ in range(2):
        assert cli.store(file(TEXT.replace("1809-1810", "1809-1810 { Here it comes. }"))) == game
    said = [
        (n, e.text[:11])
        for n, step in enumerate(archive.view(game).steps)
        for e in step
        if isinstance(e, ev.Said)
    ]
    assert said == [(7, "The advance"), (9, "Here it com")]


def test_the_same_moves_by_other_players_are_another_game(cli, file):
    assert cli.store(OPENING) != cli.store(file(TEXT.replace("Player B", "Player C")))


def test_an_open_attack_can_be_finished_by_a_later_log(cli, archive, file):
    game = cli.store(file(KILL))
    cli.store(file(KILL + "; roll 1; D2\nretreat 1011-1012-1013"), "--into", game)
    assert [unit["hex"] for unit in cli.json("show", game)["units"]] == ["1010", "1013"]
    assert len(archive.stored(game).game.lines) == 1


def test_stating_otherwise_than_was_derived_forks_a_new_main_line(cli, file):
    game = cli.store(file(KILL + "; De"))
    old = cli.json("show", game)
    assert [unit["status"] for unit in old["units"]] == ["on_map", "eliminated"]
    cli.store(file("retreat 1011-1012"), "--into", game)
    new = cli.json("show", game)
    assert [unit["hex"] for unit in new["units"]] == ["1010", "1012"]
    assert new["branch"] != old["branch"]
    assert cli.json("show", game, "--branch", old["branch"]) == old
    assert cli.json("show", game, "--step", 1)["id"] == f"{old['branch']}-1"
    assert cli.json("verify") == {"problems": []}


def test_a_stale_writer_is_told_of_the_conflict(cli, archive):
    stored = archive.stored(cli.store(OPENING))
    changes = [games.GameChange(stored.game.id, stored) for _ in range(2)]
    for change in changes:
        change.record(records.ModuleAttached("x"))
    archive.log.append(changes[0].events)
    with pytest.raises(ConflictError):
        archive.log.append(changes[1].events)


def test_racing_imports_of_one_log_store_it_once(archive):
    def bring(_):
        return import_logs(archive, [Upload("log.txt", io.BytesIO(TEXT.encode()))]).games[0].added

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(bring, range(6))) == [0, 0, 0, 0, 0, 16]


@pytest.mark.parametrize(
    "mishap", ["deleted", "corrupted", "cut short", "garbled", "rebuilt", "outdated"]
)
def test_the_read_models_are_dispensable(cli, mishap):
    game = cli.store(OPENING)
    cli.store(LOGS / "town-example.txt")

    def answers():
        asked = (
            ["list"],
            ["list", "player"],
            ["history", game, "israeli-armor-7"],
            ["import", OPENING],
        )
        return [cli.json(*question) for question in asked], boards(cli, game)

    before, path = answers(), cli.folder / "read-models.sqlite"
    assert [len(found) for found in before[0][:2]] == [2, 1]
    if mishap == "deleted":
        path.unlink()
    elif mishap == "corrupted":
        path.write_bytes(b"not a database" * 100)
    elif mishap == "cut short":
        path.write_bytes(path.read_bytes()[:20_000])
    elif mishap == "garbled":
        path.write_bytes(path.read_bytes().replace(b'"steps":', b"\0garbled"))
    else:
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("DELETE FROM games")
            if mishap == "outdated":
                database.execute("PRAGMA user_version = 1")
        if mishap == "rebuilt":
            assert cli.json("rebuild") == {"games": 2}
    assert answers() == before


def test_a_newer_archive_is_refused_and_left_alone(cli):
    cli.store(OPENING)
    asking, setting = "PRAGMA user_version", "PRAGMA user_version = 2"
    if cli.database:
        asking, setting = (
            "SELECT version FROM hexreplay_format",
            "UPDATE hexreplay_format SET version = 2",
        )
    assert sql(cli.storage, asking) == [(1,)]
    sql(cli.storage, setting)
    with pytest.raises(ArchiveError, match=r"has format 2.*Upgrade hexreplay"):
        Archive(*cli.storage)
    assert "Upgrade hexreplay" in cli.run("list").stderr
    assert sql(cli.storage, asking) == [(2,)]


def test_an_odd_folder_name_and_ambient_settings_do_not_move_the_log(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HEXREPLAY_SQLITE_DBNAME", str(tmp_path / "elsewhere.sqlite"))
    monkeypatch.setenv("POSTGRES_DBNAME", "elsewhere")
    cli.folder = tmp_path / f"my games{'?' * (os.name == 'posix')} #1 100% é"
    cli.store(OPENING)
    assert everything(cli)
    assert not (tmp_path / "elsewhere.sqlite").exists()


def test_addresses_never_reach_the_archive(cli, file):
    text = TEXT.replace("Player A", "Player A <a.player@example.org>") + "{ mail b@example.org }"
    game = cli.store(file(text, "from c@example.org.txt"))
    assert "[address removed]" in cli.run("export", game, "--format", "log").stdout
    assert [p.name for p in cli.folder.iterdir() if b"example.org" in p.read_bytes()] == []
    assert "example.org" not in repr(everything(cli))
