"""A position as SVG or PNG, a run of steps as a GIF, and the picture of a link's preview."""

from collections.abc import Sequence

from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.progress import Progress, no_progress
from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing.captions import (
    StepCaption,
    caveats,
    join_with_dots,
    step_captions,
    turn_and_phase,
)
from hexreplay.render import rasters
from hexreplay.render.animation import GifFrame, encode_gif
from hexreplay.render.caption_strip import (
    STRIP_HEIGHT,
    WIDTH,
    Caption,
    caption_height,
    embed_font,
)
from hexreplay.render.cropping import crop_to_action, crop_to_aspect, crop_to_points
from hexreplay.render.diagram import diagram_scene, resolve_figure, step_number
from hexreplay.render.figures import Crop, Figure
from hexreplay.render.overlays import available_overlays
from hexreplay.render.scenes import Scene
from hexreplay.render.surface_factory import surface_for
from hexreplay.render.surfaces import Surface
from hexreplay.store.notebooks import Notebook
from hexreplay.store.records import Shape
from hexreplay_engine.model.game import StepId
from hexreplay_engine.model.pieces import WAITING
from hexreplay_engine.problems import quoted, unknown_word

PNG_SIDE, GIF_SIDE, SVG_WIDTH = 3000, 900, 6000
PREVIEW = (1200, 630)
MOST_FRAMES = 200
MOST_GIF_PIXELS = 250_000_000
STEP_MILLISECONDS, PAUSE_MILLISECONDS = 1100, 3000
"""In milliseconds: for a step, and for one that has drawings or is the last."""


def locate_step(archive: Archive, game: str, step_id: str) -> tuple[InterpretedLine, int]:
    """Return a line that passes through a permanently named step, and the step's number."""
    main = archive.view(game)
    if not (found := main.game.locate(step_id)):
        raise NotFoundError(f"{quoted(main.summary.name)} has no step {quoted(step_id)}.")
    return (main if found[0] == main.line else archive.view(game, found[0])), found[1]


def drawings_at(notebook: Notebook, step_id: str) -> tuple[Shape, ...]:
    return tuple(shape for note in notebook.at(StepId(step_id)) for shape in note.shapes)


def annotated_figure(view: InterpretedLine, step: int | None, notebook: Notebook) -> Figure:
    """Return the whole map at a step, by default the last, with what has been drawn on it."""
    at = view.game.step_id(view.checked_step(step), view.line)
    return Figure(at, shapes=drawings_at(notebook, at))


def adjust_figure(
    view: InterpretedLine,
    figure: Figure,
    corners: Sequence[str],
    overlays: Sequence[str],
    on_map: str = "",
) -> Figure:
    """Return a figure with overlays by name, on a map by name, and cropped to some hexes."""
    surface = surface_for(view)
    known = [name for name in available_overlays(view, surface) if name != "difference"]
    for name in overlays:
        if name not in known:
            raise RefusedError(str(unknown_word("an overlay of this game", name, known)))
    figure = replace(figure, map=on_map, overlays=tuple(name for name in known if name in overlays))
    spots = []
    for label in corners:
        if not (spot := surface.spot(view.names_index.place_of(label, on_map) or WAITING)):
            raise NotFoundError(f"This game has no hex {quoted(label)}.")
        spots.append(spot)
    return crop_to_points(view, surface, figure, spots) if spots else figure


def _caption(
    view: InterpretedLine, surface: Surface, step: int, words: str, progress: float = 0
) -> Caption:
    when = turn_and_phase(view, step)
    if when.startswith(words):  # The step only begins a turn.
        words, when = when, ""
    source = (when, f"step {step}") if step else ()
    return Caption(
        words, join_with_dots(*source, *caveats(view, surface), view.summary.name), progress
    )


def _still(
    view: InterpretedLine, surface: Surface, figure: Figure, width: int, plain: bool
) -> tuple[Scene, Caption | None]:
    """A ``plain`` picture has no caption, arrows or highlights."""
    if plain:
        return diagram_scene(view, surface, _bare(figure), width), None
    step, seen = step_number(view, figure.at), view.seen_by(figure.seen_by)
    words = step_captions(seen, step, step)[0].words if figure.marks else turn_and_phase(view, step)
    return diagram_scene(view, surface, figure, width), _caption(seen, surface, step, words)


def _bare(figure: Figure) -> Figure:
    return replace(figure, marks=False, shapes=())


def _size(crop: Crop, plain: bool, width: int | None, longest: int) -> tuple[int, int]:
    across, down = crop[2:] if plain else (WIDTH, caption_height(crop))
    return rasters.pixel_size(across, down, width, longest)


def render_svg(view: InterpretedLine, figure: Figure, plain: bool = False) -> bytes:
    scene, caption = _still(view, surface_for(view), figure, SVG_WIDTH, plain)
    return rasters.strip_invalid_xml(embed_font(scene.svg(caption))).encode()


def render_png(
    view: InterpretedLine, figure: Figure, width: int | None = None, plain: bool = False
) -> bytes:
    surface = surface_for(view)
    figure, crop = resolve_figure(view, surface, figure)
    size = _size(crop, plain, width, PNG_SIDE)
    scene, caption = _still(view, surface, figure, size[0], plain)
    return scene.encode(size, caption)


def render_preview(view: InterpretedLine, figure: Figure) -> bytes:
    """Draw a figure in the shape that sites give to the picture of a link."""
    surface = surface_for(view)
    shape = WIDTH / (WIDTH * PREVIEW[1] / PREVIEW[0] - STRIP_HEIGHT)
    figure = crop_to_aspect(view, surface, figure, shape)
    scene, caption = _still(view, surface, figure, PREVIEW[0], False)
    return scene.encode(PREVIEW, caption)


def check_range(first: int, last: int) -> None:
    if not 0 <= first <= last:
        raise RefusedError(f"An animation cannot run from step {first} to step {last}.")
    if last - first >= MOST_FRAMES:
        raise RefusedError(
            f"Steps {first} to {last} are past the limit of {MOST_FRAMES} steps for a GIF. "
            "Choose a later first step."
        )


def render_gif(
    view: InterpretedLine,
    figure: Figure,
    first: int,
    notebook: Notebook | None,
    width: int | None = None,
    progress: Progress = no_progress,
    plain: bool = False,
) -> bytes:
    """Animate from a step to the figure's own. Its crop and overlays hold throughout."""
    last, surface = step_number(view, figure.at), surface_for(view)
    check_range(first, last)
    name = crop_to_action(view, surface, figure, first, last).map or figure.map or surface.maps[0]
    steps = step_captions(view.seen_by(figure.seen_by), first, last)
    return animate(view, replace(figure, map=name), steps, notebook, width, progress, plain)


def animate(
    view: InterpretedLine,
    figure: Figure,
    steps: Sequence[StepCaption],
    notebook: Notebook | None,
    width: int | None,
    progress: Progress,
    plain: bool,
) -> bytes:
    """Return a GIF with a frame for each of some steps."""
    surface = surface_for(view)
    # Fixed, so that every frame has one size even if the map is laid afresh on the way.
    figure, crop = resolve_figure(view, surface, figure)
    size = _size(crop, plain, width, GIF_SIDE)
    if len(steps) * size[0] * size[1] > MOST_GIF_PIXELS:
        raise RefusedError(
            f"This is past the limit of {MOST_GIF_PIXELS // 10**6} megapixels for all the frames "
            "of a GIF. Ask for fewer steps or a smaller width."
        )
    seen, frames = view.seen_by(figure.seen_by), []
    for done, (step, words) in enumerate(steps, 1):
        at, is_last = view.game.step_id(step, view.line), done == len(steps)
        noted = drawings_at(notebook, at) if notebook else ()
        shapes = tuple(dict.fromkeys((*noted, *(figure.shapes if is_last else ()))))
        shown = replace(figure, at=at, shapes=shapes)
        scene = diagram_scene(view, surface, _bare(shown) if plain else shown, size[0])
        caption = None if plain else _caption(seen, surface, step, words, done / len(steps))
        pause = shapes or is_last
        frames.append(GifFrame(scene, caption, PAUSE_MILLISECONDS if pause else STEP_MILLISECONDS))
    return encode_gif(frames, size, progress)
