"""Imports a generated game the size of a long real one, and reports what that costs.

Run from the checkout: ``.venv/bin/python -m benchmarks.large_vassal_game``. It needs Chromium.
"""

import io
import json
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from hexreplay.importers.vassal.container import commands_text
from tests.archive.vassal.pbem import large_game, large_module

# Each press is timed up to the next layout, and then a frame is allowed to be painted.
STEPPING = """async () => {
  const script = [], frames = [];
  for (let press = 0; press < 200; press++) {
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
    document.body.getBoundingClientRect();
    script.push(performance.now() - start);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    frames.push(performance.now() - start);
  }
  return [script, frames];
}"""


def measure_import(command: list[str], folder: Path) -> str:
    logs, _ = large_game()
    folder.mkdir()
    for number, log in enumerate(reversed(logs)):
        (folder / f"part {number}").write_bytes(log)
    (folder / "module").write_bytes(large_module())
    start = time.perf_counter()
    for log in logs:
        commands_text(zipfile.ZipFile(io.BytesIO(log)))
    unmasking, start = time.perf_counter() - start, time.perf_counter()
    answer = subprocess.run(
        [*command, "import", str(folder), "--json"], capture_output=True, check=True
    )
    importing = time.perf_counter() - start
    (game,) = json.loads(answer.stdout)["games"]
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"{len(logs)} logs, {game['steps']:,} steps: peak memory {peak:.0f} MB")
    print(f"import {importing:.1f} s, {importing / unmasking:.0f} times unzipping and unmasking")
    return str(game["id"])


def measure_replay(command: list[str], game: str) -> None:
    serving = [*command, "serve", "--port", "0"]
    with (
        subprocess.Popen(serving, stderr=subprocess.PIPE, text=True) as site,
        sync_playwright() as driver,
    ):
        try:
            address = next(line.split()[1] for line in site.stderr or () if line.startswith("Open"))
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            start = time.perf_counter()
            page.goto(f"{address}games/{game}?step=6000", timeout=120_000)
            page.wait_for_selector("#loading", state="detached", timeout=120_000)
            print(f"first view {time.perf_counter() - start:.1f} s")
            script, frames = map(statistics.median, page.evaluate(STEPPING))
            print(f"median step {script:.0f} ms, or {frames:.0f} ms with its frame")
        finally:
            site.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        hexreplay = [sys.executable, "-m", "hexreplay", "--data", f"{scratch}/archive"]
        measure_replay(hexreplay, measure_import(hexreplay, Path(scratch, "logs")))
