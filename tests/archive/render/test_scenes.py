"""A scene that is painted part by part looks the same as its SVG drawn whole."""

import io

import pytest
from PIL import Image, ImageChops, ImageFilter

from hexreplay.render import rasters
from hexreplay.render.cropping import crop_to_action
from hexreplay.render.diagram import diagram_scene
from hexreplay.render.figures import Figure
from hexreplay.render.scenes import WIDTH, Caption, ScenePainter, caption_height
from hexreplay.render.surface_factory import surface_for
from hexreplay.render.svg import PAPER
from hexreplay.resources import data_folder
from tests.support import VASSAL_SAMPLES, needs_vassal_samples


def assert_painted_as_drawn(view, step, whole_map=False):
    surface, figure = surface_for(view), Figure(view.game.step_id(step, view.line))
    figure = figure if whole_map else crop_to_action(view, surface, figure, step, step)
    scene, caption = diagram_scene(view, surface, figure, WIDTH), Caption("Words", "More words")
    size = WIDTH, caption_height(scene.crop)
    drawn = Image.open(io.BytesIO(rasters.svg_to_png(scene.svg(caption), size, PAPER)))
    painted = ScenePainter(size).paint(scene, caption)
    # A part may lie half a pixel aside, which a blur forgives. A piece that is cut off stays.
    blurred = (each.convert("RGB").filter(ImageFilter.BoxBlur(4)) for each in (drawn, painted))
    assert ImageChops.difference(*blurred).convert("L").getextrema()[1] < 45


def test_moves_attacks_and_losses_of_a_typed_game(cli, archive):
    view = archive.view(cli.store(data_folder("seeds") / "a-first-turn.txt"))
    for step in (2, *(combat.decided_at for combat in view.review.combats.values())):
        assert_painted_as_drawn(view, step)


@needs_vassal_samples
@pytest.mark.parametrize("probe", ["traits", "layers"])
def test_pieces_with_labels_flags_and_facings(cli, archive, probe):
    files = (VASSAL_SAMPLES / "probes" / f"{probe}.{ending}" for ending in ("vlog", "vmod"))
    view = archive.view(cli.store(next(files), "--module", next(files)))
    assert_painted_as_drawn(view, view.last, whole_map=True)
