import codecs
import os
import socket
import subprocess
import sys
from random import Random

import pytest

from hexreplay_engine import limits
from tests.archive.vassal.writer import log_file
from tests.support import LOGS, OPENING

TEXT = OPENING.read_text()


def test_the_opening_sample_from_import_to_history(cli):
    game = cli.store(OPENING)
    (listed,) = cli.json("list")
    assert [listed[key] for key in ("id", "name", "title", "scenario", "steps")] == [
        game, "A first turn at the Chinese Farm", "chinese-farm", "I", 16,
    ]  # fmt: skip
    start, end = cli.json("show", game, "--step", 0), cli.json("show", game)
    assert sum(unit["status"] == "on_map" for unit in start["units"]) == 38
    assert [end[key] for key in ("step", "steps", "turn", "side", "phase")] == [
        16,
        16,
        2,
        "Israeli",
        "Movement",
    ]
    (lost,) = [unit for unit in end["units"] if unit["status"] == "eliminated"]
    assert (lost["side"], lost["name"], lost["hex"], lost["at"]) == (
        "Israeli",
        "Armor 7 (4-3-12)",
        None,
        None,
    )
    # Of 18 Egyptian units, only the one at 0302 is west of the Canal: 7 + 17 x 10.
    assert end["score"]["Egyptian"] == {
        "earned": 7,
        "if_ended": 177,
        "estimated": True,
        "progress": [],
    }
    life = cli.json("history", game, lost["id"])
    assert [(each["step"], each["hex"]) for each in life] == [
        (0, "2311"), (2, "1911"), (5, "1911"), (7, "1811"), (12, "1811"), (13, "1811"),
    ]  # fmt: skip
    assert (life[-1]["turn"], life[-1]["what"]) == (1, "Armor 7 (4-3-12) is eliminated")


def test_plain_output_tells_the_same(cli):
    assert "hexreplay import FILE" in cli.run("list").stdout
    game = cli.run("import", OPENING).stdout.partition(":")[0]
    assert "A first turn" in cli.run("list", "FARM", "player").stdout
    assert cli.run("list", "%").stdout == "No game matches.\n"
    assert (
        "Egyptian: 7 earned, 177 if the game ended now (estimated)" in cli.run("show", game).stdout
    )
    assert "moves 2311 → 1911" in cli.run("history", game, "israeli-armor-7").stdout
    assert cli.run("check", OPENING).stdout == "16 steps read: 0 breaches, 0 doubts, 0 unchecked.\n"
    assert "Battle for Asia" in cli.run("titles").stdout


def test_a_console_that_shows_only_ascii_gets_an_answer(cli):
    words = ["--data", cli.folder, "history", cli.store(OPENING), "israeli-armor-7"]
    run = subprocess.run(
        [sys.executable, "-m", "hexreplay", *words],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        check=True,
    )
    assert b"moves 2311 ? 1911" in run.stdout


def test_an_export_gives_the_same_boards_in_another_archive(cli, tmp_path):
    game, other = cli.store(OPENING), type(cli)(tmp_path / "other")
    assert cli.run("export", game, "--format", "log", "-o", tmp_path / "out.txt").exit_code == 0
    copy = other.store(tmp_path / "out.txt")
    for step in range(17):
        assert other.json("show", copy, "--step", step) == cli.json("show", game, "--step", step)
    assert cli.run("export", game, "--format", "log", "--step", 2).stdout.endswith("-2011-1911\n")


def test_check_reports_combats_and_stores_nothing(cli):
    answer = cli.json("check", LOGS / "town-example.txt")
    (combat,) = answer["combats"]
    keys = ("line", "attack", "defense", "column", "roll", "result", "derived")
    assert [combat[key] for key in keys] == [13, 13, 4, "+4,5", 1, "D4", True]
    assert (answer["problems"], answer["findings"], answer["board"]["step"]) == ([], [], 2)
    assert not cli.folder.exists()


def test_check_referees_what_comes_before_a_problem(cli, file):
    # The mistyped move is legible, but leaves no unit at 1911 for the attack four lines on.
    answer = cli.json("check", file(TEXT.replace("2011-1911", "2011-1931")), status=1)
    assert (answer["findings"][0]["line"], answer["findings"][0]["level"]) == (8, "breach")
    assert (answer["problems"][0]["line"], answer["board"]["step"]) == (12, 4)


def test_check_reads_several_files_as_one_game_and_strict_fails_on_a_breach(cli, file):
    later = file("2306 -> 0132")
    (finding,) = cli.json("check", OPENING, later)["findings"]
    keys = ("level", "rule", "step", "file", "line")
    assert [finding[key] for key in keys] == ["breach", "5.13", 17, str(later), 1]
    assert cli.run("check", OPENING, later, "--strict").exit_code == 1
    assert cli.run("check", OPENING, "--strict").exit_code == 0
    assert cli.json("import", OPENING)["problems"] == []


@pytest.mark.parametrize(
    "data",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("é", "e\u0301").encode(),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.replace("\n", "\r\n").encode("cp1252") + b"\x1a",
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("2311-2211", "2311–2211").replace(" vs ", "\xa0vs\xa0").encode(),
    ],
)
def test_a_log_reads_the_same_however_it_was_saved(cli, file, data):
    text = TEXT.replace("Player A", "Joueur é")
    game = cli.store(file(text))
    assert cli.json("import", file(data(text)))["games"] == [{"id": game, "steps": 16, "added": 0}]


@pytest.mark.parametrize("command", ["import", "check"])
@pytest.mark.parametrize(
    ("content", "sentence"),
    [
        (b"", "The file is empty."),
        (b" \r\n\xc2\xa0", "The file is empty."),
        (Random(1).randbytes(3000), "neither a text file nor a VASSAL log"),
        (b"\x89PNG\r\n\x1a\n\0\0", "neither a text file nor a VASSAL log"),
        (TEXT.replace("1809", "18\x0009").encode(), "Line 18 holds an invisible"),
        (b"{\\rtf1 Title: Mukden}", "plain text"),
        (log_file([], [["CHAThello"]])[:150], "damaged or cut short"),
        (TEXT.encode("utf-16")[:101], "cut short"),
        (TEXT[: TEXT.index("-2011") + 3].encode(), "line 8: The path"),
    ],
    ids=[
        "empty",
        "blank",
        "random",
        "picture",
        "control",
        "rtf",
        "cut zip",
        "cut utf-16",
        "cut order",
    ],
)
def test_a_file_that_is_no_log_gets_one_clear_line(cli, file, command, content, sentence):
    result = cli.run(command, path := file(content))
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (1, "")
    assert line.startswith(str(path))
    assert sentence in line
    assert len(cli.json(command, path, status=1)["problems"]) == 1


def test_limits_are_refused_by_name(cli, file, monkeypatch):
    huge = file(b"#" * (20 * 1024 * 1024 + 1))
    assert "20 MB for a text file" in cli.run("check", huge).stderr
    monkeypatch.setattr(limits, "STEPS", limits.Limit(15, "15 steps"))
    marching = file("Title: Nothing\n" + "1010-1011\n" * 16)  # Refused before it is even read.
    assert "line 17: This is past the limit of 15 steps" in cli.run("check", marching).stderr
    assert "line 27: This is past the limit of 15 steps" in cli.run("check", OPENING).stderr


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        (["show", "nothing"], "There is no game “nothing”"),
        (["show", "GAME", "--step", "17"], "from 0 to 16"),
        (["show", "GAME", "--step", "-1"], "from 0 to 16"),
        (["show", "GAME", "--branch", "x"], "no line “x”"),
        (["history", "GAME", "israeli-armour-7"], "Did you mean israeli-armor-7?"),
        (["import", OPENING, "--into", "nothing"], "There is no game"),
        (["import", "no-such-file"], "cannot be opened"),
        (["check", "no-such-file"], "cannot be opened"),
    ],
)
def test_asking_for_what_is_not_there_exits_1_with_json_too(cli, words, sentence):
    game = cli.store(OPENING)
    words = [game if word == "GAME" else word for word in words]
    assert sentence in cli.run(*words).stderr
    assert sentence in cli.json(*words, status=1)["problems"][0]["message"]


@pytest.mark.parametrize(
    "words",
    [
        ["import"],
        ["export", "x", "--format", "doc"],
        ["simulate", "mukden", "custom"],
        ["simulate", "muckden", "1"],
        ["serve", "--host", "example.invalid"],
    ],
)
def test_wrong_usage_exits_2(cli, words):
    assert cli.run(*words).exit_code == 2


def test_a_busy_port_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli.run("serve", "--port", taken.getsockname()[1])
    assert (result.exit_code, "Choose another with --port" in result.stderr) == (1, True)


def test_titles_lists_every_rule_with_its_status(cli):
    titles = {title["id"]: title for title in cli.json("titles")}
    farm, mukden = titles.pop("chinese-farm"), titles.pop("mukden")
    assert [scenario["id"] for scenario in farm["scenarios"]] == ["I", "II", "III"]
    statuses = {each["rule"]: each["status"] for each in farm["rules"]}
    assert [statuses[rule] for rule in ("5.14", "13.3", "19.2")] == [
        "checked",
        "needs_data",
        "recorded",
    ]
    assert {"rule": "20.47", "status": "checked"} in mukden["rules"]
    assert set(titles) == {"sinai", "heights-of-courage", "crisis-sinai-1973"}
    for title in titles.values():
        assert "not_covered" not in {each["status"] for each in title["rules"]}


def test_partial_stores_the_readable_beginning_and_says_where_it_stopped(cli, file):
    log = file("GT1 Israeli Movement\n2311 to 1911\n2510 to 99\n2306-2206\n")
    flags = ("--title", "chinese-farm", "--scenario", "I")
    assert cli.json("import", log, *flags, status=1)["games"] == []
    answer = cli.json("import", log, *flags, "--partial", status=1)
    assert [(game["steps"], game["added"]) for game in answer["games"]] == [(2, 2)]
    assert [problem["line"] for problem in answer["problems"]] == [3]
    assert "line 3" in answer["notes"][0]
