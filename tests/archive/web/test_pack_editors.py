import io

import pytest
from playwright.sync_api import expect

from hexreplay.editing.packs import choose_pack
from hexreplay.packs import custom_titles, pictures
from hexreplay.packs.editors import saving
from hexreplay_engine.model.hexes import Grid
from tests.archive.packs import builders as m
from tests.archive.web.checks import MARKUP, assert_sound
from tests.support import OPENING

PACK = "/titles/chinese-farm/packs/My box"
# Where a pixel of the scan, or the middle of a numbered hex, is on the screen.
ON_SCAN = """([node, x, y]) => {
  const point = new DOMPoint(x, y).matrixTransform(document.querySelector(node).getScreenCTM());
  return [point.x, point.y];
}"""
PASTE = """(node, text) => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  node.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
}"""


def on_screen(page, label, stagger="even"):
    return page.evaluate(ON_SCAN, ["#scan", *m.pixel(label, stagger)])


def calibrate(page, picture, labels, stagger="even"):
    page.get_by_label("Upload a scan").set_input_files(picture)
    expect(page.locator("#canvas.calibrating")).to_be_visible()
    for label in labels:
        page.mouse.click(*on_screen(page, label, stagger))
        page.keyboard.type(label)
    expect(page.locator("#fit")).to_contain_text("The grid is laid")


def save(page):
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#status")).to_contain_text("Saved as version")


def saved_map(archive):
    return archive.library.title(m.FARM, "My box").map


def test_a_rough_hex_painted_on_a_crooked_scan_turns_a_doubt_into_a_breach(
    page, cli, archive, file
):
    game = cli.store(file(m.MARCH))
    play = m.stored_bytes(archive, ("l:",))
    page.goto("/titles/chinese-farm")
    page.get_by_role("button", name="Begin a pack").click()
    page.get_by_role("button", name="Use this pack").click()
    expect(page.locator(".finding.doubt")).to_contain_text("rests on the map (schematic)")
    events = m.stored_bytes(archive)

    page.goto(f"{PACK}/map")
    calibrate(page, file(m.scan({"0427": "#a0764a"}), "scan.png"), ("0202", "2903", "0331"))
    page.get_by_role("button", name="Next: paint").click()
    page.get_by_role("button", name="Start blank").click()
    page.get_by_label("Rough").check()
    page.mouse.click(*on_screen(page, "0427"))
    save(page)
    assert saved_map(archive).terrain == {"rough": "0427"}
    assert m.verdicts(archive, game) == [("doubt", "5.13")], "nobody has vouched for the rest"

    page.get_by_role("button", name="Next: vouch").click()
    expect(page.locator("#unchecked")).to_contain_text("1 hex. The other 927")
    page.get_by_label("I vouch for this map").check()
    save(page)
    page.goto(f"/games/{game}/findings")
    expect(page.locator(".finding.breach")).to_contain_text("7")
    expect(page.locator(".finding.doubt")).to_have_count(0)
    assert m.stored_bytes(archive) == events
    assert m.stored_bytes(archive, ("l:",)) == play

    # The replay's counter stands on the scan's own hex, to within a quarter of a hexside.
    page.goto(f"/games/{game}?step=0")
    expect(page.locator("#board image")).to_have_count(1)
    drawn = page.evaluate(ON_SCAN, ["[data-unit]", 0, 0])
    assert drawn == pytest.approx(page.evaluate(ON_SCAN, ["#board image", *m.pixel("0425")]), abs=7)


def test_calibrating_corrects_the_stagger_and_extent_and_colours_suggest_terrain(
    page, archive, file
):
    m.begin(archive)
    woods, sand = ["0505", "0506", "1820", "2210"], ["1010", "1111", "2525"]
    colours = dict.fromkeys(woods, "#5f9150") | dict.fromkeys(sand, "#e8c255")
    page.goto(f"{PACK}/map")
    calibrate(
        page, file(m.scan(colours, 30, 32, "odd"), "scan.png"), ("0101", "3002", "0232"), "odd"
    )
    expect(page.get_by_label("Shifted")).to_have_value("odd")
    expect(page.get_by_label("Columns", exact=True)).to_have_value("30")
    expect(page.locator("#dropped")).to_contain_text("no longer fit")
    page.get_by_role("button", name="Next: paint").click()
    page.get_by_role("button", name="Start blank").click()
    for brush, label in (("Woods", "0505"), ("Sand", "1010"), ("Clear", "1515")):
        page.get_by_label(brush, exact=True).check()
        page.mouse.click(*on_screen(page, label, "odd"))
    page.get_by_role("button", name="Suggest from the colours").click()
    page.get_by_role("button", name="Accept 5").click()
    save(page)
    saved = saved_map(archive)
    assert saved.terrain == {"sand": " ".join(sand), "woods": " ".join(woods)}
    assert (saved.grid.columns, saved.grid.stagger, saved.checked) == (30, "odd", "0505 1010 1515")


def test_every_brush_paints_and_fill_and_undo_work(page, archive):
    m.save_map(
        archive,
        m.begin(archive),
        pictures.convert_picture(io.BytesIO(m.scan())),
        terrain={"woods": "0505 0506 0909"},
    )
    page.goto(f"{PACK}/map")

    def drag(*labels):
        page.mouse.move(*on_screen(page, labels[0]))
        page.mouse.down()
        for label in labels[1:]:
            page.mouse.move(*on_screen(page, label))
        page.mouse.up()

    page.get_by_label("Town").check()
    drag("2001", "2004")
    page.get_by_label("Lake").check()
    page.get_by_label("Fill").check()
    drag("0505")
    drag("1515")
    page.keyboard.press("Control+z")
    page.get_by_label("Road", exact=True).check()
    drag("1010", "1013")
    page.get_by_label("Erase").check()
    between = [
        sum(pair) / 2 for pair in zip(on_screen(page, "1012"), on_screen(page, "1013"), strict=True)
    ]
    page.mouse.click(*between)
    page.get_by_label("River").check()
    page.mouse.click(*between)
    page.get_by_role("radio", name="Objectives").check()
    drag("1212")
    page.get_by_label("Place name").check()
    page.get_by_label("Name to put on the map").fill("Missouri")
    drag("1408")
    page.get_by_label("Ismailia").check()
    page.get_by_text("Type hexes instead").click()
    page.get_by_label("Hexes for this brush").fill("0401, 0402")
    page.keyboard.press("Enter")
    save(page)
    saved = saved_map(archive)
    assert saved.terrain == {
        "lake": "0505 0506",
        "town": "2001 2002 2003 2004",
        "woods": "0909",
        "river": "1012/1013",
    }
    assert [route.path for route in saved.routes] == ["1010 1011 1012"]
    assert saved.landmark("objectives") == ["1212"]
    assert [(each.text, each.hex) for each in saved.captions] == [("Missouri", "1408")]
    assert saved.regions["Ismailia"] == "0401 0402 0501 0601 0701"


def test_the_sketch_survives_the_editor_with_its_named_roads_whole(page, archive):
    archive.library.begin("mukden", "Mine", {}, "Began the pack")
    page.goto("/titles/mukden/packs/Mine/map")
    page.get_by_role("button", name="3 Vouch").click()
    page.get_by_label("I vouch for this map").check()
    save(page)
    saved, sketch = archive.library.title("mukden", "Mine").map, archive.library.title("mukden").map
    assert saved.features == sketch.features
    assert saved.provenance == "supplied"
    assert sorted((r.name, sorted(set(r.path.split()))) for r in saved.routes if r.name) == sorted(
        (r.name, sorted(set(r.path.split()))) for r in sketch.routes if r.name
    )


def test_a_chart_is_typed_pasted_refused_at_the_cell_and_confirmed(page, archive):
    m.begin(archive)
    page.goto(f"{PACK}/charts")
    active = page.get_by_role("region", name="Active Combat Results Table")
    cell = active.get_by_label("Row 3, 0", exact=True)
    cell.fill("D9")
    cell.press("Tab")
    expect(cell).to_have_attribute("aria-invalid", "true")
    expect(active.locator(".refusals")).to_contain_text("Row 3, 0: “D9” cannot stand here")
    active.get_by_role("button", name="Save").click()
    expect(active.get_by_role("status")).to_contain_text("Not saved: mend 1 cell")
    cell.fill("ex")
    active.get_by_role("button", name="Confirm all 54 unsure cells").click()
    active.get_by_role("button", name="Save").click()
    expect(active.get_by_role("status")).to_have_text("Saved as version 2.")

    # The other table was opened before that save, and is no conflict with it.
    sam = page.get_by_role("region", name="SAM Resolution Table")
    block = "".join(f"{row}\t" + "\t".join([str(row)] * 8) + "\r\n" for row in (4, 5, 6, 7))
    sam.get_by_label("Row 4, 1", exact=True).evaluate(
        PASTE, "\t1\t2\t3\t4\t5\t6\t7-10\t11+\r\n" + block
    )
    sam.get_by_label("Row 3, 4", exact=True).evaluate(PASTE, "9\t2\t3\t3\t4")
    expect(sam.get_by_role("status")).to_contain_text("Row 3, 4 stays 2, as printed, and not 9")
    sam.get_by_role("button", name="Save").click()
    expect(sam.get_by_role("status")).to_have_text("Saved as version 3.")
    charts = archive.library.title(m.FARM, "My box").charts
    assert charts["Active"].cell(3, 5) == ("Ex", "supplied")
    assert set(charts["Active"].provenances) == {"printed", "supplied"}
    assert charts["SAM"].complete
    assert [charts["SAM"].cell(3, 3), charts["SAM"].cell(7, 7)] == [
        ("2", "printed"),
        ("7", "supplied"),
    ]


def test_a_title_of_ones_own_is_made_given_counters_and_replays_its_example(
    page, cli, archive, file
):
    page.goto("/titles")
    page.get_by_role("link", name="Make a title").click()
    page.wait_for_load_state()
    page.get_by_label("Name").fill("Three Kings")
    page.get_by_text("More sides").click()
    for number, side in enumerate(("French", "Anglo Allied", "Prussian"), 1):
        page.get_by_label(f"Side {number}", exact=True).fill(side)
    page.get_by_role("button", name="Make the title").click()
    game = cli.store(file(page.locator("#example").inner_text()))
    page.get_by_role("link", name="Counters", exact=True).click()
    page.wait_for_load_state()
    page.get_by_label("Load CSV").set_input_files(
        file("type;side;factors\nGuards;prussian;5-4\n", "c.csv")
    )
    expect(page.get_by_label("Row 1, Factors")).to_have_value("5-4")
    page.get_by_label("Row 2, Side").press_sequentially("French")
    page.get_by_label("Row 2, Name").fill("Ney")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_have_text("Saved as version 2.")
    counters = archive.library.title("own-three-kings").counters
    assert (counters["Prussian"]["5-4"].type, list(counters["French"])) == ("guards", ["Ney"])
    page.goto(f"/games/{game}")
    expect(page.locator("[data-unit]")).to_have_count(2)
    assert cli.json("show", game)["score"]["Anglo-Allied"]["earned"] == 2


def test_every_page_is_sound(page, cli, archive):
    shelf = archive.library
    pack = m.fill(
        archive, m.begin(archive), "counters", more=[["Israeli", MARKUP[:40], "9-9-9", "armor"]]
    )
    saving.add_scenario(shelf, pack, MARKUP[:50], "I")
    outline = custom_titles.TitleOutline(
        MARKUP[:60], [("Red", "#aa0000"), ("Blue", "#0000aa")], hex_terrain=MARKUP[12:42]
    )
    mine = custom_titles.create_title(shelf, outline, Grid(4, 4)).title
    game = cli.store(OPENING)
    choose_pack(archive, game, "My box")
    scenario = list(shelf.title(m.FARM, "My box").scenarios)[-1]
    pages = ("", "/charts", "/counters", "/scenarios", f"/scenarios/{scenario}")
    for path in (
        "/titles",
        "/titles/chinese-farm?pack=My box",
        f"/titles/{mine}/edit/sides",
        f"/titles/{mine}/edit/map",
        f"/games/{game}/scenario",
        *(PACK + each for each in pages),
    ):
        assert_sound(page, path)


def test_a_refused_name_stays_in_its_form(page, cli, archive):
    game = cli.store(OPENING)
    archive.library.begin("chinese-farm", "My box", {}, "Began the pack")
    scenarios = "/titles/chinese-farm/packs/My box/scenarios"
    for address, label, typed, button in (
        ("/titles/chinese-farm", "Name for a new pack", "My box", "Begin a pack"),
        (scenarios, "Name", "Scenario I", "Add the scenario"),
        (scenarios, "Name for the position", "Scenario I", "Save the position"),
        (f"/games/{game}/scenario", "Name of the scenario", "Scenario I", "Save the scenario"),
    ):
        page.goto(address)
        page.get_by_label(label, exact=True).fill(typed)
        page.get_by_role("button", name=button).click()
        form = page.locator("form", has=page.get_by_role("button", name=button))
        expect(form.get_by_role("alert")).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(1)
        expect(form.get_by_label(label, exact=True)).to_have_value(typed)
