"""A title that lacks nearly everything is completed from its declarations alone."""

import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hexreplay import resources
from hexreplay.packs import missing_data
from hexreplay.packs.editors import saving, sheets
from hexreplay.spreadsheets import write_csv
from hexreplay.web import create_app
from hexreplay_engine.model.game import Header
from hexreplay_engine.model.pieces import Counter
from hexreplay_engine.problems import UnreadableError
from hexreplay_engine.titledata.library import Library
from hexreplay_engine.titles import no_rules, registry
from tests.archive.packs import builders as m

FILES = {
    "title.toml": r"""
        name = "Gaps"
        sides = ["Red", "Blue"]
        scenarios = ["one.toml"]
        rule_numbers = "1.0"
        colours = { Red = "#aa0000", Blue = "#0000aa" }
        unit_types = { armor = [], infantry = [] }
        [counter_values]
        factors = { pattern = '\d-\d-\d' }
        reduced = { pattern = '\d-\d-\d' }
        range = { pattern = '\d', hint = "a number of hexes" }
        [counters.Red]
        "1/52" = { type = "armor", provenance = "printed", factors = "" }
    """,
    "charts.toml": r"""
        terrain_chart = "Combat"
        terrain = { clear = {}, wadi = { hexside = true }, dunes = {} }
        [charts.Combat]
        name = "Combat Table"
        rule = "1.0"
        rows = ["1", "2", "Losses"]
        more_columns = { pattern = '\d:1', hint = "odds such as 3:1" }
        cells = { choices = ["NE"], pattern = '[AD]\d(r\d)?' }
        cells_in.Losses = { pattern = '\d' }
    """,
    "map.toml": """
        provenance = "schematic"
        stagger_provenance = "inferred"
        grid = { columns = 9, rows = 9, labels = "dotted", first_number = "north-south" }
        landmarks.stars = { where = "01.01", rule = "1.0", open = true }
    """,
    "one.toml": """
        id = "one"
        name = "One"
        first = "Red"
        [[forces]]
        side = "Red"
        units."1/52" = "02.02"
        [[forces]]
        side = "Blue"
        name = "7th Division"
        open = true
        turn = 3
        areas = [{ edge = "east" }]
    """,
}


@pytest.fixture
def pack(archive, tmp_path, monkeypatch):
    folder = shutil.copytree(resources.data_folder("scenarios"), tmp_path / "scenarios")
    (folder / "gaps").mkdir()
    for name, text in FILES.items():
        (folder / "gaps" / name).write_text(text)
    library = Library(folder, tmp_path / "none")
    monkeypatch.setattr(resources, "shipped_library", lambda: library)
    rulebook = no_rules.rulebook(replace(library.title("gaps"), phases=("Movement",)))
    monkeypatch.setitem(registry.RULEBOOKS, "gaps", rulebook)
    return archive.library.begin("gaps", "Mine", {}, "Began the pack")


def sheet_of(archive, pack, part):
    return saving.find_sheet(archive.library, archive.library.stored(pack.title, pack.name), part)


def load(archive, pack, part, text):
    sheet = sheet_of(archive, pack, part)
    return saving.save_sheet(archive.library, pack, sheet, 99, sheets.merge_csv(sheet, text))


def test_all_that_a_title_declares_missing_can_be_supplied(archive, pack):
    def missing():
        title = archive.library.title("gaps", "Mine")
        return [want.what for want in missing_data.find_gaps(title) if want.state == "missing"]

    assert missing() == [
        "The whole Combat Table",
        "The factors of 1 counter",
        "One: 7th Division and its length",
    ]
    load(archive, pack, "chart-Combat", "Die,1:1,3:1\n1,ne,d2R1\n2,A1,D1\nLosses,0,2")
    load(
        archive,
        pack,
        "counters",
        "Side,Name,Type,Factors,Reduced,Range\nRed,1/52,,4-3-6,2-1-6,2\nBlue,,infantry,1-2-3",
    )
    load(archive, pack, "forces-one", "Side,Counter,How many\nBlue,1-2-3,2")
    m.fill(archive, pack, "scenario-one", {(4, 1): "7"})
    m.save_map(archive, pack, terrain={"wadi": "01.02/01.01", "dunes": "03.03"})
    assert missing() == []

    setup = archive.library.setup(Header("gaps", "one", pack="Mine"))
    chart = setup.title.charts["Combat"]
    assert chart.cell(1, chart.column_for(4)) == ("D2r1", "supplied")
    stored = Counter("red-armor-1", "Red", "armor", designation="1/52")
    assert setup.completed(stored).factors == "4-3-6"
    assert setup.title.kind_of(stored).values == {"range": "2"}
    assert [
        (piece, unit.force.turn, unit.counter.provenance) for piece, unit in setup.roster.items()
    ] == [
        ("red-armor-1", 0, "printed"),
        ("blue-infantry-1", 3, "supplied"),
        ("blue-infantry-2", 3, "supplied"),
    ]
    assert (setup.scenario.turns, setup.map.landmark("stars")) == (7, ["01.01"])
    client = create_app(archive).test_client()
    for page in (
        "",
        "?pack=Mine",
        *(f"/packs/Mine{p}" for p in ("", "/map", "/charts", "/scenarios/one")),
    ):
        assert client.get(f"/titles/gaps{page}").status_code == 200


@pytest.mark.parametrize(
    ("part", "text", "refused"),
    [
        ("chart-Combat", "Die,big\n1,NE", [(0, 1, "odds such as 3:1")]),
        ("chart-Combat", "Die,1:1\n1,3\nLosses,NE", [(1, 1, "“3”"), (3, 1, "“NE”")]),
        (
            "counters",
            "Side,Factors,Type\nRed,4/3/2006,armour",
            [(2, 2, "a date"), (2, 3, "“armor”")],
        ),
        ("counters", "Side,Name,Range\nRed,1/52,far", [(1, 5, "a number of hexes")]),
        (
            "forces-one",
            "Side,Counter,Where\nBlue,9-9-9,10.10",
            [(1, 1, "Counters"), (1, 3, "09.09")],
        ),
    ],
)
def test_what_is_invalid_is_refused_at_its_cell(archive, pack, part, text, refused):
    sheet = sheet_of(archive, pack, part)
    found = saving.check_sheet(sheet, pack, sheets.merge_csv(sheet, text + "\n"))
    assert [(each.row, each.column) for each in found] == [each[:2] for each in refused]
    assert all(cause in each.message for each, (_, _, cause) in zip(found, refused, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        'Die,+1,"+2,3"\n3,Br,D2\n',
        "sep=;\r\nMy table;;\r\n\r\n ;+2,3;1\r\n3.0; D2 ;Br\r\n;;\r\n",
        "Roll\t'+1\t'+2,3\t\n3\tBr\tD2\t",
    ],
)
def test_a_csv_file_reads_the_same_however_it_was_saved(archive, text):
    load(archive, m.begin(archive), "chart-Active", text)
    (layer,) = archive.library.stored(m.FARM, "My box").data.charts.charts["Active"].layers
    assert layer.rows == {"3": ". . . . . . Br D2 . . . ."}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\nc,d", "row of headings"),
        ("Die,+1,+99\n3,Br,Br", "Line 1: “\\+99” is not a column"),
        ("Die,+1\n\n9,Br", "Line 3: “9” is not a row"),
        ("Die,+1\n3,Br\n3,Ex", "Line 3 repeats"),
        ("Die,+1\n3,Br,Ex", "Line 2 has a cell under no heading"),
    ],
)
def test_a_csv_file_that_does_not_fit_is_refused_with_its_line(archive, text, cause):
    with pytest.raises(UnreadableError, match=cause):
        load(archive, m.begin(archive), "chart-Active", text)


def test_every_table_reads_its_own_csv_back_unchanged(archive):
    pack = m.fill(
        archive, m.begin(archive), "counters", more=[["Israeli", "=Ace, 1", "9-9-9", "armor"]]
    )
    saving.add_scenario(archive.library, pack, "Copy", "III")
    m.fill(archive, pack, "chart-SAM", more=[["7", "1"]])
    m.fill(archive, pack, "forces-copy")
    before = archive.library.title(m.FARM, "My box")
    for part in ("chart-Active", "chart-SAM", "terrain", "counters", "forces-copy"):
        headings, *rows = sheet_of(archive, pack, part).csv_rows
        load(archive, pack, part, write_csv(headings, rows).decode("utf-8-sig"))
    assert archive.library.title(m.FARM, "My box") == before


def test_whatever_is_typed_is_saved_or_refused(archive, pack):
    client = create_app(archive).test_client()
    words = ["", "Red", "Blue", "1", "1:1", "NE", "1/52", "1-2-3", "armor", ".", "01.01", "٣", ","]

    @given(
        st.sampled_from(["chart-Combat", "counters", "forces-one", "scenario-one"]),
        st.lists(st.lists(st.sampled_from(words), max_size=7), max_size=6),
    )
    def save(part, rows):
        sent = {"version": 9999, "rows": rows}
        answer = client.put(f"/titles/gaps/packs/Mine/table?part={part}", json=sent)
        assert answer.status_code in (200, 422)

    save()
