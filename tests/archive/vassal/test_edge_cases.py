"""Small logs that are easy to read wrongly. Their right results are model-labelled."""

import io
import zipfile
from collections import Counter

import pytest
from PIL import Image

from hexreplay.projections.analysis.luck import luck_of
from hexreplay.render.replay.frames import build_frames
from hexreplay.render.surface_factory import surface_for
from hexreplay_engine.model import events as ev
from hexreplay_engine.referee.chance import Dice
from tests.support import FAULTS

GROUND = (200, 220, 180)


@pytest.fixture
def stored(cli):
    def store(name, module="case.vmod"):
        return cli.store(FAULTS / name, "--module", FAULTS / module)

    return store


def picture(cli, game, width):
    options = ("--format", "png", "--map", "Main Map", "--plain", "--width", width)
    return Image.open(io.BytesIO(cli.run("export", game, *options).stdout_bytes)).convert("RGB")


def colour_of(image, module="case.vmod"):
    with zipfile.ZipFile(FAULTS / module) as packed:
        return Image.open(packed.open(f"images/{image}")).convert("RGB").getpixel((30, 30))


def rolls(view):
    return [roll.total for roll in luck_of(view).rolls]


def words(view):
    frames = build_frames(view, surface_for(view, str))["frames"]
    return [
        [frame.get("title"), *frame.get("lines", ()), *frame.get("notices", ())] for frame in frames
    ]


def test_two_versions_of_vassal_need_no_adjustment(cli, archive, stored):
    game = stored("two-versions")
    assert [(log["file"], log["join"]) for log in cli.json("logs", game)["logs"]] == [
        ("1.vlog", "first"),
        ("2.vlog", "exact"),
        ("3.vlog", "exact"),
    ]
    assert [[type(event) for event in step] for step in archive.stored(game).game.steps()[1:]] == [
        [ev.Moved]
    ] * 3


def test_a_later_log_finds_the_first_of_nine_games(cli):
    module = ("--module", FAULTS / "test.vmod")
    games = [cli.store(FAULTS / "nine-games" / f"g{n}-1.vlog", *module) for n in range(1, 10)]
    assert len(set(games)) == 9
    later = cli.json("import", FAULTS / "nine-games" / "later" / "g1-2.vlog")
    assert later["games"] == [{"id": games[0], "steps": 2, "added": 1}]


def test_nine_games_and_a_later_log_given_together_are_nine_games(cli):
    games = cli.json("import", FAULTS / "nine-games", "--module", FAULTS / "test.vmod")["games"]
    assert sorted(game["steps"] for game in games) == [*[1] * 8, 2]


@pytest.mark.parametrize(
    ("name", "log", "taken", "assumed", "otherwise"),
    [
        ("rolls-repeated", "2.vlog", "repeated", [3, 5], [3, 5, 3, 5]),
        ("roll-again", "3.vlog", "new", [4, 4], [4]),
    ],
)
def test_a_like_roll_is_said_to_be_assumed_and_can_be_changed(
    cli, archive, name, log, taken, assumed, otherwise
):
    done = cli.json("import", FAULTS / name, "--module", FAULTS / "test.vmod")
    game, (note,) = done["games"][0]["id"], done["notes"]
    assert (note.startswith(log), "taken as" in note) == (True, True)
    assert (done["logs"][game][-1]["rolls"], rolls(archive.view(game))) == (taken, assumed)
    cli.json("logs", game, "--new-rolls" if taken == "repeated" else "--repeated-rolls", log)
    assert rolls(archive.view(game)) == otherwise


def test_an_undo_can_be_undone(archive, stored):
    view = archive.view(stored("redo.vlog"))
    assert ([n for n in range(1, 7) if view.undo_history.stands(n)], rolls(view)) == ([1, 2], [6])
    assert [moment.hex for moment in view.history("1")] == ["0202", "0404"]


def test_an_undo_passes_over_a_flare(archive, stored):
    undo_history = archive.view(stored("flare.vlog")).undo_history
    assert (undo_history.undone, undo_history.undos) == ({1}, {3})


def test_a_translated_undo_takes_a_roll_back(cli, archive, stored):
    assert rolls(archive.view(stored("french.vlog"))) == []
    undone = cli.json("check", FAULTS / "french.vlog")["rolls"]
    assert undone == {
        "standing": 0,
        "undone": [{"step": 1, "by": "Ann", "total": 1, "purpose": "Combat"}],
    }


@pytest.mark.parametrize("with_module", [True, False])
@pytest.mark.parametrize(
    ("name", "stays_at"), [("nostack.vlog", 90), ("fort.vlog", 210), ("invisible.vlog", 210)]
)
def test_only_the_tank_moves_on(cli, stored, name, stays_at, with_module):
    game = stored(name) if with_module else cli.store(FAULTS / name)
    assert [unit["at"]["x"] for unit in cli.json("show", game)["units"]] == [390, stays_at]


def test_the_fort_is_drawn_under_the_tank(cli, stored):
    assert colour_of("u.png") != colour_of("b.png")
    assert picture(cli, stored("under.vlog"), 600).getpixel((96, 146)) == colour_of("u.png")


def test_pieces_look_and_are_named_as_their_names_say(cli, archive, stored):
    game = stored("looks.vlog")
    assert [unit["name"] for unit in cli.json("show", game)["units"]] == [
        "expr, want Reduced Reduced",
        "braces, want Reduced Reduced",
        "global, want Reduced Reduced",
        "layerprop, want Reduced Reduced",
        "switched off, want no suffix",
        "only-if false, want picture u only",
        "outer marker, want Reduced Reduced",
        "label, want (Tank..) (label, want (Tank..))",
        "label script, want (5) (5)",
        "7 Pz name format, want 7 Pz",
        "stackable immob",
        "Outer, want Reduced Reduced",
    ]
    view = archive.view(game)
    faces = [view.labels.face(piece, view.board()) for piece in view.board().pieces.values()]
    assert [face.images[-1] for face in faces] == [
        *["b.png"] * 4,
        "u.png",
        "u.png",
        "b.png",
        *["u.png"] * 4,
        "b.png",
    ]
    assert all(face.stacks for face in faces)


def test_the_padding_and_the_grid_are_drawn(cli, stored):
    image = picture(cli, stored("edge.vlog", "edge.vmod"), 900)
    assert image.size == (900, 720)
    drawn = [image.getpixel((x + 6, y + 6)) for x, y in ((60, 300), (840, 300), (400, 660))]
    assert drawn == [colour_of(name, "edge.vmod") for name in ("u.png", "b.png", "b.png")]
    # The hex about 240, 220 has its flat top at 185, and nothing is drawn in its middle.
    assert (image.getpixel((235, 185)), image.getpixel((240, 220))) == ((0, 0, 0), GROUND)


def test_a_drawings_text_is_in_the_png(cli, stored):
    game = stored("svgtext.vlog", "svg.vmod")
    at = cli.json("show", game)["units"][0]["at"]
    counter = picture(cli, game, 600).crop((at["x"] - 26, at["y"] - 26, at["x"] + 26, at["y"] + 26))
    assert sum(counter.convert("L").histogram()[:60]) > 150


def test_dice_are_the_modules_and_are_told_once(archive, stored):
    view = archive.view(stored("d10.vlog"))
    made = luck_of(view).rolls
    assert Counter(roll.dice for roll in made) == {Dice(1, 10): 40, Dice(2, 6): 40, None: 1}
    assert made[-1].total == -1
    assert words(view)[1] == ["Ann rolls 3 (Attack)", {"text": "Turn 1", "derived": "inferred"}]
    assert all(len(told) == 1 for told in words(view)[2:])


@pytest.mark.parametrize(
    ("name", "module"), [("symbolic.vlog", "case.vmod"), ("d4.vlog", "test.vmod")]
)
def test_dice_whose_faces_are_not_known_are_not_judged(archive, stored, name, module):
    luck = luck_of(archive.view(stored(name, module)))
    assert (len(luck.rolls) > 5, {roll.dice for roll in luck.rolls}, list(luck.tallies)) == (
        True,
        {None},
        [],
    )


def test_a_restored_result_is_no_roll_and_zones_keep_their_own_properties(archive, stored):
    view = archive.view(stored("ghostroll.vlog"))
    assert rolls(view) == []
    assert [view.board().tracks[zone, "VP"] for zone in ("Zone A", "Zone B")] == ["1", "7"]
    assert words(view)[0][1:] == ["Line one\nLine two"]


def test_a_move_is_told_once(archive, stored):
    assert words(archive.view(stored("redo.vlog")))[2] == ["Tank moves 0202 → 0404"]
