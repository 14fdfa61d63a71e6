import io
import json
from xml.etree import ElementTree

import pytest
from PIL import Image

from hexreplay.editing import notes
from hexreplay.render import rasters
from hexreplay.render.svg import tag
from hexreplay.store.records import Note, Shape
from tests.archive.vassal import writer as w


def opened(data):
    return Image.open(io.BytesIO(data))


def greens(picture):
    """How many pixels have the green of a drawing, which nothing on the map has."""
    colours = picture.convert("RGB").getcolors(10**6)
    return sum(n for n, (red, green, blue) in colours if red < 40 and green > 105 and blue < 85)


def lettered(text):
    svg = tag("svg", tag("text", text, y=30, font_size=30), viewBox="0 0 40 40")
    return opened(rasters.svg_to_png(svg, (40, 40)))


@pytest.mark.parametrize("sign", "→≈−½Ж")
def test_the_font_has_the_signs_that_games_use(sign):
    assert lettered(sign).getbbox()
    assert lettered(sign).tobytes() != lettered("\u0378").tobytes()  # No font has this one.


def test_a_png_has_the_crop_and_the_drawings(client, game, at):
    figure = {"at": at(2), "crop": [700, 400, 400, 200]}
    ringed = figure | {"shapes": [{"kind": "circle", "places": ["1911"], "colour": "green"}]}
    plain, drawn = (
        opened(client.get(f"/games/{game}/diagram.png?width=1000&figure={json.dumps(each)}").data)
        for each in (figure, ringed)
    )
    assert plain.size == (1000, 500 + 62)
    assert (greens(plain), greens(drawn) > 1000) == (0, True)
    assert opened(client.get(f"/games/{game}/preview.png?at={at(5)}").data).size == (1200, 630)


def test_an_svg_is_well_formed_and_keeps_a_label_as_text(cli, archive, game, at):
    label = "</text><script>&"
    notes.write(archive, game, Note("n", at(2), shapes=(Shape("label", ("1911",), text=label),)))
    root = ElementTree.fromstring(cli.run("export", game, "--format", "svg", "--step", 2).stdout)
    words = list(root.itertext())
    assert label in words
    assert "Armor 7 (4-3-12) moves 2311 → 1911" in words
    assert any("step 2 · Schematic map" in each for each in words)


def test_a_gif_has_each_steps_drawings_and_renders_the_map_once(
    cli, archive, game, at, monkeypatch
):
    notes.write(archive, game, Note("n", at(3), shapes=(Shape("circle", ("1912",), "green"),)))
    rendered = []

    def counting(drawings, *rest):
        rendered.extend("Chinese Farm<" in svg and "hex-numbers" in svg for svg, _ in drawings)
        return as_images(drawings, *rest)

    as_images = rasters.svgs_to_images
    monkeypatch.setattr(rasters, "svgs_to_images", counting)
    options = ("--from", 2, "--step", 4, "--crop", "1710", "2313", "--width", 500)
    gif = opened(cli.run("export", game, "--format", "gif", *options).stdout_bytes)
    frames = [
        (gif.seek(n), greens(gif) > 200, gif.info["duration"])[1:] for n in range(gif.n_frames)
    ]
    assert frames == [(False, 1100), (True, 3000), (False, 3000)]
    assert (gif.width, sum(rendered)) == (500, 1)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("diagram.png?width=20000", "limit of 40 megapixels"),
        ("diagram.png?width=wide", "must be a whole number"),
        ("diagram.png?figure=[", "cannot be read"),
        ("export/gif?from=0&step=16&width=6000", "limit of 250 megapixels"),
        ("export/gif?from=9&step=3", "cannot run from step 9 to step 3"),
    ],
)
def test_what_cannot_be_drawn_is_refused_by_name(client, game, address, cause):
    answer = client.get(f"/games/{game}/{address}")
    assert (answer.status_code, cause in answer.text) == (422, True)


def test_a_long_animation_is_refused_by_name(cli, file):
    steps = [[w.move("10", f"Main;{30 + number};35")] for number in range(201)]
    game = cli.store(file(w.log_file(w.START, steps), "long.vlog"))
    assert "limit of 200 steps" in cli.run("export", game, "--format", "gif", "--from", 0).stderr


def test_a_vassal_game_is_drawn_with_its_modules_pictures(cli, file):
    log, module = file(w.log_file(w.START, w.STEPS), "a.vlog"), file(w.module_file(), "a.vmod")
    game = cli.store(log, "--module", module)
    assert "data:image/png;base64," in cli.run("export", game, "--format", "svg").stdout
    assert "/modules/" not in cli.run("export", game, "--format", "html").stdout
    for form in ("png", "gif"):
        data = cli.run("export", game, "--format", form, "--width", 300).stdout_bytes
        assert opened(data).format == form.upper()


def test_export_offers_the_record_and_the_bundle(cli, game):
    assert b"2311" in cli.run("export", game, "--format", "csv").stdout_bytes
    assert cli.run("export", game, "--format", "bundle").stdout_bytes.startswith(b"PK")


def test_only_an_embed_may_be_framed(client, game):
    policies = [
        client.get(f"/{page}/{game}").headers["Content-Security-Policy"]
        for page in ("embed", "games")
    ]
    assert ["frame-ancestors 'none'" in each for each in policies] == [False, True]
