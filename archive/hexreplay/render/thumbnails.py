"""A small picture of a position. It needs no referee, and gives no secret away."""

from statistics import median, mode

from markupsafe import Markup

from hexreplay.projections.line import InterpretedLine
from hexreplay.render import counters
from hexreplay.render.figures import Crop
from hexreplay.render.rasters import encode_image, svgs_to_images
from hexreplay.render.scenes import Part, Scene
from hexreplay.render.sprites import placed_pieces
from hexreplay.render.surface_factory import surface_for
from hexreplay.render.surfaces import Spot, Surface
from hexreplay.render.svg import PAPER, tag
from hexreplay_engine.analysis.narration import Labels
from hexreplay_engine.model.board import Board
from hexreplay_engine.model.pieces import Piece

WIDTH, HEIGHT = 640, 360
ACROSS = (17, 27)
"""The least and the most of a map to show, in widths of a counter."""

_Placed = tuple[Spot, list[Piece]]


def draw_thumbnail(view: InterpretedLine, step: int) -> bytes:
    """Return a small WebP of the busiest part of the position at a step."""
    surface, board = surface_for(view), view.board(step)
    name, stacks = _busiest_map(view.labels, surface, board)
    crop = _crop(surface, stacks, *surface.extent(name, board))
    surface = surface.scaled(WIDTH / crop[2])
    near = placed_pieces(surface, board, name, crop)
    shown = [(piece, spot) for piece, spot in near if piece.concealment != "invisible"]
    surface.prepare((piece for piece, _ in shown), board)
    colours = view.setup.title.colours if view.setup else {}

    def look(piece: Piece) -> Markup:
        if piece.concealment:
            return counters.draw_blank(colours.get(piece.side, "#b9b09a"), surface.size(piece))
        return surface.look(piece, "", board)

    parts = [Part(tag("style", ".hex-numbers{display:none}"))]
    parts += (Part(look(piece), at=(spot.x, spot.y)) for piece, spot in shown)
    drawing = Scene(surface, name, board, crop, parts, "").svg()
    (image,) = svgs_to_images([(drawing, (WIDTH, HEIGHT))], PAPER)
    return encode_image(image.convert("RGB"), "WEBP")


def _busiest_map(labels: Labels, surface: Surface, board: Board) -> tuple[str, list[_Placed]]:
    stacks = []
    for place in board.stacks:
        seen = [piece for piece in board.at(place) if piece.concealment != "invisible"]
        spot = surface.spot(place)
        if spot and seen and labels.status(seen[0], board) == "on_map":
            stacks.append((spot, seen))
    name = mode([spot.map for spot, _ in stacks] or surface.maps)
    return name, [stack for stack in stacks if stack[0].map == name]


def _crop(surface: Surface, stacks: list[_Placed], width: float, height: float) -> Crop:
    """Crop to the whole position if its counters would still be clear, or else the thick of it."""
    spots = [spot for spot, _ in stacks] or [Spot("", width / 2, height / 2)]
    size = max(median([surface.size(pieces[-1]) for _, pieces in stacks[:100]] or [width]), 10)
    xs, ys, shape = [spot.x for spot in spots], [spot.y for spot in spots], WIDTH / HEIGHT
    wide = max(max(xs) - min(xs) + 2 * size, (max(ys) - min(ys) + 2 * size) * shape)
    wide = min(max(wide, ACROSS[0] * size), ACROSS[1] * size, width, height * shape)
    wide = max(wide, 10)
    left, top = _start(xs, wide, size, width), _start(ys, wide / shape, size, height)
    return left, top, wide, wide / shape


def _start(values: list[float], span: float, size: float, limit: float) -> float:
    """Return where a window of this span begins, to hold as many of the values as it can."""
    ordered, best, first = sorted(values), (0, 0), 0
    for last, value in enumerate(ordered):
        while value - ordered[first] > max(span - size, 0):
            first += 1
        if last - first > best[1] - best[0]:
            best = (first, last)
    return max(min((ordered[best[0]] + ordered[best[1]] - span) / 2, limit - span), 0)
