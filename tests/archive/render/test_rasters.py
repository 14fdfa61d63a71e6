"""A module's pictures as pixels: what they take from each other, and what becomes of bad ones."""

import io
import re
from urllib.parse import quote

import pytest
from PIL import Image

from hexreplay.render import worker_pool
from hexreplay.render.surface_factory import surface_for
from tests.archive.vassal import writer as w
from tests.archive.vassal.pbem import pixel, position

SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" {}>{}</svg>'
)
SYMBOLS = SVG.format(
    "",
    '<defs><linearGradient id="g"><stop stop-color="red"/></linearGradient>'
    '<rect id="body" width="40" height="40"/>'
    '<g id="red" fill="url(#g)"><use xlink:href="#body"/></g></defs>',
)
RED, TAN = (255, 0, 0), (210, 180, 140)


def counter(inside):
    return SVG.format('width="40" height="40"', inside)


@pytest.fixture
def game_with(cli, file):
    def store(image="unit.svg", **entries):
        start = [each.replace("unit.png", image) for each in position(a="0202")]
        module = w.module_file(**{f"images/{name}": data for name, data in entries.items()})
        return cli.store(file(w.log_file(start, [])), "--module", file(module))

    return store


@pytest.mark.parametrize("image", ["unit.png", "absent.png"])
def test_a_surface_has_a_note_only_of_pictures_that_it_lacks(archive, game_with, image):
    surface = surface_for(archive.view(game_with(image)))
    if image == "unit.png":
        assert (surface.label, surface.note) == ("", "")
    else:
        assert surface.label == "Some pictures missing"
        assert surface.note.startswith("The module's absent.png cannot be drawn")


def drawn(cli, game):
    options = ("--format", "png", "--plain", "--width", 600)
    return Image.open(io.BytesIO(cli.run("export", game, *options).stdout_bytes)).convert("RGB")


@pytest.mark.parametrize(
    "inside",
    [
        '<use xlink:href="symbols.svg#red"/>',
        '<use href="symbols.svg#body" fill="url(symbols.svg#g)"/>',
        '<image xlink:href="red%20square.png" width="40" height="40"/>',
        '<image href="../images/inner.svg" width="40" height="40"/>',
    ],
)
def test_a_drawing_takes_what_it_names_from_the_modules_other_files(cli, game_with, inside):
    others = {
        "red square.png": w.png(4, 4, "red"),
        "inner.svg": counter('<use href="symbols.svg#red"/>'),
    }
    game = game_with(**{"unit.svg": counter(inside), "symbols.svg": SYMBOLS}, **others)
    assert drawn(cli, game).getpixel(pixel("0202")) == RED


@pytest.mark.parametrize(
    "inside",
    [
        '<image href="{path}" width="40" height="40"/>',
        '<image xlink:href="file://{path}" width="40" height="40"/>',
        '<filter id="f"><feImage href="{path}"/></filter>'
        '<rect width="40" height="40" filter="url(#f)"/>',
        '<image href="data:image/svg+xml,{inner}" width="40" height="40"/>',
    ],
)
def test_a_drawing_takes_nothing_from_outside_the_module(cli, game_with, file, inside):
    private = file(w.png(40, 40, "red"), "private.png")
    inner = quote(counter(f'<image href="{private}" width="40" height="40"/>'))
    game = game_with(**{"unit.svg": counter(inside.format(path=private, inner=inner))})
    assert drawn(cli, game).getpixel(pixel("0202")) == TAN


@pytest.mark.parametrize(
    "entries",
    [
        {},
        {"unit.svg": counter("<g>")},
        {"unit.svg": counter('<use href="lost.svg#body"/>')},
        {"unit.svg": "Not a drawing"},
    ],
    ids=["missing", "damaged", "incomplete", "no picture"],
)
def test_a_picture_that_cannot_be_drawn_is_a_plain_counter_and_the_replay_says_so_once(
    cli, client, game_with, entries
):
    game = game_with(**entries)
    x, y = pixel("0202")
    assert drawn(cli, game).getpixel((x - 12, y - 12)) == (231, 221, 196)
    assert client.get(f"/games/{game}").text.count("unit.svg cannot be drawn") == 1


def test_a_board_without_its_picture_keeps_its_grid_and_numbers(cli, file):
    build = w.BUILD_FILE.replace("field.png", "lost.png")
    start = position(a="0202", b="1510")
    game = cli.store(
        file(w.log_file(start, [])), "--module", file(w.module_file(**{"buildFile.xml": build}))
    )
    assert [unit["place"] for unit in cli.json("show", game)["units"]] == ["0202", "1510"]
    options = ("--format", "png", "--plain", "--crop", "0202", "1510", "--width", 860)
    image = Image.open(io.BytesIO(cli.run("export", game, *options).stdout_bytes)).convert("L")
    # The crop begins a counter's width before 0202, at 50, 100. Hex 0505 is at 270, 315.
    assert (image.getpixel((220, 180)), image.getpixel((220, 215))) == (180, 234)
    assert image.crop((205, 182, 235, 195)).getextrema()[0] < 140


def test_a_picture_is_drawn_once_and_many_come_in_one_file(cli, client, file, monkeypatch):
    names = [f"u{n}" for n in range(60)]
    start = [
        w.add(name, at=f"Main;{9 * n};50").replace("unit.png", f"{name}.svg")
        for n, name in enumerate(names)
    ]
    pictures = {
        f"images/{name}.svg": counter('<rect width="40" height="40" fill="red"/>') for name in names
    }
    game = cli.store(file(w.log_file(start, [])), "--module", file(w.module_file(**pictures)))
    asked, run = [], worker_pool.run

    def counting(work, *arguments):
        asked.extend(
            svg for svg, _ in arguments[0] if 'fill="red"' in svg
        ) if work.__name__ == "svgs_to_png" else None
        return run(work, *arguments)

    monkeypatch.setattr(worker_pool, "run", counting)
    looks = "".join(look["svg"] for look in client.get(f"/games/{game}/frames.json").json["looks"])
    (atlas,) = set(re.findall(r'href="([^"]+)"', looks))
    for path in (atlas, f"/games/{game}/preview.png", f"/games/{game}/diagram.png?width=300"):
        assert client.get(path).status_code == 200
    drawn(cli, game)
    assert len(asked) == 60


def test_a_drawing_that_never_ends_costs_only_itself(cli, game_with, monkeypatch):
    monkeypatch.setattr(worker_pool, "TIMEOUT_SECONDS", 2)
    noise = '<filter id="f"><feTurbulence baseFrequency="0.5" numOctaves="2000000"/></filter>'
    game = game_with(
        **{"unit.svg": counter(f'{noise}<rect width="40" height="40" filter="url(#f)"/>')}
    )
    assert drawn(cli, game).getpixel(pixel("0202")) == (231, 221, 196)


def test_a_damaged_cache_is_made_again(cli, game_with):
    game = game_with(**{"unit.svg": counter('<rect width="40" height="40" fill="red"/>')})
    drawn(cli, game)
    (cache,) = (cli.folder / "cache").iterdir()
    cache.write_bytes(b"rubbish" * 1000)
    assert drawn(cli, game).getpixel(pixel("0202")) == RED
