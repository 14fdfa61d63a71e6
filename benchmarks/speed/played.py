"""A game that people played: importing it, drawing it and opening its pages."""

import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.rig import SAMPLE, Hexreplay, ask, chromium, peak_of, scratch
from benchmarks.speed.browser import PRESSES, STEPPING, WINDOW, first_view
from benchmarks.speed.figures import Figure, medians, seconds
from tests.support import VASSAL_SAMPLES

NORMANDY = VASSAL_SAMPLES / "normandy"
MODULE, WIDTH = NORMANDY / "normandy.vmod", 3000
UNMASK = """
import sys, zipfile
for log in sys.argv[1:]:
    data = zipfile.ZipFile(log).read("savedGame")
    masked = bytes.fromhex(data[5:].decode())
    masked[1:].translate(bytes(byte ^ masked[0] for byte in range(256))).decode()
"""
BARE_BOARD = f"""
import sys, zipfile
from PIL import Image
module = zipfile.ZipFile(sys.argv[1])
board = Image.open(module.open(max(module.infolist(), key=lambda each: each.file_size)))
board = board.convert("RGB")  # A picture with a palette would be resized without smoothing.
board.resize(({WIDTH}, {WIDTH} * board.height // board.width), Image.LANCZOS).save(sys.argv[2])
"""


IMPORT = ["import", str(NORMANDY / "logs"), "--module", str(MODULE)]


def _importing() -> Iterator[Figure]:
    unmask = [sys.executable, "-c", UNMASK, *map(str, (NORMANDY / "logs").iterdir())]

    def ours() -> float:
        with scratch() as place:
            return seconds(lambda: Hexreplay(place).run(*IMPORT))

    taken = medians(9, ours, lambda: seconds(lambda: subprocess.run(unmask, check=True)))
    yield Figure("Import Normandy, against unzipping and unmasking", *taken, "s", at_most=20)
    with scratch() as place:
        peak = peak_of([*Hexreplay(place).command, *IMPORT])[2]
    yield Figure("Its peak memory, against the limit", peak, 500, "MB", at_most=1)


def _drawing(place: Path, game: str) -> Figure:
    with scratch() as folder:
        picture = str(folder / "map.png")
        options = ("--format", "png", "--map", "Normandy", "--width", WIDTH, "-o", picture)

        def ours() -> float:
            shutil.rmtree(place / "cache", ignore_errors=True)
            for projections in place.glob("read-models-lines.sqlite*"):
                projections.unlink()
            return seconds(lambda: Hexreplay(place).run("export", game, *options))

        bare = [sys.executable, "-c", BARE_BOARD, str(MODULE), picture]
        taken = medians(5, ours, lambda: seconds(lambda: subprocess.run(bare, check=True)))
    work = "Its first PNG, 3,000 pixels wide, against Pillow's of the bare board"
    return Figure(work, *taken, "s", at_most=3)


def _units(browser: Browser, address: str) -> float:
    with browser.new_page(viewport=WINDOW) as page:
        start = time.perf_counter()
        page.goto(f"{address}/units", wait_until="domcontentloaded")
        page.wait_for_selector("main tbody tr")
        return time.perf_counter() - start


def _step(browser: Browser, address: str) -> float:
    with browser.new_page(viewport=WINDOW) as page:
        page.goto(f"{address}?step=50", wait_until="networkidle")
        return float(statistics.median(page.evaluate(STEPPING, PRESSES)))


def measure() -> Iterator[Figure]:
    yield from _importing()
    with scratch() as place:
        game = Hexreplay(place).json(*IMPORT)["games"][0]["id"]
        yield _drawing(place, game)
        sample = Hexreplay(place).json("import", SAMPLE)["games"][0]["id"]
        with Hexreplay(place).serving() as site, chromium() as browser:
            ours, theirs = (f"{site}/games/{each}" for each in (game, sample))
            ask(f"{theirs}/units")  # Templates are compiled.
            cold = [first_view(browser, each)[0] for each in (ours, theirs)]
            warm = medians(
                5, lambda: first_view(browser, ours)[0], lambda: first_view(browser, theirs)[0]
            )
            steps = [_step(browser, each) for each in (ours, theirs)]
            units = medians(5, lambda: _units(browser, ours), lambda: _units(browser, theirs))
    yield Figure("Its replay until it can be stepped, against a sample's", *warm, "s", at_most=2)
    yield Figure("The same, the first time that the site shows it", cold[0], cold[1], "s")
    yield Figure("One step of it, against a sample's", steps[0], steps[1], "ms", at_most=2)
    yield Figure("Its Units tab, against a sample's", *units, "s", at_most=2)
