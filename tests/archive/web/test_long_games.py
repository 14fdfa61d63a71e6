"""A long game comes a page at a time, and a crowded map is drawn only where it is looked at."""

import pytest
from playwright.sync_api import expect

from hexreplay.render.replay import frame_pages
from hexreplay.resources import data_folder
from tests.archive.vassal import pbem
from tests.archive.vassal import writer as w
from tests.archive.web.replays import POINTS, at_step, open_replay, view_box
from tests.long_games import marching

# Step 1 is a heading and step 2 the first unit's move, so step 60 moves the 59th.
LOG = marching(450).replace("1708-1709\n", "1708-1709 { Halfway along. }\n", 1)


@pytest.fixture(autouse=True)
def _short_pages(monkeypatch):
    for name, steps in (("SENT_WHOLE", 100), ("PAGE_STEPS", 50)):
        monkeypatch.setattr(frame_pages, name, steps)


@pytest.fixture
def game(cli, file):
    return cli.store(file(LOG))


def hexes_shown(page, client, game):
    frames = client.get(f"/games/{game}/frames.json?near=0").json
    labels = {(round(at["x"]), round(at["y"])): at["hex"] for at in frames["hexes"]}
    return {unit: labels[round(x), round(y)] for unit, (x, y) in page.evaluate(POINTS).items()}


def test_steps_and_jumps_cross_from_page_to_page(page, cli, client, game):
    def assert_at(step):
        at_step(page, step)
        units = cli.json("show", game, "--step", step)["units"]
        assert hexes_shown(page, client, game) == {unit["id"]: unit["hex"] for unit in units}

    open_replay(page, game, "?step=49")
    expect(page.locator("#marks .turn")).to_have_count(3)
    for key, step in (("ArrowRight", 50), ("ArrowRight", 51), ("ArrowLeft", 50), ("ArrowLeft", 49)):
        page.keyboard.press(key)
        assert_at(step)
    for key, step in (("m", 60), ("t", 203), ("End", 450), ("Shift+T", 405)):
        page.keyboard.press(key)
        assert_at(step)
    page.locator("#steps").get_by_text("Earlier steps").click()
    assert_at(399)
    page.wait_for_url("**step=399")
    page.go_back()
    assert_at(405)


def test_a_note_stays_when_its_page_is_left_and_come_back_to(page, game):
    open_replay(page, game, "?step=300")
    page.keyboard.press("a")
    page.fill("#comment", "Worth a look.")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#card")).to_contain_text("Worth a look.")
    for key, step in (("Home", 0), ("m", 60), ("m", 300)):
        page.keyboard.press(key)
        at_step(page, step)
    expect(page.locator("#card")).to_contain_text("Worth a look.")


def test_on_a_crowded_map_every_counter_in_sight_is_drawn_and_few_others(page, cli, file):
    places = {f"p{c}x{r}": f"{c:02}{r:02}" for c in range(1, 80, 3) for r in range(1, 60, 3)}
    log = w.log_file(pbem.position(**places), [pbem.drag("p79x58", "7959")])
    open_replay(page, cli.store(file(log)))

    def assert_drawn(at_most):
        left, top, width, height = view_box(page)
        spots = {piece: pbem.pixel(label) for piece, label in places.items()}
        in_sight = {
            p for p, (x, y) in spots.items() if 0 < x - left < width and 0 < y - top < height
        }
        drawn = page.evaluate(POINTS)
        assert in_sight
        assert in_sight <= drawn.keys()
        assert len(drawn) <= at_most

    assert_drawn(at_most=len(places) / 3)
    page.keyboard.press("End")
    at_step(page, 1)
    assert_drawn(at_most=len(places) / 3)
    page.keyboard.press("0")
    assert len(page.evaluate(POINTS)) == len(places)


def test_a_crowd_seen_from_afar_is_painted_and_can_still_be_stepped_and_clicked(page, cli, file):
    places = {f"p{c}x{r}": f"{c:02}{r:02}" for c in range(1, 80, 2) for r in range(1, 40, 2)}
    log = w.log_file(pbem.position(**places), [pbem.drag("p21x21", "2145")])
    open_replay(page, cli.store(file(log)))
    page.keyboard.press("0")
    canvas = page.locator(".counter-canvas canvas")

    def on_screen(label):
        (left, top, width, _), (x, y) = view_box(page), pbem.pixel(label)
        scale = canvas.bounding_box()["width"] / width
        return (x - left) * scale, (y - top) * scale

    def painted(label):
        opacity = "(c, [x, y]) => c.getContext('2d').getImageData(x, y, 1, 1).data[3]"
        return canvas.evaluate(opacity, on_screen(label)) > 200

    assert (painted("2121"), painted("2145"), page.evaluate(POINTS)) == (True, False, {})
    page.keyboard.press("End")
    at_step(page, 1)
    assert (painted("2121"), painted("2145"), painted("2321")) == (False, True, True)
    corner, (x, y) = canvas.bounding_box(), on_screen("2145")
    page.mouse.move(corner["x"] + x - 1, corner["y"] + y)
    page.mouse.click(corner["x"] + x, corner["y"] + y)
    expect(page.locator("#tip")).to_contain_text("P21X21")
    for _ in range(8):
        page.click("#zoom-in")
    expect(canvas).to_have_count(0)
    assert page.evaluate(POINTS)


@pytest.mark.parametrize("height", [664, 844])
def test_on_a_phone_an_attacks_outcome_is_on_the_screen_with_the_map(page, cli, height):
    page.set_viewport_size({"width": 390, "height": height})
    open_replay(page, cli.store(data_folder("seeds") / "a-first-turn.txt"))
    page.click("#jump-on")
    expect(page.locator("#card .outcome .result")).to_be_in_viewport(ratio=1)
    expect(page.locator("#board")).to_be_in_viewport(ratio=1)
