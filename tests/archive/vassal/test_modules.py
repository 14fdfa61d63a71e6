import io
import zipfile
from xml.etree.ElementTree import fromstring

import pytest

from hexreplay.vassal.module import Module
from hexreplay.vassal.sequence_encoding import split, split_traits
from hexreplay_engine import limits
from hexreplay_engine.model.events import Panel
from hexreplay_engine.problems import UnreadableError
from tests.archive.vassal import writer as w
from tests.support import VASSAL_SAMPLES, needs_vassal_samples

PICKER = "VASSAL.build.module.Map:Main/VASSAL.build.module.map.BoardPicker"
HILL = '<x.Board name="hill" image="hill.png"/>'


def opened(module, *extensions):
    return Module(io.BytesIO(module), [io.BytesIO(each) for each in extensions])


def bare(inside):
    return f'<VASSAL.build.GameModule name="M">{inside}</VASSAL.build.GameModule>'.encode()


def extension(additions, about='module="Test Module"', width=200):
    inside = "".join(
        f'<x.ExtensionElement target="{target}">{child}</x.ExtensionElement>'
        for target, child in additions
    )
    return w.zipped(
        {
            "buildFile.xml": f"<x.ModuleExtension {about}>{inside}</x.ModuleExtension>",
            "images/hill.png": w.png(width, 100, "green"),
            "images/field.png": w.png(1, 1, "green"),
        }
    )


def stored(module):
    buffer = io.BytesIO()
    module.write_stripped(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bare_build_file_has_grids_but_no_pictures(encoding):
    module = opened(w.BUILD_FILE.encode(encoding))
    assert (module.name, module.picture("field.png")) == ("Test Module", None)
    assert module.locate("Main", None, 90, 70).hex == "0201"
    assert opened(stored(module)).id == module.id


def test_maps_of_every_kind_are_listed_and_unnamed_ones_numbered_among_them_all():
    module = opened(
        bare(
            """<x.Map mapName="Main"><x.GlobalMap/></x.Map><x.PrivateMap mapName="Secret"/>
            <x.Folder><x.PlayerHand mapName=""/><x.TurnTracker name="Turn"/></x.Folder>
            <own.Chart><x.BoardPicker/></own.Chart><x.TurnTracker name="Weather"/>"""
        )
    )
    assert module.map_names == ["Main", "Secret", "Map2", "Map3"]
    assert [each.get("name") for each in module.turn_trackers] == ["Turn", "Weather"]


def test_extensions_add_boards_maps_and_pictures_and_are_stored_with_the_module(tmp_path):
    first = extension([(PICKER, HILL), ("", '<x.Map mapName="Side"><x.BoardPicker/></x.Map>')])
    second = extension(
        [("x.Map:Side/x.BoardPicker", HILL), ("x.PieceWindow:Gone", "<x.PieceSlot/>")],
        'module="Other" anyModule="true"',
    )
    module = opened(w.module_file(), first, second, first)
    (tmp_path / "stored").write_bytes(stored(module))
    for each in (module, Module(tmp_path / "stored")):
        assert (each.id, each.map_names) == (module.id, ["Main", "Side"])
        laid = each.layout("Main", (Panel("hill", column=1), Panel("field")))
        assert [(board.x, board.width) for board in laid] == [(600, 200), (0, 600)]
        (hill,) = each.layout("Side", None)
        assert each.picture_data(hill.picture) == w.png(200, 100, "green")


def test_the_id_covers_an_extensions_components_and_pictures():
    choices = ([], [extension([])], [extension([], width=9)], [extension([(PICKER, HILL)])])
    assert len({opened(w.module_file(), *choice).id for choice in choices}) == 4


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (extension([], 'module="Other"'), "extends the module “Other”, not “Test Module”"),
        (extension([("x.Map:Lost/x.BoardPicker", HILL)]), "adds to “Lost > BoardPicker”"),
        (w.module_file(), "a module, not an extension"),
        (extension([])[:-30], "damaged"),
    ],
    ids=range(4),
)
def test_an_extension_that_does_not_fit_is_refused(data, cause):
    with pytest.raises(UnreadableError, match=f"Extension 2 .*{cause}"):
        opened(w.module_file(), extension([]), data)


def test_only_the_build_file_and_pictures_are_stored():
    more = {"A.class": "x", "images/B.class": "x", "images/../up.png": w.png(1, 1, "red")}
    module = opened(w.module_file(**more))
    assert module.picture("../up.png") is None
    assert zipfile.ZipFile(io.BytesIO(stored(module))).namelist() == [
        "buildFile.xml",
        *(f"images/{name}.png" for name in ("back", "field", "reduced", "unit")),
    ]


def test_owners_are_removed_from_piece_definitions():
    def definition(traits, states):
        return "+/" + w.join(["null", w.chain([*traits, "piece;;;;A"]), w.chain(states)], "/")

    marker = definition(["hide;H"], [w.PASSWORD, "null;0;0"])
    traits = ["obs;M", "restrict;Blue", w.join(["placemark", "Place", "", marker], ";")]
    piece = definition(traits, [f"{w.PASSWORD};side", w.PASSWORD, "", "null;0;0"])
    module = opened(bare(f"<x.PieceSlot>{piece}</x.PieceSlot>"))
    build = zipfile.ZipFile(io.BytesIO(stored(module))).read("buildFile.xml")
    assert w.PASSWORD.encode() not in build
    assert split_traits(split(fromstring(build)[0].text, "/")[3]) == ["null;", "", "", "null;0;0"]
    assert opened(stored(module)).id == module.id


def declaring(size):
    data = bytearray(w.zipped({"buildFile.xml": w.BUILD_FILE}))
    # The unpacked size is 24 bytes into an entry of the index.
    at = data.index(b"PK\x01\x02") + 24
    data[at : at + 4] = size.to_bytes(4, "little")
    return bytes(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (bare("<a>" * 100_000 + "</a>" * 100_000), "100 levels of nesting"),
        (w.zipped({"buildFile": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "not readable XML"),
        (bare("<a>"), "not readable XML"),
        (declaring(4_000_000_000), "2 GB for an unpacked module"),
        (declaring(300 * limits.MEGABYTE), "256 MB for the build files"),
        (declaring(10), "damaged"),
        (extension([]), "This is an extension"),
        (b"<html></html>", "not a VASSAL module"),
        (b"", "not a VASSAL module"),
    ],
    ids=range(9),
)
def test_a_bad_module_is_refused_with_its_cause(data, cause):
    with pytest.raises(UnreadableError, match=cause):
        opened(data)


def test_elements_are_counted(monkeypatch):
    monkeypatch.setattr(limits, "XML_ELEMENTS", limits.Limit(3, "the test"))
    assert opened(bare("<a/>" * 2)).name == "M"
    with pytest.raises(UnreadableError, match="limit of the test"):
        opened(bare("<a/>" * 3))


def test_a_drawing_is_measured_by_its_view_box_and_a_senseless_one_has_no_size():
    drawings = {
        "images/a.svg": '<svg viewBox="0, 0, 30 20"/>',
        "images/b.svg": f'<svg viewBox="{"," * 60_000}"/>',
    }
    module = opened(w.module_file(**drawings))
    assert (module.picture("a.svg").width, module.picture("a.svg").height) == (30, 20)
    assert module.picture("b.svg").width == 0


@needs_vassal_samples
@pytest.mark.parametrize(
    ("name", "board"),
    [("tour.mod", "SL"), ("hastings-1066.vmod", "Board"), ("hex-template.vmod", "Turn")],
)
def test_a_real_module_lays_out_a_pictured_board_on_its_first_map(name, board):
    module = Module(VASSAL_SAMPLES / name)
    copy = opened(stored(module))
    assert copy.id == module.id
    for each in (module, copy):
        (laid,) = each.layout(each.map_names[0], (Panel(board),))
        assert each.picture_data(laid.picture)


def test_a_module_that_was_zipped_with_backslashes_has_its_pictures():
    data = w.zipped({"buildFile.xml": w.BUILD_FILE, "images\\unit.png": w.png(40, 30, "red")})
    assert Module(io.BytesIO(data)).picture("unit.png").height == 30
