"""A position as SVG or PNG, a run of steps as a GIF, and the picture of a link's preview."""

from collections.abc import Iterator, Sequence

from markupsafe import Markup
from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.drawing import rasters
from hexreplay.drawing.animation import Cel, as_gif
from hexreplay.drawing.choosing import embedded_pictures, surface_for
from hexreplay.drawing.diagram import FONT, draw_diagram
from hexreplay.drawing.figures import Figure
from hexreplay.drawing.framing import between, on_the_action, reshaped
from hexreplay.drawing.overlays import available
from hexreplay.drawing.plates import STRIP, WIDTH, plate, with_font
from hexreplay.drawing.surfaces import Surface
from hexreplay.drawing.svg import PAPER, tag
from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.progress import Progress, silent
from hexreplay.publishing.captions import cautions, date, dotted, happenings
from hexreplay.store.note_records import Shape
from hexreplay.store.notebooks import Notebook
from hexreplay.viewing.views import GameView
from hexreplay_engine.model.pieces import WAITING
from hexreplay_engine.problems import quoted, unknown_word

PNG_SIDE, GIF_SIDE = 3000, 900
PREVIEW = (1200, 630)
MOST_FRAMES = 200
MOST_GIF_PIXELS = 250_000_000
BEAT, PAUSE = 1100, 3000
"""In milliseconds: for a step, and for one that has drawings or is the last."""


def located(archive: Archive, game: str, step_id: str) -> tuple[GameView, int]:
    """A line that passes through a permanently named step, and the step's number."""
    main = archive.view(game)
    if not (found := main.game.locate(step_id)):
        raise NotFoundError(f"{quoted(main.summary.name)} has no step {quoted(step_id)}.")
    return (main if found[0] == main.line else archive.view(game, found[0])), found[1]


def step_of(view: GameView, step_id: str) -> int:
    if (step := view.number(step_id)) is None:
        raise NotFoundError(f"This line of play has no step {quoted(step_id)}.")
    return step


def standalone(view: GameView) -> Surface:
    return surface_for(view, embedded_pictures(view))


def drawings_at(notebook: Notebook, step_id: str) -> tuple[Shape, ...]:
    notes = (note for note in notebook.notes.values() if note.step == step_id)
    return tuple(shape for note in notes for shape in note.shapes)


def annotated(view: GameView, step: int | None, notebook: Notebook) -> Figure:
    """The whole map at a step, by default the last, with what has been drawn on it."""
    view.board(step)  # Refuses a step that the game does not have.
    at = view.game.step_id(view.last if step is None else step, view.line)
    return Figure(at, shapes=drawings_at(notebook, at))


def adjusted(
    view: GameView, figure: Figure, corners: Sequence[str], overlays: Sequence[str]
) -> Figure:
    """With overlays by name, and cropped to take in some hexes."""
    surface = standalone(view)
    known = [name for name in available(view, surface) if name != "difference"]
    for name in overlays:
        if name not in known:
            raise RefusedError(str(unknown_word("an overlay of this game", name, known)))
    figure = replace(figure, overlays=tuple(name for name in known if name in overlays))
    spots = []
    for label in corners:
        if not (spot := surface.spot(view.gazetteer.hexes.get(label, WAITING))):
            raise NotFoundError(f"This game has no hex {quoted(label)}.")
        spots.append(spot)
    return between(view, surface, figure, spots) if spots else figure


def _source(view: GameView, surface: Surface, step: int) -> str:
    when = (date(view, step), f"step {step}") if step else ()
    return dotted(*when, *cautions(view, surface), view.summary.name)


def _plate(view: GameView, surface: Surface, figure: Figure) -> Markup:
    step, seen = step_of(view, figure.at), view.seen_by(figure.seen_by)
    words = happenings(seen, step, step)[0].words if figure.marks else date(view, step)
    return plate(draw_diagram(view, surface, figure), words, _source(seen, surface, step))


def svg(view: GameView, figure: Figure) -> bytes:
    drawing = _plate(view, standalone(view), figure)
    return rasters.as_xml(with_font(drawing)).encode()


def png(view: GameView, figure: Figure, width: int | None = None) -> bytes:
    drawing = _plate(view, standalone(view), figure)
    return rasters.as_png(drawing, rasters.pixels(drawing, width, PNG_SIDE), PAPER)


def preview(view: GameView, figure: Figure) -> bytes:
    """In the shape that sites give to the picture of a link."""
    surface = standalone(view)
    shape = WIDTH / (WIDTH * PREVIEW[1] / PREVIEW[0] - STRIP)
    drawing = _plate(view, surface, reshaped(view, surface, figure, shape))
    return rasters.as_png(drawing, PREVIEW, PAPER)


def check_range(first: int, last: int) -> None:
    if not 0 <= first <= last:
        raise RefusedError(f"An animation cannot run from step {first} to step {last}.")
    if last - first >= MOST_FRAMES:
        raise RefusedError(
            f"Steps {first} to {last} are past the limit of {MOST_FRAMES} steps for a GIF. "
            "Choose a later first step."
        )


def gif(
    view: GameView,
    figure: Figure,
    first: int,
    notebook: Notebook | None,
    width: int | None = None,
    progress: Progress = silent,
) -> bytes:
    """From a step to the figure's own. Its crop and overlays hold throughout."""
    last, surface = step_of(view, figure.at), standalone(view)
    check_range(first, last)
    name = on_the_action(view, surface, figure, first, last).map or figure.map or surface.maps[0]
    # Fixed, so that every frame has one size even if the map is laid afresh on the way.
    crop = rasters.view_box(draw_diagram(view, surface, replace(figure, map=name), False))
    figure = replace(figure, map=name, crop=crop)
    size = rasters.pixels(plate(_backdrop(view, surface, figure, last), "", ""), width, GIF_SIDE)
    if (last - first + 1) * size[0] * size[1] > MOST_GIF_PIXELS:
        raise RefusedError(
            f"This is past the limit of {MOST_GIF_PIXELS // 10**6} megapixels for all the frames "
            "of a GIF. Ask for fewer steps or a smaller width."
        )

    def cels() -> Iterator[Cel]:
        for done, cel in enumerate(_cels(view, surface, figure, range(first, last + 1), notebook)):
            progress(done, last - first + 1, f"Drawing frame {done + 1}")
            yield cel

    return as_gif(cels(), size)


def _backdrop(view: GameView, surface: Surface, figure: Figure, step: int) -> Markup:
    assert figure.crop
    box = " ".join(f"{side:.0f}" for side in figure.crop)
    sheet = surface.sheet(figure.map, view.board(step))
    size = {"width": figure.crop[2], "height": figure.crop[3]}
    return tag("svg", sheet.svg, viewBox=box, font_family=FONT, **size)


def _cels(
    view: GameView, surface: Surface, figure: Figure, steps: range, notebook: Notebook | None
) -> Iterator[Cel]:
    seen, backdrops = view.seen_by(figure.seen_by), {}
    for step, words in happenings(seen, steps[0], steps[-1]):
        if (laid := view.board(step).maps.get(figure.map)) not in backdrops:
            backdrops[laid] = plate(_backdrop(view, surface, figure, step), "", "")
        at, is_last = view.game.step_id(step, view.line), step == steps[-1]
        noted = drawings_at(notebook, at) if notebook else ()
        shapes = tuple(dict.fromkeys((*noted, *(figure.shapes if is_last else ()))))
        front = draw_diagram(view, surface, replace(figure, at=at, shapes=shapes), with_map=False)
        progress = (steps.index(step) + 1) / len(steps)
        drawing = plate(front, words, _source(seen, surface, step), progress)
        yield Cel(backdrops[laid], drawing, PAUSE if shapes or is_last else BEAT)
