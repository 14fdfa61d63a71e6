"""Packs as events, and what they do to games."""

from contextlib import closing
from dataclasses import replace

import pytest

from hexreplay.archive import Archive
from hexreplay.editing.packs import choose_pack, save_position
from hexreplay.errors import ConflictError, RefusedError
from hexreplay.packs import custom_titles, missing_data
from hexreplay.packs.editors import saving
from hexreplay.store.verify import find_damage
from hexreplay.web import create_app
from hexreplay_engine.model.hexes import Grid
from tests.archive.packs import builders as m
from tests.support import OPENING, ROOT

# 4 against 2 is the column +2,3, where the fan transcription gives Ax for a 3.
ATTACK = """Title: Chinese Farm
Scenario: custom
Map: blank
Pack: my box
place Israeli 4-3-12 1010
place Egyptian 1-2-8 1011
Turn 1 Israeli Combat (Active)
1010 vs 1011; roll 3{}
"""
ROLL_3_AT_PLUS_2 = (3, 8)


def opens(archive, game):
    client = create_app(archive).test_client()
    for page in ("", "/findings", "/score", "/units"):
        assert client.get(f"/games/{game}{page}").status_code == 200, page
    return " ".join(archive.view(game).setup.notices)


def test_a_doubt_becomes_a_breach_when_its_cell_is_confirmed_and_goes_when_corrected(
    cli, archive, file
):
    pack = m.begin(archive)
    game = cli.store(file(ATTACK.format("; Br")))
    events = m.stored_bytes(archive)
    assert m.verdicts(archive, game) == [("doubt", "7.63")]
    m.fill(archive, pack, "chart-Active", {ROLL_3_AT_PLUS_2: "Ax"})
    assert m.verdicts(archive, game) == [("breach", "7.63")]
    m.fill(archive, pack, "chart-Active", {ROLL_3_AT_PLUS_2: "br"})
    assert m.verdicts(archive, game) == []
    assert m.stored_bytes(archive) == events


def test_a_derived_result_that_no_longer_fits_is_offered_for_deriving_again(cli, archive, file):
    pack = m.begin(archive)
    game = cli.store(file(ATTACK.format("")))
    m.fill(archive, pack, "chart-Active", {ROLL_3_AT_PLUS_2: "D2"})
    (finding,) = archive.view(game).review.findings
    assert "as Ax, but today's data gives D2" in finding.message
    assert "derive it again" in finding.message


@pytest.mark.parametrize(("cost", "expected"), [("3", []), ("3,5", [("breach", "5.13")])])
def test_a_supplied_cost_settles_what_was_unchecked(cli, archive, file, cost, expected):
    pack = m.save_map(archive, m.begin(archive), terrain={"town": "0427"})
    game = cli.store(file(m.MARCH))
    choose_pack(archive, game, "My box")
    assert [level for level, _ in m.verdicts(archive, game)] == ["unchecked"]
    town = list(archive.library.title(m.FARM).terrain).index("town") + 1
    m.fill(archive, pack, "terrain", {(town, 1): cost})
    assert m.verdicts(archive, game) == expected


def test_a_corrected_type_changes_no_units_id(cli, archive):
    game = cli.store(OPENING)
    before = list(archive.view(game).setup.roster)
    pack = m.begin(archive)
    rows = saving.find_sheet(archive.library, pack, "counters").csv_rows
    row = next(at for at, cells in enumerate(rows) if cells[2] == "'1-1-6")
    m.fill(archive, pack, "counters", {(row, 3): "mechanised"})
    choose_pack(archive, game, "My box")
    setup = archive.view(game).setup
    assert (list(setup.roster), setup.notices) == (before, ())
    assert {u.counter.type for u in setup.roster.values() if u.counter.factors == "1-1-6"} == {
        "mech"
    }


def test_only_edits_of_the_same_part_conflict_and_any_version_can_come_back(cli, archive):
    pack = m.begin(archive)
    m.fill(archive, pack, "chart-SAM", {(4, 1): "2"}, seen=1)
    m.fill(archive, pack, "chart-Active", {ROLL_3_AT_PLUS_2: "Ax"}, seen=1)
    with (
        closing(Archive(cli.folder)) as other,
        pytest.raises(ConflictError, match="version 2: SAM"),
    ):
        m.fill(other, pack, "chart-SAM", {(4, 1): "3"}, seen=1)
    assert m.fill(archive, pack, "chart-SAM").version == 3, "nothing changed"
    assert archive.library.restore(pack, 3, 2).version == 4
    charts = archive.library.title(m.FARM, "My box").charts
    assert (charts["SAM"].cell(4, 0), charts["Active"].cell(3, 7)) == (
        ("2", "supplied"),
        ("Ax", "secondary"),
    )
    assert list(find_damage(archive.log, archive.folder)) == []


@pytest.mark.parametrize("name", ["MY-BOX", "Stand in", "", "a/b", "..", "x" * 41])
def test_a_pack_needs_a_name_that_a_log_can_tell_from_the_others(archive, name):
    m.begin(archive)
    with pytest.raises((RefusedError, ConflictError)):
        m.begin(archive, name)
    assert archive.library.packs(m.FARM) == ["My box", "stand-in"]


def test_stand_in_values_are_never_applied_to_a_game_that_people_played(cli, archive):
    with pytest.raises(RefusedError, match="invented"):
        choose_pack(archive, cli.store(OPENING), "stand-in")


def test_a_game_opens_and_says_so_when_its_pack_has_gone(cli, archive, file):
    pack = m.begin(archive)
    game = cli.store(file(ATTACK.format("; Ax")))
    assert opens(archive, game) == ""
    archive.library.remove(pack)
    assert "The pack “My box” is not in this archive" in opens(archive, game)


def test_a_game_opens_and_says_so_when_the_map_no_longer_reaches_its_hexes(cli, archive, file):
    grid = archive.library.title(m.FARM).map.grid
    pack = m.save_map(archive, m.begin(archive), grid=replace(grid, rows=34))
    log = m.MARCH.replace("custom", "custom\nPack: My box\nterrain 0433/0533 river")
    game = cli.store(file(log.replace("0425-0426-0427-0428-0429", "0425 -> 0434")))
    m.save_map(archive, pack, grid=replace(grid, stagger="odd"))
    assert "uses 0433, 0434 and 0533, beyond the map's last hex, 2932" in opens(archive, game)


def test_a_map_cannot_shed_what_the_rules_need(archive):
    pack, grid = m.begin(archive), archive.library.title(m.FARM).map.grid
    with pytest.raises(RefusedError, match=r"cannot end at 2931: the rulebook names .*2732"):
        m.save_map(archive, pack, grid=replace(grid, rows=31), regions={})
    with pytest.raises(RefusedError, match="need to know Ismailia, west bank and east bank"):
        m.save_map(archive, pack, regions={})


def test_what_is_wanted_shrinks_as_it_is_supplied(archive):
    def wanted():
        return [
            want.what for want in missing_data.find_gaps(archive.library.title(m.FARM, "My box"))
        ]

    pack = m.begin(archive)
    assert {"28 cells of the SAM Resolution Table", "The map"} <= set(wanted())  # 48 less 20.
    m.fill(archive, m.save_map(archive, pack), "chart-SAM", {(6, 8): "5"})
    assert "27 cells of the SAM Resolution Table" in wanted()
    assert "The map" not in wanted()


@pytest.mark.parametrize(
    "log", [OPENING, ROOT / "seeds" / "mukden-guerrilla.txt"], ids=["farm", "mukden"]
)
def test_a_saved_position_starts_a_new_game_with_the_same_units(cli, archive, file, log):
    def units(board):
        pieces = (p for p in board.pieces.values() if p.status in ("on_map", "waiting"))
        return sorted((p.side, p.counter.type, p.factors, p.hex) for p in pieces)

    view = archive.view(cli.store(log))
    pack = archive.library.begin(view.header.title, "Mine", {}, "Began the pack")
    scenario = save_position(archive, view, 14, pack, "Second thoughts")
    text = f"Title: {view.setup.title.name}\nScenario: Second thoughts\nPack: Mine\n"
    game = cli.store(file(text + scenario.begins))
    assert units(archive.view(game).board()) == units(view.board(14))
    assert archive.view(game).setup.scenario.special == view.setup.scenario.special
    assert (m.verdicts(archive, game), opens(archive, game)) == ([], "")
    saving.remove_scenario(archive.library, pack, scenario.id, 2)
    assert "taken as a custom position" in opens(archive, game)


def test_a_scenario_is_typed_and_its_games_outlive_changes_to_it(cli, archive, file):
    pack = m.begin(archive)
    saving.add_scenario(archive.library, pack, "Skirmish")
    rows = [["IDF", "4-3-12", "", "902, 1003"], ["egypt", "1-2-8", "2", "South Edge", "2"]]
    m.fill(archive, pack, "forces-skirmish", more=rows)
    m.fill(archive, pack, "scenario-skirmish", {(4, 1): "2"})
    log = "Title: Chinese Farm\nScenario: Skirmish\nPack: My box\nMap: blank\n"
    game = cli.store(
        file(log + "Turn 2 Egyptian Movement\nenter 1-2-8 0532\nTurn 3 Israeli Movement")
    )
    assert [p.hex for p in archive.view(game).board().pieces.values()] == [
        "0902",
        "1003",
        "0532",
        "",
    ]
    assert [level for level, _ in m.verdicts(archive, game)] == ["breach"], "it has two turns"
    m.fill(archive, pack, "forces-skirmish", more=[["Israeli", "2-3-12", "1", "west bank"]])
    assert "1 unit that this game was not set up with" in opens(archive, game)


KINGS = custom_titles.TitleOutline(
    "Three Kings",
    [("Red", "#aa0000"), ("Blue", "#0000aa"), ("Gold", "#ccaa00")],
    "Move, Fight",
    "Weather",
)
WAR = """Title: three kings
Scenario: custom
Gold: Player C
terrain 0303 swamp
place Red 4-4 infantry 0101
place Gold "Midas" 0202
place Blue 2 cavalry 0303
Turn 1 Weather
Gold Move
0202-0102 { A bold start. }
Gold Fight
0102 vs 0101; roll 5; De
eliminate 0101
vp Gold +5 "first blood"
vp Blue +2
vp Gold -1
"""


def test_a_title_of_ones_own_replays_and_scores_three_sides_whatever_becomes_of_it(
    cli, archive, file
):
    pack = custom_titles.create_title(archive.library, KINGS, Grid(5, 5))
    game = cli.store(file(WAR))
    shown = cli.json("show", game)
    assert {side: s["earned"] for side, s in shown["score"].items()} == {
        "Red": 0,
        "Blue": 2,
        "Gold": 4,
    }
    assert [(u["side"], u["hex"]) for u in shown["units"]] == [
        ("Red", None),
        ("Gold", "0102"),
        ("Blue", "0303"),
    ]
    assert (m.verdicts(archive, game), opens(archive, game)) == ([], "")
    assert "own-three-kings" in [title["id"] for title in cli.json("titles")]

    save_position(archive, archive.view(game), 0, pack, "Dawn")
    renamed = KINGS._replace(sides=[*KINGS.sides[:2], ("Silver", "#cccccc")], phases="March")
    custom_titles.change_title(archive.library, pack, 2, renamed)
    assert list(archive.library.title(pack.title).counters["Silver"]) == ["Midas"]
    assert "names Gold" in opens(archive, game)
    archive.library.remove(pack)
    assert "The title “Three Kings” is not in this archive" in opens(archive, game)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"name": "mukden"}, "already a title"),
        ({"sides": KINGS.sides[:1]}, "from 2 to 8 sides"),
        ({"sides": [("Red", "#aa0000"), ("RED", "#0000aa")]}, "given twice"),
        ({"sides": [("Red", "#aa0000"), ("Map", "#0000aa")]}, "means something else"),
        ({"sides": [("Red", "red;x"), ("Blue", "#0000aa")]}, "not a colour"),
        ({"phases": " , "}, "from 1 to 30 phases"),
    ],
)
def test_a_title_that_a_log_could_not_use_is_refused(archive, changes, cause):
    with pytest.raises(RefusedError, match=cause):
        custom_titles.create_title(archive.library, KINGS._replace(**changes), Grid(5, 5))
    assert archive.log.end == 0
