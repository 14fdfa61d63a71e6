"""A small picture of a position. It needs no referee, and gives no secret away."""

import base64
import io
import re
from collections import Counter
from collections.abc import Iterator
from statistics import median

from markupsafe import Markup
from PIL import Image

from hexreplay.drawing import counters
from hexreplay.drawing.choosing import surface_for
from hexreplay.drawing.figures import Crop
from hexreplay.drawing.rasters import as_png
from hexreplay.drawing.surfaces import Sheet, Spot, Surface
from hexreplay.drawing.svg import PAPER, at, tag
from hexreplay.viewing.views import GameView
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Piece

WIDTH, HEIGHT = 640, 360
ACROSS = (17, 27)
"""The least and the most of a map to show, in widths of a counter."""
DEEPEST = 3
LARGEST = 2000
MOST_PIXELS = 80_000_000
"""A larger picture would take too much memory to shrink, and is left plain."""

_Placed = tuple[Spot, list[Piece]]


def draw_thumbnail(view: GameView, step: int) -> bytes:
    """As WebP."""
    names: dict[str, int] = {}
    # Pictures are numbered at first, since how far to shrink them is known only after the crop.
    surface = surface_for(view, lambda name: f"picture:{names.setdefault(name, len(names))}")
    board = view.board(step)
    name, stacks = _busiest_map(view, surface, board)
    sheet = surface.sheet(name, board)
    crop = _crop(surface, stacks, sheet)
    svg = tag(
        "svg",
        tag("style", ".hex-numbers{display:none}"),
        sheet.svg,
        *_counters(view, surface, stacks, crop),
        viewBox=" ".join(f"{side:.1f}" for side in crop),
    )
    shrunk = [_shrunk(view, each, WIDTH / crop[2]) for each in names]
    whole = re.sub(r'href="picture:(\d+)"', lambda m: f'href="{shrunk[int(m[1])]}"', str(svg))
    output = io.BytesIO()
    with Image.open(io.BytesIO(as_png(whole, (WIDTH, HEIGHT), PAPER))) as picture:
        picture.convert("RGB").save(output, "WEBP", quality=78, method=2)
    return output.getvalue()


def _busiest_map(view: GameView, surface: Surface, board: Board) -> tuple[str, list[_Placed]]:
    stacks = []
    for place in board.stacks:
        seen = [piece for piece in board.at(place) if piece.concealment != "invisible"]
        spot = surface.spot(place)
        if spot and seen and view.labels.status(seen[0], board) == "on_map":
            stacks.append((spot, seen))
    busiest = Counter(spot.map for spot, _ in stacks).most_common(1)
    name = busiest[0][0] if busiest else surface.maps[0]
    return name, [stack for stack in stacks if stack[0].map == name]


def _crop(surface: Surface, stacks: list[_Placed], sheet: Sheet) -> Crop:
    """The whole position if its counters would still be clear, or else the thick of it."""
    spots = [spot for spot, _ in stacks] or [Spot("", sheet.width / 2, sheet.height / 2)]
    size = max(median([surface.size(pieces[-1]) for _, pieces in stacks] or [sheet.width]), 10)
    xs, ys, shape = [spot.x for spot in spots], [spot.y for spot in spots], WIDTH / HEIGHT
    wide = max(max(xs) - min(xs) + 2 * size, (max(ys) - min(ys) + 2 * size) * shape)
    wide = min(max(wide, ACROSS[0] * size), ACROSS[1] * size, sheet.width, sheet.height * shape)
    wide = max(wide, 10)
    left, top = _start(xs, wide, size, sheet.width), _start(ys, wide / shape, size, sheet.height)
    return left, top, wide, wide / shape


def _start(values: list[float], span: float, size: float, limit: float) -> float:
    """Where a window of this span begins, to hold as many of the values as it can."""
    ordered, best, first = sorted(values), (0, 0), 0
    for last, value in enumerate(ordered):
        while value - ordered[first] > max(span - size, 0):
            first += 1
        if last - first > best[1] - best[0]:
            best = (first, last)
    return max(min((ordered[best[0]] + ordered[best[1]] - span) / 2, limit - span), 0)


def _counters(
    view: GameView, surface: Surface, stacks: list[_Placed], crop: Crop
) -> Iterator[Markup]:
    left, top, width, height = crop
    colours = view.setup.title.colours if view.setup else {}
    for spot, pieces in sorted(stacks, key=lambda stack: not surface.lies_flat(stack[1][-1])):
        for level, piece in enumerate(pieces[-DEEPEST:]):
            size = surface.size(piece)
            if -size < spot.x - left < width + size and -size < spot.y - top < height + size:
                back = counters.blank(colours.get(piece.side, "#b9b09a"), size)
                shift = 0 if surface.lies_flat(piece) else level * min(size / 10, 6)
                look = back if piece.concealment else surface.look(piece)
                yield tag("g", look, transform=at(spot.x + shift, spot.y - shift))


def _shrunk(view: GameView, name: str, scale: float) -> str:
    """The rasteriser is given only pixels that Pillow has written, and never a module's own SVG."""
    small = Image.new("RGB", (1, 1), "#ddd2b6")
    if view.typed:
        small = _resized(view.library.picture(name)[0], (LARGEST, LARGEST)) or small
    elif view.module and (picture := view.module.picture(name)):
        sides = (picture.width, picture.height)
        width, height = (min(max(round(side * min(scale, 1)), 1), LARGEST) for side in sides)
        small = small.resize((width, height))
        if picture.media_type != "image/svg+xml" and picture.width * picture.height <= MOST_PIXELS:
            small = _resized(view.module.picture_data(picture), small.size) or small
    output = io.BytesIO()
    small.save(output, "PNG", compress_level=1)
    return f"data:image/png;base64,{base64.b64encode(output.getvalue()).decode()}"


def _resized(data: bytes, within: tuple[int, int]) -> Image.Image | None:
    """None for a damaged picture, which need not cost the game its thumbnail."""
    try:
        image: Image.Image = Image.open(io.BytesIO(data))
        if image.mode not in ("RGB", "RGBA"):
            image = image.convert("RGBA")
        image.thumbnail(within, Image.Resampling.BILINEAR)
        image.load()
    except (OSError, SyntaxError, ValueError):
        return None
    return image
