"""Drives the replay page, and reads the board off it."""

from playwright.sync_api import expect

# Where each counter is drawn, in the map's own units.
POINTS = """() => Object.fromEntries([...document.querySelectorAll("[data-unit]")].map((node) => {
  const { e, f } = node.transform.baseVal.consolidate().matrix;
  return [node.dataset.unit, [e, f]];
}))"""
# The number printed nearest to the top of each counter: what a reader would take for its hex.
HEXES = """() => {
  const box = (node) => node.getBoundingClientRect();
  const numbers = [...document.querySelectorAll(".hex-numbers text")];
  const labels = numbers.map((text) => [text.textContent, box(text)]);
  return Object.fromEntries([...document.querySelectorAll("[data-unit]")].map((node) => {
    const { x, y, width } = box(node);
    const gap = ([, at]) => Math.hypot(at.x + at.width / 2 - x - width / 2, at.y - y);
    return [node.dataset.unit, labels.reduce((a, b) => (gap(a) < gap(b) ? a : b))[0]];
  }));
}"""


def open_replay(page, game, query=""):
    page.goto(f"/games/{game}{query}")
    expect(page.locator("#loading")).to_have_count(0)


def at_step(page, step):
    expect(page.locator("#position")).to_have_text(str(step))


def there_and_back(page, last):
    """Every step forward by key, then every step back by button."""
    yield 0
    for step in range(1, last + 1):
        page.keyboard.press("ArrowRight")
        at_step(page, step)
        yield step
    for step in reversed(range(last)):
        page.locator("#previous").dispatch_event("click")
        at_step(page, step)
        yield step


def view_box(page):
    return [float(number) for number in page.get_attribute("#board", "viewBox").split()]


def assert_follows_show(page, cli, game, last):
    open_replay(page, game)
    if page.locator("#every:not([hidden])").count():
        choose(page, "Show every drag and undo")
    shown = [cli.json("show", game, "--step", step)["units"] for step in range(last + 1)]
    for step in there_and_back(page, last):
        tab = page.locator("#maps [aria-pressed=true]")
        name = tab.inner_text() if tab.count() else "Main"
        here = [unit for unit in shown[step] if unit["at"] and unit["at"]["map"] == name]
        assert page.evaluate(POINTS) == {u["id"]: [u["at"]["x"], u["at"]["y"]] for u in here}


def art(page, layer):
    """The size of each picture in a layer, as the browser has really loaded it."""
    return page.eval_on_selector_all(
        f"{layer} image",
        """(nodes) => Promise.all(nodes.map(async (node) => {
          const image = Object.assign(new Image(), { src: node.getAttribute("href") });
          await image.decode();
          const cell = node.parentNode.viewBox?.baseVal; // Its part of an atlas.
          return cell ? [cell.width, cell.height] : [image.naturalWidth, image.naturalHeight];
        }))""",
    )


def choose(page, label, menu="View"):
    """Switches something in a menu, and shuts the menu again."""
    summary = page.locator("summary", has_text=menu)
    summary.click()
    page.get_by_label(label).click()
    summary.click()


def spot(page, label):
    """Where the middle of a hex is on the screen."""
    box = page.locator(f".hex-numbers text:text-is('{label}')").bounding_box()
    scale = page.locator("#board").bounding_box()["width"] / view_box(page)[2]
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2 + 20 * scale


def middle_of(page, unit, below=0):
    """A counter's place on the screen. Its box would be that of the whole atlas that it shows."""
    return page.locator(f"[data-unit={unit}]").evaluate(
        """(node, below) => {
          const { x, y } = new DOMPoint(0, below).matrixTransform(node.getScreenCTM());
          return [x, y];
        }""",
        below,
    )


def stroke(page, *labels):
    page.mouse.move(*spot(page, labels[0]))
    page.mouse.down()
    for label in labels[1:]:
        page.mouse.move(*spot(page, label), steps=3)
    page.mouse.up()
