"""A position as SVG or PNG, some steps or a whole game as a GIF, and a link's preview."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from msgspec.structs import replace

from hexreplay.archive import Archive
from hexreplay.errors import NotFoundError, RefusedError
from hexreplay.progress import Progress, no_progress
from hexreplay.projections.line import InterpretedLine
from hexreplay.publishing import captions
from hexreplay.publishing.caching import cached_by_line
from hexreplay.publishing.captions import StepCaption, step_captions, turn_and_phase
from hexreplay.render import cropping, rasters, scenes
from hexreplay.render.diagram import diagram_scene, empty_scene, resolve_figure
from hexreplay.render.figures import Figure
from hexreplay.render.overlays import available_overlays
from hexreplay.render.scenes import STRIP_HEIGHT, WIDTH, Caption, GifFrame, Scene, ScenePainter
from hexreplay.render.surface_factory import surface_for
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
Interval: TypeAlias = Literal["turn", "phase"]


def locate_step(archive: Archive, game: str, step_id: str) -> tuple[InterpretedLine, int]:
    """Return a line that passes through a permanently named step, and the step's number."""
    main = archive.view(game)
    if not (found := main.game.locate(step_id)):
        raise NotFoundError(f"{quoted(main.summary.name)} has no step {quoted(step_id)}.")
    return (main if found[0] == main.line else archive.view(game, found[0])), found[1]


def drawings_at(notebook: Notebook, step_id: str) -> tuple[Shape, ...]:
    """Return what the notes on a step have drawn."""
    return tuple(shape for note in notebook.at(StepId(step_id)) for shape in note.shapes)


def annotated_figure(view: InterpretedLine, step: int | None, notebook: Notebook) -> Figure:
    """Return the whole map at a step, by default the last, with what has been drawn on it."""
    at = view.step_id(view.checked_step(step))
    return Figure(at, shapes=drawings_at(notebook, at))


def adjust_figure(
    view: InterpretedLine,
    figure: Figure,
    corners: Sequence[str],
    overlays: Sequence[str],
    on_map: str,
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
    return cropping.crop_to_points(view, surface, figure, spots) if spots else figure


def check_range(first: int, last: int) -> None:
    if not 0 <= first <= last:
        raise RefusedError(f"An animation cannot run from step {first} to step {last}.")
    if last - first >= MOST_FRAMES:
        raise RefusedError(
            f"Steps {first} to {last} are past the limit of {MOST_FRAMES} steps for a GIF. "
            "Choose a later first step."
        )


def _moments(view: InterpretedLine, interval: Interval, last: int) -> list[StepCaption]:
    """Return the set-up, and the last step of each turn or phase. Too many are thinned out."""
    starts = view.turn_starts if interval == "turn" else view.phase_starts
    ends = sorted({start - 1 for start in starts if 1 < start <= last} | {last} - {0})
    ends = ends[:: -(len(ends) // MOST_FRAMES + 1)][::-1]

    def words(step: int) -> str:
        if interval == "turn" and step != last:
            return f"End of {view.turn_title(view.calendar[step][0])}"
        return turn_and_phase(view, step)

    return [StepCaption(0, "Before play"), *(StepCaption(step, words(step)) for step in ends)]


@dataclass
class PictureMaker:
    """Makes figures of one line into files."""

    view: InterpretedLine
    width: int | None = None
    plain: bool = False
    """No caption, arrows or highlights."""
    progress: Progress = no_progress

    def __post_init__(self) -> None:
        self.surface = surface_for(self.view)

    def svg(self, figure: Figure) -> bytes:
        scene, caption = self.still(figure, SVG_WIDTH)
        return rasters.strip_invalid_xml(rasters.embed_font(scene.svg(caption))).encode()

    def png(self, figure: Figure) -> bytes:
        figure, size = self._sized(figure, PNG_SIDE)
        if self.surface.is_vector:
            scene, caption = self.still(figure, size[0])
            return scene.encode(size, caption)
        painter = ScenePainter(size)  # The board is drawn while the counters are being found.
        painter.begin_map(empty_scene(self.view, self.surface, figure, size[0]))
        return rasters.encode_image(painter.paint(*self.still(figure, size[0])))

    def gif(
        self, figure: Figure, first: int, notebook: Notebook | None, comments: bool = True
    ) -> bytes:
        """Animate from a step to the figure's own. Its crop and overlays hold throughout."""
        view, last = self.view, self.view.checked_number(figure.at)
        check_range(first, last)
        name = cropping.crop_to_action(view, self.surface, figure, first, last).map or figure.map
        steps = step_captions(view.seen_by(figure.seen_by), first, last, comments)
        return self._animate(replace(figure, map=name or self.surface.maps[0]), steps, notebook)

    def time_lapse(self, figure: Figure, interval: Interval) -> bytes:
        """Animate a game up to a figure's step, with a frame for each turn or phase."""
        view, last = self.view, self.view.checked_number(figure.at)
        if "front" in available_overlays(view, self.surface) and "front" not in figure.overlays:
            figure = replace(figure, overlays=(*figure.overlays, "front"))
        if not figure.crop and not figure.map:
            figure = cropping.crop_to_overview(view, self.surface, figure, range(last + 1))
        bare = replace(figure, marks=False, shapes=())
        return self._animate(bare, _moments(view, interval, last), None)

    def still(self, figure: Figure, width: int) -> tuple[Scene, Caption | None]:
        """Return a figure's scene, captioned with what happens at its step."""
        step, seen = self.view.checked_number(figure.at), self.view.seen_by(figure.seen_by)
        described = step_captions(seen, step, step)[0].words
        return self._frame(figure, width, described if figure.marks else turn_and_phase(seen, step))

    def _frame(
        self, figure: Figure, width: int, words: str, progress: float = 0
    ) -> tuple[Scene, Caption | None]:
        view, surface = self.view, self.surface
        if self.plain:
            bare = replace(figure, marks=False, shapes=())
            return diagram_scene(view, surface, bare, width), None
        scene = diagram_scene(view, surface, figure, width)  # First, as it finds damaged pictures.
        step, seen = view.checked_number(figure.at), view.seen_by(figure.seen_by)
        if (when := turn_and_phase(seen, step)).startswith(words):  # The step only begins a turn.
            words, when = when, ""
        place = (when, f"step {step}") if step else ()
        caveats = captions.caveats(seen, surface)
        source = captions.join_with_dots(*place, *caveats, seen.summary.name)
        return scene, Caption(words, source, progress)

    def _sized(self, figure: Figure, longest: int) -> tuple[Figure, tuple[int, int]]:
        figure, crop = resolve_figure(self.view, self.surface, figure)
        across, down = crop[2:] if self.plain else (WIDTH, scenes.caption_height(crop))
        return figure, rasters.pixel_size(across, down, self.width, longest)

    def _animate(self, figure: Figure, steps: list[StepCaption], notes: Notebook | None) -> bytes:
        # Fixed, so that every frame has one size even if the map is laid afresh on the way.
        (figure, size), frames = self._sized(figure, GIF_SIDE), []
        if len(steps) * size[0] * size[1] > MOST_GIF_PIXELS:
            raise RefusedError(
                f"This is past the limit of {MOST_GIF_PIXELS // 10**6} megapixels for all the "
                "frames of a GIF. Ask for fewer steps or a smaller width."
            )
        for done, (step, words) in enumerate(steps, 1):
            at, is_last = self.view.step_id(step), done == len(steps)
            noted = drawings_at(notes, at) if notes else ()
            shapes = tuple(dict.fromkeys((*noted, *(figure.shapes if is_last else ()))))
            shown = replace(figure, at=at, shapes=shapes)
            time = PAUSE_MILLISECONDS if shapes or is_last else STEP_MILLISECONDS
            frames.append(GifFrame(*self._frame(shown, size[0], words, done / len(steps)), time))
        return scenes.encode_gif(frames, size, self.progress)


@cached_by_line(16)  # Each site that a link is pasted in asks for it.
def render_preview(view: InterpretedLine, figure: Figure) -> bytes:
    """Draw a figure in the shape that sites give to the picture of a link."""
    maker, shape = PictureMaker(view), WIDTH / (WIDTH * PREVIEW[1] / PREVIEW[0] - STRIP_HEIGHT)
    figure = cropping.crop_to_aspect(view, maker.surface, figure, shape)
    scene, caption = maker.still(figure, PREVIEW[0])
    return scene.encode(PREVIEW, caption)
