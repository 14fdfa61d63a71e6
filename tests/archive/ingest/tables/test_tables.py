"""Turn records as people keep them, and VASSAL's chat window."""

import io
import zipfile
from datetime import datetime

import pytest

from hexreplay import resources
from hexreplay.ingest.tables.cells import hexes
from hexreplay.ingest.tables.chat_window import is_chat_window, read_chat_window
from hexreplay.ingest.tables.reader import columns_of, read_table
from hexreplay.ingest.tables.sheets import sheets_of
from hexreplay.ingest.unpacking import Upload
from hexreplay_engine import limits
from hexreplay_engine.problems import UnreadableError
from tests.archive.ingest.mail.mailboxes import correspondence, texts, workbook

RECORD = [
    ["Our first game"],
    ["Title", "Chinese Farm", "", "Scenario: I"],
    [],
    [
        "GT",
        "Side",
        "Phase",
        "Unit",
        "From",
        "To",
        "Attackers",
        "Defenders",
        "DR",
        "Result",
        "Notes",
    ],
    [1, "Israeli", "Move", "4-3-12", 2311, 1911, "", "", "", "", "Forward; fast, 2311-1911"],
    ["", "", "", "", 801, 701],
    [],
    ["", "", "Combat", "", "", "", "1911, 1912", 1811, 1, "D3"],
    ["", "Egyptian", "", "", 1811, 1512],
    ["", "Israeli", "", "", 1911, 1811],
    ["", "Egyptian", "Movement", "", 1809, 1810],
    [2, "Israeli", "", "2-3-12", "off map", 2901],
    ["Total", "", "", "", "", "", "", "", 1],
]
READ = [
    "Title: Chinese Farm",
    "Scenario: I",
    "Turn 1 Israeli Movement",
    "4-3-12 2311 -> 1911",
    "0801 -> 0701",
    "Turn 1 Israeli Combat",
    "1911, 1912 vs 1811; roll 1; D3",
    "retreat 1811 -> 1512",
    "advance 1911 -> 1811",
    "Turn 1 Egyptian Movement",
    "1809 -> 1810",
    "Turn 2 Israeli Movement",
    "enter 2-3-12 2901",
]


def delimited(separator, rows=RECORD):
    def cell(value):
        return f'"{value}"' if separator in str(value) else str(value)

    return "\r\n".join(separator.join(map(cell, row)) for row in rows)


def upload(data, name="record.csv"):
    return Upload(name, io.BytesIO(data.encode() if isinstance(data, str) else data))


def table(data, mapping=None):
    return read_table(
        upload(data).label,
        sheets_of(upload(data).content),
        resources.shipped_library(),
        [],
        mapping,
    )


@pytest.mark.parametrize(
    "data",
    [
        delimited(",").encode("utf-8-sig"),
        delimited(";").encode("cp1252"),
        delimited("\t").encode("utf-16"),
        workbook(Record=RECORD),
        workbook(About=RECORD[:2], First=RECORD[3:11], Second=[RECORD[3], *RECORD[11:]]),
    ],
    ids=["commas", "semicolons", "tabs", "xlsx", "several sheets"],
)
def test_a_record_is_known_by_its_contents_and_rewritten_as_notation(data):
    (game,) = correspondence({"record": data}).games
    assert texts(game) == READ
    assert texts(game, "comment") == ["Forward; fast, 2311-1911"]


def test_each_line_keeps_its_row():
    (passage,) = table(delimited(","))
    move = next(line for line in passage.lines if line.text == "0801 -> 0701")
    assert (move.line, move.shown) == (6, " |  |  |  | 801 | 701")


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        *(("701", "0701"), ("701.0", "0701"), ("1,811", "1811"), ("1 811", "1811")),
        *(("25.1", "25.10"), ("25,1", "25.10"), ("7.01", "07.01"), ("701-702", "0701-0702")),
        *(("19111912", "1911, 1912"), ("1911.191", "1911, 1910"), ("7,010,702", "0701, 0702")),
        ("701,702", "0701,0702"),
    ],
)
def test_hexes_that_were_saved_as_numbers(cell, meant):
    assert hexes(cell) == meant


@pytest.mark.parametrize("cell", ["8-Jul", "07-Aug", "7/8/2026", "2026-07-08", "2026-08-07"])
def test_two_factors_that_were_saved_as_a_date(cell):
    assert texts(table(f"Side,Unit,From,To\nIsraeli,{cell},2321,2322"))[-1] == "7-8 2321 -> 2322"


def test_two_factors_that_fit_either_way_round_are_not_guessed():
    (passage,) = table("Side,Unit,From,To\nArab,5-Apr,0424,0425")
    assert "type 4-5 or 5-4 again" in passage.lines[-1].problem


def test_factors_that_were_saved_as_dates():
    rows = [["Side", "Unit", "From", "To"], ["Israeli", datetime(2012, 3, 2), 2510, 2409]]
    assert texts(table(workbook(Record=rows)))[-1] == "2-3-12 2510 -> 2409"
    assert texts(table("Unit,From,To\n4/3/2012,2311,2211")) == ["4-3-12 2311 -> 2211"]
    (passage,) = table(workbook(Record=[row[1:] for row in rows]))
    assert "type 3-2-12 or 2-3-12 again" in passage.lines[1].problem


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("From,Path,To\n2311,2211 2111,2011", ["2311-2211-2111-2011"]),
        ('From,Path,To\n2311,"2311, 2211",2211', ["2311-2211"]),
        ("From,Via,To\n2311,2111,1911", ["2311 -> 2111 -> 1911"]),
        ("Unit,To\nisraeli-armor-1,2211\n2510,2409", ["israeli-armor-1 -> 2211", "2510 -> 2409"]),
        ("From,To\n0119,off map\n1811,dead\n1809,1809", ["exit 0119", "eliminate 1811"]),
        ("Action,Unit,Target,Die\nAttack,1911 1912,1811,3.0", ["1911, 1912 vs 1811; roll 3"]),
        ("Defenders,Barrage,FPF\n1811,2907,1406", ["barrage 2907 vs 1811; FPF 1406"]),
        (
            "Attackers,Defenders,Result,Retreat,Advance\n1911,1811,D2,1711-1611,1811",
            ["1911 vs 1811; D2", "retreat 1811-1711-1611", "advance 1911 -> 1811"],
        ),
        ("Turn,From,To\n---,---,---\n2E+00,２３１１,2211", ["Turn 2 Movement", "2311 -> 2211"]),
        ("Turn,Side,Unit,To\nSet-up,Soviet,5-6-12,1010", ["place Soviet 5-6-12 1010"]),
        ("Move,From,To\n1,2311,2211", ["2311 -> 2211"]),
        (
            "From,To,Defenders\nTurn 1: Israeli Combat\n1911,,1811\nEgyptian Movement\n1811,1711",
            ["Turn 1 Israeli Combat", "1911 vs 1811", "Turn 1 Egyptian Movement", "1811 -> 1711"],
        ),
        (
            "Side,From,To,Target,Result\nIsraeli,1911,,1811,A1\nIsraeli,1911,2011\nArab,1811,1711",
            [
                *("Israeli Combat", "1911 vs 1811; A1", "retreat 1911 -> 2011"),
                *("Arab Movement", "1811 -> 1711"),
            ],
        ),
        ("Turn,Player,Order\nGT2,Arab,1809-1810", ["Turn 2 Arab Movement", "1809-1810"]),
    ],
)
def test_the_ways_in_which_people_lay_a_record_out(text, orders):
    assert texts(table(text)) == orders


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2311,,,", "where “2311” goes"),
        (",2211,,", "which unit moves"),
        (",,1911,", "who is attacked"),
        (",,,1811", "who attacks"),
        ("2311,1911,1911,1811", "a move and an attack"),
    ],
)
def test_a_row_that_is_half_filled_in_is_a_problem(row, cause):
    (passage,) = table(f"From,To,Attackers,Defenders\n{row}\n")
    assert cause in passage.lines[1].problem


def test_a_turn_that_is_not_a_number_is_a_problem():
    (passage,) = table("Turn,From,To\n#REF!,2311,2211")
    assert "“#REF!” is not a turn" in passage.lines[1].problem


def test_columns_with_other_headings_are_mapped():
    text = "Partie 1\nRunde;Von;Nach;Notes\n1;2311;2211;Los\n"
    assert tuple(columns_of(sheets_of(upload(text).content))) == (
        ("Runde", "Von", "Nach", "Notes"),
        ("", "", "", "comment"),
        [("1", "2311", "2211", "Los")],
    )
    (problem,) = correspondence({"record.csv": text.encode()}).problems
    assert "say what each holds on the Import page" in problem.message
    assert texts(table(text, ["", "from", "to", ""])) == ["2311 -> 2211"]
    assert texts(table("2311,2211\n2510,2409", ["from", "to"])) == ["2311 -> 2211", "2510 -> 2409"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("From,To,Then\n2311,2211,2111", "Column “Then” seems to hold hexes"),
        ("From,To,Battle\n,,1911 vs 1811", "Column “Battle” seems to hold hexes"),
        ("From,To\n", "no rows under them"),
        ("From,To,Start\n2311,2211,2111", "“From” and “Start” cannot both"),
        ('From,To,Notes\n2311,2211,"Go\n2510,2409,\n', "Row 2 opens a quotation mark"),
        (workbook(Record=[]), "empty"),
        (workbook(Record=RECORD)[:-40], "damaged"),
    ],
    ids=range(7),
)
def test_a_table_that_cannot_be_read_safely_is_refused(data, cause):
    with pytest.raises(UnreadableError, match=cause):
        table(data)


@pytest.mark.parametrize("limit", ["TABLE", "WORKBOOK_UNPACKED", "ROWS", "CELLS"])
def test_a_table_past_a_limit_is_refused_by_name(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, limits.Limit(10, "the test"))
    with pytest.raises(UnreadableError, match="limit of the test"):
        table(workbook(Record=RECORD))


def test_a_workbook_that_claims_a_billion_rows_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "ROWS", limits.Limit(1000, "the test"))
    changed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(Record=RECORD))) as old,
        zipfile.ZipFile(changed, "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'<row r="13"', b'<row r="1000000000"'))
    with pytest.raises(UnreadableError, match="limit of the test"):
        table(changed.getvalue())


@pytest.mark.parametrize(
    "record",
    [
        ",Unit,From,To\n,,2311,2211\n,Total,,1",
        "To,From,Turn\n2211,2311,\n1,,Total",
    ],
    ids=["after an empty column", "under Turn"],
)
def test_a_total_is_passed_over_outside_the_first_column(record):
    assert texts(table(record)) == ["2311 -> 2211"]


CHAT = """- Chinese Farm version 1.0
<Player A> - Here I come
* Armor 4-3-12 moves 2311 -> 2111 *
* Armor 4-3-12 moves 2111 → 1911 *
* 421 Mech moves 2510 &rarr; 2409 *
* UNDO: * 421 Mech moves 2510 &rarr; 2409 *
* 421 Mech moves 2510 -> 1912 *
<Player A> - 1911, 1912 vs 1811
*** 1d6 = 1 *** <Player A>
* ? moves 1811 -> 1512 *
* Armor 4-3-12 moves 1911 -> 1811 *
* * <Player A> Turn Updated from 1 to 2
* Infantry moves 1809 -> 1810 *
* Infantry moves 1512 -> Dead pile *
"""


@pytest.mark.parametrize("title", ["Chinese Farm", "chinese-farm", "The Chinese Farm"])
def test_the_chat_window_is_read_as_orders_and_talk(title):
    assert is_chat_window(CHAT)
    assert not is_chat_window("* 2311 moves to 2211\n* 2510 -> 2409\n")
    game = read_chat_window(CHAT, "chat", resources.shipped_library(), title, "I")
    assert texts(game) == [
        "Here I come",
        "Israeli Movement",
        "4-3-12 2311 -> 2111 -> 1911",
        "2510 -> 1912",
        "Israeli Combat",
        "1911, 1912 vs 1811",
        "roll 1",
        "retreat 1811 -> 1512",
        "advance 4-3-12 1911 -> 1811",
        "Egyptian Movement",
        "1809 -> 1810",
        "eliminate 1512",
    ]
    assert game[1].author == "Player A"


@pytest.mark.parametrize(
    "line", ["* 1ME moves G7 -> H6 *", "* Tank deleted *", "* UNDO: * Tank moves 0101 -> 0102 *"]
)
def test_a_report_that_cannot_be_followed_is_a_problem(line):
    (passage,) = read_chat_window(line, "chat", resources.shipped_library())
    assert passage.lines[0].problem
