import io
import re

import pytest
import resvg_py
from defusedxml import ElementTree
from PIL import Image

from hexreplay.projections.redaction import Secrets, redacted_steps
from hexreplay.render.diagram import diagram_scene
from hexreplay.render.figures import Figure
from hexreplay.render.grid_placement import place_grid
from hexreplay.render.overlays import NAMES, available_overlays, draw_overlay
from hexreplay.render.surface_factory import surface_for
from hexreplay_engine.analysis.narration import Labels, describe
from hexreplay_engine.analysis.overlays import front_line
from hexreplay_engine.model import events as ev
from hexreplay_engine.model.hexes import Grid
from hexreplay_engine.model.pieces import Counter, Piece
from hexreplay_engine.model.replay import Replay
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import pixel, position
from tests.archive.vassal.test_interpretation import FARM_MODULE, FARM_STEPS, farm_log
from tests.support import OPENING


def drawn(archive, game, step=0, **how):
    view = archive.view(game)
    figure = Figure(view.game.step_id(step), **how)
    return diagram_scene(view, surface_for(view), figure).svg()


def test_a_diagram_holds_the_counters_of_its_crop_and_every_overlay_is_well_formed(cli, archive):
    game = cli.store(OPENING)
    assert drawn(archive, game).count("<use") == 38
    assert drawn(archive, game, 13).count("<use") == 37
    corner = drawn(archive, game, 5, crop=(1200, 1500, 900, 900), overlays=tuple(NAMES))
    # The sheet is 29 columns of 45 units, and 32 and a half rows of 52, with margins.
    assert ElementTree.fromstring(corner).get("viewBox") == "1200 1500 152 221"
    assert "<use" not in corner


def test_the_front_runs_midway_between_two_units():
    units = [Piece(Counter(side, side), label) for side, label in (("a", "0103"), ("b", "0106"))]
    assert front_line(Grid(1, 9), units) == {"0104/0105"}
    assert front_line(Grid(1, 9), units[:1]) == set()


def test_a_surrounded_unit_is_shown_cut_off(cli, archive, file):
    log = """Title: Mukden\nScenario: custom\nMap: blank\nplace Chinese 2-2-3 1010
    place Soviet 4-2-12 1009\nplace Soviet 4-2-12 1111\nTurn 1 Soviet Movement\n1111-1011"""
    view = archive.view(cli.store(file(log)))
    keys = [draw_overlay("supply", view, surface_for(view, str), n, "Map").key for n in (2, 0, 2)]
    assert [re.search(r"Chinese supply.*: (\d)", key)[1] for key in keys] == ["1", "0", "1"]


def test_a_bound_vassal_game_has_the_rules_overlays_on_the_modules_own_hexes(cli, archive, file):
    game = cli.store(file(farm_log(FARM_STEPS)), "--module", file(FARM_MODULE))
    view = archive.view(game)
    assert available_overlays(view, surface_for(view, str)) == ["moves", "heat", "difference"]
    cli.json("settings", game, "--bind", "chinese-farm", "I", "--dead-pile", "Dead")
    view = archive.view(game)
    surface = surface_for(view, str)
    assert place_grid(view, surface).centre("0230") == pytest.approx(pixel("0230"), abs=1)
    assert "2 in all" in draw_overlay("heat", view, surface, view.last, "Main").key
    assert "<path" in draw_overlay("zones", view, surface, 0, "Main").under


@pytest.mark.parametrize(
    "picture",
    [
        '<svg {size}><image href="{path}" {size}/></svg>',
        "<!DOCTYPE svg [<!ENTITY e \"<image &#104;ref='{path}' width='40' height='40'/>\">]>"
        "<svg {size}>&e;</svg>",
    ],
)
def test_a_modules_drawing_cannot_bring_a_local_file_into_an_export(cli, archive, file, picture):
    private = file(w.png(40, 40, "lime"), "private.png")
    svg = picture.format(
        path=private, size='xmlns="http://www.w3.org/2000/svg" width="40" height="40"'
    )
    start = [each.replace("unit.png", "unit.svg") for each in position(a="0101")]
    game = cli.store(
        file(w.log_file(start, [])), "--module", file(w.module_file(**{"images/unit.svg": svg}))
    )
    diagram = drawn(archive, game)
    assert diagram.count("<image") == 2
    image = Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=str(diagram)))))
    assert image.getpixel(pixel("0101"))[:3] == (210, 180, 140)  # The tan of the map.


def test_an_invisible_piece_leaves_no_trace_until_it_is_revealed():
    steps = [
        (ev.Placed(Counter("spy", "Red"), "0101"), ev.Concealed("spy", "invisible", "Red")),
        (ev.Moved(("spy",), ("0102",)),),
        (ev.Flipped("spy", 1),),
        (ev.Concealed("spy", ""),),
    ]
    assert redacted_steps(steps, Secrets(), "Red") == steps
    seen = redacted_steps(steps, Secrets(), "Blue")
    assert "010" not in repr(seen[:3])
    assert Replay(seen).board(3) == Replay(steps).board(3)


def test_a_nuclear_plot_is_known_only_to_the_soviet_player(cli, archive, file):
    log = "Title: Mukden\nScenario: custom\nTurn 1 Special Weapons\nplot 20kt 1510"
    view = archive.view(cli.store(file(log)))
    told = {
        side: describe(view.seen_by(side).steps[2][0], view.board(1), Labels())
        for side in view.viewers
    }
    assert told == {"Soviet": "Plot 20kt at 1510", "Chinese": "Plot in secret"}
