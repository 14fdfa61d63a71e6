import io
from xml.etree.ElementTree import fromstring

import pytest

from hexreplay.vassal.grids import Locator
from hexreplay.vassal.module import Module
from hexreplay_engine.model.events import Panel
from tests.archive.vassal.writer import BUILD_FILE, module_file

ASL = ("dx=56.25 dy=64.5 x0=0 y0=32", "hType=A hOff=0 vLeading=0 stagger=false", 1800, 645)
SIDEWAYS = (
    "dx=97.71978541535786 dy=112.4 x0=21 y0=24 sideways=true",
    "hOff=0 vOff=0 vDescend=true",
    3069,
    1726,
)
PLAIN = "dx=60 dy=70 x0=30 y0=35"


def attributes(text):
    return " ".join('{}="{}"'.format(*pair.split("=")) for pair in text.split())


# Labels that VASSAL itself gives.
@pytest.mark.parametrize(
    ("grid", "numbering", "width", "height", "x", "y", "label"),
    [
        (*ASL, 337, 419, "G7"),
        (*ASL, 393, 386, "H6"),
        (*ASL, 1519, 64, "BB1"),
        (
            "dx=55.42562584220407 dy=64 x0=-19 y0=32",
            "hOff=0 stagger=false",
            5340,
            5024,
            4529,
            1956,
            "8231",
        ),
        (*SIDEWAYS, 1035, 802, "1009"),
        (*SIDEWAYS, 979, 900, "0909"),
        (PLAIN, "stagger=true", 1200, 700, 90, 70, "0202"),
        (PLAIN, "stagger=false", 1200, 700, 90, 70, "0201"),
        (PLAIN, "first=V sep=. hDescend=true vDescend=true", 1200, 700, 90, 70, "12.17"),
        (PLAIN, "hOff=-3 sep=, stagger=false", 1200, 700, 90, 70, "-02,01"),
    ],
)
def test_hex_labels(grid, numbering, width, height, x, y, label):
    numbers = f"<HexGridNumbering {attributes(numbering)}/>"
    xml = f"<Board><HexGrid {attributes(grid)}>{numbers}</HexGrid></Board>"
    assert Locator(fromstring(xml), (width, height)).locate(x, y) == (label, label, "")


def test_the_first_zone_names_a_place_and_its_hex_is_still_known():
    board = fromstring(
        f"""<Board><ZonedGrid>
        <HexGrid {attributes(PLAIN)}><HexGridNumbering stagger="false"/></HexGrid>
        <Zone name="Dead" path="0,0;60,0;60,60;0,60"/>
        <Zone name="Town" path="0,0;120,0;120,120;0,120" useParentGrid="true"/>
        </ZonedGrid></Board>"""
    )
    found = [Locator(board, (600, 420)).locate(x, y) for x, y in ((30, 35), (90, 70), (150, 35))]
    assert found == [("Dead", None, "Dead"), ("Town", "0201", "Town"), ("0301", "0301", "")]


def test_boards_are_laid_side_by_side_and_may_be_turned():
    module = Module(io.BytesIO(module_file()))
    panels = (Panel("field"), Panel("field", column=1, reversed=True))
    assert module.locate("Main", panels, 90, 70).hex == "0201"
    assert module.locate("Main", panels, 1200 - 90, 420 - 70).hex == "0201"
    assert module.locate("Main", panels, 1200, 70).hex is None
    assert module.locate("Main", None, 30, 105).hex == "0102"


def test_a_draw_pile_names_its_own_pixel_only():
    pile = '<x.DrawPile name="Cards" x="90" y="70"/></VASSAL.build.module.Map>'
    module = Module(io.BytesIO(BUILD_FILE.replace("</VASSAL.build.module.Map>", pile).encode()))
    assert module.locate("Main", None, 90, 70) == ("Cards", None, "Cards")
    assert module.locate("Main", None, 91, 70) == ("0201", "0201", "")


def test_a_zone_is_its_outline_and_not_the_box_around_it():
    zones = '<Zone name="Blank"/><Zone name="Wedge" path="0,0;400,0;0,400"/>'
    locator = Locator(fromstring(f"<Board><ZonedGrid>{zones}</ZonedGrid></Board>"), (500, 500))
    points = ((0, 0), (390, 5), (5, 390), (210, 210))
    assert [locator.locate(*point).zone for point in points] == ["Wedge", "Wedge", "Wedge", ""]


def test_every_point_of_a_board_with_many_zones_is_in_its_own():
    zones = "".join(
        f'<Zone name="{x} {y}" path="{x},{y};{x + 100},{y};{x + 100},{y + 100};{x},{y + 100}"/>'
        for x in range(0, 4000, 100)
        for y in range(0, 4000, 100)
    )
    locator = Locator(fromstring(f"<Board><ZonedGrid>{zones}</ZonedGrid></Board>"), (4000, 4000))
    for x in range(0, 4000, 25):
        for y in range(0, 4000, 25):
            assert locator.locate(x, y).zone == f"{x - x % 100} {y - y % 100}"


def test_a_dropped_piece_snaps_to_its_hex_on_a_turned_board_and_stays_where_there_is_none():
    game_map = Module(io.BytesIO(module_file())).maps["Main"]
    panels = (Panel("field"), Panel("field", column=1, reversed=True))
    assert game_map.snapped(panels, 101, 58) == (90, 70)
    assert game_map.snapped(panels, 1200 - 101, 420 - 58) == (1200 - 90, 420 - 70)
    assert game_map.snapped(panels, 1300, 58) == (1300, 58)
