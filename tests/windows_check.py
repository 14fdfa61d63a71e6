"""A user's first day on Windows, through the commands and the site. See scripts/check-windows.

It is no part of pytest's run, since the test tools would take long to install under Wine.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import psutil
from PIL import Image

from hexreplay.jobs.watchdog import watch
from hexreplay_engine import limits
from tests.archive.vassal import writer as w

ROOT = Path(__file__).resolve().parents[1]
OPENING = (ROOT / "tests" / "logs" / "chinese-farm-opening.txt").read_text(encoding="utf-8")
NAME = "Łukasz and Юрий"  # Neither can be spelt in the Western code page.
NAVY, TAN = (0, 0, 128), (210, 180, 140)


def hexreplay(*words, data="archive", status=0):
    command = [ROOT / ".venv" / "Scripts" / "hexreplay", "--data", data, *words]
    done = subprocess.run(command, input=b"", capture_output=True, check=False)
    assert done.returncode == status, (words, done.stdout, done.stderr)
    return (done.stderr if status else done.stdout).decode()


def answer(*words, **how):
    return json.loads(hexreplay(*words, "--json", **how))


@contextmanager
def serving():
    """Starts the site with the README's command, and gives a function that fetches a page."""
    python = Path(sys.base_prefix, "python.exe")
    command = [python, ROOT / "scripts" / "run", "--port", "0", "--no-browser"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    settings = os.environ | {"HEXREPLAY_DATA": "archive"}
    with psutil.Popen(command, env=settings, encoding="utf-8", **pipes) as site:
        try:
            while not (line := site.stdout.readline()).startswith("Open "):
                assert line.startswith(("Adding the sample", "Your archive is in")), line
            ThreadPoolExecutor(1).submit(sys.stdout.writelines, site.stdout)

            def fetch(path, form=None, **headers):
                data = urlencode(form).encode() if form else None
                request = Request(line.split()[1] + path.lstrip("/"), data, headers)
                return build_opener(ProxyHandler({})).open(request, timeout=120)

            yield fetch
        finally:
            for process in (family := [site, *site.children(recursive=True)]):
                with suppress(psutil.NoSuchProcess):  # A launcher takes its child along.
                    process.kill()
            psutil.wait_procs(family, 30)


def colours(data):
    picture = Image.open(io.BytesIO(data)).convert("RGB")
    return {colour for _, colour in picture.getcolors(picture.width * picture.height)}


def import_a_typed_game():
    text = OPENING.replace("A first turn", NAME)
    Path("turn[1].txt").write_text(text, encoding="utf-8-sig")  # As Notepad saves it.
    Path("turn1.txt").write_text("Not the file that was named.", encoding="utf-8")
    (game,) = answer("import", "turn[1].txt")["games"]
    assert game["steps"] == 16
    hexes = {unit["id"]: unit["hex"] for unit in answer("show", game["id"], "--step", "2")["units"]}
    assert hexes["israeli-armor-7"] == "1911"  # Step 1 only begins the phase.
    assert NAME in hexreplay("list")
    return game["id"]


def import_a_vassal_game():
    Path("game.vmod").write_bytes(w.module_file())
    Path("one.vlog").write_bytes(w.log_file(w.START, w.STEPS))
    (game,) = answer("import", "*.vlog", "--module", "*.vmod")["games"]
    (tank,) = answer("show", game["id"], "--step", "1")["units"]
    assert (game["steps"], tank["name"], tank["hex"]) == (5, "Tank", "0201")
    return game["id"]


def read_the_pages(fetch, typed, vassal):
    assert NAME in fetch("/").read().decode()
    for tab in ("", "/units", "/score", "/luck", "/findings", "/publish"):
        assert NAME in fetch(f"/games/{typed}{tab}").read().decode()
    assert "Test Module" in fetch(f"/games/{vassal}").read().decode()
    assert "Tank" in fetch(f"/games/{vassal}/frames.json").read().decode()
    assert {NAVY, TAN} <= colours(fetch(f"/games/{vassal}/diagram.png?step=1").read())
    assert fetch("/static/js/replay/main.js").headers.get_content_type() == "text/javascript"


def run_jobs(fetch, typed):
    """Two imports, and a third from the command line, while their state is being read."""

    def upload(player):
        form = {"text": OPENING.replace("Player A", player)}
        job = json.load(fetch("/api/v1/games", form, Prefer="respond-async"))
        while job["state"] in ("queued", "running"):
            time.sleep(0.05)
            job = json.load(fetch(job["url"]))
        assert job["state"] == "done", job
        return job["result"]

    Path("third.txt").write_text(OPENING.replace("Player A", "Three"), encoding="utf-8")
    with ThreadPoolExecutor() as pool:
        third = pool.submit(answer, "import", "third.txt")
        results = [*pool.map(upload, ("One", "Two")), third.result()]
    assert [game["added"] for each in results for game in each["games"]] == [16, 16, 16]
    gif = Image.open(io.BytesIO(fetch(f"/games/{typed}/export/gif?from=14").read()))
    assert gif.n_frames == 3  # Steps 14, 15 and 16.


def limit_a_jobs_memory():
    limits.JOB_MEMORY = limits.Limit(100 * limits.MEGABYTE, "the test")
    hoarding = "import time; held = b'x' * 200_000_000; time.sleep(60)"
    with subprocess.Popen([sys.executable, "-c", hoarding]) as worker:
        assert watch(worker)


def export(typed, vassal):
    hexreplay("export", typed, "--format", "png", "--width", "900", "-o", "map.png")
    data = Path("map.png").read_bytes()
    assert (Image.open(io.BytesIO(data)).width, len(colours(data)) > 100) == (900, True)
    assert NAME in hexreplay("export", typed, "--format", "log")
    hexreplay("export", "the-other-bridge", "--format", "docx", "-o", "article.docx")
    with zipfile.ZipFile("article.docx") as document:
        assert any(name.startswith("word/media/") for name in document.namelist())
        refusal = hexreplay("export", typed, "--format", "csv", "-o", "article.docx", status=1)
    assert "another program has it open" in refusal
    hexreplay("export", vassal, "--format", "bundle", "--reveal", "-o", "bundle.zip")
    assert answer("import", "bundle.zip", data="friend")["games"][0]["id"] == vassal


def back_up_and_restore(fetch, vassal):
    assert answer("backup", "backup.zip") == answer("backup", "backup.zip")
    hexreplay("restore", "backup.zip", data="restored")
    assert answer("verify", data="restored") == {"problems": []}
    assert answer("list", data="restored") == json.load(fetch("/api/v1/games"))
    hexreplay("export", vassal, "--format", "png", "--step", "1", "-o", "map.png", data="restored")
    assert {NAVY, TAN} <= colours(Path("map.png").read_bytes())
    assert list(Path().rglob(".hexreplay-*")) == []


def timed(step, *arguments):
    began = time.perf_counter()
    result = step(*arguments)
    print(f"{step.__name__.replace('_', ' ')}: {time.perf_counter() - began:.0f} s", flush=True)
    return result


def main():
    assert sys.platform == "win32"
    os.chdir(folder := tempfile.mkdtemp(prefix="Zoë #1 100% "))
    with serving() as fetch:
        typed, vassal = timed(import_a_typed_game), timed(import_a_vassal_game)
        timed(read_the_pages, fetch, typed, vassal)
        timed(run_jobs, fetch, typed)
        timed(limit_a_jobs_memory)
        timed(export, typed, vassal)
        timed(back_up_and_restore, fetch, vassal)
    os.chdir(ROOT)
    shutil.rmtree(folder)
    print("hexreplay works on Windows Python.")


if __name__ == "__main__":
    main()
