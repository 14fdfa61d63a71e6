"""The slowest things that the first release did, side by side with that release's own code."""

import io
import os
import subprocess
import sys
import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.rig import Hexreplay, ask, scratch
from benchmarks.speed.figures import Figure, medians, seconds
from benchmarks.speed.made_up import quoted_thread
from benchmarks.speed.played import MODULE, NORMANDY

RELEASE = "495ec48"
THIRD = 0.334


class Released(Hexreplay):
    """The release's command line, run from a copy of its commit."""

    serve_options = ("--port=0",)

    def __init__(self, archive: Path, code: Path) -> None:
        super().__init__(archive)
        roots = [str(code / root) for root in ("archive", "engine")]
        start = f"import sys; sys.path[:0] = {roots}; from hexreplay.cli import main; main()"
        self.command[1:3] = ["-c", start]


def _processor_seconds(work: Callable[[], object]) -> float:
    """Those of the processes that some work starts, and of theirs."""
    before = os.times()
    work()
    return sum(os.times()[2:4]) - sum(before[2:4])


def _command(hexreplay: Hexreplay, *words: object) -> float:
    with scratch() as place:
        return _processor_seconds(partial(hexreplay.run, *words, place / "new"))


def _first_serve(start: Callable[[Path], Hexreplay]) -> float:
    def serve() -> None:
        with start(place).serving():
            pass

    with scratch() as place:
        return _processor_seconds(serve)


def _thread(start: Callable[[Path], Hexreplay], mailbox: Path) -> float:
    with scratch() as place:
        return _processor_seconds(partial(start(place).run, "import", mailbox))


def _page(hexreplay: Hexreplay, path: str, times: int) -> tuple[float, float]:
    """The seconds and kilobytes of a page's last fetch, in a new site."""
    with hexreplay.serving() as site:
        ask(site)
        taken = [seconds(partial(ask, site + path)) for _ in range(times)]
        return taken[-1], len(ask(site + path)[1]) / 1000


def measure() -> Iterator[Figure]:
    with scratch() as place:
        packed = subprocess.check_output(["git", "archive", RELEASE])
        with tarfile.open(fileobj=io.BytesIO(packed)) as release:
            release.extractall(place / "code", filter="data")
        subprocess.run([sys.executable, "-m", "compileall", "-q", place / "code"], check=True)
        starts = (Hexreplay, partial(Released, code=place / "code"))
        both = [start(place / str(number)) for number, start in enumerate(starts)]
        for each in both:
            with each.serving():  # It adds the samples.
                game = each.json("list", "Chinese Farm: Scenario I,")[0]["id"]

        def figure(work: str, timers: list[Callable[[], float]]) -> Figure:
            return Figure(f"{work}, against the first release", *medians(3, *timers), "s", THIRD)

        for work, words in {
            "The sample article as Word": ("export", "the-other-bridge", "--format", "docx", "-o"),
            "A sample's GIF": (
                "export",
                game,
                "--format",
                "gif",
                "--from",
                100,
                "--step",
                130,
                "-o",
            ),
            "A sample's PNG": ("export", game, "--format", "png", "-o"),
            "`publish` on the samples": ("publish",),
        }.items():
            yield figure(work, [partial(_command, each, *words) for each in both])
        preview = f"/games/{game}/preview.png"
        yield figure(
            "A sample's preview", [lambda each=each: _page(each, preview, 1)[0] for each in both]
        )
        yield figure("The first `serve`", [partial(_first_serve, start) for start in starts])
        (mailbox := place / "thread.mbox").write_bytes(quoted_thread(200))
        yield figure(
            "A fully quoted thread of 200 messages", [partial(_thread, s, mailbox) for s in starts]
        )
        played = [each.json("import", NORMANDY / "logs", "--module", MODULE) for each in both]
        paths = [
            f"/games/{each['games'][0]['id']}/{name}.json"
            for each, name in zip(played, ("frames", "film"), strict=True)
        ]
        times, sizes = zip(*map(partial(_page, times=2), both, paths), strict=True)
    yield Figure(
        "All of Normandy's replay data, warm, against the first release", *times, "s", THIRD
    )
    yield Figure("Its bytes, of which the replay fetches only 500 steps at a time", *sizes, "kB")
