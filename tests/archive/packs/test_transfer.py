"""A pack's file, and the pictures that go into one."""

import io
import struct
import tomllib
import zipfile
import zlib
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from hexreplay.archive import Archive
from hexreplay.editing.packs import choose_pack
from hexreplay.errors import ConflictError
from hexreplay.packs import custom_titles, module_boards, pictures
from hexreplay.packs.editors import saving
from hexreplay.packs.transfer import import_file
from hexreplay.packs.validation.pack import BadPackError
from hexreplay.render.surface_factory import surface_for
from hexreplay.vassal.module import Module
from hexreplay.web import create_app
from hexreplay_engine.model.hexes import Grid, coordinates
from hexreplay_engine.problems import UnreadableError
from hexreplay_engine.titledata.scans import Scan
from tests.archive.packs import making as m
from tests.archive.vassal import writer as w
from tests.conftest import CommandLine

PICTURE = pictures.rendition(io.BytesIO(m.scan()))
MAP = """provenance = "schematic"
stagger_provenance = "supplied"
grid = { columns = 29, rows = 32 }
"""
LAYER = '[[charts.SAM.layers]]\nprovenance = "supplied"\n'
SCAN = """[scan]
file = "map.png"
width = 1030
height = 1280
pins = [{hex="0202", x=129, y=124}, {hex="2903", x=938, y=162}, {hex="0331", x=133, y=1111}]
"""
SCENARIO = 'id = "x"\nname = "X"\nfirst = "Israeli"\nprovenance = "supplied"\n'


def full_pack(archive):
    pack = m.save_map(archive, m.begin(archive), PICTURE, terrain={"rough": "0427"})
    m.fill(archive, pack, "chart-SAM", {(4, 1): "2"})
    m.fill(archive, pack, "terrain", {(12, 1): "prohibited"})
    m.fill(archive, pack, "counters", more=[["Israeli", "Größe “1”", "9-9-9", "tank"]])
    saving.add_scenario(archive.library, pack, "Again", "II")
    return archive.library.stored(m.FARM, "My box")


def test_a_pack_survives_export_and_import_into_another_archive(cli, archive, tmp_path, file):
    pack, path = full_pack(archive), tmp_path / "pack.zip"
    assert cli.run("pack", "export", m.FARM, "my box", "-o", path).exit_code == 0
    with zipfile.ZipFile(path) as packed:
        charts = tomllib.loads(packed.read("charts.toml").decode())
    assert charts["charts"]["SAM"]["layers"] == [
        {"provenance": "supplied", "rows": {"4": "2 . . . . . . ."}}
    ]

    other = CommandLine(tmp_path / "other")
    arrived = {"title": m.FARM, "name": "My box", "version": 6}
    assert other.json("pack", "import", path)["pack"] == arrived | {"added": True}
    assert other.json("pack", "import", path)["pack"] == arrived | {"added": False}
    assert [each["version"] for each in other.json("pack", "list")] == [6]
    game = other.store(file(m.MARCH + "Pack: My box"))
    with closing(Archive(other.folder)) as there:
        assert there.library.title(m.FARM, "My box") == archive.library.title(m.FARM, "My box")
        assert m.exported(there, pack) == path.read_bytes()
        assert m.verdicts(there, game) == [("breach", "5.13")]


def test_a_different_pack_of_the_same_name_is_never_merged(archive):
    pack = m.fill(archive, m.begin(archive, "Theirs"), "chart-SAM", {(4, 1): "2"})
    mine, theirs = m.exported(archive, pack), m.zipped({"charts.toml": LAYER + 'rows.5 = "3"'})
    with pytest.raises(ConflictError, match="different pack called “Theirs”"):
        import_file(archive.library, io.BytesIO(theirs))
    assert import_file(archive.library, io.BytesIO(theirs), name="Other").name == "Other"
    assert import_file(archive.library, io.BytesIO(theirs), update=True).version == 3
    assert not import_file(archive.library, io.BytesIO(mine)).added
    sam = archive.library.title(m.FARM, "Theirs").charts["SAM"]
    assert (sam.cell(4, 0), sam.cell(5, 0)) == (None, ("3", "supplied"))


def test_a_title_of_ones_own_travels_as_a_pack(archive, tmp_path):
    outline = custom_titles.TitleOutline(
        "Mine", [("Red", "#aa0000"), ("Blue", "#0000aa")], hex_terrain="Bocage"
    )
    pack = custom_titles.begin_title(archive.library, outline, Grid(4, 4, labels="dotted"))
    with closing(Archive(tmp_path / "other")) as there:
        import_file(there.library, io.BytesIO(m.exported(archive, pack)))
        assert there.library.title("own-mine") == archive.library.title("own-mine")
        assert (
            import_file(there.library, io.BytesIO(m.exported(archive, pack)), "Yours").title
            == "own-yours"
        )


def test_a_pack_that_was_edited_by_hand_and_zipped_again_reads_the_same(archive):
    text = "\ufeff# Ask player@example.org\r\n" + (MAP + SCAN).replace("\n", "\r\n")
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as packed:
        packed.writestr("box/pack.toml", f'format = 1\ntitle = "{m.FARM}"\nname = "Theirs"')
        packed.writestr("box/map.toml", b'note = "By player@example.org"\n' + text[1:].encode())
        packed.writestr("box/charts.toml", (LAYER + 'rows.5 = "3"').encode("utf-16"))
        packed.writestr("box/map.png", m.scan())
        packed.writestr("__MACOSX/box/._map.toml", b"\0\5")
    assert import_file(archive.library, data).added
    assert not import_file(archive.library, data).added
    title = archive.library.title(m.FARM, "Theirs")
    assert archive.library.picture(title.map.scan.file) == (PICTURE.data, "image/jpeg")
    assert title.charts["SAM"].cell(5, 0).value == "3"
    assert not any(b"example.org" in state for _, state in m.stored_bytes(archive, ("packs",)))


@pytest.mark.parametrize(
    ("files", "place", "cause"),
    [
        ({"charts.toml": LAYER + 'rows.4 = "1 1 x"'}, ("charts.toml", 3), "row 4, column 3: “x”"),
        ({"charts.toml": LAYER + 'rows.1 = "2"'}, ("charts.toml", 3), "prints 1 here, not 2"),
        ({"charts.toml": LAYER + 'rows.4 = "1 1 1 1 1 1 1 1 1"'}, ("charts.toml", 3), "9 cells"),
        ({"charts.toml": LAYER + "rows.4 = 1 1"}, ("charts.toml", 3), "column 12"),
        (
            {"charts.toml": LAYER.replace("supplied", "printed") + "rows = {}"},
            ("charts.toml", 2),
            "“printed”",
        ),
        ({"charts.toml": "\n[charts.SAN]"}, ("charts.toml", 2), "not a chart"),
        (
            {"charts.toml": '[terrain]\ncity = {cost = [nan, "supplied"]}'},
            ("charts.toml", 2),
            "not a cost",
        ),
        (
            {"map.toml": MAP + '[terrain]\nrough = """\n0101\n4001"""'},
            ("map.toml", 7),
            "“4001” is not a hex",
        ),
        ({"map.toml": MAP + '[terrain]\nriver = "0101/0303"'}, ("map.toml", 5), "does not touch"),
        ({"map.toml": MAP + '[terrain]\nruogh = "0101"'}, ("map.toml", 5), "Did you mean “rough”"),
        ({"map.toml": MAP + '[terrain]\nrough = "0101"\nsand = "0101"'}, ("map.toml", 6), "both"),
        ({"map.toml": MAP + "colour = 1"}, ("map.toml", 4), "unknown field `colour`"),
        ({"map.toml": MAP.replace("32", "3200")}, ("map.toml", 3), "from 2 to 99 rows"),
        ({"map.toml": MAP.replace("32", '32, stager = "odd"')}, ("map.toml", 3), "“stagger”"),
        ({"map.toml": MAP + SCAN}, ("map.toml", None), "“map.png”, is not in the pack"),
        ({"map.toml": MAP + SCAN.replace("2903", "0903")}, ("map.toml", 8), "squash"),
        ({"map.toml": MAP + SCAN, "map.png": m.scan()[:5000]}, ("map.png", None), "cut short"),
        (
            {"title.toml": '[counters.Israeli]\n"4-3" = {type="armor", provenance="supplied"}'},
            ("title.toml", 2),
            "such as 4-3-12",
        ),
        (
            {"x.toml": SCENARIO + '[[forces]]\nside = "Israeli"\nunits."7-7-7" = "0101"'},
            ("x.toml", 7),
            "7-7-7",
        ),
        ({"x.toml": SCENARIO + "[special]\npoints = 1"}, ("x.toml", 5), "special rules"),
        ({"pack.toml": 'format = 1\ntitle = "chinese-frm"'}, ("pack.toml", None), "“chinese-farm”"),
        ({"pack.toml": 'format = 2\ntitle = "mukden"'}, ("pack.toml", None), "newer hexreplay"),
        (b"Title: Mukden", ("bad.zip", None), "not a pack"),
        (m.zipped({"map.toml": MAP})[:-30], ("bad.zip", None), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_pack_is_refused_with_the_place_and_the_cause(
    cli, archive, file, files, place, cause
):
    path = file(files if isinstance(files, bytes) else m.zipped(files), "bad.zip")
    (problem,) = cli.json("pack", "import", path, status=1)["problems"]
    assert (problem["file"], problem["line"]) == place
    assert cause in problem["message"]
    assert (archive.log.end, list(cli.folder.glob("files/*"))) == (0, [])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.data())
def test_a_mangled_pack_is_refused_or_else_can_be_played_with(cli, archive, file, data):
    shelf = archive.library
    files = dict((shelf.find(m.FARM, "My box") or full_pack(archive)).files)
    name = data.draw(st.sampled_from(sorted(files)))
    lines = files[name].splitlines()
    at = data.draw(st.sampled_from([n for n, line in enumerate(lines) if " = " in line]))
    odd = [
        '""',
        '"0101"',
        '"0101/0102"',
        '"0101 0102"',
        '"x y"',
        "0",
        "-1",
        "inf",
        "[]",
        "{}",
        "true",
    ]
    lines[at] = f"{lines[at].partition(' = ')[0]} = {data.draw(st.sampled_from(odd))}"
    picture = {shelf.title(m.FARM, "My box").map.scan.file: PICTURE.data}
    try:
        import_file(
            archive.library, io.BytesIO(m.zipped(files | picture | {name: "\n".join(lines)})), update=True
        )
    except BadPackError as error:
        problems = error.problems
    else:
        problems = []
        log = "Title: Chinese Farm\nScenario: Again\nPack: Theirs\nTurn 9 Israeli Combat"
        assert cli.run("import", file(log)).exit_code in (0, 1)
    assert all(problem.file in files for problem in problems)


def huge_png():
    header = b"IHDR" + struct.pack(">IIBBBBB", 13_000, 12_000, 8, 2, 0, 0, 0)
    chunk = struct.pack(">I", 13) + header + struct.pack(">I", zlib.crc32(header))
    return b"\x89PNG\r\n\x1a\n" + chunk + b"\0\0\0\0IDAT"


@pytest.mark.parametrize(
    ("data", "kind", "cause"),
    [
        (b"", "scan", "empty"),
        (b"%PDF-1.4 a map", "scan", "JPEG or PNG"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "scan", "JPEG or PNG"),
        (PICTURE.data[:9000], "scan", "cut short"),
        (huge_png(), "scan", "150 megapixels"),
        (PICTURE.data, "module", "not a VASSAL module"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_picture_is_refused_by_name_with_the_cause(archive, data, kind, cause):
    m.begin(archive)
    form = {"file": (io.BytesIO(data), "my map.png"), "kind": kind}
    answer = (
        create_app(archive)
        .test_client()
        .post("/titles/chinese-farm/packs/My box/picture", data=form)
    )
    (problem,) = answer.json["problems"]
    assert (answer.status_code, problem["file"]) == (422, "my map.png")
    assert cause in problem["message"]
    assert list(archive.folder.glob("files/*")) == []


def test_a_photograph_is_turned_upright_made_smaller_and_stripped():
    image, exif, data = Image.new("RGB", (6000, 300), "blue"), Image.Exif(), io.BytesIO()
    image.paste("red", (0, 0, 3000, 300))
    exif[0x0112], exif[0x013B] = 6, "Player A"  # To be turned a quarter clockwise; the artist.
    image.save(data, "JPEG", exif=exif, comment="Player A")
    made = pictures.rendition(data)
    upright = Image.open(io.BytesIO(made.data))
    assert upright.size == (made.width, made.height) == (240, 4800)
    assert upright.getpixel((100, 100)) == pytest.approx((255, 0, 0), abs=4)
    assert b"Player A" not in made.data
    assert b"Player A" not in pictures.rendition(io.BytesIO(made.data + b"Player A")).data


@pytest.mark.parametrize(
    ("mode", "colour", "seen"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 32768, 128), ("1", 0, 0)]
)
def test_pictures_of_any_depth_keep_their_look(mode, colour, seen):
    data = io.BytesIO()
    Image.new(mode, (60, 60), colour).save(data, "PNG")
    made = Image.open(io.BytesIO(pictures.rendition(data).data))
    assert made.getpixel((5, 5)) == pytest.approx((seen,) * 3, abs=2)


def test_a_modules_grid_is_laid_where_vassal_puts_its_hexes():
    module = Module(io.BytesIO(w.module_file()))
    picture, grid, pins = module_boards.take_board(module, Grid(2, 2))
    onto = Scan("", picture.width, picture.height, pins).onto(grid)
    for x, y in ((105, 95), (250, 215), (410, 330)):
        nearest = min(
            grid.hexes,
            key=lambda h: sum(
                (a - b) ** 2 for a, b in zip(grid.centre(h), onto.of((x, y)), strict=True)
            ),
        )
        assert coordinates(nearest) == coordinates(module.locate("Main", None, x, y).hex)
    with pytest.raises(UnreadableError, match="no map"):
        module_boards.take_board(Module(io.BytesIO(b'<VASSAL.build.GameModule name="x"/>')), grid)


def test_the_viewer_chooses_the_scan_or_the_drawn_map_and_exports_carry_it(cli, archive, file):
    m.save_map(archive, m.begin(archive), PICTURE, terrain={"rough": "0427"})
    game = cli.store(file(m.MARCH))
    choose_pack(archive, game, "My box")
    view = archive.view(game)
    scanned, drawn = (
        surface_for(view, art=art).sheet("Map", view.board()) for art in ("", "drawn")
    )
    assert scanned[:2] == drawn[:2]
    assert ("data:image/jpeg" in scanned.svg, "<image" in drawn.svg) == (True, False)
    assert "url(#terrain-rough)" in drawn.svg
