"""Makes the scans, packs and games that the tests of packs use."""

import io
import math
import zipfile

from PIL import Image, ImageDraw

from hexreplay.packs.editors import maps, saving
from hexreplay.packs.transfer import export_pack
from hexreplay_engine.model.provenance import Provenance
from hexreplay_engine.titledata.maps import Map
from hexreplay_engine.titledata.scans import Pin, Scan

FARM = "chinese-farm"
HEXSIDE, BORDER, TURN = 20, 70, math.radians(1.5)
# Four hexes with a movement allowance of 6. Rough costs 4 and clear 1, so one rough hex makes 7.
# On the sketch the first three are rough.
MARCH = """Title: Chinese Farm
Scenario: custom
place Egyptian 1-1-6 0425
Turn 1 Egyptian Movement
0425-0426-0427-0428-0429
"""


def pixel(label, stagger="even"):
    """The middle of a hex on the generated scan, worked out apart from the engine's geometry."""
    column, row = int(label[:2]), int(label[2:])
    lower = column % 2 == (0 if stagger == "even" else 1)
    x, y = 1.5 * HEXSIDE * column, math.sqrt(3) * HEXSIDE * (row - 1 + lower / 2)
    return (
        BORDER + x * math.cos(TURN) - y * math.sin(TURN),
        BORDER + x * math.sin(TURN) + y * math.cos(TURN),
    )


def scan(colours=(), columns=29, rows=32, stagger="even"):
    """A printed map that lay a degree and a half askew on the glass, as a PNG file."""
    colours = dict(colours)
    image = Image.new("RGB", (columns * 30 + 160, rows * 35 + 160), "white")
    pen = ImageDraw.Draw(image)
    for label in (f"{c:02}{r:02}" for c in range(1, columns + 1) for r in range(1, rows + 1)):
        x, y = pixel(label, stagger)
        angles = [TURN + corner * math.pi / 3 for corner in range(6)]
        ring = [(x + HEXSIDE * math.cos(a), y + HEXSIDE * math.sin(a)) for a in angles]
        pen.polygon(ring, colours.get(label, "#efe0b9"), "#777")
        pen.text((x, y - 11), label, "#555", anchor="mm", font_size=7)
    data = io.BytesIO()
    image.save(data, "PNG")
    return data.getvalue()


def begin(archive, name="My box"):
    return archive.library.begin(FARM, name, {}, "Began the pack")


def save_map(archive, pack, picture=None, **changes):
    """A vouched map with the sketch's regions, and nothing else but ``changes``."""
    titles = archive.library
    sketch = titles.title(pack.title).map
    given = {"grid": sketch.grid, "regions": sketch.regions, "provenance": Provenance.SUPPLIED}
    if picture:
        pins = tuple(Pin(label, *pixel(label)) for label in ("0202", "2903", "0331"))
        file = titles.files.add(picture.data, ".jpg")
        given["scan"] = Scan(file, picture.width, picture.height, pins)
    game_map = Map(stagger_provenance=Provenance.SUPPLIED, **(given | changes))
    return maps.save_map(titles, pack, titles.stored(pack.title, pack.name).version, game_map)


def fill(archive, pack, part, cells=(), more=(), seen=None):
    """Types into some cells of a table, adds rows to it, and saves it."""
    titles = archive.library
    pack = titles.stored(pack.title, pack.name)
    sheet = saving.find_sheet(titles, pack, part)
    rows = [[entry.text for entry in row] for row in sheet.rows]
    for (row, column), text in dict(cells).items():
        rows[row][column] = text
    return saving.save_sheet(titles, pack, sheet, seen or pack.version, [*rows, *more])


def exported(archive, pack):
    data = io.BytesIO()
    export_pack(archive.library, pack.title, pack.name, data)
    return data.getvalue()


def zipped(files, manifest=f'format = 1\ntitle = "{FARM}"\nname = "Theirs"\n'):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as packed:
        for name, content in ({"pack.toml": manifest} | files).items():
            packed.writestr(name, content)
    return data.getvalue()


def verdicts(archive, game):
    return [(finding.level, finding.rule) for finding in archive.view(game).review.findings]


def stored_bytes(archive, prefixes=("g:", "l:")):
    events = archive.log.page_after(0)
    return [(e.originator_id, e.state) for e in events if e.originator_id.startswith(prefixes)]
