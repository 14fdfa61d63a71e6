"""In the replay, pieces that do not stack lie over each other as they do in VASSAL."""

import pytest
from playwright.sync_api import expect

from tests.archive.vassal import writer as w
from tests.archive.web.replays import at_step, open_replay, view_box

# The two pixels lie on either side of a line by which a crowded map is cut into areas.
LEFT, RIGHT = "Main;245;200", "Main;255;205"
BOTTOM_FIRST = """() => [...document.querySelectorAll("[data-unit]")]
  .map((node) => node.dataset.unit).filter((unit) => unit.length === 1).join("")"""


@pytest.fixture
def unstacked(cli, file):
    """Stores a game on a map whose stacking is switched off, with some more pieces in a corner."""

    def store(start, steps, crowd):
        build = w.BUILD_FILE.replace('"Main">', '"Main"><x.StackMetrics disabled="true"/>')
        module = file(w.module_file(**{"buildFile.xml": build}))
        others = [w.add(f"p{n}", at=f"Main;{30 + n % 40};{30 + n // 40}") for n in range(crowd)]
        return cli.store(file(w.log_file(start + others, steps)), "--module", module)

    return store


@pytest.mark.parametrize("crowd", [0, 400])
def test_each_lies_over_those_that_were_put_down_before_it(page, unstacked, crowd):
    start = [w.add(name, at=at) for name, at in zip("abcd", (LEFT, LEFT, RIGHT, LEFT), strict=True)]
    flip = w.change("b", w.state(LEFT, level=2), w.state(LEFT))
    steps = [[w.move("a", "Main;250;210")], [flip], [w.move("c", LEFT)]]
    open_replay(page, unstacked(start, steps, crowd))
    expected = ["abcd", "bcda", "bcda", "bdac"]
    assert page.evaluate(BOTTOM_FIRST) == expected[0]
    for key, steps in (("ArrowRight", (1, 2, 3)), ("ArrowLeft", (2, 1, 0))):
        for step in steps:
            page.keyboard.press(key)
            at_step(page, step)
            assert page.evaluate(BOTTOM_FIRST) == expected[step]


def test_a_crowd_seen_from_afar_is_painted_in_the_same_order(page, unstacked):
    """Only the piece that was put down last is reduced, which shows as a red band."""
    start = [w.add("a", at=LEFT), w.add("b", at=LEFT), w.add("c", at="Main;246;200", level=2)]
    page.set_viewport_size({"width": 330, "height": 700})
    open_replay(page, unstacked(start, [], 700))
    page.keyboard.press("0")
    expect(canvas := page.locator(".counter-canvas canvas")).to_have_count(1)
    left, top, width, _ = view_box(page)
    scale = canvas.bounding_box()["width"] / width
    colour = "(c, [x, y]) => [...c.getContext('2d').getImageData(x, y, 1, 1).data]"
    assert canvas.evaluate(colour, [(246 - left) * scale, (200 - top) * scale]) == [255, 0, 0, 255]
