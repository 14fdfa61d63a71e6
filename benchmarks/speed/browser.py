"""The replay in Chromium: one step, and the first view."""

import statistics
import time
from collections.abc import Iterator
from contextlib import closing

from playwright.sync_api import Browser

from benchmarks.rig import Hexreplay, ask, chromium, scratch
from benchmarks.speed.figures import Figure, medians
from benchmarks.speed.made_up import stored, typed_game, vassal_logs
from hexreplay.archive import Archive

PRESSES, FRAME = 300, 1000 / 60
WINDOW = {"width": 1280, "height": 800}
# A press is made at the start of a frame, and timed until the page's thread has painted that frame.
STEPPING = """async (presses) => {
  const taken = [];
  for (let press = 0; press < presses; press++) {
    await new Promise(requestAnimationFrame);
    const [start, key] = [performance.now(), press % 3 === 2 ? "ArrowLeft" : "ArrowRight"];
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const { port1, port2 } = new MessageChannel();
    await new Promise((painted) => { port1.onmessage = painted; port2.postMessage(0); });
    taken.push(performance.now() - start);
  }
  return taken;
}"""
BYTES = """() => ["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))
  .reduce((sum, each) => sum + each.encodedBodySize, 0)"""


def measure_stepping() -> Iterator[Figure]:
    taken, requests = {2_500: list[float](), 100: list[float]()}, list[object]()
    zoomed_out = {pieces: list[float]() for pieces in taken}
    with scratch() as place, chromium() as browser:
        with closing(Archive(place)) as archive:
            games = {pieces: stored(archive, *vassal_logs(1, pieces, 3_000)) for pieces in taken}
        with Hexreplay(place).serving() as site:
            for pieces in [*taken] * 2:
                with browser.new_page(viewport=WINDOW) as page:
                    page.goto(f"{site}/games/{games[pieces]}?step=1200", wait_until="networkidle")
                    page.wait_for_selector("#loading", state="detached")
                    page.on("request", lambda sent: "/images/" in sent.url or requests.append(sent))
                    taken[pieces] += page.evaluate(STEPPING, PRESSES)
                    assert int(page.inner_text("#position")) > 1250
                    page.keyboard.press("0")
                    if pieces > 1_000:
                        page.wait_for_selector(".counter-canvas")
                    zoomed_out[pieces] += page.evaluate(STEPPING, PRESSES // 3)
    many, few = map(statistics.median, taken.values())
    slow = statistics.quantiles(taken[2_500], n=20)[-1]
    yield Figure("One step in Chromium with 2,500 pieces, against 100", many, few, "ms", at_most=2)
    yield Figure(
        "The slowest in twenty of those steps, against a frame", slow, FRAME, "ms", at_most=1
    )
    whole = map(statistics.median, zoomed_out.values())
    yield Figure("One step with all 2,500 in sight at once, against 100", *whole, "ms", at_most=2)
    presses = sum(map(len, (*taken.values(), *zoomed_out.values())))
    yield Figure("Requests, against presses of a key", len(requests), presses, "", at_most=0.01)


def first_view(browser: Browser, address: str) -> tuple[float, float]:
    """The seconds until the board is drawn and can be stepped; the kilobytes until all is quiet."""
    with browser.new_page(viewport=WINDOW) as page:
        start = time.perf_counter()
        page.goto(address, wait_until="commit", timeout=120_000)
        page.wait_for_selector("#pieces [data-unit]", timeout=120_000)
        page.wait_for_function("() => !document.getElementById('loading')")
        taken = time.perf_counter() - start
        page.wait_for_load_state("networkidle", timeout=120_000)
        return taken, page.evaluate(BYTES) / 1000


def measure_first_view() -> Iterator[Figure]:
    with scratch() as place, chromium() as browser:
        with closing(Archive(place)) as archive:
            other, short, long = (typed_game(archive, steps) for steps in (10, 3_000, 30_000))

        def in_a_new_site(game: str, query: str) -> tuple[float, float, float]:
            with Hexreplay(place).serving() as site:
                for path in ("", "/frames.json"):  # Templates are compiled, and the title loaded.
                    ask(f"{site}/games/{other}{path}")
                cold = first_view(browser, f"{site}/games/{game}{query}")
                return *cold, first_view(browser, f"{site}/games/{game}?step=2900")[0]

        runs = [[in_a_new_site(game, "") for game in (long, short)] for _ in range(3)]
        ours, baseline = (
            [statistics.median(run[at][n] for run in runs) for n in range(3)] for at in (0, 1)
        )
        deep = medians(
            5,
            lambda: in_a_new_site(long, "?step=29000")[0],
            lambda: in_a_new_site(short, "?step=2900")[0],
        )
    yield Figure("First view of 30,000 steps, against 3,000", ours[0], baseline[0], "s", at_most=2)
    yield Figure("Its bytes", ours[1], baseline[1], "kB", at_most=2)
    yield Figure(
        "A link into the game, once the site has loaded it", ours[2], baseline[2], "s", at_most=2
    )
    yield Figure("A link to near its end, in a new site", *deep, "s", at_most=2)
