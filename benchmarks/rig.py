"""What the measurements share: the command line and the site as processes, and made-up logs."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from hexreplay.resources import data_folder

PASSWORD = "a few plain words"
SAMPLE = data_folder("seeds") / "chinese-farm-i.txt"
_open = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)


class Hexreplay:
    serve_options: tuple[str, ...] = ("--port=0", "--no-browser")

    def __init__(self, archive: Path, *options: str) -> None:
        self.folder = archive
        self.command = [sys.executable, "-m", "hexreplay", "--data", str(archive), *options]

    def run(self, *words: object, typing: str = "") -> str:
        command = [*self.command, *map(str, words)]
        done = subprocess.run(command, input=typing, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"{words[0]} failed: {done.stdout[-500:]}{done.stderr[-500:]}")
        return done.stdout

    def json(self, *words: object) -> Any:
        return json.loads(self.run(*words, "--json"))

    def token_of_new(self, member: str) -> str:
        self.run("user", "add", member, typing=PASSWORD)
        return self.run("user", "token", member).strip()

    @contextmanager
    def serving(self, *options: str) -> Iterator[str]:
        """Gives the site's address, with no slash at its end."""
        command = [*self.command, "serve", *self.serve_options, *options]
        with (
            scratch() as place,
            (said := place / "said").open("w") as file,
            subprocess.Popen(command, stderr=file) as site,
        ):
            try:
                while "Open http" not in said.read_text():
                    if site.poll() is not None:
                        raise RuntimeError(said.read_text())
                    time.sleep(0.05)
                yield said.read_text().partition("Open ")[2].split()[0].rstrip("/")
            finally:
                site.terminate()
                if "Traceback" in (text := said.read_text()):
                    print(text[text.index("Traceback") :][:4000], file=sys.stderr)


def ask(url: str, token: str = "", sent: object = None, method: str = "") -> tuple[int, bytes]:
    """Bytes are sent as a form, and anything else as JSON."""
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    if sent is not None and not isinstance(sent, bytes):
        sent, headers["Content-Type"] = json.dumps(sent).encode(), "application/json"
    request = urllib.request.Request(url, sent, headers, method=method or None)
    try:
        with _open(request, timeout=300) as answer:
            return answer.status, answer.read()
    except urllib.error.HTTPError as refusal:
        return refusal.code, refusal.read()


def another_sample(name: str) -> str:
    """The sample game between other players, which makes it another game."""
    return f"Israeli: {name}\n{SAMPLE.read_text(encoding='utf-8')}"


def peak_of(command: list[str]) -> tuple[subprocess.CompletedProcess[str], float, float]:
    """A command's outcome, its seconds, and the most memory that it held, in megabytes."""
    watcher = (
        "import resource, subprocess, sys; code = subprocess.call(sys.argv[1:]);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr);"
        "sys.exit(code)"
    )
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", watcher, *command], capture_output=True, text=True, check=False
    )
    unit = 1024**2 if sys.platform == "darwin" else 1024
    return done, time.perf_counter() - start, int(done.stderr.split()[-1]) / unit


@contextmanager
def chromium() -> Iterator[Browser]:
    path = os.environ.get("HEXREPLAY_CHROMIUM") or shutil.which("chromium-headless-shell")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path or shutil.which("chromium"))
